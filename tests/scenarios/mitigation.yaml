# The steps of the damage function that depend on who deals the damage and who takes it.
shared:
  rules: &rules
    tags: [Hit.Head, Damage.Fire, Damage.Fall, State.Shielded, State.Enraged, State.Sneaking, Kind.Undead]
    rigs: [{id: ball, hitboxes: [{name: ball, tags: [Hit.Head], sphere: {radius: 0.5}}]}]
    attributes: [{id: FireResistance}, {id: Crit}, {id: Block}, {id: Defense}]
    archetypes: [{id: ball, rig: ball, max_health: 1000, any_weapon: true}]
    damage_types: [{id: Damage.Fire, resistance_attribute: FireResistance}, {id: Damage.Fall}]
    damage: &damage
      source_tag_multipliers: {State.Enraged: 1.5}
      target_tag_multipliers: {State.Shielded: 0.5}
      critical_chance_attribute: Crit
      block_chance_attribute: Block
      defense_attribute: Defense
    effects:
      - {id: shield, duration_ms: 5000, granted_tags: [State.Shielded]}
      - {id: fireproof, infinite: true, immunity_tags: [Damage.Fire]}
    armors: [{id: cloak, absorb: 0.25, wear: 0}]
    weapons:
      - {id: gun, damage: 40, hitscan: {range: 100}}
      - {id: torch, extends: gun, damage_type: Damage.Fire}
      - {id: bow, extends: gun, projectile: {speed: 100, lifetime_ms: 500}}
      - {id: ram, extends: gun, pellets: 3, knockback: 2}
      - id: relic
        extends: torch
        falloff: {curve: {points: [[0, 0.75]]}}
        tag_multipliers: {Hit.Head: 2}
        source_tag_multipliers: {State.Sneaking: 2}
        target_tag_multipliers: {Kind.Undead: 3}
  setup: &setup {ruleset: *rules}
  start: &start
    ms: 0
    spawns: [{actor_id: 1, archetype: ball}, {actor_id: 2, archetype: ball}]
    poses: [{actor_id: 1}, {actor_id: 2, position: [10, 0, 0]}]
  x: &x {direction: [1, 0, 0]}
  gun: &gun {actor_id: 1, fire: {<<: *x, weapon: gun}}
  torch: &torch {actor_id: 1, fire: {<<: *x, weapon: torch}}
  shield: &shield {actor_id: 2, apply_effect: {effect: shield}}
  crit: &crit {actor_id: 1, set_attributes: {values: {Crit: 1}}}
