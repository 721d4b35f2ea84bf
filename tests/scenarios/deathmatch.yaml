# The sample `deathmatch`, against figures derived from Quake III Arena's published rules. The floor
# is at z = -24, actor 1's eye is at z = 26, and actor 2's near face is at x = 285.
shared:
  game: &game
    setup: {ruleset_name: deathmatch, level: {blocks: [{box: {center: [0, 0, -34], half_extents: [9000, 9000, 10]}}]}}
    tolerance: 0.001
  timed: &timed {<<: *game, tick_rates: [20, 125]}
  spawns: [&one {actor_id: 1, archetype: player}, &two {actor_id: 2, archetype: player}]
  poses: [&p1 {actor_id: 1}, &p2 {actor_id: 2, position: [300, 0, 0]}, &near {actor_id: 2, position: [40, 0, 0]}]
  start: &start {ms: 0, spawns: [*one, *two], poses: [*p1, *p2]}
  commands:
    - &rail {actor_id: 1, fire: {weapon: railgun, direction: [1, 0, 0]}}
    - &rocket {actor_id: 1, fire: {weapon: rocket, direction: [1, 0, 0]}}
    - &jump {actor_id: 1, fire: {weapon: rocket, direction: [0, 0, -1]}}
    - &bullet {actor_id: 1, fire: {weapon: machinegun, direction: [1, 0, 0]}}
    - &quad {actor_id: 1, apply_effect: {effect: quad}}
    - &mega {actor_id: 2, apply_effect: {effect: mega}}
    - &red {actor_id: 2, apply_effect: {effect: red_armor}}
    - &suit {actor_id: 2, apply_effect: {effect: suit}}
  too_fast: &too_fast {verdicts: [{outcome: TOO_FAST}]}

