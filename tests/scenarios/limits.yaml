# MatchSetup.limits. Reaching one is allowed; passing it names the flag that raises it.
shared:
  rules: &rules
    rigs: [{id: pair, bones: [a, b], hitboxes: [{sphere: {radius: 1}}, {sphere: {radius: 2}}]}]
    archetypes: [{id: unit, rig: pair, max_health: 100, any_weapon: true}]
    weapons:
      - {id: shotgun, pellets: 4, hitscan: {range: 10}}
      - {id: bolt, magazine: 5, projectile: {speed: 1, lifetime_ms: 100}}
    effects: [{id: mark, infinite: true}, {id: blink}, {id: hum, infinite: true, period_ms: 1}]
  start: &start {ms: 0, spawns: [{actor_id: 1, archetype: unit}], poses: [{actor_id: 1}]}
  shot: &shot {actor_id: 1, fire: {weapon: shotgun, direction: [1, 0, 0]}}
  bolt: &bolt {actor_id: 1, fire: {weapon: bolt, direction: [1, 0, 0]}}
  mark: &mark {actor_id: 1, apply_effect: {effect: mark}}
  ok: &ok {outcome: ACCEPTED}
scenarios:
  - name: ActorsCountOnlyWhileTheyAreInTheMatch
    setup: {ruleset: *rules, limits: {max_actors: 1}}
    frames:
      - *start
      - {<<: *start, ms: 10}
      - {ms: 20, despawns: [1], spawns: [{actor_id: 2, archetype: unit}]}
      - {ms: 30, spawns: [{actor_id: 3, archetype: unit}]}
    fails: {code: RESOURCE_EXHAUSTED, mentions: [actor 3, --max-actors]}

  - name: TooManyBonesFailTheSetup
    setup: {ruleset: *rules, limits: {max_bones: 1}}
    fails: {code: RESOURCE_EXHAUSTED, mentions: [pair, --max-bones]}

  - name: TooManyHitboxesFailTheSetup
    setup: {ruleset: *rules, limits: {max_bones: 2, max_hitboxes: 1}}
    fails: {code: RESOURCE_EXHAUSTED, mentions: [pair, --max-hitboxes]}

  - name: SetupCannotRaiseALimitAboveTheServers
    setup: {ruleset: *rules, limits: {max_actors: 4000000000}}
    fails: {code: RESOURCE_EXHAUSTED, mentions: [--max-actors]}

  - name: CommandsAreCountedByTheFrame
    setup: {ruleset: *rules, limits: {max_frame_commands: 2}}
    frames: [{<<: *start, commands: [*shot, *shot]}, {ms: 20, commands: [*shot, *shot, *shot]}]
    fails: {code: RESOURCE_EXHAUSTED, mentions: [3 commands, --max-frame-commands]}

  - name: PelletsAreCountedByTheFrame
    setup: {ruleset: *rules, limits: {max_frame_pellets: 8}}
    frames:
      - {<<: *start, commands: [*shot, *shot]}
      - {ms: 20, commands: [*shot, *shot]}
      - {ms: 40, commands: [*shot, *shot, *shot]}
    fails: {code: RESOURCE_EXHAUSTED, mentions: [12 pellets, --max-frame-pellets]}

  - name: LeapInTimeCannotRunTimersWithoutEnd
    setup: {ruleset: *rules, limits: {max_frame_work: 1000}}
    frames: [{<<: *start, commands: [{actor_id: 1, apply_effect: {effect: hum}}]}, {ms: 20}, {ms: 3600000}]
    fails: {code: RESOURCE_EXHAUSTED, mentions: [--max-frame-work]}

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
