# Primary, derived and vital attributes, and the game server's hand on them.
shared:
  setup: &setup
    ruleset:
      attributes:
        - {id: MaxHealth, base: 80, per_level: 10, derived_from: {Vigor: 2.5}}
        - {id: Toughness, derived_from: {MaxHealth: 0.1}, max: 25}
        - {id: Vigor, base: 4, min: 0}
        - {id: MaxMana, base: 50}
        - {id: Mana, max_attribute: MaxMana, regeneration: {percent_per_second: 10, delay_ms: 1000}}
      archetypes:
        - {id: peasant, derived_health: true}
        - {id: knight, derived_health: true, attributes: {Vigor: 12, Mana: 20}}
        - {id: ogre, derived_health: true, attributes_by_level: {Vigor: {points: [[1, 10], [11, 50]]}}}
        - {id: crate, max_health: 30}
        - {id: unkept}
      effects: [{id: hearty, duration_ms: 1000, modifiers: [{attribute: Vigor, add: 8}]}]
  start: &start {ms: 0, spawns: [{actor_id: 1, archetype: peasant}]}
  ok: &ok {outcome: ACCEPTED}
scenarios:
  - name: MaxHealthFollowsVigorAndLevelByClass
    setup: *setup
    frames:
      - ms: 0
        spawns:
          - {actor_id: 1, archetype: peasant}
          - {actor_id: 2, archetype: knight, level: 3}
          - {actor_id: 3, archetype: ogre, level: 6}
          - {actor_id: 4, archetype: ogre, level: 20}
          - {actor_id: 5, archetype: crate, level: 9}
        mirror:
          1: {attributes: {MaxHealth: 100, Health: 100, Toughness: 10, Mana: 50}}  # 80 + 2.5 x 4 + 10
          2: {attributes: {MaxHealth: 140, Health: 140, Mana: 20}}  # 80 + 2.5 x 12 + 30
          3: {attributes: {Vigor: 30, MaxHealth: 215}}  # 80 + 75 + 60
          4: {attributes: {Vigor: 50, MaxHealth: 405, Toughness: 25}}  # 80 + 125 + 200
          5: {attributes: {MaxHealth: 30, Health: 30}}

  - name: LevellingUpRaisesTheMaximumBeforeVitalsAreSet
    setup: *setup
    frames:
      - <<: *start
        commands: [{actor_id: 1, set_attributes: {level: 2}}]
        mirror: {1: {attributes: {MaxHealth: 110, Health: 100}}}
      - ms: 20
        commands: [{actor_id: 1, set_attributes: {level: 5, values: {Health: 999, Vigor: 20}}}]
        mirror: {1: {attributes: {MaxHealth: 180, Health: 180, Toughness: 18}}}
      - ms: 40
        commands: [{actor_id: 1, set_attributes: {values: {Vigor: -7}}}]
        mirror: {1: {attributes: {Vigor: 0, MaxHealth: 130, Health: 130}}}

  - name: BuffFlowsIntoDerivedValuesAndItsEndClampsTheVital
    tick_rates: [30, 64, 128]
    setup: *setup
    frames:
      - <<: *start
        commands: [{actor_id: 1, apply_effect: {effect: hearty}}, {actor_id: 1, heal: {amount: 15}}]
      - {ms: 999, mirror: {1: {attributes: {Vigor: 12, MaxHealth: 120, Toughness: 12, Health: 115}}}}
      - {ms: 1000, expect: {damages: []}, mirror: {1: {attributes: {Vigor: 4, MaxHealth: 100, Health: 100}}}}

  - name: RegenerationWaitsAfterEachLossAndStopsAtTheMaximum
    tick_rates: [30, 64, 128]
    setup: *setup
    frames:
      - {<<: *start, commands: [&drain {actor_id: 1, set_attributes: {values: {Mana: 10}}}]}
      - {ms: 1000, mirror: {1: {attributes: {Mana: 10}}}}
      - {ms: 2500, mirror: {1: {attributes: {Mana: 17.5}}}}  # 5 a second
      - {ms: 3000, commands: [*drain]}
      - {ms: 3500, commands: [{actor_id: 1, heal: {vital: Mana, amount: 20}}]}
      - {ms: 5000, mirror: {1: {attributes: {Mana: 35}}}}
      - {ms: 9000, mirror: {1: {attributes: {Mana: 50}}}}

  - name: ResultsCarryOnlyWhatChanged
    setup: *setup
    frames:
      - {ms: 0, spawns: [{actor_id: 1, archetype: peasant, life: 3}, {actor_id: 2, archetype: peasant}]}
      - ms: 20
        commands: [{actor_id: 1, deal_damage: {amount: 30}}, {actor_id: 2, heal: {amount: 5}}]
        expect:
          changes: [{actor_id: 1, life: 3, attributes: [{attribute: Health, value: 70}], tags: [], equipped: null}]
      - {ms: 40, expect: {changes: []}}

  - name: SettingHealthToZeroKillsAndNothingRaisesTheDead
    setup: *setup
    frames:
      - <<: *start
        commands:
          - {actor_id: 1, set_attributes: {values: {Health: 0}}}
          - {actor_id: 1, heal: {amount: 50}}
          - {actor_id: 1, set_attributes: {values: {Health: 50}}}
          - {actor_id: 1, deal_damage: {amount: 50}}
          - {actor_id: 1, apply_effect: {effect: hearty}}
        expect:
          verdicts: [*ok, &dead {outcome: ACTOR_DEAD}, *dead, *dead, *dead]
          cosmetics: {deaths: [{actor_id: 1, killer_id: 0}]}

  - name: RefusedChangesChangeNothing
    setup: *setup
    frames:
      - ms: 0
        spawns: [{actor_id: 1, archetype: peasant}, {actor_id: 2, archetype: unkept}]
        commands:
          - {actor_id: 1, set_attributes: {level: 9, values: {MaxMana: 1, Vigour: 9}}}
          - {actor_id: 1, set_attributes: {values: {Vigor: NaN}}}
          - {actor_id: 1, set_attributes: {level: 0}}
          - {actor_id: 1, heal: {amount: -5}}
          - {actor_id: 1, heal: {amount: 5, vital: Vigor}}
          - {actor_id: 2, heal: {amount: 5}}
          - {actor_id: 1, deal_damage: {amount: Infinity}}
          - {actor_id: 1, deal_damage: {amount: 5, damage_type: Acid}}
        expect:
          verdicts:
            - {outcome: UNKNOWN_ATTRIBUTE, detail: 'did you mean "Vigor"'}
            - {outcome: MALFORMED}
            - {outcome: MALFORMED}
            - {outcome: MALFORMED}
            - {outcome: WRONG_KIND}
            - {outcome: UNKNOWN_ATTRIBUTE, detail: the game keeps}
            - {outcome: MALFORMED}
            - {outcome: UNKNOWN_DAMAGE_TYPE}
        mirror: {1: {attributes: {Vigor: 4, MaxHealth: 100, Health: 100, MaxMana: 50}}}

  - name: PointsMoveBetweenAttributesWithNoDipInHealth
    setup:
      ruleset:
        attributes: [{id: Might, base: 10}, {id: Vigor}, {id: MaxHealth, derived_from: {Might: 10, Vigor: 10}}]
        archetypes: [{id: peasant, derived_health: true}]
    frames:
      - <<: *start
        commands: [{actor_id: 1, set_attributes: {values: {Might: 0, Vigor: 10}}}]
        mirror: {1: {attributes: {Might: 0, Vigor: 10, Health: 100}}}

  # Toughness is 20 before the buff, and its formula gives 30 during it.
  - name: AddingToAnAttributeThatIsPastItsMaximumTakesNothingAway
    setup:
      ruleset:
        attributes: [{id: Vigor, base: 20}, {id: Toughness, derived_from: {Vigor: 1}, max: 25}]
        archetypes: [{id: peasant}]
        effects:
          - {id: hearty, duration_ms: 1000, modifiers: [{attribute: Vigor, add: 10}]}
          - {id: drill, modifiers: [{attribute: Toughness, add: 1}]}
    frames:
      - {<<: *start, commands: [{actor_id: 1, apply_effect: {effect: hearty}}, {actor_id: 1, apply_effect: {effect: drill}}]}
      - {ms: 2000, mirror: {1: {attributes: {Toughness: 20}}}}

  - name: DeathByAFallingMaximumIsCreditedToItsEffect
    setup:
      ruleset:
        attributes: [{id: MaxHealth, base: 50}]
        archetypes: [{id: peasant, derived_health: true}]
        effects: [{id: wither, duration_ms: 1000, modifiers: [{attribute: MaxHealth, add: -50}]}]
    frames:
      - *start
      - ms: 10
        commands: [{actor_id: 1, apply_effect: {effect: wither, source_id: 4}}]
        expect: {damages: [{source_id: 4, fatal: true}], cosmetics: {deaths: [{killer_id: 4, weapon: wither}]}}

  - name: VitalThatStartsEmptyIsExhausted
    setup:
      ruleset:
        tags: [Calm]
        attributes: [{id: MaxRage, base: 9}, {id: Rage, max_attribute: MaxRage, exhaustion: {until_percent: 30, tag: Calm}}]
        archetypes: [{id: peasant, attributes: {Rage: 0}}]
    frames: [{<<: *start, mirror: {1: {tags: {Calm: 1}}}}]

  - name: ArchetypeWithNoneOfAVitalIsNotExhausted
    setup:
      ruleset:
        tags: [Calm]
        attributes: [{id: MaxRage, base: 9}, {id: Rage, max_attribute: MaxRage, exhaustion: {until_percent: 30, tag: Calm}}]
        archetypes: [{id: peasant, attributes: {MaxRage: 0}}]
    frames:
      - {<<: *start, mirror: {1: {tags: {Calm: 0}}}}
      - {ms: 10, commands: [{actor_id: 1, heal: {vital: Rage, amount: 1}}], mirror: {1: {tags: {Calm: 0}}}}

  - name: LossAndEqualGainCancelWhileAnAttributeIsPastItsMaximum
    setup:
      ruleset:
        attributes: [{id: Vigor, base: 20}, {id: Toughness, derived_from: {Vigor: 1}, max: 25}]
        archetypes: [{id: peasant}]
        effects:
          - {id: hearty, duration_ms: 1000, modifiers: [{attribute: Vigor, add: 10}]}
          - {id: sap, modifiers: [{attribute: Toughness, add: -3}]}
          - {id: cure, modifiers: [{attribute: Toughness, add: 3}]}
    frames:
      - <<: *start
        commands:
          - {actor_id: 1, apply_effect: {effect: hearty}}
          - {actor_id: 1, apply_effect: {effect: sap}}
          - {actor_id: 1, apply_effect: {effect: cure}}
      - {ms: 2000, mirror: {1: {attributes: {Toughness: 20}}}}
