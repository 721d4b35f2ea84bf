# Modifiers, durations, periods, stacks and tags.
shared:
  setup: &setup
    ruleset:
      tags: [State.Wet.Soaked, State.Oiled, State.Slowed, State.Undead, Debuff.Poison, Debuff.Slow]
      attributes: [{id: Speed, base: 100}]
      archetypes:
        - {id: unit, max_health: 100, loadout: [bow]}
        - {id: wight, max_health: 100, tags: [State.Undead], effects: [boots]}
      weapons: [{id: bow, magazine: 5, fire_interval_ms: 9000, projectile: {speed: 1, lifetime_ms: 9000}}]
      effects:
        - {id: boots, infinite: true, modifiers: [{attribute: Speed, add: 20}]}
        - {id: haste, duration_ms: 1000, modifiers: [{attribute: Speed, multiply: 1.5}]}
        - {id: slow, tags: [Debuff.Slow], duration_ms: 2000, granted_tags: [State.Slowed],
           modifiers: [{attribute: Speed, multiply: 0.75}]}
        - {id: root, duration_ms: 500, modifiers: [{attribute: Speed, override: 0}]}
        - {id: glide, duration_ms: 800, modifiers: [{attribute: Speed, override: 60}]}
        - {id: train, modifiers: [{attribute: Speed, add: 10}, {attribute: Speed, multiply: 2}]}
        - {id: renew, duration_ms: 1000, period_ms: 250, tick_on_apply: true, modifiers: [{attribute: Health, add: 3}]}
        - {id: venom, tags: [Debuff.Poison], duration_ms: 2000, period_ms: 1000, damage: 2, max_stacks: 3}
        - {id: rage, duration_ms: 1000, max_stacks: 2, refresh: NEVER, modifiers: [{attribute: Speed, multiply: 1.1}]}
        - {id: shock, damage: 10, required_tags: [State.Wet], blocking_tags: [State.Oiled]}
        - {id: ward, duration_ms: 1000, immunity_tags: [Debuff]}
        - {id: cleanse, removes_tags: [Debuff]}
  start: &start {ms: 0, spawns: [{actor_id: 1, archetype: unit}], poses: [{actor_id: 1}]}
  boots: &boots {actor_id: 1, apply_effect: {effect: boots}}
  haste: &haste {actor_id: 1, apply_effect: {effect: haste}}
  slow: &slow {actor_id: 1, apply_effect: {effect: slow}}
  venom: &venom {actor_id: 1, apply_effect: {effect: venom, source_id: 7}}
  rage: &rage {actor_id: 1, apply_effect: {effect: rage}}
  shock: &shock {actor_id: 1, apply_effect: {effect: shock}}
  ok: &ok {outcome: ACCEPTED}
