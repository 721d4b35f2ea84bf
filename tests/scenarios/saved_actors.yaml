# Exporting an actor, and spawning one from what was exported.
shared:
  # Games keep saves like this one, so every release must go on loading it. Never edit it; add the next format's.
  format_1: &format_1
    format_version: 1
    archetype: ranger
    level: 3
    base_changes: [{attribute: Vigor, value: 6}]
    vitals: [{attribute: Health, value: 95}, {attribute: Stamina, value: 0}]
    tags: [State.Marked, State.Marked]
    items:
      - {item: bow, count: 1, rounds: 2}
      - {item: jerkin, count: 1, durability: 12.5}
      - {item: arrow, count: 9}
    equipped: bow
    effects:
      - {effect: venom, stacks: 2, remaining_us: 2600000, next_tick_in_us: 600000}
      - {effect: blessing, stacks: 1}
    exhausted_vitals: [Stamina]
  rules: &rules
    tags: [State.Marked, State.Winded, Damage.Poison]
    attributes:
      - {id: MaxHealth, base: 80, per_level: 10, derived_from: {Vigor: 2.5}}
      - &vigor {id: Vigor, base: 4}
      - &max_stamina {id: MaxStamina, base: 40}
      - &stamina {id: Stamina, max_attribute: MaxStamina, exhaustion: {until_percent: 50, tag: State.Winded}}
    archetypes: [{id: ranger, derived_health: true, loadout: [knife], effects: [keen]}]
    weapons: [{id: knife, hitscan: {range: 1}}, {id: bow, magazine: 3, ammo: arrow, hitscan: {range: 50}}]
    armors: [{id: jerkin, absorb: 0.5, durability: 30}]
    items: [{id: arrow, stack_size: 20}]
    damage_types: [{id: Damage.Poison, ignores_armor: true}]
    effects:
      - {id: venom, duration_ms: 3000, period_ms: 1000, damage: 2, damage_type: Damage.Poison, max_stacks: 3}
      - {id: blessing, infinite: true, modifiers: [{attribute: Vigor, add: 2}]}
      - {id: keen, infinite: true, modifiers: [{attribute: MaxStamina, add: 10}]}
  export: &export {actor_id: 1, export_actor: {}}
  venom: &venom {actor_id: 1, apply_effect: {effect: venom}}
