# Shields, bounds, the scale of healing, thresholds and stacks that add their time.
shared:
  rules: &rules
    tags: [Zone.Leg, Bleed, Down, Ready, Limping, Exposed, Resting]
    rigs: [{id: ball, hitboxes: [{name: leg, sphere: {radius: 0.5}, tags: [Zone.Leg]}]}]
    archetypes: [{id: ball, rig: ball, max_health: 100, any_weapon: true}]
    damage_types: [{id: Bleed, ignores_shields: true}]
    weapons: [&gun {id: gun, damage: 30, hitscan: {range: 100}}]
  start: &start
    ms: 0
    spawns: [{actor_id: 1, archetype: ball}, {actor_id: 2, archetype: ball}]
    poses: [{actor_id: 1}, {actor_id: 2, position: [10, 0, 0]}]
  fire: &fire {actor_id: 1, fire: {weapon: gun, direction: [1, 0, 0]}}
  rates: &rates {tick_rates: [30, 64, 128]}
  shielded: &shielded
    ruleset:
      <<: *rules
      attributes:
        - {id: MaxShield, base: 40}
        - {id: MaxBarrier, base: 10}
        - {id: Barrier, max_attribute: MaxBarrier}
        - id: Shield
          max_attribute: MaxShield
          regeneration: {percent_per_second: 50, delay_ms: 1000}
          thresholds: [{at: 0, tag: Exposed}]
      damage: {shields: [Barrier, Shield]}
  healing: &healing
    ruleset:
      <<: *rules
      attributes:
        - {id: Healing, base: 1}
        - {id: Rest, base: 60}
        - {id: Health, healing_attribute: Healing}
      weapons: [{<<: *gun, damage: 0, outcomes: [{heal: 20, when: {victim: [ENEMY]}}]}]
      archetypes: [{id: ball, rig: ball, max_health: 100, attributes: {Health: 10}, any_weapon: true}]
      effects:
        - {id: wound, infinite: true, modifiers: [{attribute: Healing, multiply: 0.5}]}
        - {id: potion, modifiers: [{attribute: Health, add: 20}]}
        - {id: pack, needs_room: true, modifiers: [{attribute: Health, add: 40, stop_at: 70}]}
        - {id: decay, infinite: true, period_ms: 100, modifiers: [{attribute: Health, add: -7, stop_at_attribute: Rest, blocking_tags: [Resting]}]}
        - {id: tenth, modifiers: [{attribute: Health, add: 0.1, scaled_by: [MaxHealth]}]}
        - {id: quad, duration_ms: 1000, max_stacks: 1, refresh: EXTEND, max_duration_ms: 2000}
  downable: &downable
    ruleset:
      <<: *rules
      attributes: [{id: Health, thresholds: [{at: 0, blocking_tags: [Down], effects: [gasp, down]}]}]
      effects:
        - {id: gasp, modifiers: [{attribute: Health, override: 20}]}
        - {id: down, infinite: true, granted_tags: [Down], period_ms: 100, damage: 5}
        - {id: revive, removes_tags: [Down], modifiers: [{attribute: Health, override: 50}]}
        - {id: curse, modifiers: [{attribute: Health, add: -500}]}
      weapons: [{<<: *gun, damage: 500}]

