# What a hit is worth: hitbox tags, falloff, rounding and teams. The post's parts are stacked up Z, a unit apart,
# with their faces at x = 10, so an origin picks both the part and the distance.
shared:
  rules: &rules
    tags: [Hit.Zone.Head, Hit.Zone.Limb.Arm, Hit.Zone.Limb.Leg, Hit.Zone.Limb.Tail, Hit.Zone.Chest, Hit.WeakSpot]
    rigs:
      - id: post
        hitboxes:
          - {name: chest, tags: [Hit.Zone.Chest], sphere: {center: [0, 0, 0], radius: 0.25}}
          - {name: head, tags: [Hit.Zone.Head], sphere: {center: [0, 0, 1], radius: 0.25}}
          - {name: arm, tags: [Hit.Zone.Limb.Arm], sphere: {center: [0, 0, 2], radius: 0.25}}
          - {name: eye, tags: [Hit.Zone.Head, Hit.WeakSpot], sphere: {center: [0, 0, 3], radius: 0.25}}
          - {name: leg, tags: [Hit.Zone.Limb.Leg], sphere: {center: [0, 0, 4], radius: 0.25}}
          - {name: flipper, tags: [Hit.Zone.Limb.Arm, Hit.Zone.Limb.Tail], sphere: {center: [0, 0, 5], radius: 0.25}}
    archetypes: [{id: post, rig: post, max_health: 1000, any_weapon: true}]
    weapons:
      - &gun
        id: gun
        damage: 35
        hitscan: {range: 2000}
        tag_multipliers: {Hit.Zone.Head: 2, Hit.Zone.Limb: 0.75, Hit.Zone.Limb.Leg: 0.5, Hit.WeakSpot: 2}
    fairness: {max_origin_error: 0}
  start: &start
    ms: 0
    spawns: [{actor_id: 1, archetype: post}, {actor_id: 2, archetype: post}]
    poses: [{actor_id: 2, position: [10.25, 0, 0]}]
  squad: &squad
    ms: 0
    spawns:
      - {actor_id: 1, archetype: post, team: 4}
      - {actor_id: 2, archetype: post, team: 4}
      - {actor_id: 3, archetype: post, team: 5}
    poses: [{actor_id: 2, position: [10, 0, 0]}, {actor_id: 3, position: [20, 0, 0]}]
  fire: &fire {weapon: gun, origin: [0, 0, 0], direction: [1, 0, 0]}
  chest: &chest {actor_id: 1, fire: *fire}
  head: &head {actor_id: 1, fire: {<<: *fire, origin: [0, 0, 1]}}
  arm: &arm {actor_id: 1, fire: {<<: *fire, origin: [0, 0, 2]}}
  leg: &leg {actor_id: 1, fire: {<<: *fire, origin: [0, 0, 4]}}
  at_10_25_40_80: &ranges
    - *chest
    - {actor_id: 1, fire: {<<: *fire, origin: [-15, 0, 0]}}
    - {actor_id: 1, fire: {<<: *fire, origin: [-30, 0, 0]}}
    - {actor_id: 1, fire: {<<: *fire, origin: [-70, 0, 0]}}
  points: &points [[20, 1], [40, 0.6], [60, 0.2]]
