# Projectiles that home, and the command that detonates, redirects and removes them.
shared:
  rules: &rules
    rigs: [{id: ball, hitboxes: [{name: ball, sphere: {radius: 0.5}}]}]
    archetypes: [{id: ball, rig: ball, max_health: 200, any_weapon: true}]
    pools: [{id: rockets, size: 4, max_per_owner: 2}]
    areas: [{id: smoke, radius: 3, lifetime_ms: 5000, blocks_sight: EVERYONE}]
    weapons:
      # It turns 30 degrees at a time.
      - {id: missile, damage: 40, projectile: {speed: 10, lifetime_ms: 5000, homing: {turn_degrees_per_second: 600, range: 30, half_angle_degrees: 60}}}
      - id: rocket
        damage: 40
        projectile: {speed: 10, lifetime_ms: 5000, pool: rockets}
        blast: {damage: 50, inner_radius: 2, outer_radius: 2, when: {hit: [SPLASH]}}
      - {id: sticky, extends: rocket, damage: 0, contacts: {enemy: STICK, level: STICK}}
      - {id: smoke, hitscan: {range: 1}, outcomes: [{area: smoke}]}
  setup: &setup {ruleset: *rules}
  timed: &timed {setup: *setup, tick_rates: [30, 64, 128], tolerance: 0.001}
  spawns:
    - &one {actor_id: 1, archetype: ball, team: 1}
    - &two {actor_id: 2, archetype: ball, team: 2}
    - &three {actor_id: 3, archetype: ball, team: 2}
  poses: [&p1 {actor_id: 1}, &ahead {actor_id: 2, position: [10.5, 0, 0]}, &aside {actor_id: 2, position: [10.5, 10, 0]}]
  commands:
    - &missile {actor_id: 1, fire: {weapon: missile, direction: [1, 0, 0]}}
    - &rocket {actor_id: 1, fire: {weapon: rocket, direction: [1, 0, 0]}}
    - &sticky {actor_id: 1, fire: {weapon: sticky, direction: [1, 0, 0]}}
    - &detonate {actor_id: 1, control_projectiles: {operation: DETONATE}}
  start: &start {ms: 0, spawns: [*one, *two], poses: [*p1, *ahead]}