scenarios:
  - name: AddsComeFirstAndMultipliersSum
    tick_rates: [30, 64, 128]
    setup: *setup
    frames:
      - {<<: *start, commands: [*haste, *slow, *boots]}
      - {ms: 999, mirror: {1: {attributes: {Speed: 150}}}}  # (100 + 20) x (1 + 0.5 - 0.25)
      - {ms: 1000, mirror: {1: {attributes: {Speed: 90}, effects: {haste: 0, slow: 1}, tags: {State.Slowed: 1}}}}
      - {ms: 5000, mirror: {1: {attributes: {Speed: 120}, effects: {slow: 0, boots: 1}, tags: {State.Slowed: 0}}}}

  - name: OldestOverrideWins
    setup: *setup
    frames:
      - <<: *start
        commands: [*boots, {actor_id: 1, apply_effect: {effect: root}}, {actor_id: 1, apply_effect: {effect: glide}}]
        mirror: {1: {attributes: {Speed: 0}}}
      - {ms: 500, mirror: {1: {attributes: {Speed: 60}}}}
      - {ms: 800, mirror: {1: {attributes: {Speed: 120}}}}

  - name: InstantEffectChangesTheBaseInTheOrderListed
    setup: *setup
    frames:
      - <<: *start
        commands: [*haste, {actor_id: 1, apply_effect: {effect: train}}]
        mirror: {1: {attributes: {Speed: 330}, effects: {train: 0}}}  # (100 + 10) x 2, and haste on top
      - {ms: 1000, mirror: {1: {attributes: {Speed: 220}}}}

  - name: PeriodicEffectTicksAtTheStartAndAsItExpires
    tick_rates: [30, 64, 128]
    setup: *setup
    frames:
      - <<: *start
        commands: [{actor_id: 1, deal_damage: {amount: 50}}, {actor_id: 1, apply_effect: {effect: renew}}]
        mirror: {1: {attributes: {Health: 53}}}
      - {ms: 999, mirror: {1: {attributes: {Health: 62}}}}
      - {ms: 3000, mirror: {1: {attributes: {Health: 65}, effects: {renew: 0}}}}

  - name: StackMultipliesTicksRenewsAtItsCapAndCreditsTheLatest
    tick_rates: [30, 64, 128]
    setup: *setup
    frames:
      - {<<: *start, commands: [*venom, *venom]}
      - ms: 1500
        commands: [*venom, {actor_id: 1, apply_effect: {effect: venom, source_id: 8}}]
        expect: {damages: [{amount: 4, source_id: 7}]}
      # It now ends at 3500, and its ticks keep their beat: 2000 and 3000.
      - {ms: 3499, expect: {damages: [&tick {amount: 6, source_id: 8, cause: EFFECT, weapon: venom}, *tick]}}
      - {ms: 5000, expect: {damages: []}, mirror: {1: {attributes: {Health: 84}, effects: {venom: 0}}}}

  - name: StackThatNeverRefreshesFillsUpAndEndsOnTime
    setup: *setup
    frames:
      - {<<: *start, commands: [*rage]}
      - ms: 600
        commands: [*rage, *rage]
        expect:
          verdicts: [*ok, {outcome: STACK_FULL}]
          changes: [{attributes: [{value: 120}], effects: [{effect: rage, stacks: 2, ends_us: 1000000}]}]
      - {ms: 1000, mirror: {1: {attributes: {Speed: 100}}}}

  - name: TagsAreCountedAndTheGameRemovesOnlyItsOwn
    setup: *setup
    frames:
      - {<<: *start, commands: [*slow, {actor_id: 1, set_tags: {add: [State.Slowed, State.Slowed]}}]}
      - {ms: 500, commands: [*slow], mirror: {1: {tags: {State.Slowed: 4}, attributes: {Speed: 50}}}}
      - {ms: 600, commands: [&lift {actor_id: 1, set_tags: {remove: [State.Slowed]}}]}
      - {ms: 700, mirror: {1: {tags: {State.Slowed: 3}}}}
      - {ms: 800, commands: [*lift, *lift], mirror: {1: {tags: {State.Slowed: 2}}}}
      - {ms: 2000, mirror: {1: {tags: {State.Slowed: 1}}}}
      - {ms: 2500, mirror: {1: {tags: {State.Slowed: 0}}}}

  - name: ChildTagMeetsARequirementAndABlockingTagRefuses
    setup: *setup
    frames:
      - <<: *start
        commands:
          - *shock
          - {actor_id: 1, set_tags: {add: [State.Wet.Soaked]}}
          - *shock
          - {actor_id: 1, set_tags: {add: [State.Oiled]}}
          - *shock
        expect:
          verdicts: [{outcome: MISSING_TAG}, *ok, *ok, *ok, {outcome: BLOCKED_BY_TAG}]
          damages: [{command_id: 3, amount: 10}]

  - name: ImmunityCoversChildTagsWhileItLasts
    setup: *setup
    frames:
      - {<<: *start, commands: [{actor_id: 1, apply_effect: {effect: ward}}]}
      - {ms: 999, commands: [*venom, *haste], expect: {verdicts: [{outcome: IMMUNE}, *ok]}}
      - {ms: 1000, commands: [*venom]}

  - name: CleanseEndsEveryEffectUnderItsTag
    setup: *setup
    frames:
      - {<<: *start, commands: [*venom, *slow, *boots]}
      - ms: 500
        commands: [{actor_id: 1, apply_effect: {effect: cleanse}}]
        mirror: {1: {effects: {venom: 0, slow: 0, boots: 1}, attributes: {Speed: 120}}}
      - {ms: 3000, expect: {damages: []}}

  - name: GameRemovesEffectsByNameOrByAGrantedTag
    setup: *setup
    frames:
      - {<<: *start, commands: [*boots, *boots, *slow, *haste]}
      - ms: 20
        commands: [{actor_id: 1, remove_effects: {effect: boots}}, {actor_id: 1, remove_effects: {tag: State}}]
        mirror: {1: {effects: {boots: 0, slow: 0, haste: 1}, attributes: {Speed: 150}}}

  - name: UnknownEffectsAndTagsAreRefusedWhole
    setup: *setup
    frames:
      - <<: *start
        commands:
          - {actor_id: 1, apply_effect: {effect: hast}}
          - {actor_id: 1, remove_effects: {effect: hast}}
          - {actor_id: 1, remove_effects: {tag: Buff}}
          - {actor_id: 1, remove_effects: {}}
          - {actor_id: 1, set_tags: {add: [State.Oiled], remove: [State.Dry]}}
        expect:
          verdicts:
            - {outcome: UNKNOWN_EFFECT, detail: 'did you mean "haste"'}
            - {outcome: UNKNOWN_EFFECT}
            - {outcome: UNKNOWN_TAG}
            - {outcome: MALFORMED}
            - {outcome: UNKNOWN_TAG}
        mirror: {1: {tags: {State.Oiled: 0}}}

  - name: RoundResetClearsEffectsAndProjectilesAndKeepsInventories
    setup: *setup
    frames:
      - <<: *start
        spawns: [{actor_id: 1, archetype: unit}, {actor_id: 2, archetype: wight}, {actor_id: 3, archetype: unit}]
        commands: [*venom, *boots, &loose {actor_id: 1, fire: {weapon: bow, direction: [1, 0, 0]}}]
      - {ms: 1000, deaths: [3], mirror: {1: {attributes: {Health: 98}}}}
      - ms: 1500
        commands: [{reset_round: {}}]
        expect: {cosmetics: {flights: [{kind: END, position: [1.5, 0, 0]}]}}
        mirror:
          1: {attributes: {Health: 100, Speed: 100}, effects: {venom: 0, boots: 0}, items: {bow: {rounds: 4}}}
          2: {attributes: {Speed: 120}, effects: {boots: 1}, tags: {State.Undead: 1}}
          3: {attributes: {Health: 0}}
      - {ms: 3000, commands: [*loose], expect: {damages: []}}

  - name: AMatchStillResumesAfterAnActorWithEffectsDiesAndLeavesInOneFrame
    setup: *setup
    frames:
      - {<<: *start, commands: [*venom]}
      - {ms: 100, deaths: [1], despawns: [1], expect: {cosmetics: {deaths: [{actor_id: 1}]}, changes: []}}
      - {ms: 1100, expect: {damages: []}}