scenarios:
  - name: EachWeaponDealsItsDamageAndPushAtItsRate
    <<: *game
    frames:
      - {<<: *start, poses: [*p1, *near], commands: [*mega, {actor_id: 1, fire: {weapon: gauntlet, direction: [1, 0, 0]}}],
         expect: {damages: [{amount: 50, knockback: [250, 0, 0]}]}}
      - {ms: 340, commands: [*bullet], expect: *too_fast}
      - {ms: 400, commands: [*bullet], expect: {damages: [{amount: 7}], verdicts: [{ammo_left: 99}]}}
      - {ms: 500, commands: [{actor_id: 1, fire: {weapon: lightning, direction: [1, 0, 0]}}], expect: {damages: [{amount: 8}]}}
      - {ms: 550, commands: [{actor_id: 1, fire: {weapon: shotgun, direction: [1, 0, 0]}}], expect: {damages: [{amount: 110}]}}
      - {ms: 1490, commands: [*bullet], expect: *too_fast}

  - name: RailAgainstArmour
    <<: *game
    frames: [{<<: *start, commands: [*red, *rail], expect: {damages: [{amount: 34, knockback: [500, 0, 0]}]}, mirror: {2: {attributes: {Armor: 34}}}}]

  - name: RailHitsFourPlayersAndNoFifth
    <<: *game
    frames:
      - ms: 0
        spawns: [*one, *two, {<<: *two, actor_id: 3}, {<<: *two, actor_id: 4}, {<<: *two, actor_id: 5}, {<<: *two, actor_id: 6}]
        poses: [*p1, *p2, {actor_id: 3, position: [400, 0, 0]}, {actor_id: 4, position: [500, 0, 0]},
                {actor_id: 5, position: [600, 0, 0]}, {actor_id: 6, position: [700, 0, 0]}]
        commands: [*rail]
        expect: {damages: [{amount: 100}, {amount: 100}, {amount: 100}, {target_id: 5, amount: 100}]}

  - name: AllyIsPushedAndNotHurt
    <<: *game
    frames: [{<<: *start, spawns: [{<<: *one, team: 1}, {<<: *two, team: 1}], commands: [*rail], expect: {hits: [{knockback: [500, 0, 0]}], damages: []}}]

  - name: SplashSkipsTheDirectVictim
    <<: *timed
    frames: [{<<: *start, commands: [*rocket]}, {ms: 316, expect: {hits: []}}, {ms: 900, expect: {hits: [{damage: 100, cause: PROJECTILE}]}}]

  - name: SplashIsWholeBeforeArmourAndThrowsUpwards
    <<: *game
    frames:
      # 45 from the box, 100 x 75 / 120 is 62. Armour takes 41. The push of 310 goes along [60, 0, 45].
      - <<: *start
        commands: [*red, {actor_id: 1, explode: {weapon: rocket, center: [240, 0, -21]}}]
        expect: {damages: [{amount: 21, knockback: [248, 0, 186]}]}

  - name: EdgeOfASplashDealsOne
    <<: *game
    frames: [{<<: *start, commands: [{actor_id: 1, explode: {weapon: rocket, center: [165.5, 0, 0]}}], expect: {damages: [{amount: 1}]}}]

  - name: RocketJumpCostsHalf
    <<: *timed
    frames: [{<<: *start, commands: [*jump]}, {ms: 100, expect: {damages: [{target_id: 1, amount: 50, knockback: [0, 0, 500]}]}}]

  - name: SuitHalvesDirectHitsAndKeepsOffSplashAndHazardsButNotThePush
    <<: *game
    frames:
      - <<: *start
        commands:
          - *suit
          - *rail
          - {actor_id: 1, explode: {weapon: rocket, center: [300, 0, -24]}}
          - {actor_id: 2, deal_damage: {amount: 30, damage_type: Hazard.Lava}}
        expect: {hits: [{damage: 50, knockback: [500, 0, 0]}, {damage: 0, knockback: [0, 0, 500]}, {damage: 0}]}

  - name: QuadTriplesAndItsPushIsCapped
    <<: *game
    frames: [{<<: *start, commands: [*quad, *rail], expect: {damages: [{amount: 300, knockback: [1000, 0, 0]}]}}]

  - name: SecondQuadAddsItsTimeAndIsTakenAtLaunch
    <<: *game
    frames:
      - {<<: *start, commands: [*quad]}
      - {ms: 10000, commands: [*quad]}
      - {ms: 59950, commands: [{actor_id: 1, fire: {weapon: plasma, direction: [1, 0, 0]}}]}
      - {ms: 60200, expect: {damages: [{amount: 60}]}, mirror: {1: {effects: {quad: 0}}}}

  - name: BfgIsAFastRocket
    <<: *timed
    frames: [{<<: *start, commands: [{actor_id: 1, fire: {weapon: bfg, direction: [1, 0, 0]}}]}, {ms: 143, expect: {damages: [{amount: 100}]}}]

  - name: GrenadeGoesOffOnABody
    <<: *timed
    frames: [{<<: *start, commands: [{actor_id: 1, fire: {weapon: grenade, direction: [1, 0, 0]}}]}, {ms: 500, expect: {hits: [{damage: 100}]}}]

  - name: GrenadeThatMeetsNobodyGoesOffAfterItsFuse
    <<: *timed
    frames:
      - {<<: *start, commands: [{actor_id: 1, fire: {weapon: grenade, direction: [0, 1, 0]}}]}
      - {ms: 2499, expect: {cosmetics: {detonations: []}}}
      - {ms: 2500, expect: {cosmetics: {detonations: [{radius: 150}]}}}

  - name: HasteTakesAShareOffTheWait
    <<: *game
    frames:
      # 1500 / 1.3 is 1154, less 50 of tolerance.
      - {<<: *start, commands: [{actor_id: 1, apply_effect: {effect: haste}}, *rail], mirror: {1: {attributes: {MoveSpeed: 416}}}}
      - {ms: 1100, commands: [*rail], expect: *too_fast}
      - {ms: 1110, commands: [*rail]}

  - name: DuelistWaitsOutTheRailAndThenSwaps
    <<: *game
    frames:
      - {<<: *start, spawns: [{<<: *one, archetype: duelist}, *two], commands: [*rail, {actor_id: 1, equip: {weapon: rocket}}]}
      - {ms: 1890, commands: [*rocket], expect: *too_fast}
      - {ms: 1950, commands: [*rocket]}

  - name: HealthAndArmourCountDownTo100
    <<: *game
    frames:
      - {<<: *start, commands: [*mega, *red, {actor_id: 2, apply_effect: {effect: yellow_armor}}, {actor_id: 2, apply_effect: {effect: shard}}]}
      - {ms: 10000, mirror: {1: {attributes: {Health: 115, Armor: 0}}, 2: {attributes: {Health: 190, Armor: 145}}}}
      - {ms: 130000, mirror: {2: {attributes: {Health: 100, Armor: 100}}}}

  - name: RegenerationGives15UpTo110AndThen5
    <<: *game
    frames:
      - {<<: *start, commands: [{actor_id: 1, set_attributes: {values: {Health: 84}}}, {actor_id: 1, apply_effect: {effect: regen}}]}
      - {ms: 1000, mirror: {1: {attributes: {Health: 99}}}}
      - {ms: 2000, mirror: {1: {attributes: {Health: 110}}}}
      - {ms: 3000, mirror: {1: {attributes: {Health: 115}}}}
      - {ms: 30000, mirror: {1: {attributes: {Health: 200}}}}
      - {ms: 35000, mirror: {1: {attributes: {Health: 195}}}}

  - name: PickUpsStopAtTheirBounds
    <<: *game
    frames:
      - <<: *start
        commands:
          - {actor_id: 1, apply_effect: {effect: health_25}}
          - {actor_id: 1, set_attributes: {values: {Health: 90}}}
          - {actor_id: 1, apply_effect: {effect: health_50}}
          - {actor_id: 1, apply_effect: {effect: health_5}}
          - {actor_id: 1, give_item: {item: bullets, count: 150}}
        expect: {verdicts: [{outcome: NO_ROOM}, {}, {}, {}, {taken: {count: 100}}]}
        mirror: {1: {attributes: {Health: 105}, items: {bullets: {count: 200}}}}
      - {ms: 10, commands: [{actor_id: 1, give_item: {item: medkit}}, {actor_id: 1, use_item: {item: medkit}}], mirror: {1: {attributes: {Health: 125}}}}
