# 100 stamina that regenerates 33.3% a second after 1 s; sprinting, and exhaustion until 30%.
shared:
  rules: &rules
    tags: [State.Exhausted, State.Sprinting]
    attributes:
      - {id: MaxStamina, base: 100}
      - id: Stamina
        max_attribute: MaxStamina
        regeneration: {percent_per_second: 33.3, delay_ms: 1000}
        exhaustion: {until_percent: 30, tag: State.Exhausted}
    archetypes:
      - {id: knight, max_health: 100, movesets: [moves]}
      - {id: giant, max_health: 100, movesets: [moves], attributes: {MaxStamina: 200}}
    actions:
      - {id: light, cost: {Stamina: 15}}
      - {id: roll, cost: {Stamina: 12}}
      - {id: sprint, held: true, concurrent: true, drain_per_second: {Stamina: 20}, granted_tags: [State.Sprinting]}
    movesets:
      - {id: moves, moves: [{action: light, duration_ms: 400}, {action: roll, duration_ms: 700}, {action: sprint}]}
  timed: &timed {setup: {ruleset: *rules}, tick_rates: [30, 64, 128]}
  start: &start {ms: 0, spawns: [{actor_id: 1, archetype: knight}]}
  commands:
    - &light {actor_id: 1, activate: {action: light}}
    - &roll {actor_id: 1, activate: {action: roll}}
    - &sprint {actor_id: 1, activate: {action: sprint}}
    - &down_to_15 {actor_id: 1, set_attributes: {values: {Stamina: 15}}}

scenarios:
  - name: LightAttackCosts15AndItComesBackAfterASecond
    <<: *timed
    frames:
      - {<<: *start, commands: [*light], mirror: {1: {attributes: {Stamina: 85}}}}
      - {ms: 1000, mirror: {1: {attributes: {Stamina: 85}}}}
      - {ms: 1300, mirror: {1: {attributes: {Stamina: 94.99}}}}
      - {ms: 1500, mirror: {1: {attributes: {Stamina: 100}}}}
      - {ms: 2000, expect: {changes: []}}

  - name: RollCosts12AndRestartsTheDelay
    <<: *timed
    frames:
      - {<<: *start, commands: [*light]}
      - {ms: 500, commands: [*roll], mirror: {1: {attributes: {Stamina: 73}}}}
      - {ms: 1500, mirror: {1: {attributes: {Stamina: 73}}}}
      - {ms: 2000, mirror: {1: {attributes: {Stamina: 89.65}}}}

  - name: RegenerationIsAShareOfTheMaximum
    <<: *timed
    frames:
      - {ms: 0, spawns: [{actor_id: 1, archetype: giant}], commands: [*down_to_15]}
      - {ms: 2000, mirror: {1: {attributes: {Stamina: 81.6}}}}

  # After the roll 3 is left. 1360 ms brings 14.988, and 1361 ms 15.0213.
  - name: RefusedAttackDoesNotDelayRegeneration
    <<: *timed
    frames:
      - {<<: *start, commands: [*down_to_15, *roll]}
      - {ms: 1360, commands: [*light], expect: {verdicts: [{outcome: CANNOT_AFFORD}]}}
      - {ms: 1361, commands: [*light], mirror: {1: {attributes: {Stamina: 0.0213}}}}

  - name: SprintDrainsUntilStoppedAndTheDelayRunsFromThere
    <<: *timed
    frames:
      - {<<: *start, commands: [*sprint], mirror: {1: {tags: {State.Sprinting: 1}}}}
      - ms: 2000
        commands: [{actor_id: 1, stop: {action: sprint}}]
        expect: {cosmetics: {actions: [{phase: ENDED}]}}
        mirror: {1: {attributes: {Stamina: 60}, tags: {State.Sprinting: 0}}}
      - {ms: 3000, mirror: {1: {attributes: {Stamina: 60}}}}
      - {ms: 4000, mirror: {1: {attributes: {Stamina: 93.3}}}}

  # Empty at 5 s, regenerating from 6 s, and at 30 after another 30 / 33.3 = 0.9009 s.
  - name: ExhaustionLocksSprintUntilTheThreshold
    <<: *timed
    frames:
      - {<<: *start, commands: [*sprint]}
      - ms: 5500
        expect: {cosmetics: {actions: [{phase: INTERRUPTED, action: sprint, time_us: 5000000}]}}
        mirror: {1: {attributes: {Stamina: 0}, tags: {State.Exhausted: 1, State.Sprinting: 0}}}
      - ms: 6900
        commands: [*sprint]
        expect: {verdicts: [{outcome: EXHAUSTED}]}
        mirror: {1: {attributes: {Stamina: 29.97}, tags: {State.Exhausted: 1}}}
      - {ms: 6901, commands: [*sprint], mirror: {1: {tags: {State.Exhausted: 0, State.Sprinting: 1}}}}

  - name: ExhaustionByACostStillAllowsWhatCanBePaidFor
    <<: *timed
    frames:
      - {<<: *start, commands: [*down_to_15, *light], mirror: {1: {tags: {State.Exhausted: 1}}}}
      - ms: 1500
        commands: [*sprint, *roll]
        expect: {verdicts: [{outcome: EXHAUSTED}, {outcome: ACCEPTED}]}
        mirror: {1: {attributes: {Stamina: 4.65}, tags: {State.Exhausted: 1}}}

  # The attack's 15 brings the end forward by 0.75 s.
  - name: SprintRunsBesideAnAttackButNotBesideItself
    <<: *timed
    frames:
      - {<<: *start, commands: [*sprint]}
      - ms: 1000
        commands: [*light, *sprint]
        expect: {verdicts: [{outcome: ACCEPTED}, {outcome: BUSY}]}
        mirror: {1: {attributes: {Stamina: 65}, tags: {State.Sprinting: 1}}}
      - {ms: 5000, expect: {cosmetics: {actions: [{action: light}, {action: sprint, time_us: 4250000}]}}}

  - name: RefillPastTheThresholdEndsExhaustion
    <<: *timed
    frames:
      - {<<: *start, commands: [*down_to_15, *light]}
      - ms: 500
        commands: [{actor_id: 1, heal: {vital: Stamina, amount: 30}}, *sprint]
        mirror: {1: {tags: {State.Exhausted: 0}}}

  - name: OneLongFrameGivesTheSameTotals
    setup: {ruleset: *rules}
    frames:
      - {<<: *start, commands: [*sprint]}
      - {ms: 8000, mirror: {1: {attributes: {Stamina: 66.6}, tags: {State.Exhausted: 0, State.Sprinting: 0}}}}

  - name: TheDeadNeitherDrainNorRegenerate
    <<: *timed
    frames:
      - {<<: *start, commands: [*sprint]}
      - {ms: 1000, deaths: [1]}
      - {ms: 4000, mirror: {1: {attributes: {Stamina: 80}, tags: {State.Sprinting: 0}}}}
