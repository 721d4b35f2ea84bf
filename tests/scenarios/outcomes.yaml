# What a hit carries. Actor 1 fires along +X at balls of radius 0.5 that face +X.
shared:
  rules: &rules
    tags: [Zone.Head, Zone.Body, Vampire, Thorns, Marked, Fire]
    rigs:
      - id: ball
        hitboxes:
          - {name: body, sphere: {radius: 0.5}, tags: [Zone.Body]}
          - {name: head, sphere: {center: [0, 0, 1], radius: 0.2}, tags: [Zone.Head]}
      - {id: wall, hitboxes: [{name: wall, box: {half_extents: [0.1, 2, 2]}}]}
    attributes:
      - {id: MaxMeter, base: 100}
      - {id: Meter, max_attribute: MaxMeter}
      - {id: FireResistance, base: 0.5}
    damage_types: [{id: Fire, resistance_attribute: FireResistance}]
    archetypes:
      - {id: ball, rig: ball, max_health: 200, attributes: {Health: 150, Meter: 0}, any_weapon: true, movesets: [body]}
      - {id: ghost, rig: ball}
      - {id: wall, rig: wall, obstacle: true, max_health: 500}
    effects:
      - {id: mark, duration_ms: 1000, granted_tags: [Marked], max_stacks: 1}
      - {id: burn, duration_ms: 100, period_ms: 100, damage: 8}
    actions: [{id: roll}]
    movesets: [{id: body, moves: [{action: roll, duration_ms: 500, invulnerable: {}}]}]
  gun: &gun {id: gun, hitscan: {range: 100}}
  rocket: &rocket {id: gun, projectile: {speed: 100, lifetime_ms: 1000}}
  spawns:
    - &one {actor_id: 1, archetype: ball, team: 1}
    - &foe {actor_id: 2, archetype: ball, team: 2}
    - &ally {actor_id: 2, archetype: ball, team: 1}
    - &third {actor_id: 3, archetype: ball, team: 2}
  poses: [&p1 {actor_id: 1}, &p2 {actor_id: 2, position: [10, 0, 0]}, &p3 {actor_id: 3, position: [9.5, 2.5, 0]}]
  fire: &fire {actor_id: 1, fire: {weapon: gun, direction: [1, 0, 0]}}
  at_foe: &at_foe {ms: 0, spawns: [*one, *foe], poses: [*p1, *p2], commands: [*fire]}
  at_ally: &at_ally {ms: 0, spawns: [*one, *ally], poses: [*p1, *p2], commands: [*fire]}
  beam: &beam
    ruleset: {<<: *rules, weapons: [{<<: *gun, outcomes: [{heal: 30}, {damage: 5, when: {victim: [ENEMY]}}]}]}
  feedback: &feedback
    ruleset:
      <<: *rules
      weapons: [{<<: *gun, damage: 80}]
      damage:
        outcomes:
          - {name: lifesteal, heal: {of_damage: 0.25}, to: SOURCE, when: {source_tags: [Vampire]}}
          - {name: thorns, damage: {of_damage: 0.5}, to: SOURCE, when: {victim_tags: [Thorns]}}

