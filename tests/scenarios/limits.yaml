# MatchSetup.limits. Reaching one is allowed. The excess is refused, with the flag that raises it.
shared:
  rules: &rules
    rigs: [{id: pair, bones: [a, b], hitboxes: [{sphere: {radius: 1}}, {sphere: {radius: 2}}]}]
    archetypes: [{id: unit, rig: pair, max_health: 100, any_weapon: true}]
    weapons:
      - {id: shotgun, pellets: 4, hitscan: {range: 10}}
      - {id: dart, projectile: {speed: 1, lifetime_ms: 10000}}
      - {id: bolt, magazine: 5, projectile: {speed: 1, lifetime_ms: 100}}
    effects: [{id: mark, infinite: true}, {id: blink}, {id: hum, infinite: true, period_ms: 1}]
  start: &start {ms: 0, spawns: [{actor_id: 1, archetype: unit}], poses: [{actor_id: 1}]}
  shot: &shot {actor_id: 1, fire: {weapon: shotgun, direction: [1, 0, 0]}}
  bolt: &bolt {actor_id: 1, fire: {weapon: bolt, direction: [1, 0, 0]}}
  mark: &mark {actor_id: 1, apply_effect: {effect: mark}}
  ok: &ok {outcome: ACCEPTED}
  pair: &pair
    ms: 0
    spawns: [{actor_id: 1, archetype: unit}, {actor_id: 2, archetype: unit}]
    poses: [{actor_id: 1}, {actor_id: 2, position: [0, 50, 0]}]
  other: &other {actor_id: 2, fire: {weapon: shotgun, direction: [1, 0, 0]}}
  dart: &dart {actor_id: 1, fire: {weapon: dart, direction: [1, 0, 0]}}
