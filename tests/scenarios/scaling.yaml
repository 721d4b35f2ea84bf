# Numbers that read attributes, the time held and the distance. The target's surface is 10 away.
shared:
  rules: &rules
    fairness: {time_tolerance_ms: 0}
    tags: [Quad, Heavy]
    rigs: [{id: ball, hitboxes: [{name: ball, sphere: {radius: 0.5}}]}]
    attributes: [{id: Power, base: 1}, {id: Luck}]
    archetypes:
      - {id: ball, rig: ball, max_health: 10000, loadout: [gun], movesets: [body]}
      - {id: free, rig: ball, any_weapon: true}
    effects:
      - {id: double, duration_ms: 50, granted_tags: [Quad], modifiers: [{attribute: Power, multiply: 2}, {attribute: Luck, add: 1}]}
      - {id: half, infinite: true, modifiers: [{attribute: Power, multiply: 0.5}]}
    actions: [{id: draw, held: true}]
    movesets: [{id: body, moves: [{action: draw}]}]
  gun: &gun {id: gun, damage: 10, hitscan: {range: 100}}
  bolt: &bolt {id: gun, damage: 10, projectile: {speed: 20, lifetime_ms: 2000}}
  start: &start
    ms: 0
    spawns: [&one {actor_id: 1, archetype: ball}, &two {actor_id: 2, archetype: ball}]
    poses: [{actor_id: 1}, {actor_id: 2, position: [10.5, 0, 0]}]
  commands:
    - &fire {actor_id: 1, fire: {weapon: gun, direction: [1, 0, 0]}}
    - &held {actor_id: 1, fire: {weapon: gun, direction: [1, 0, 0], trigger_held: true}}
    - &other {actor_id: 1, fire: {weapon: other, direction: [1, 0, 0]}}
    - &double {actor_id: 1, apply_effect: {effect: double}}
    - &half {actor_id: 1, apply_effect: {effect: half}}
    - &draw {actor_id: 1, activate: {action: draw}}
    - &reload {actor_id: 1, reload: {weapon: gun}}
  too_fast: &too_fast {verdicts: [{outcome: TOO_FAST}]}
  charged: &charged
    ruleset: {<<: *rules, weapons: [{<<: *gun, held_action: draw, scaling: {damage: [{by: TIME_HELD, curve: {points: [[0, 1], [1000, 3]]}}]}}]}
  shared_timer: &shared_timer
    <<: *rules
    weapons:
      - {<<: *gun, fire_interval_ms: 1000, refire_group: hands}
      - {id: other, extends: gun, fire_interval_ms: 100, equip_ms: 200}
      - {id: sword, melee: {reach: 1}, refire_group: hands}