scenarios:
  - name: ShieldsTakeDamageInOrderAndItIsReported
    setup: *shielded
    frames:
      - <<: *start
        commands: [*fire, *fire]
        expect:
          hits:
            - {damage: 30, factors: [{name: base}, {name: Barrier, value: 10}, {name: Shield, value: 20, damage_after: 30}]}
            - {damage: 30, factors: [{name: base}, {name: Shield, value: 20}]}
          damages: [{amount: 30, shielded: 30, health_left: 100}, {amount: 30, shielded: 20, health_left: 90}]
        mirror: {2: {attributes: {Shield: 0}, tags: {Exposed: 1}}}

  - name: AnyHitRestartsTheDelayOfAnEmptyShield
    <<: *rates
    setup: *shielded
    frames:
      - {<<: *start, commands: [*fire, *fire]}
      - {ms: 900, commands: [*fire]}
      - {ms: 1900, mirror: {2: {attributes: {Shield: 0}, tags: {Exposed: 1}}}}
      - {ms: 2400, mirror: {2: {attributes: {Shield: 10}, tags: {Exposed: 0}}}}

  - name: DamageThatIgnoresShieldsStillRestartsTheirDelay
    <<: *rates
    setup: *shielded
    frames:
      - {<<: *start, commands: [*fire]}
      - ms: 1500
        commands: [{actor_id: 2, deal_damage: {amount: 5, damage_type: Bleed}}]
        expect: {damages: [{shielded: 0, health_left: 95}]}
      - {ms: 2750, mirror: {2: {attributes: {Shield: 35}}}}

  - name: HealingIsScaledWhereverItComesFrom
    setup: *healing
    frames:
      - <<: *start
        commands:
          - {actor_id: 2, apply_effect: {effect: wound}}
          - *fire
          - {actor_id: 2, heal: {amount: 20}}
          - {actor_id: 2, apply_effect: {effect: potion}}
        expect: {heals: [{amount: 10}]}
        mirror: {2: {attributes: {Health: 40}}}
      - ms: 10
        commands: [{actor_id: 2, apply_effect: {effect: wound}}, *fire, {actor_id: 2, heal: {amount: 20}}, {actor_id: 2, apply_effect: {effect: pack}}]
        expect: {heals: [], verdicts: [{}, {}, {}, {outcome: NO_ROOM}]}
        mirror: {2: {attributes: {Health: 40}}}

  - name: BlockedHealingStopsRegeneration
    <<: *rates
    setup:
      ruleset:
        <<: *rules
        attributes: [{id: Healing, base: 1}, {id: Health, healing_attribute: Healing, regeneration: {percent_per_second: 10}}]
        effects: [{id: wound, duration_ms: 1010, modifiers: [{attribute: Healing, override: 0}]}]
    frames:
      - {<<: *start, commands: [*fire, {actor_id: 2, apply_effect: {effect: wound}}]}
      - {ms: 2010, mirror: {2: {attributes: {Health: 80}}}}

  - name: PackStopsAtItsBoundAndIsRefusedPastIt
    setup: *healing
    frames:
      - <<: *start
        commands: [&pack {actor_id: 2, apply_effect: {effect: pack}}, *pack, *pack]
        expect: {verdicts: [{outcome: ACCEPTED}, {outcome: ACCEPTED}, {outcome: NO_ROOM}]}
        mirror: {2: {attributes: {Health: 70}}}
      - ms: 10
        commands: [{actor_id: 2, apply_effect: {effect: tenth}}, *pack]
        expect: {verdicts: [{outcome: ACCEPTED}, {outcome: NO_ROOM}]}
        mirror: {2: {attributes: {Health: 80}}}

  - name: DecayStopsAtItsBoundAndWaitsOnATag
    <<: *rates
    setup: *healing
    frames:
      - <<: *start
        commands:
          - {actor_id: 1, apply_effect: {effect: decay}}
          - {actor_id: 2, apply_effect: {effect: decay}}
          - {actor_id: 2, heal: {amount: 90}}
      - {ms: 250, commands: [{actor_id: 2, set_tags: {add: [Resting]}}], mirror: {2: {attributes: {Health: 86}}}}
      - {ms: 950, commands: [{actor_id: 2, set_tags: {remove: [Resting]}}], mirror: {2: {attributes: {Health: 86}}}}
      - {ms: 3000, mirror: {1: {attributes: {Health: 10}}, 2: {attributes: {Health: 60}}}}

  - name: StackAddsItsTimeUpToItsCap
    <<: *rates
    setup: *healing
    frames:
      - {<<: *start, commands: [&quad {actor_id: 1, apply_effect: {effect: quad}}]}
      - {ms: 400, commands: [*quad], expect: {changes: [{effects: [{stacks: 1, ends_us: 2000000}]}]}}
      - {ms: 500, commands: [*quad], expect: {changes: [{effects: [{ends_us: 2500000}]}]}}
      - {ms: 2499, mirror: {1: {effects: {quad: 1}}}}
      - {ms: 2500, mirror: {1: {effects: {quad: 0}}}}

  - name: PickUpFillsWhatRoomThereIs
    setup:
      ruleset:
        <<: *rules
        items: [{id: bullets, stack_size: 200, fills_room: true}]
        archetypes: [{id: ball, rig: ball, supplies: {bullets: 170}}]
    frames:
      - <<: *start
        commands:
          - {actor_id: 1, give_item: {item: bullets, count: 50}}
          - {actor_id: 1, give_item: {item: bullets, count: 50}}
          - {actor_id: 1, take_item: {item: bullets, to_actor_id: 2}}
        expect: {verdicts: [{taken: {count: 30}}, {outcome: INVENTORY_FULL}, {taken: {count: 30}}]}
        mirror: {1: {items: {bullets: {count: 170}}}, 2: {items: {bullets: {count: 200}}}}

  - name: LimbBreaksOnceWhenItsVitalRunsOut
    setup:
      ruleset:
        <<: *rules
        attributes: [{id: MaxLeg, base: 50}, {id: Leg, max_attribute: MaxLeg, thresholds: [{at_percent: 20, effects: [limp]}]}]
        effects: [{id: limp, infinite: true, granted_tags: [Limping]}]
        damage: {outcomes: [{damage: {of_damage: 1}, vital: Leg, when: {zones: [Zone.Leg]}}]}
    frames:
      - {<<: *start, commands: [*fire], mirror: {2: {attributes: {Leg: 20, Health: 70}, effects: {limp: 0}}}}
      - {ms: 10, commands: [*fire, *fire], mirror: {2: {attributes: {Leg: 0, Health: 10}, effects: {limp: 1}}}}

  - name: DownedActorBleedsOutToWhoeverDownedIt
    <<: *rates
    setup: *downable
    frames:
      - <<: *start
        commands: [*fire]
        expect: {damages: [{amount: 500, fatal: false, health_left: 20}], cosmetics: {deaths: []}}
        mirror: {2: {tags: {Down: 1}}}
      - {ms: 399, mirror: {2: {attributes: {Health: 5}}}}
      - {ms: 400, expect: {damages: [{fatal: true}], cosmetics: {deaths: [{actor_id: 2, killer_id: 1, weapon: down}]}}}

  - name: RevivedActorCanBeDownedAgainByAModifier
    setup: *downable
    frames:
      - {<<: *start, commands: [*fire, {actor_id: 2, apply_effect: {effect: revive}}], mirror: {2: {attributes: {Health: 50}, tags: {Down: 0}}}}
      - {ms: 10, commands: [{actor_id: 2, apply_effect: {effect: curse}}], expect: {damages: []}, mirror: {2: {attributes: {Health: 20}, tags: {Down: 1}}}}
      - {ms: 20, commands: [*fire], expect: {damages: [{fatal: true}]}}

  - name: DeathThatTheGameDecidesCrossesNoThreshold
    setup: *downable
    frames: [*start, {ms: 10, deaths: [2], mirror: {2: {attributes: {Health: 0}, effects: {down: 0}}}}]

  - name: RegenerationReachesAThresholdAtItsOwnTime
    <<: *rates
    setup:
      ruleset:
        <<: *rules
        attributes:
          - {id: MaxMeter, base: 100}
          - {id: Meter, max_attribute: MaxMeter, regeneration: {percent_per_second: 80}, thresholds: [{at_percent: 100, rising: true, tag: Ready, effects: [glow]}]}
        effects: [{id: glow, duration_ms: 100}]
        archetypes: [{id: ball, rig: ball, attributes: {Meter: 0}}]
    frames:
      - *start
      - {ms: 1249, mirror: {1: {tags: {Ready: 0}}}}
      - {ms: 1349, mirror: {1: {tags: {Ready: 1}, effects: {glow: 1}}}}
      - {ms: 1350, mirror: {1: {effects: {glow: 0}}}}

  - name: DrainReachesAThresholdAtItsOwnTime
    <<: *rates
    setup:
      ruleset:
        <<: *rules
        attributes: [{id: MaxMeter, base: 100}, {id: Meter, max_attribute: MaxMeter, thresholds: [{at: 30, effects: [glow]}]}]
        effects: [{id: glow, duration_ms: 100}]
        actions: [{id: run, held: true, drain_per_second: {Meter: 56}}]
        movesets: [{id: legs, moves: [{action: run}]}]
        archetypes: [{id: ball, rig: ball, movesets: [legs]}]
    frames:
      - {<<: *start, commands: [{actor_id: 1, activate: {action: run}}]}
      - {ms: 1349, mirror: {1: {effects: {glow: 1}}}}
      - {ms: 1350, mirror: {1: {effects: {glow: 0}}}}

  - name: LifeThatBeginsPastAThresholdHasItsTagAndNoEffect
    setup:
      ruleset:
        <<: *rules
        attributes: [{id: Health, thresholds: [{at_percent: 50, tag: Limping, effects: [scar]}]}]
        effects: [{id: scar, infinite: true}, {id: giant, infinite: true, modifiers: [{attribute: MaxHealth, multiply: 3}]}]
        archetypes:
          - {id: ball, rig: ball, max_health: 100, attributes: {Health: 10}}
          - {id: giant, max_health: 100, effects: [giant]}
          - {id: crate}
    frames:
      - ms: 0
        spawns: [{actor_id: 1, archetype: ball}, {actor_id: 2, archetype: giant}, {actor_id: 3, archetype: crate}]
        mirror:
          1: {tags: {Limping: 1}, effects: {scar: 0}}
          2: {attributes: {Health: 300}, tags: {Limping: 0}, effects: {scar: 0}}
          3: {tags: {Limping: 0}}

  - name: ThresholdsThatSetEachOtherOffEndAfterFourRounds
    setup:
      ruleset:
        <<: *rules
        attributes: [{id: Count}, {id: Health, thresholds: [{at: 80, effects: [up]}, {at: 90, rising: true, effects: [down]}]}]
        effects:
          - {id: up, modifiers: [{attribute: Health, add: 25}, {attribute: Count, add: 1}]}
          - {id: down, modifiers: [{attribute: Health, add: -25}, {attribute: Count, add: 1}]}
    frames: [{<<: *start, commands: [*fire], mirror: {2: {attributes: {Health: 70, Count: 4}}}}]

  - name: ThresholdThatRegenerationKeepsReachingCannotHoldUpAFrame
    setup:
      limits: {max_frame_work: 2000}
      ruleset:
        <<: *rules
        attributes: [{id: Health, regeneration: {percent_per_second: 1e9}, thresholds: [{at: 90, rising: true, effects: [down]}]}]
        effects: [{id: down, modifiers: [{attribute: Health, override: 1}]}]
    frames: [{<<: *start, commands: [*fire]}, {ms: 1e9, expect: {problems: [{kind: WORK}]}}]

  - name: MistakesInLayersAreNamed
    setup:
      ruleset:
        attributes:
          - {id: Speed, thresholds: [{at: 1, effects: [a]}]}
          - {id: Health, healing_attribute: Health, thresholds: [{at: 1}, {rising: true, effects: [a]}]}
        damage: {shields: [Speed, Health], rounds_early: true}
        effects:
          - {id: a, duration_ms: 5, refresh: EXTEND, needs_room: true, modifiers: [{attribute: Speed, add: 1, stop_at: 2, scaled_by: [Speed]}]}
    fails:
      code: INVALID_ARGUMENT
      mentions:
        - "attributes[0]: only a vital has thresholds"
        - "attributes[1].healing_attribute: it cannot be a vital"
        - "attributes[1].thresholds[0]: needs `effects` or a `tag`"
        - "attributes[1].thresholds[1]: a vital never rises to 0"
        - 'damage.shields[0]: "Speed" is not a vital'
        - "damage.shields[1]: Health is always the last layer"
        - "damage.rounds_early: the ruleset has no `rounding`"
        - "effects[0].refresh: EXTEND needs"
        - "effects[0].needs_room: only an instant effect"
        - "effects[0].modifiers[0]: only an instant or periodic effect stops"
        - "effects[0].modifiers[0].scaled_by: only an instant or periodic"