scenarios:
  - name: ActorsCountOnlyWhileTheyAreInTheMatch
    setup: {ruleset: *rules, limits: {max_actors: 1}}
    frames:
      - *start
      - {<<: *start, ms: 10}
      - {ms: 20, despawns: [1], spawns: [{actor_id: 2, archetype: unit}]}
      - ms: 30
        spawns: [{actor_id: 3, archetype: unit}]
        expect: {problems: [{kind: SPAWN, actor_id: 3, detail: --max-actors}]}
      - {ms: 40, despawns: [2], spawns: [{actor_id: 3, archetype: unit}]}

  - name: TooManyBonesFailTheSetup
    setup: {ruleset: *rules, limits: {max_bones: 1}}
    fails: {code: RESOURCE_EXHAUSTED, mentions: [pair, --max-bones]}

  - name: TooManyHitboxesFailTheSetup
    setup: {ruleset: *rules, limits: {max_bones: 2, max_hitboxes: 1}}
    fails: {code: RESOURCE_EXHAUSTED, mentions: [pair, --max-hitboxes]}

  - name: SetupCannotRaiseALimitAboveTheServers
    setup: {ruleset: *rules, limits: {max_actors: 4000000000}}
    fails: {code: RESOURCE_EXHAUSTED, mentions: [--max-actors]}

  - name: CommandsOverTheLimitAreRefusedToWhoeverSentTheMost
    setup: {ruleset: *rules, limits: {max_frame_commands: 3}}
    frames:
      - {<<: *pair, commands: [*shot, *shot, *shot]}
      - ms: 20
        commands: [*shot, *shot, *shot, *shot, *other]
        expect: {verdicts: [*ok, *ok, &many {outcome: OVER_LIMIT, detail: --max-frame-commands}, *many, *ok]}

  - name: AFloodDoesNotShieldItsSenderFromTheGame
    setup: {ruleset: *rules, limits: {max_frame_commands: 2}}
    frames:
      - <<: *pair
        commands: [*shot, *shot, {actor_id: 1, deal_damage: {amount: 30}}]
        expect: {verdicts: [*ok, {outcome: OVER_LIMIT}, *ok], damages: [{target_id: 1, health_left: 70}]}

  - name: PelletsOverTheLimitAreRefusedToWhoeverFiredTheMost
    setup: {ruleset: *rules, limits: {max_frame_pellets: 8}}
    frames:
      - {<<: *pair, commands: [*shot, *shot]}
      - ms: 20
        commands: [*shot, *shot, *mark, *other]
        expect: {verdicts: [*ok, {outcome: OVER_LIMIT, detail: --max-frame-pellets}, *ok, *ok]}

  - name: AShotOverTheLimitSpendsNoRound
    setup: {ruleset: *rules, limits: {max_frame_pellets: 1, max_projectiles: 7}}
    frames:
      - {<<: *start, commands: [*bolt, *bolt], expect: {verdicts: [{pool_left: 6}, {outcome: OVER_LIMIT}]}}
      - {ms: 20, commands: [*bolt], expect: {verdicts: [{pool_left: 5}]}}

  - name: WorkOverTheLimitIsRefusedToWhoeverUsedIt
    setup: {ruleset: *rules, limits: {max_frame_work: 10}}
    frames:
      - *pair
      - ms: 20
        # A shotgun that hits nothing costs 5: one for the command and one for each pellet.
        commands: [*shot, *shot, *shot, *other, *other]
        expect: {verdicts: [*ok, *ok, &work {outcome: OVER_LIMIT, detail: --max-frame-work}, *ok, *work]}

  - name: LeapInTimeSkipsTheTicksThatThereIsNoWorkFor
    setup: {ruleset: *rules, limits: {max_frame_work: 1000}}
    frames:
      - {<<: *pair, commands: [{actor_id: 1, apply_effect: {effect: hum}}]}
      - ms: 3600000000
        commands: [*shot]
        expect: {problems: [{kind: WORK, actor_id: 1, detail: overdue ticks}]}
      - {ms: 3600000020}

  - name: AProjectileWithNoWorkLeftCatchesUpInTheNextFrame
    setup:
      ruleset: {<<: *rules, weapons: [{id: dart, damage: 10, projectile: {speed: 100, lifetime_ms: 1000}}]}
      limits: {max_frame_work: 10}
    frames:
      - {<<: *pair, poses: [{actor_id: 1}, {actor_id: 2, position: [17, 0, 0]}]}
      - {ms: 0, commands: [*dart]}
      # It needs 15 steps of 10 ms to reach the outer sphere.
      - {ms: 200, expect: {hits: [], problems: [{kind: WORK, actor_id: 1, detail: catch up}]}}
      - {ms: 210, expect: {hits: [{target_id: 2, distance: 15}]}}

  - name: AProjectileThatFallsOutOfTheRewindWindowIsRemoved
    setup: {ruleset: *rules, limits: {max_frame_work: 10}}
    frames:
      - *pair
      - {ms: 0, commands: [*dart]}
      - {ms: 5000, expect: {problems: [{kind: WORK, detail: catch up}]}}
      - {ms: 5010, expect: {problems: [{kind: WORK, detail: removed}], cosmetics: {flights: [{kind: END}]}}}
      - {ms: 5020}

  - name: OneActorCannotTakeTheLastSlotsForProjectiles
    setup: {ruleset: *rules, limits: {max_projectiles: 8}}
    frames:
      - <<: *pair
        commands: [*dart, *dart, *dart, *dart, *dart, *dart, *dart, *dart, {<<: *dart, actor_id: 2}]
        expect: {verdicts: [*ok, *ok, *ok, *ok, *ok, *ok, *ok, {outcome: POOL_EMPTY, detail: --max-projectiles}, *ok]}

  - name: ProjectileLimitRefusesTheShotAndSparesTheMatch
    setup: {ruleset: *rules, limits: {max_projectiles: 2}}
    frames:
      - <<: *start
        commands: [*bolt, *bolt, *bolt]
        expect: {verdicts: [{pool_left: 1}, {pool_left: 0}, {outcome: POOL_EMPTY, detail: --max-projectiles}]}
      - {ms: 100, commands: [*bolt]}

  - name: EffectLimitRefusesOnlyEffectsThatLast
    setup: {ruleset: *rules, limits: {max_actor_effects: 2}}
    frames:
      - <<: *start
        commands: [*mark, *mark, *mark, {actor_id: 1, apply_effect: {effect: blink}}]
        expect: {verdicts: [*ok, *ok, {outcome: TOO_MANY_EFFECTS, detail: --max-actor-effects}, *ok]}