scenarios:
  - name: HealWithNoConditionIsForAllies
    setup: *beam
    frames:
      - <<: *at_ally
        expect:
          hits: [{damage: 0, factors: [{name: base, value: 0}, {name: friendly_fire}, {name: heal, value: 30}]}]
          damages: []
          heals: [{command_id: 1, source_id: 1, target_id: 2, weapon: gun, vital: Health, amount: 30}]
      - {ms: 10, commands: [*fire], expect: {heals: [{amount: 20}]}, mirror: {2: {attributes: {Health: 200}}}}
      - {ms: 20, commands: [*fire], expect: {heals: []}}

  - name: HealingBeamHurtsAnEnemyAndDoesNotHealIt
    setup: *beam
    frames:
      - <<: *at_foe
        expect: {hits: [{factors: [{name: base, value: 0}, {name: damage, value: 5, damage_after: 5}]}], heals: []}
        mirror: {2: {attributes: {Health: 145}}}

  - name: HealIsReportedWhereTheGameKeepsHealth
    setup: *beam
    frames:
      - {<<: *at_ally, spawns: [*one, {<<: *ally, archetype: ghost}], expect: {heals: [{target_id: 2, amount: 30}]}}

  - name: RollingAllyIsHealedUnderFriendlyFire
    setup: {ruleset: {<<: *rules, friendly_fire: 1, weapons: [{<<: *gun, outcomes: [{heal: 30}]}]}}
    frames:
      - {<<: *at_ally, commands: [{actor_id: 2, activate: {action: roll}}, *fire], expect: {heals: [{amount: 30}]}}

  - name: DodgedHitHasNoOutcomes
    setup: {ruleset: {<<: *rules, weapons: [{<<: *gun, damage: 5, outcomes: [{effect: mark}, {push: 3}, {heal: 9, to: SOURCE}]}]}}
    frames:
      - <<: *at_foe
        commands: [{actor_id: 2, activate: {action: roll}}, *fire]
        expect: {hits: [{damage: 0, knockback: null}], heals: []}
        mirror: {2: {effects: {mark: 0}}}

  - name: WeaponsOutcomeReachesTheDirectVictimOnceAndOthersBySplash
    setup: {ruleset: {<<: *rules, weapons: [{<<: *rocket, blast: {outer_radius: 4}, outcomes: [{damage: 100}]}]}}
    tick_rates: [30, 128]
    frames:
      - {<<: *at_foe, spawns: [*one, *foe, *third], poses: [*p1, *p2, *p3]}
      # It goes off at x = 9.5, which is 2 from actor 3.
      - {ms: 200, expect: {hits: [{target_id: 2, cause: PROJECTILE, damage: 100}, {target_id: 3, cause: BLAST, damage: 50}]}}

  - name: BlastCanSpareTheActorItWentOffOn
    setup: {ruleset: {<<: *rules, weapons: [{<<: *gun, damage: 60, blast: {damage: 80, outer_radius: 4, when: {hit: [SPLASH]}}}]}}
    frames:
      - <<: *at_foe
        spawns: [*one, *foe, *third]
        poses: [*p1, *p2, *p3]
        expect: {damages: [{target_id: 2, amount: 60}, {target_id: 3, amount: 40}]}

  - name: BlastHasItsOwnFalloffAndLift
    setup:
      ruleset:
        <<: *rules
        rigs: [{id: ball, hitboxes: [{name: body, sphere: {radius: 0.5}}]}, {id: wall}]
        weapons: [{<<: *gun, blast: {damage: 100, knockback: 10, outer_radius: 5, lift: 4, falloff: {points: [[0, 1], [5, 0.5]]}}}]
    frames:
      # The ball is 2.5 away, and the push goes through [3, 0, 4].
      - <<: *at_foe
        commands: [{explode: {weapon: gun, center: [7, 0, 0]}}]
        expect: {damages: [{amount: 75, knockback: [4.5, 0, 6]}]}

  - name: SelfDamageAtHalfKeepsTheWholePush
    setup:
      ruleset:
        <<: *rules
        weapons:
          - <<: *gun
            blast: {damage: 100, inner_radius: 3, outer_radius: 3}
            outcomes: [{name: self, multiply: 0.5, when: {victim: [SELF]}}, {push: {of_raw_damage: 0.1}}]
    frames:
      - <<: *at_foe
        commands: [{actor_id: 1, explode: {weapon: gun, center: [0, 0, -2]}}]
        expect:
          hits: [{factors: [{name: base}, {name: self, value: 0.5, damage_after: 50}, {name: push, value: 10, damage_after: 50}]}]
          damages: [{target_id: 1, amount: 50, knockback: [0, 0, 10]}]

  - name: AirblastPushesAnAllyThatItNames
    setup: {ruleset: {<<: *rules, weapons: [{<<: *gun, outcomes: [{push: 7, when: {victim: [ALLY, ENEMY]}}, {push: 100}]}]}}
    frames: [{<<: *at_ally, expect: {hits: [{damage: 0, knockback: [7, 0, 0]}], damages: []}}]

  - name: HookPullsTheVictimAndTheSourceTogether
    setup: {ruleset: {<<: *rules, weapons: [{<<: *gun, outcomes: [{push: -7}, {push: -2, to: SOURCE}]}]}}
    frames:
      - <<: *at_foe
        expect: {hits: [{target_id: 2, knockback: [-7, 0, 0]}, {target_id: 1, cause: OUTCOME, damage: 0, knockback: [2, 0, 0]}]}

  - name: BackstabNeedsTheArcBehindTheVictim
    setup: {ruleset: {<<: *rules, weapons: [{<<: *gun, damage: 10, outcomes: [{multiply: 3, when: {from_behind_degrees: 120}}]}]}}
    frames:
      - {<<: *at_foe, expect: {damages: [{amount: 30}]}}
      # Turned by 53 degrees, and then by 74.
      - {ms: 10, poses: [{<<: *p2, rotation: [0, 0, 1, 2]}], commands: [*fire], expect: {damages: [{amount: 30}]}}
      - {ms: 20, poses: [{<<: *p2, rotation: [0, 0, 3, 4]}], commands: [*fire], expect: {damages: [{amount: 10}]}}

  - name: ConditionsOnZoneAndEitherSidesTags
    setup:
      ruleset:
        <<: *rules
        weapons:
          - <<: *gun
            damage: 1
            outcomes:
              - {effect: mark, when: {zones: [Zone.Head]}}
              - {damage: 10, when: {victim_tags: [Marked], unless_source_tags: [Vampire]}}
              - {damage: 20, when: {source_tags: [Vampire], unless_victim_tags: [Thorns]}}
    frames:
      - {<<: *at_foe, expect: {damages: [{amount: 1}]}, mirror: {2: {effects: {mark: 0}}}}
      - ms: 10
        commands: [{actor_id: 1, fire: {weapon: gun, direction: [10, 0, 1]}}, *fire]
        expect: {hits: [{factors: [{name: base}, {name: mark, value: 1}]}, {damage: 11}]}
      - {ms: 20, commands: [{actor_id: 1, set_tags: {add: [Vampire]}}, *fire], expect: {damages: [{amount: 21}]}}
      - {ms: 30, commands: [{actor_id: 2, set_tags: {add: [Thorns]}}, *fire], expect: {damages: [{amount: 1}]}}

  - name: DamageOfAnotherTypeIsAHitOfItsOwn
    setup: {ruleset: {<<: *rules, weapons: [{<<: *gun, damage: 10, outcomes: [{damage: 8, damage_type: Fire}]}]}}
    frames:
      - <<: *at_foe
        expect: {damages: [{cause: HITSCAN, amount: 10}, {cause: OUTCOME, weapon: gun, damage_type: Fire, amount: 4}]}

  - name: PelletsFillAMeterOnceWithTheirSum
    setup:
      ruleset:
        <<: *rules
        weapons: [{<<: *gun, damage: 10, pellets: 4, outcomes: [{heal: {value: 1, of_damage: 0.5, max: 5}, vital: Meter, to: SOURCE}]}]
    frames: [{<<: *at_foe, expect: {heals: [{target_id: 1, vital: Meter, amount: 20}]}}]

  - name: OutcomeForAKillComesOnlyWithIt
    setup: {ruleset: {<<: *rules, weapons: [{<<: *gun, damage: 100, outcomes: [{heal: 25, to: SOURCE, when: {kills: true}}]}]}}
    frames:
      - {<<: *at_foe, expect: {heals: []}}
      - {ms: 10, commands: [*fire], expect: {damages: [{fatal: true}], heals: [{target_id: 1, amount: 25}]}}

  - name: NothingIsGainedFromAnObstacleOrAnAlly
    setup: {ruleset: {<<: *rules, friendly_fire: 1, weapons: [{<<: *gun, damage: 10, outcomes: [{heal: 5, to: SOURCE}]}]}}
    frames:
      - {<<: *at_ally, expect: {damages: [{amount: 10}], heals: []}}
      - ms: 10
        spawns: [{actor_id: 3, archetype: wall}]
        poses: [{actor_id: 3, position: [5, 0, 0]}]
        commands: [*fire]
        expect: {damages: [{target_id: 3}], heals: []}

  - name: LifestealStaysWithAProjectileButNotWithTheNextLife
    setup:
      ruleset:
        <<: *rules
        weapons: [{<<: *rocket, damage: 40}]
        damage: {outcomes: [{heal: {of_damage: 0.5}, to: SOURCE, when: {source_tags: [Vampire]}}]}
    frames:
      - {<<: *at_foe, commands: [{actor_id: 1, set_tags: {add: [Vampire]}}, *fire, {actor_id: 1, set_tags: {remove: [Vampire]}}]}
      - {ms: 200, commands: [{actor_id: 1, set_tags: {add: [Vampire]}}, *fire], expect: {heals: [{amount: 20}]}}
      - {ms: 210, spawns: [*one], poses: [*p1]}
      - {ms: 400, expect: {damages: [{amount: 40}], heals: []}}

  - name: TwoLifestealsAndTwoReflectionsEndAtDepthFour
    setup: *feedback
    frames:
      - <<: *at_foe
        commands:
          - {actor_id: 1, set_tags: {add: [Vampire, Thorns]}}
          - {actor_id: 2, set_tags: {add: [Vampire, Thorns]}}
          - *fire
        expect:
          damages:
            - {source_id: 1, target_id: 2, amount: 80}
            - {source_id: 2, target_id: 1, amount: 40, cause: OUTCOME, weapon: thorns, command_id: 3}
            - {source_id: 1, target_id: 2, amount: 20}
            - {source_id: 2, target_id: 1, amount: 10}
            - {source_id: 1, target_id: 2, amount: 5}
          heals: [{target_id: 1, amount: 20}, {target_id: 2, amount: 10}, {target_id: 1, amount: 5}, {target_id: 2, amount: 2.5}]
        mirror: {1: {attributes: {Health: 125}}, 2: {attributes: {Health: 57.5}}}

  - name: BurnThatLightsItselfEndsAtDepthFour
    setup: {ruleset: {<<: *rules, weapons: [{<<: *gun, damage: 1}], damage: {outcomes: [{effect: burn}]}}}
    tick_rates: [30, 64]
    frames: [*at_foe, {ms: 2000, mirror: {2: {attributes: {Health: 117}, effects: {burn: 0}}}}]

  - name: ChanceOfNothingNeverComesUp
    setup: {ruleset: {<<: *rules, weapons: [{<<: *gun, damage: 1, outcomes: [{damage: 5, chance: 0}, {damage: 7, chance: 1}]}]}}
    frames: [{<<: *at_foe, expect: {damages: [{amount: 8}]}}]

  - name: WholeNumbersAreKeptBeforeArmourAndAHitDealsAtLeastTheLeast
    setup:
      ruleset:
        <<: *rules
        rounding: FLOOR
        weapons: [{<<: *gun, damage: 10}]
        damage: {rounds_early: true, min_damage: 2, target_tag_multipliers: {Thorns: 0}}
    frames:
      - <<: *at_foe
        commands: [{actor_id: 1, fire: {weapon: gun, direction: [1, 0, 0], damage_scale: 0.05}}]
        expect: {hits: [{factors: [{name: base}, {name: damage_scale}, {name: rounding, damage_after: 0}, {name: min_damage, value: 2}]}]}
      - {ms: 10, commands: [{actor_id: 2, set_tags: {add: [Thorns]}}, *fire], expect: {damages: []}}

  - name: ShareIsOfBothOfARocketsHitsAndAFixedAmountOfOne
    setup:
      ruleset:
        <<: *rules
        weapons:
          - <<: *rocket
            damage: 10
            blast: {damage: 90, outer_radius: 1}
            outcomes: [{heal: {value: 3, of_damage: 0.2}, to: SOURCE}]
    frames:
      - *at_foe
      - {ms: 200, expect: {heals: [{target_id: 1, amount: 5}, {target_id: 1, amount: 18}]}}

  - name: KillByAnyPartOfABlastEarnsItsWholeReward
    setup:
      ruleset:
        <<: *rules
        weapons:
          - <<: *rocket
            blast: {damage: 400, outer_radius: 4}
            outcomes: [{heal: 20, to: SOURCE, when: {kills: true}}]
    frames:
      - {<<: *at_foe, spawns: [*one, *foe, *third], poses: [*p1, *p2, *p3]}
      - {ms: 200, expect: {damages: [{fatal: true}, {fatal: true}], heals: [{amount: 20}, {amount: 20}]}}

  - name: DamageOfAnotherTypeIsScaledAsItsHitIs
    setup:
      ruleset:
        <<: *rules
        weapons: [{<<: *gun, damage: 4, tag_multipliers: {Zone.Body: 2}, outcomes: [{damage: 10, damage_type: Fire}]}]
    frames:
      - <<: *at_foe
        commands: [{actor_id: 1, fire: {weapon: gun, direction: [1, 0, 0], damage_scale: 3}}]
        expect: {damages: [{amount: 24}, {amount: 30, damage_type: Fire}]}

  - name: BlastIsScaledByHowFarItsShotWent
    setup:
      ruleset:
        <<: *rules
        weapon_scaling: {damage: [{by: DISTANCE, curve: {points: [[0, 1], [19, 0]]}}]}
        weapons:
          - {<<: *rocket, blast: &wide {damage: 80, inner_radius: 3, outer_radius: 3}}
          - {<<: *gun, id: ray, blast: *wide}
    tick_rates: [30, 128]
    frames:
      - {<<: *at_foe, spawns: [*one, *foe, *third], poses: [*p1, *p2, *p3]}
      - {ms: 200, expect: &halved {damages: [{amount: 40}, {amount: 40}]}}
      - {ms: 300, commands: [{actor_id: 1, fire: {weapon: ray, direction: [1, 0, 0]}}], expect: *halved}
      - {ms: 400, commands: [{actor_id: 1, explode: {weapon: ray, center: [9.5, 0, 0]}}], expect: {damages: [{amount: 80}, {amount: 80}]}}

  - name: OutcomeThatCouldBeForEitherSideMustSayWhich
    setup:
      ruleset:
        <<: *rules
        weapons:
          - <<: *gun
            outcomes:
              - {heal: {of_damage: 2}}
              - {effect: mark}
              - {heal: 1, vital: Meter, to: SOURCE}
              - {heal: 1, vital: Meter}
        areas: [{id: field, radius: 1, lifetime_ms: 9, period_ms: 1, outcomes: [{heal: 1}, {effect: mark}]}]
    fails:
      code: INVALID_ARGUMENT
      mentions:
        - "outcomes[0]: friendly_fire is 0, so an ally takes no damage to have a share of"
        - "weapons[0].outcomes[1].when.victim: this list heals allies too"
        - "outcomes[2].when.victim: this list heals allies too"
        - "outcomes[3].when.victim: this vital is neither Health nor a shield"
        - "areas[0].outcomes[1].when.victim: this list heals allies too"

  - name: MistakesInOutcomesAreNamed
    setup:
      ruleset:
        <<: *rules
        weapons:
          - <<: *gun
            outcomes:
              - {}
              - {effect: mrak}
              - {heal: -1}
              - {damage: 1, when: {victim: [ALLY]}}
              - {damage: 1, when: {hit: [SPLASH]}}
              - {multiply: 2, when: {kills: true}}
              - {multiply: 2, to: SOURCE}
              - {heal: 1, vital: MaxMeter}
              - {push: 1, damage_type: Fire}
              - {area: fog}
    fails:
      code: INVALID_ARGUMENT
      mentions:
        - "weapons[0].outcomes[0]: one of damage, multiply"
        - 'outcomes[1].effect: the effect "mrak" is not declared; did you mean "mark"'
        - "outcomes[2].heal: only a push can be negative"
        - "outcomes[3].when.victim: friendly_fire is 0"
        - "outcomes[4].when.hit[0]: no hit here can be of this kind"
        - "outcomes[5].when.kills: this outcome is part of the hit"
        - "outcomes[6].to: a multiplier is for the victim"
        - 'outcomes[7].vital: "MaxMeter" is not a vital'
        - "outcomes[8].damage_type: only damage"
        - 'outcomes[9].area: the area "fog" is not declared'