scenarios:
  - name: MissileTurnsNoFasterThanItsRateAndLandsAtTheSameTime
    <<: *timed
    frames:
      - {<<: *start, poses: [*p1, *aside], commands: [*missile]}
      # From [0.5, 0] the target is 45 degrees off. From [0.933, 0.25] it is 13.6598 away.
      - ms: 120
        expect:
          cosmetics:
            flights:
              - {kind: STEER, time_us: 50000, position: [0.5, 0, 0], velocity: [8.66025, 5, 0]}
              - {kind: STEER, time_us: 100000, position: [0.93301, 0.25, 0]}
      - {ms: 2000, expect: {hits: [{target_id: 2, distance: 14.1598}], cosmetics: {flights: [{kind: END}]}}}

  - name: MissileFollowsATargetThatRuns
    <<: *timed
    poses_every_tick: true
    frames:
      - {<<: *start, commands: [*missile]}
      - {ms: 2000, poses: [{actor_id: 2, position: [10.5, 8, 0]}], expect: {damages: [{target_id: 2, amount: 40}]}}

  - name: MissileTakesTheEnemyNearestItsHeadingAndNoAlly
    <<: *timed
    frames:
      - ms: 0
        spawns: [*one, *two, *three, {actor_id: 4, archetype: ball, team: 1}]
        poses: [*p1, {actor_id: 2, position: [4, 4, 0]}, {actor_id: 3, position: [20, -6, 0]}, {actor_id: 4, position: [9, 1, 0]}]
        commands: [*missile]
      - {ms: 3000, expect: {hits: [{target_id: 3}]}}

  - name: MissileIgnoresWhatIsOutsideItsConeOrRangeOrSight
    setup: *setup
    frames:
      - ms: 0
        spawns: [*one, *two, *three, {actor_id: 4, archetype: ball}]
        poses: [*p1, {actor_id: 2, position: [1, 9, 0]}, {actor_id: 3, position: [40, 9, 0]}, {actor_id: 4, position: [10, -8, 0]}]
        commands: [{explode: {weapon: smoke, center: [10, -8, 0]}}, *missile]
      - {ms: 200, expect: {cosmetics: {flights: []}}}

  - name: LockedMissileTurnsRightRound
    <<: *timed
    frames:
      - ms: 0
        spawns: [*one, *two, *three]
        poses: [*p1, *ahead, {actor_id: 3, position: [-10, 0, 0]}]
        commands: [{actor_id: 1, fire: {weapon: missile, direction: [1, 0, 0], target_id: 3}}]
      - {ms: 3000, expect: {hits: [{target_id: 3}]}}

  - name: OwnerDetonatesAllOfItsOwnAndNobodyElses
    <<: *timed
    frames:
      - {<<: *start, commands: [*rocket, *missile, {actor_id: 2, fire: {weapon: rocket, direction: [0, 1, 0]}}]}
      - ms: 900
        commands: [{actor_id: 1, control_projectiles: {operation: DETONATE, weapon: rocket}}]
        expect:
          damages: [{command_id: 1, source_id: 1, target_id: 2, amount: 50}]
          cosmetics: {flights: [{kind: END, projectile_id: 1}], detonations: [{center: [9, 0, 0]}]}
          pools: [{left: 3}]
      - {ms: 950, commands: [*detonate], expect: {cosmetics: {flights: [{kind: END, projectile_id: 2}]}}}
      - {ms: 960, commands: [*detonate], expect: {verdicts: [{outcome: UNKNOWN_PROJECTILE}]}}

  - name: DetonationIsRewoundAndAStuckBombWithIt
    setup: *setup
    tolerance: 0.001
    frames:
      - {<<: *start, spawns: [*one, *two, *three], poses: [*p1, *ahead, {actor_id: 3, position: [10, 2, 0]}], commands: [*sticky]}
      - {ms: 1100, poses: [*ahead, {actor_id: 3, position: [10, 2, 0]}]}
      - ms: 1200
        poses: [{actor_id: 2, position: [50, 0, 0]}, {actor_id: 3, position: [10, 30, 0]}]
        commands: [{<<: *detonate, client_time_us: 1100000}]
        expect: {damages: [{target_id: 2}, {target_id: 3}], cosmetics: {detonations: [{center: [10, 0, 0]}]}}

  - name: RocketGoesOffWhereThePlayerSawItAndNeverBeforeItsLaunch
    <<: *timed
    frames:
      - {<<: *start, commands: [*rocket]}
      - ms: 900
        commands: [{<<: *detonate, client_time_us: 705000}]
        expect: {hits: [], cosmetics: {detonations: [{time_us: 705000, center: [7.05, 0, 0]}]}}
      - {ms: 1000, commands: [*rocket]}
      - ms: 1100
        commands: [{<<: *detonate, client_time_us: 950000}]
        expect: {cosmetics: {detonations: [{time_us: 1000000, center: [0, 0, 0]}]}}

  - name: RocketTurnsWhereThePlayerSawItAndCatchesUp
    <<: *timed
    frames:
      - {<<: *start, commands: [*rocket]}
      - ms: 400
        commands:
          - actor_id: 2
            client_time_us: 205000
            control_projectiles: {operation: REDIRECT, id: 1, direction: [-1, 0, 0], take_over: true}
        expect:
          hits: [{source_id: 2, target_id: 1, distance: 3.6}]
          cosmetics: {flights: [{kind: STEER, time_us: 205000, position: [2.05, 0, 0]}, {kind: END}]}

  - name: RemovedProjectileHasNoBlast
    setup: *setup
    frames:
      - {<<: *start, commands: [*rocket, *rocket]}
      - ms: 900
        commands: [{control_projectiles: {operation: REMOVE, id: 2}}]
        expect: {hits: [], cosmetics: {flights: [{kind: END, projectile_id: 2}], detonations: []}}
      - {ms: 1100, expect: {damages: [{command_id: 1}]}}

  - name: ReflectedRocketHitsWhoeverFiredIt
    <<: *timed
    frames:
      - {<<: *start, commands: [*rocket, *rocket]}
      - ms: 805
        commands:
          - {actor_id: 2, control_projectiles: {operation: REDIRECT, id: 1, direction: [-1, 0, 0], speed_scale: 2, take_over: true}}
          - {actor_id: 1, control_projectiles: {operation: REDIRECT, direction: [0, 0, 1]}}
          # It has only one of its own left, so it is under its cap.
          - {actor_id: 1, fire: {weapon: rocket, direction: [0, 1, 0]}}
        expect:
          cosmetics:
            flights:
              - {kind: STEER, owner_id: 2, position: [8.05, 0, 0], velocity: [-20, 0, 0]}
              - {kind: STEER, owner_id: 1, projectile_id: 2, velocity: [0, 0, 10]}
              - {kind: LAUNCH}
      - {ms: 2000, expect: {hits: [{command_id: 3, source_id: 2, target_id: 1, damage: 40, distance: 15.6}]}}

  - name: RedirectKnocksAStickyLoose
    setup: {ruleset: *rules, level: {blocks: [{box: {center: [6, 0, 0], half_extents: [1, 9, 9]}}]}}
    tolerance: 0.001
    frames:
      - {<<: *start, commands: [*sticky]}
      - ms: 1000
        commands: [{actor_id: 1, control_projectiles: {operation: REDIRECT, direction: [-1, 0, 0]}}]
        expect: {cosmetics: {flights: [{kind: REST}, {kind: STEER, time_us: 1000000, position: [5, 0, 0], velocity: [-10, 0, 0]}]}}

  - name: BadControlsAreRefused
    setup: *setup
    frames:
      - <<: *start
        commands:
          - *rocket
          - {actor_id: 1, control_projectiles: {}}
          - {actor_id: 1, control_projectiles: {operation: REDIRECT}}
          - {actor_id: 1, control_projectiles: {operation: REDIRECT, direction: [1, 0, 0], speed_scale: -1}}
          - {actor_id: 9, control_projectiles: {operation: REDIRECT, id: 1, direction: [1, 0, 0], take_over: true}}
          - {actor_id: 1, control_projectiles: {operation: REMOVE, weapon: rokcet}}
          - {actor_id: 1, control_projectiles: {operation: REMOVE, id: 7}}
        expect:
          verdicts:
            - {outcome: ACCEPTED}
            - {outcome: MALFORMED, detail: no operation}
            - {outcome: MALFORMED, detail: direction}
            - {outcome: MALFORMED, detail: speed_scale}
            - {outcome: UNKNOWN_ACTOR}
            - {outcome: UNKNOWN_WEAPON, detail: 'did you mean "rocket"'}
            - {outcome: UNKNOWN_PROJECTILE, detail: the id 7}