scenarios:
  - name: ShieldHalvesDamageForFiveSeconds
    tick_rates: [30, 64, 128]
    setup: *setup
    frames:
      - {<<: *start, commands: [*shield]}
      - {ms: 4999, commands: [*gun], expect: {hits: [{damage: 20, factors: [{}, {name: State.Shielded, value: 0.5}]}]}}
      - {ms: 5000, commands: [*gun], expect: {hits: [{damage: 40}]}}

  - name: AnArrowMeetsTheEffectsOfTheFrameThatItLandsIn
    setup: *setup
    frames:
      - {<<: *start, commands: [*shield]}
      - {ms: 4885, commands: [{actor_id: 1, fire: {<<: *x, weapon: bow}}]}  # It flies 9.5, and lands at 4980.
      - {ms: 4890, commands: [{actor_id: 1, fire: {<<: *x, weapon: bow}}]}
      - {ms: 4982, expect: {damages: [{amount: 20}]}}
      - {ms: 5010, expect: {damages: [{amount: 40}]}}  # It landed at 4985, and the shield ended at 5000.

  - name: TwoShieldsHalveOnceAndOnlyForTheirHolder
    setup: *setup
    frames:
      - <<: *start
        commands: [*shield, *shield, *gun, {actor_id: 2, fire: {weapon: gun, direction: [-1, 0, 0]}}]
        expect: {damages: [{target_id: 2, amount: 20}, {target_id: 1, amount: 40}]}

  - name: ResistanceTakesAShareOfItsOwnTypeAndNeverHeals
    setup: *setup
    frames:
      - <<: *start
        commands:
          - {actor_id: 2, set_attributes: {values: {FireResistance: 0.25}}}
          - *torch
          - *gun
          - {actor_id: 2, set_attributes: {values: {FireResistance: -0.5}}}
          - *torch
          - {actor_id: 2, set_attributes: {values: {FireResistance: 1.5}}}
          - *torch
        expect:
          hits: [{damage: 30}, {damage: 40}, {damage: 60}, {damage: 0}]
          damages: [{damage_type: Damage.Fire}, {damage_type: ""}, {health_left: 870}]

  - name: ImmunityToATypeStopsOnlyThatType
    setup: *setup
    frames:
      - <<: *start
        commands: [{actor_id: 2, apply_effect: {effect: fireproof}}, *torch, *gun]
        expect: {hits: [{damage: 0, factors: [{}, {name: immune}]}, {damage: 40}]}

  - name: CriticalIsTheSourcesChanceAndBlockTheTargets
    setup: {ruleset: {<<: *rules, damage: {<<: *damage, critical_multiplier: 3, block_multiplier: 0.1}}}
    frames:
      - <<: *start
        commands:
          - {actor_id: 1, set_attributes: {values: {Block: 1}}}
          - {actor_id: 2, set_attributes: {values: {Crit: 1}}}
          - *gun
          - *crit
          - *gun
          - {actor_id: 2, set_attributes: {values: {Block: 1}}}
          - *gun
        expect: {hits: [{damage: 40}, {damage: 120}, {damage: 12}]}

  - name: FlatDefenseComesOffEachPelletDownToNothing
    setup: *setup
    frames:
      - <<: *start
        commands:
          - {actor_id: 2, set_attributes: {values: {Defense: 15}}}
          - {actor_id: 1, fire: {<<: *x, weapon: ram}}
          - {actor_id: 1, fire: {<<: *x, weapon: gun, damage_scale: 0.25}}
        expect: {damages: [{amount: 75, health_left: 925}]}  # 3 x (40 - 15)

  - name: GamesOwnDamageMeetsShieldsButNoDiceOrDefense
    setup: *setup
    frames:
      - <<: *start
        commands:
          - *crit
          - *shield
          - {actor_id: 2, set_attributes: {values: {Block: 1, Defense: 5}}}
          - {actor_id: 2, deal_damage: {amount: 60, damage_type: Damage.Fall, source_id: 1}}
        expect: {damages: [{cause: GAME, source_id: 1, damage_type: Damage.Fall, amount: 30}]}

  - name: KnockbackSumsThePelletsThatLand
    setup: *setup
    frames:
      - <<: *start
        commands: [{actor_id: 1, fire: {weapon: ram, pellets: [*x, {direction: [0, 1, 0]}, *x]}}, *gun]
        expect: {damages: [{knockback: [4, 0, 0]}, {knockback: null}]}

  - name: EveryStepShowsInTheFactorsInOrder
    setup: {ruleset: {<<: *rules, friendly_fire: 0.5, rounding: FLOOR}}
    frames:
      - <<: *start
        spawns: [{actor_id: 1, archetype: ball, team: 1}, {actor_id: 2, archetype: ball, team: 1}]
        commands:
          - *crit
          - {actor_id: 1, set_tags: {add: [State.Enraged, State.Sneaking]}}
          - {actor_id: 2, set_tags: {add: [State.Shielded, Kind.Undead]}}
          - {actor_id: 2, set_attributes: {values: {Block: 1, FireResistance: 0.2, Defense: 6}}}
          - {actor_id: 2, give_item: {item: cloak}}
          - {actor_id: 1, fire: {<<: *x, weapon: relic, damage_scale: 2}}
        expect:
          hits:
            - damage: 157
              factors:
                - {name: base, value: 40, damage_after: 40}
                - {name: damage_scale, value: 2, damage_after: 80}
                - {name: falloff, value: 0.75, damage_after: 60}
                - {name: Hit.Head, value: 2, damage_after: 120}
                - {name: State.Enraged, value: 1.5, damage_after: 180}
                - {name: State.Sneaking, value: 2, damage_after: 360}
                - {name: critical, value: 2, damage_after: 720}
                - {name: friendly_fire, value: 0.5, damage_after: 360}
                - {name: State.Shielded, value: 0.5, damage_after: 180}
                - {name: Kind.Undead, value: 3, damage_after: 540}
                - {name: block, value: 0.5, damage_after: 270}
                - {name: resistance, value: 0.8, damage_after: 216}
                - {name: defense, value: 6, damage_after: 210}
                - {name: cloak, value: 52.5, damage_after: 157.5}
                - {name: rounding, value: -0.5, damage_after: 157}