scenarios:
  - name: TheBodyNamesThePartAndTheWeaponPricesIt
    setup: {ruleset: *rules}
    frames:
      - <<: *start
        commands: [*chest, *head, *arm, {actor_id: 1, fire: {<<: *fire, origin: [0, 0, 3]}}]
        expect:
          hits:
            - {zone: Hit.Zone.Chest, damage: 35, factors: [{name: base, value: 35, damage_after: 35}]}
            - {zone: Hit.Zone.Head, damage: 70}
            - {zone: Hit.Zone.Limb.Arm, damage: 26.25, factors: [{name: base}, {name: Hit.Zone.Limb, value: 0.75}]}
            - zone: Hit.Zone.Head
              damage: 140
              factors: [{name: base}, {name: Hit.Zone.Head, damage_after: 70}, {name: Hit.WeakSpot, damage_after: 140}]
        mirror: {2: {attributes: {Health: 728.75}}}

  - name: MostSpecificEntryWinsAndEachEntryCountsOnce
    setup: {ruleset: *rules}
    frames:
      - <<: *start
        commands: [*leg, {actor_id: 1, fire: {<<: *fire, origin: [0, 0, 5]}}]
        expect: {hits: [{damage: 17.5}, {hitbox: flipper, damage: 26.25}]}

  - name: NamesIgnoreCaseAndComeBackAsDeclared
    setup: {ruleset: {<<: *rules, weapons: [{<<: *gun, id: Gun, tag_multipliers: {hit.zone.HEAD: 3}}]}}
    frames:
      - <<: *start
        spawns: [{actor_id: 1, archetype: POST}, {actor_id: 2, archetype: Post}]
        commands: [*head]
        expect: {hits: [{weapon: Gun, zone: Hit.Zone.Head, damage: 105}]}

  - name: LinearFalloffIsFlatBeyondItsEnds
    tolerance: 1e-4
    setup: {ruleset: {<<: *rules, weapons: [{<<: *gun, falloff: {curve: {points: *points}}}]}}
    frames:
      - {<<: *start, commands: *ranges, expect: {hits: [{damage: 35}, {damage: 31.5}, {damage: 21}, {damage: 7}]}}

  - name: SmoothFalloffEasesBetweenPoints
    tolerance: 1e-4
    setup: {ruleset: {<<: *rules, weapons: [{<<: *gun, falloff: {curve: {points: *points, interpolation: SMOOTH}}}]}}
    frames:
      # A quarter of the way, smoothstep is 5/32: 35 x (1 - 0.4 x 5/32).
      - {<<: *start, commands: *ranges, expect: {hits: [{damage: 35}, {damage: 32.8125}, {damage: 21}, {damage: 7}]}}

  - name: SteppedFalloffHoldsEachValue
    setup:
      ruleset:
        <<: *rules
        weapons: [{<<: *gun, falloff: {curve: {points: [[0, 1], [30, 0.6], [70, 0]], interpolation: STEP}}}]
    frames:
      - <<: *start
        commands: *ranges
        expect:
          hits: [{damage: 35}, {damage: 35}, {damage: 21}, {damage: 0}]
          damages: [{amount: 35}, {amount: 35}, {amount: 21}]

  - name: ExponentialFalloffHalvesWithEachStretch
    tolerance: 1e-4
    setup: {ruleset: {<<: *rules, weapons: [{<<: *gun, falloff: {exponential: {factor: 0.5, per_distance: 10}}}]}}
    frames:
      - <<: *start
        commands: *ranges
        # 35 over 2, 2^2.5, 2^4 and 2^8.
        expect: {hits: [{damage: 17.5}, {damage: 6.187184}, {damage: 2.1875}, {damage: 0.136719}]}

  - name: FloorAppliesOnceAtTheEndAndForgivesFloatingPoint
    setup: {ruleset: {<<: *rules, rounding: FLOOR}}
    frames:
      - <<: *start
        commands:
          - *arm
          - {actor_id: 1, fire: {<<: *fire, origin: [0, 0, 1], damage_scale: 0.5}}  # 17.5 x 2, not 17 x 2
          - {actor_id: 1, fire: {<<: *fire, damage_scale: 0.99999999}}
        expect:
          hits:
            - {damage: 26, factors: [{}, {}, {name: rounding, value: -0.25, damage_after: 26}]}
            - {damage: 35, factors: [{name: base}, {name: damage_scale, value: 0.5}, {name: Hit.Zone.Head}]}
            - {damage: 35}

  - name: NearestRoundsHalvesUp
    setup: {ruleset: {<<: *rules, rounding: NEAREST}}
    frames: [{<<: *start, commands: [*arm, *leg], expect: {hits: [{damage: 26}, {damage: 18}]}}]

  - name: CeilLeavesWholeNumbersAlone
    setup: {ruleset: {<<: *rules, rounding: CEIL}}
    frames:
      - <<: *start
        commands: [*arm, {actor_id: 1, fire: {<<: *fire, damage_scale: 1.00000001}}]
        expect: {hits: [{damage: 27}, {damage: 35}]}

  - name: AllyStopsAShotUnharmed
    setup: {ruleset: *rules}
    frames:
      - <<: *squad
        commands: [*chest]
        expect: {hits: [{target_id: 2, damage: 0, factors: [{}, {name: friendly_fire, value: 0}]}], damages: []}

  - name: FriendlyFireScalesOnlyDamageToAllies
    setup: {ruleset: {<<: *rules, friendly_fire: 0.2}}
    frames:
      - <<: *squad
        commands: [*head, {actor_id: 1, fire: {<<: *fire, ignore_actors: [2]}}]
        expect: {damages: [{target_id: 2, amount: 14}, {target_id: 3, amount: 35}]}

  - name: ShotsCanPassAlliesButTeamZeroHasNone
    setup: {ruleset: {<<: *rules, shots_pass_allies: true}}
    frames:
      - {<<: *squad, commands: [*chest], expect: {hits: [{target_id: 3, damage: 35}]}}
      - {<<: *start, ms: 20}
      - {ms: 40, commands: [*chest], expect: {hits: [{target_id: 2, damage: 35}]}}