scenarios:
  - name: ExportHoldsAllThatPlayChanged
    setup: {ruleset: *rules}
    frames:
      - ms: 0
        spawns: [{actor_id: 1, archetype: ranger, level: 3}]
        commands:
          - {actor_id: 1, set_attributes: {values: {Vigor: 10, Health: 95, Stamina: 0}}}
          - {actor_id: 1, set_tags: {add: [State.Marked, State.Marked]}}
          - {actor_id: 1, take_item: {item: knife}}
          - {actor_id: 1, give_item: {item: arrow, count: 9}}
          - {actor_id: 1, give_item: {item: bow, rounds: 2}}
          - {actor_id: 1, give_item: {item: jerkin, durability: 12.5}}
          - {actor_id: 1, equip: {weapon: bow}}
          - *venom
          - *venom
          - {actor_id: 1, apply_effect: {effect: blessing}}
      - {ms: 400, commands: [*export], expect: {verdicts: [{saved: *format_1}]}}

  - name: FormatOneLoadsAndCarriesOnWhereItLeftOff
    tick_rates: [30, 64, 128]
    setup: {ruleset: *rules}
    frames:
      - ms: 70000
        spawns: [{actor_id: 1, saved: *format_1}]
        commands: [*export]
        expect: {verdicts: [{saved: *format_1}]}
        mirror:
          1:
            attributes: {Vigor: 12, MaxHealth: 140, Health: 95, MaxStamina: 50, Stamina: 0}  # 80 + 2.5 x 12 + 30
            tags: {State.Marked: 2, State.Winded: 1}
            items: {bow: {rounds: 2}, jerkin: {durability: 12.5}, arrow: {count: 9}}
            equipped: bow
      - {ms: 70599, expect: {damages: []}}
      - {ms: 70600, expect: {damages: [{amount: 4}]}}
      - {ms: 74000, mirror: {1: {attributes: {Health: 83}, effects: {venom: 0, blessing: 1, keen: 1}}}}

  - name: SaveTakesOnARebalancedFormulaAndTheSpawnsLevel
    setup:
      ruleset:
        <<: *rules
        attributes:
          - *stamina
          - *max_stamina
          - {<<: *vigor, base: 12}
          - {id: MaxHealth, base: 20, per_level: 10, derived_from: {Vigor: 1}}
    frames:
      - ms: 0
        spawns: [{actor_id: 1, level: 5, saved: *format_1}]
        mirror: {1: {attributes: {Vigor: 20, MaxHealth: 90, Health: 90}}}  # Vigor is 12 + 6 + 2.

  - name: DeadActorIsSavedWithItsItemsAndComesBackWhole
    setup: {ruleset: *rules}
    frames:
      - {ms: 0, spawns: [{actor_id: 1, archetype: ranger}], commands: [*venom]}
      - ms: 20
        deaths: [1]
        commands: [*export]
        expect:
          verdicts:
            - saved: &dead {format_version: 1, archetype: ranger, vitals: [], effects: [], items: [{item: knife}]}
      - ms: 40
        spawns: [{actor_id: 2, saved: *dead}]
        mirror: {2: {attributes: {Health: 100, Stamina: 50}, items: {knife: {count: 1}}}}

  - name: SaveThatDoesNotFitIsSkippedAndTheOldLifeGoesOn
    setup: {ruleset: *rules}
    frames:
      - {ms: 0, spawns: [{actor_id: 1, archetype: ranger}]}
      - ms: 20
        spawns:
          - {actor_id: 1, saved: {<<: *format_1, format_version: 2}}
          - {actor_id: 1, saved: {<<: *format_1, archetype: bard}}
          - {actor_id: 1, saved: {<<: *format_1, items: [{item: lute}]}}
          - {actor_id: 1, saved: {<<: *format_1, vitals: [{attribute: Vigor, value: 1}]}}
          - {actor_id: 1, saved: {<<: *format_1, vitals: [{attribute: Health, value: NaN}]}}
          - {actor_id: 1, saved: {<<: *format_1, effects: [{effect: venom, remaining_us: -1}]}}
          - {actor_id: 1, saved: {<<: *format_1, equipped: arrow}}
        commands: [*export, {actor_id: 2, export_actor: {}}]
        expect:
          problems:
            - {detail: format_version 2}
            - {detail: bard}
            - {detail: lute}
            - {detail: not a vital}
            - {detail: not finite}
            - {detail: out of range}
            - {detail: not a weapon}
          verdicts: [{saved: {level: 1, equipped: knife}}, {outcome: UNKNOWN_ACTOR}]

  - name: SavedStackTakesThePlaceOfTheArchetypesOwnUntilTheRoundIsReset
    setup:
      ruleset:
        attributes: [{id: Power}]
        archetypes: [{id: ranger, effects: [rage]}]
        effects: [{id: rage, infinite: true, max_stacks: 3, modifiers: [{attribute: Power, add: 10}]}]
    frames:
      - ms: 0
        spawns: [{actor_id: 1, archetype: ranger}]
        commands: [{actor_id: 1, apply_effect: {effect: rage}}, *export]
        expect: {verdicts: [{}, {saved: &raging {format_version: 1, archetype: ranger, effects: [{effect: rage, stacks: 2}]}}]}
      - {ms: 10, spawns: [{actor_id: 2, saved: *raging}], mirror: {2: {attributes: {Power: 20}}}}
      - {ms: 20, commands: [{reset_round: {}}], mirror: {2: {attributes: {Power: 10}, effects: {rage: 1}}}}

  - name: SavedTimedEffectEndsWithTheRoundThoughTheArchetypeStartsWithIt
    setup:
      ruleset:
        archetypes: [{id: ranger, effects: [ward]}]
        effects: [{id: ward, duration_ms: 3000, max_stacks: 3}]
    frames:
      - ms: 0
        spawns: [{actor_id: 1, saved: {format_version: 1, archetype: ranger, effects: [{effect: ward, stacks: 1, remaining_us: 3000000}]}}]
        mirror: {1: {effects: {ward: 1}}}
      - {ms: 10, commands: [{reset_round: {}}], mirror: {1: {effects: {ward: 0}}}}
