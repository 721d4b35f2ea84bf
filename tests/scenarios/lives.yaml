# Spawns, deaths and despawns, trades, and who keeps health.
shared:
  rules: &rules
    rigs: [{id: ball, hitboxes: [{name: ball, sphere: {radius: 0.5}}]}]
    archetypes:
      - {id: ball, rig: ball, max_health: 100, loadout: [gun]}
      - {id: unkept, rig: ball, loadout: [gun]}
      - {id: ghost, max_health: 100, loadout: [gun]}
    weapons: [{id: gun, damage: 120, magazine: 5, hitscan: {range: 100}}]
  trades: &trades {ruleset: {<<: *rules, fairness: {trade_window_ms: 100}}}
  start: &start
    ms: 0
    spawns: [{actor_id: 1, archetype: ball}, {actor_id: 2, archetype: ball, life: 7}]
    poses: [{actor_id: 1}, {actor_id: 2, position: [10, 0, 0]}]
  shot: &shot {actor_id: 1, fire: {weapon: gun, direction: [1, 0, 0]}}
  reply: &reply {actor_id: 2, fire: {weapon: gun, direction: [-1, 0, 0]}}
scenarios:
  - name: KillIsUncappedAndHappensOnce
    setup: {ruleset: *rules}
    frames:
      - <<: *start
        commands: [*shot, *shot]
        expect:
          hits: [{damage: 120, target_life: 7}, {damage: 0, factors: [{name: base}, {name: life_ended}]}]
          damages:
            - {command_id: 1, source_id: 1, target_id: 2, target_life: 7, cause: HITSCAN, weapon: gun,
               amount: 120, health_left: 0, fatal: true}
          cosmetics: {deaths: [{actor_id: 2, life: 7, killer_id: 1, weapon: gun, assist_ids: []}]}

  - name: LifeCanBeHitFromItsFirstPose
    setup: {ruleset: *rules}
    frames:
      - {<<: *start, poses: [{actor_id: 1}], commands: [*shot], expect: {hits: []}}
      - ms: 40
        poses: [{actor_id: 2, position: [10, 0, 0]}]
        commands: [{<<: *shot, client_time_us: 39999}, {<<: *shot, client_time_us: 40000}]
        expect: {hits: [{command_id: 3}]}

  - name: DeadBodyStopsShotsUpToTheMomentOfDeathAndNoLater
    setup: {ruleset: *rules}
    frames:
      - *start
      - ms: 20
        spawns: [{actor_id: 3, archetype: ball}]
        poses: [{actor_id: 3, position: [20, 0, 0]}]
      - {ms: 40, deaths: [2], expect: {cosmetics: {deaths: [{actor_id: 2, killer_id: 0}]}, damages: []}}
      - ms: 60
        commands: [{<<: *shot, client_time_us: 40000}, {<<: *shot, client_time_us: 40001}]
        expect: {hits: [{target_id: 2, damage: 0}, {target_id: 3, damage: 120}], damages: [{target_id: 3}]}

  - name: DespawnedActorStaysInThePastAndCannotAct
    setup: {ruleset: *rules}
    frames:
      - *start
      - {ms: 40, despawns: [2], expect: {cosmetics: {deaths: []}}}
      - ms: 60
        commands: [{<<: *shot, client_time_us: 30000}, *shot, *reply]
        expect:
          verdicts: [{outcome: ACCEPTED}, {outcome: ACCEPTED}, {outcome: UNKNOWN_ACTOR}]
          hits: [{command_id: 1, damage: 0}]

  - name: RespawnNeitherBlendsWithNorPaysForTheOldLife
    tolerance: 1e-4
    setup: {ruleset: *rules}
    frames:
      - {<<: *start, commands: [{actor_id: 2, fire: {weapon: gun, direction: [0, 1, 0]}}]}
      - ms: 40
        spawns: [{actor_id: 2, archetype: ball, life: 8}]
        poses: [{actor_id: 2, position: [30, 0, 0]}]
        commands: [{<<: *shot, client_time_us: 20000}]
        expect: {hits: [{target_life: 7, distance: 9.5, damage: 0}], damages: []}
        mirror: {2: {attributes: {Health: 100}, items: {gun: {rounds: 5}}}}
      - {ms: 60, commands: [*shot], expect: {hits: [{target_life: 8, distance: 29.5, damage: 120}]}}

  - name: ActorWithNoRigShootsButCannotBeHit
    setup: {ruleset: *rules}
    frames:
      - <<: *start
        spawns: [{actor_id: 1, archetype: ball}, {actor_id: 2, archetype: ghost}]
        commands: [*shot, *reply]
        expect: {hits: [{source_id: 2, target_id: 1}]}

  - name: GameKeptHealthIsReportedAndOnlyTheGameKills
    setup: {ruleset: *rules}
    frames:
      - <<: *start
        spawns: [{actor_id: 1, archetype: ball}, {actor_id: 2, archetype: unkept}]
        commands: [*shot, *shot]
        expect:
          damages: [{amount: 120, health_left: null, fatal: false}, {amount: 120, health_left: null, fatal: false}]
          cosmetics: {deaths: []}
      - {ms: 20, deaths: [2], commands: [*reply], expect: {verdicts: [{outcome: ACTOR_DEAD}]}}

  - name: WithNoTradeWindowTheEarlierCommandWins
    setup: {ruleset: *rules}
    frames:
      - <<: *start
        commands: [*reply, *shot]
        expect: {verdicts: [{outcome: ACCEPTED}, {outcome: ACTOR_DEAD}], damages: [{target_id: 1, fatal: true}]}

  - name: ShotFiredBeforeDeathTradesInsideTheWindow
    setup: *trades
    frames:
      - *start
      - {ms: 500, commands: [*shot]}
      - ms: 600
        commands:
          - {<<: *reply, client_time_us: 500001}
          - {actor_id: 2, client_time_us: 490000, reload: {weapon: gun}}
          - {<<: *reply, client_time_us: 500000}
        expect:
          verdicts: [{outcome: ACTOR_DEAD}, {outcome: ACTOR_DEAD}, {outcome: ACCEPTED}]
          cosmetics: {deaths: [{actor_id: 1, killer_id: 2}]}

  - name: TradeWindowCloses
    setup: *trades
    frames:
      - *start
      - {ms: 500, commands: [*shot]}
      - {ms: 601, commands: [{<<: *reply, client_time_us: 490000}], expect: {verdicts: [{outcome: ACTOR_DEAD}]}}

  - name: TradedShotHasTheTagsThatItsShooterDiedWith
    setup:
      ruleset:
        <<: *rules
        fairness: {trade_window_ms: 100}
        tags: [Quad, Stunned]
        effects: [{id: quad, infinite: true, granted_tags: [Quad]}, {id: stun, infinite: true, granted_tags: [Stunned]}]
        weapons:
          - {id: gun, damage: 10, source_tag_multipliers: {Quad: 4}, blocking_tags: [Stunned], hitscan: {range: 100}}
    frames:
      - <<: *start
        commands: [{actor_id: 1, apply_effect: {effect: quad}}]
      - {ms: 10, deaths: [1], commands: [*shot], expect: {damages: [{target_id: 2, amount: 40}]}}
      - {ms: 20, commands: [{actor_id: 2, apply_effect: {effect: stun}}]}
      - {ms: 30, deaths: [2], commands: [*reply], expect: {verdicts: [{outcome: BLOCKED_BY_TAG}]}}

  - name: DeathWithNoHitStillHasAFatalDamage
    setup:
      ruleset:
        <<: *rules
        effects: [{id: curse, duration_ms: 9000, period_ms: 1000, modifiers: [{attribute: Health, add: -60}]}]
    frames:
      - {<<: *start, commands: [{actor_id: 2, apply_effect: {effect: curse, source_id: 1}}]}
      - {ms: 1000, expect: {damages: []}}
      - ms: 2000
        commands: [{actor_id: 1, set_attributes: {values: {Health: 0}}}]
        expect:
          hits: []
          damages:
            - {target_id: 2, target_life: 7, source_id: 1, cause: ATTRIBUTE, weapon: curse, amount: 40, health_left: 0,
               fatal: true}
            - {target_id: 1, cause: ATTRIBUTE, amount: 100, fatal: true}