scenarios:
  - name: BuffsAreFixedAtLaunch
    setup:
      ruleset:
        <<: *rules
        weapons: [{<<: *bolt, scaling: {damage: [Power]}, blast: {damage: 1, inner_radius: 1, outer_radius: 1}}]
        damage: {source_tag_multipliers: {Quad: 4}, critical_chance_attribute: Luck}
    tick_rates: [30, 128]
    frames:
      - {<<: *start, commands: [*double, *fire]}
      - ms: 600
        commands: [*fire]
        expect:
          hits:
            - factors: [{name: base}, {name: Power, value: 2}, {name: Quad, value: 4}, {name: critical, damage_after: 160}]
            - {cause: BLAST, damage: 16}
      # Nor does one that comes later count.
      - {ms: 1080, commands: [*double]}
      - {ms: 1110, expect: {damages: [{amount: 10}, {amount: 1}]}}

  - name: HasteShortensTheWaitAfterEachRound
    setup: {ruleset: {<<: *rules, weapon_scaling: {fire_interval: [Power]}, weapons: [{<<: *gun, fire_interval_ms: 100}]}}
    frames:
      - {<<: *start, commands: [*fire, *half]}
      - {ms: 99, commands: [*fire], expect: *too_fast}
      - {ms: 100, commands: [*fire]}
      - {ms: 149, commands: [*fire], expect: {verdicts: [{outcome: TOO_FAST, detail: a round every 50 ms}]}}
      - {ms: 150, commands: [*fire]}

  - name: ChargeGoesByTheHeldActionAndStartsAgainAtEachRound
    setup: *charged
    tick_rates: [30, 128]
    frames:
      - {<<: *start, commands: [*fire], expect: {damages: [{amount: 10}]}}
      - {ms: 1000, commands: [*draw]}
      - {ms: 1500, commands: [*fire], expect: {hits: [{factors: [{name: base}, {name: time_held, value: 2}]}]}}
      - {ms: 1750, commands: [*fire], expect: {damages: [{amount: 15}]}}
      - {ms: 9000, commands: [{actor_id: 1, stop: {action: draw}}, *fire], expect: {damages: [{amount: 30}]}}
      - {ms: 9900, commands: [*fire], expect: {damages: [{amount: 10}]}}

  - name: ChargeIsMeasuredOnThePlayersOwnTimes
    setup: *charged
    frames:
      - *start
      - {ms: 1080, commands: [{<<: *draw, client_time_us: 1000000}]}
      - {ms: 1530, commands: [{<<: *fire, client_time_us: 1500000}], expect: {damages: [{amount: 20}]}}

  - name: SpinUpNeedsAnUnbrokenRunOfRounds
    setup:
      ruleset:
        <<: *rules
        weapons: [{<<: *gun, fire_interval_ms: 200, scaling: {fire_interval: [{by: TIME_HELD, curve: {points: [[0, 1], [400, 0.5]]}}]}}]
    frames:
      - {<<: *start, commands: [*fire]}
      # After 200 ms the wait is 150, and after 350 it is 112.5.
      - {ms: 200, commands: [*held]}
      - {ms: 349, commands: [*held], expect: *too_fast}
      - {ms: 350, commands: [*held]}
      - {ms: 462, commands: [*held], expect: *too_fast}
      - {ms: 462.5, commands: [*held]}
      - {ms: 2000, commands: [*held]}
      - {ms: 2199, commands: [*held], expect: *too_fast}

  - name: DamageReadsTheDistanceAndTheVictim
    setup:
      ruleset:
        <<: *rules
        weapons:
          - <<: *gun
            scaling: {damage: [{by: DISTANCE, curve: {points: [[0, 1], [20, 2]]}}]}
            outcomes: [{damage: {value: 0.001, scaled_by: [{victim_attribute: MaxHealth}]}}]
    frames: [{<<: *start, commands: [*fire], expect: {hits: [{factors: [{}, {value: 10}, {name: distance, value: 1.5, damage_after: 30}]}]}}]

  - name: SpeedScales
    setup: {ruleset: {<<: *rules, weapons: [{<<: *bolt, scaling: {speed: [Power]}}]}}
    frames:
      - <<: *start
        commands: [*double, {actor_id: 1, fire: {weapon: gun, direction: [1, 0, 0], speed_scale: 1.5}}]
        expect: {cosmetics: {flights: [{velocity: [60, 0, 0]}]}}

  - name: SpreadScales
    setup: {ruleset: {<<: *rules, weapons: [{<<: *gun, spread: {half_angle_degrees: 3}, scaling: {spread: [Power]}}]}}
    frames: [{<<: *start, commands: [*half, *fire], expect: {verdicts: [{}, {half_angle_degrees: 1.5}]}}]

  - name: AttachmentChangesTheMagazineAndTheReloadWhileItIsHeld
    setup:
      ruleset:
        <<: *rules
        items: [{id: drum, modifiers: [{attribute: Power, add: 0.5}], granted_tags: [Heavy]}]
        weapons: [{<<: *gun, magazine: 4, reload_ms: 100, scaling: {magazine: [Power], reload: [Power]}}]
        archetypes: [{id: ball, rig: ball, loadout: [gun, drum]}]
    frames:
      - {<<: *start, mirror: {1: {items: {gun: {rounds: 6}}, tags: {Heavy: 1}}}}
      - {ms: 10, commands: [*fire, *reload], expect: {verdicts: [{ammo_left: 5}, {ammo_left: 6}]}}
      - {ms: 159, commands: [*fire], expect: {verdicts: [{outcome: RELOADING}]}}
      - ms: 160
        commands: [{actor_id: 1, take_item: {item: drum, to_actor_id: 0}}, *fire, *fire, *fire, *reload]
        expect: {verdicts: [{outcome: ACCEPTED}, {ammo_left: 5}, {ammo_left: 4}, {ammo_left: 3}, {ammo_left: 4}]}
        mirror: {1: {attributes: {Power: 1}, tags: {Heavy: 0}}}

  - name: ItemsModifiersStackAndCanWaitToBeEquipped
    setup:
      ruleset:
        <<: *rules
        items:
          - {id: charm, stack_size: 5, modifiers: [{attribute: MaxHealth, add: 10}]}
          - {id: other, while_equipped: true, modifiers: [{attribute: Luck, add: 1}]}
        weapons: [*gun, {id: other, extends: gun}]
        archetypes: [{id: ball, rig: ball, max_health: 100, loadout: [gun, other], supplies: {charm: 2}}]
    frames:
      - {<<: *start, mirror: {1: {attributes: {Health: 120, Luck: 0}}}}
      - ms: 10
        commands: [{actor_id: 1, equip: {weapon: other}}, {actor_id: 1, take_item: {item: charm, count: 1, to_actor_id: 2}}]
        mirror: {1: {attributes: {Health: 110, Luck: 1}}, 2: {attributes: {Health: 120, MaxHealth: 130}}}
      - {ms: 20, commands: [{actor_id: 1, equip: {weapon: gun}}], mirror: {1: {attributes: {Luck: 0}}}}

  - name: WeaponHasItsOwnCriticalAndItsChanceScales
    setup:
      ruleset:
        <<: *rules
        weapons:
          - <<: *gun
            critical: {chance: 1, multiplier: 3}
            scaling: {critical_chance: [{by: DISTANCE, curve: {points: [[0, 1], [15, 0]], interpolation: STEP}}]}
    frames:
      - {<<: *start, commands: [*fire], expect: {damages: [{amount: 30}]}}
      - {ms: 10, poses: [{actor_id: 2, position: [20, 0, 0]}], commands: [*fire], expect: {damages: [{amount: 10}]}}

  - name: WeaponsOfAGroupWaitForEachOther
    setup: {ruleset: *shared_timer}
    frames:
      - {<<: *start, spawns: [{<<: *one, archetype: free}, *two], commands: [*fire]}
      - ms: 999
        commands: [*other, {actor_id: 1, sweep: {weapon: sword}}]
        expect: {verdicts: [{outcome: TOO_FAST, detail: 'the refire group "hands"'}, {outcome: TOO_FAST}]}
      - {ms: 1000, commands: [*other]}
      - {ms: 1099, commands: [*fire], expect: *too_fast}
      - {ms: 1100, commands: [*fire, {reset_round: {}}, *other]}

  - name: SwapComesOnTopOfTheSharedWait
    setup: {ruleset: {<<: *shared_timer, archetypes: [{id: ball, rig: ball, must_equip: true, loadout: [gun, other]}]}}
    frames:
      - {<<: *start, commands: [*fire, {actor_id: 1, equip: {weapon: other}}]}
      - {ms: 1199, commands: [*other], expect: *too_fast}
      - {ms: 1200, commands: [*other]}
      - {ms: 1300, commands: [*other]}

  - name: MistakesInScalesAreNamed
    setup:
      ruleset:
        <<: *rules
        items: [{id: vest, while_equipped: true, modifiers: [{attribute: Health, add: 1}]}]
        actions: [{id: draw}]
        weapons:
          - <<: *gun
            held_action: draw
            refire_group: hnads
            scaling: {damage: [Powre, {by: DISTANCE}, {}], reload: [{by: DISTANCE, curve: {points: [[0, 1]]}}]}
    fails:
      code: INVALID_ARGUMENT
      mentions:
        - 'scaling.damage[0].attribute: the attribute "Powre" is not declared; did you mean "Power"'
        - "scaling.damage[1]: a measure needs a curve"
        - "scaling.damage[2]: one of attribute"
        - "scaling.reload[0]: this number is fixed at the launch"
        - 'weapons[0].held_action: "draw" is not a held action'
        - 'weapons[0].refire_group: no other weapon is in "hnads"'
        - "items[0].modifiers[0]: a lasting effect or an item cannot hold a vital"
        - "items[0].while_equipped: only a weapon"
