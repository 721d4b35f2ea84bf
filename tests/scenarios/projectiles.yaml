# Things that take time to arrive. A bolt flies 100 a second, which is 0.1 a millisecond.
shared:
  rules: &rules
    gravity: [0, 0, -10]
    tags: [Hit.Core]
    rigs: [{id: ball, hitboxes: [{name: ball, tags: [Hit.Core], sphere: {radius: 0.5}}]}]
    archetypes: [{id: ball, rig: ball, max_health: 100, any_weapon: true}]
    weapons:
      - {id: bolt, damage: 30, projectile: &bolt {speed: 100, lifetime_ms: 1000}}
      - {id: orb, damage: 30, projectile: {<<: *bolt, radius: 0.5}}
      - {id: arrow, damage: 30, projectile: {speed: 20, gravity_scale: 1, lifetime_ms: 1000}}
      - {id: slug, damage: 30, projectile: {speed: 5000, lifetime_ms: 1000}}
      - id: dart
        damage: 30
        projectile: *bolt
        tag_multipliers: {Hit.Core: 3}
        falloff: {curve: {points: [[0, 1], [80, 0]]}}
  start: &start
    ms: 0
    spawns: [{actor_id: 1, archetype: ball}, {actor_id: 2, archetype: ball}]
    poses: [{actor_id: 1}, {actor_id: 2, position: [20.5, 0, 0]}]
  fire: &fire {weapon: bolt, direction: [1, 0, 0]}
  shot: &shot {actor_id: 1, fire: *fire}
scenarios:
  - name: BoltLandsAtTheSameMomentAtAnyTickRate
    tick_rates: [30, 64, 128]
    tolerance: 1e-3
    setup: {ruleset: *rules}
    frames:
      - <<: *start
        commands: [{actor_id: 1, fire: {<<: *fire, weapon: dart}}]
        expect:
          cosmetics:
            shots: [{cue: dart, impacts: [], misses: [], impacts_only: false}]
            flights: [{kind: LAUNCH, owner_id: 1, cue: dart, time_us: 0, velocity: [100, 0, 0]}]
      - {ms: 199, expect: {hits: []}}
      - ms: 201
        expect:
          hits: [{command_id: 1, cause: PROJECTILE, distance: 20, damage: 67.5}]  # 30 x 0.75 x 3
          cosmetics:
            shots: [{command_id: 1, impacts_only: true, impacts: [{actor_id: 2}]}]
            flights: [{kind: END, position: [20, 0, 0]}]

  - name: CatchUpMeetsEachTargetWhereItWasAtThatMoment
    tolerance: 1e-3
    setup: {ruleset: *rules}
    frames:
      - ms: 0
        spawns: [{actor_id: 1, archetype: ball}, {actor_id: 2, archetype: ball}, {actor_id: 3, archetype: ball}]
        poses: [{actor_id: 1}, {actor_id: 2, position: [3, 0, 0]}, {actor_id: 3, position: [5.5, -5, 0]}]
      - ms: 100
        # Actor 2 is in line only at the launch, and actor 3 only around 50 ms, when the bolt reaches x = 5.
        poses: [{actor_id: 2, position: [3, 10, 0]}, {actor_id: 3, position: [5.5, 5, 0]}]
        commands: [{<<: *shot, client_time_us: 0}]
        expect:
          hits: [{target_id: 3, distance: 5}]
          cosmetics: {shots: [{impacts_only: false}], flights: [{kind: LAUNCH, time_us: 0}, {kind: END}]}

  - name: TargetCanDodge
    setup: {ruleset: *rules}
    frames:
      - {<<: *start, commands: [*shot]}
      - {ms: 100, poses: [{actor_id: 2, position: [20.5, 2, 0]}]}
      - {ms: 999, expect: {hits: [], cosmetics: {flights: []}}}
      - {ms: 1500, expect: {hits: [], cosmetics: {flights: [{kind: END, time_us: 1000000, position: [100, 0, 0]}]}}}

  - name: FastSlugDoesNotTunnelThroughAThinWall
    tolerance: 1e-3
    setup: {ruleset: *rules, level: {blocks: [{box: {center: [15, 0, 0], half_extents: [0.01, 5, 5]}}]}}
    frames:
      - {<<: *start, commands: [{actor_id: 1, fire: {<<: *fire, weapon: slug}}]}
      - {ms: 33, expect: {hits: [], cosmetics: {shots: [{impacts: [{point: [14.99, 0, 0], actor_id: 0}]}]}}}

  - name: RadiusTurnsANearMissIntoAHit
    tolerance: 1e-3
    setup: {ruleset: *rules}
    frames:
      - <<: *start
        poses: [{actor_id: 1}, {actor_id: 2, position: [20, 0.8, 0]}]
        commands: [*shot, {actor_id: 1, fire: {<<: *fire, weapon: orb}}]
      # The centres are 1 apart on touching: 0.8 across and 0.6 along.
      - {ms: 500, expect: {hits: [{weapon: orb, distance: 19.4, point: [19.7, 0.4, 0]}]}}

  - name: GravityBendsOnlyWhatHasAGravityScale
    tick_rates: [30, 64, 128]
    tolerance: 1e-3
    setup: {ruleset: *rules}
    frames:
      - <<: *start
        commands: [{actor_id: 1, fire: {<<: *fire, weapon: arrow}}, {actor_id: 1, fire: {<<: *fire, speed_scale: 0.1}}]
        expect: {cosmetics: {flights: [{acceleration: {z: -10}}, {velocity: [10, 0, 0], acceleration: {z: 0}}]}}
      - {ms: 1000, expect: {hits: [], cosmetics: {flights: [{position: [20, 0, -5]}, {position: [10, 0, 0]}]}}}

  - name: ProjectileOutlivesItsOwnerAndKeepsItsCredit
    setup: {ruleset: *rules}
    frames:
      - {<<: *start, commands: [{actor_id: 1, fire: {<<: *fire, damage_scale: 4}}]}
      - {ms: 50, despawns: [1]}
      - ms: 900
        expect: {damages: [{source_id: 1, amount: 120}], cosmetics: {deaths: [{killer_id: 1, weapon: bolt}]}}

  - name: ProjectilesLandBeforeTheFramesCommands
    setup: {ruleset: *rules}
    frames:
      - {<<: *start, commands: [{actor_id: 1, fire: {<<: *fire, damage_scale: 4}}]}
      - {ms: 210, commands: [{actor_id: 2, fire: *fire}], expect: {verdicts: [{outcome: ACTOR_DEAD}]}}

  # The arm is entered at 99 ms, and the head at 103.
  - name: PriorityHoldsThoughAStepEndsBetweenTheHitboxes
    tick_rates: [20, 64, 128]
    setup: &armed
      ruleset:
        <<: *rules
        rigs:
          - id: ball
            hitboxes:
              - {name: arm, sphere: {radius: 0.1}}
              - {name: head, priority: 1, sphere: {center: [0.4, 0, 0], radius: 0.1}}
    frames:
      - &shoot_at_arm {<<: *start, poses: [{actor_id: 1}, {actor_id: 2, position: [10, 0, 0]}], commands: [*shot]}
      - {ms: 500, expect: {hits: [{hitbox: head, distance: 10.3}]}}

  - name: PriorityDoesNotReachThroughAWallInTheNextStep
    tick_rates: [20, 128]
    setup: {<<: *armed, level: {blocks: [{box: {center: [10.2, 0, 0], half_extents: [0.01, 1, 1]}}]}}
    frames: [*shoot_at_arm, {ms: 500, expect: {hits: [{hitbox: arm, distance: 9.9}]}}]

  - name: PriorityDoesNotReachThroughAnotherActorInTheNextStep
    tick_rates: [20, 128]
    setup: *armed
    frames:
      - *shoot_at_arm
      - {ms: 1, spawns: [{actor_id: 3, archetype: ball}], poses: [{actor_id: 3, position: [10.25, 0, 0]}]}
      - {ms: 500, expect: {hits: [{target_id: 2, hitbox: arm}]}}

  # The head spins about its own centre, once a second, so its shape never moves.
  - name: TurningOfATargetDoesNotBendAFastShot
    tolerance: 1e-4
    setup:
      ruleset:
        rigs: [{id: head, hitboxes: [{name: head, sphere: {radius: 0.12}}]}]
        archetypes: [{id: ball, rig: head, any_weapon: true}]
        weapons: [{id: bullet, damage: 1, projectile: {speed: 900, lifetime_ms: 100}}]
    frames:
      - <<: *start
        poses: [{actor_id: 1}, {actor_id: 2, position: [4.5, 0, 0]}]
        commands:
          - {actor_id: 1, fire: {weapon: bullet, direction: [1, 0, 0]}}
          - {actor_id: 1, fire: {weapon: bullet, direction: [1, 0, 0], origin: [0, 0.2, 0]}}
          - {actor_id: 1, fire: {weapon: bullet, direction: [1, 0, 0], origin: [0, -0.2, 0]}}
      - ms: 50
        poses: [{actor_id: 2, position: [4.5, 0, 0], rotation: [0, 0, 0.156434, 0.987688]}]
        expect: {hits: [{command_id: 1, point: [4.38, 0, 0]}]}

  - name: PriorityDoesNotCarryAProjectilePastTheEndOfItsFlight
    setup:
      ruleset:
        rigs:
          - id: guarded
            hitboxes:
              - {name: arm, sphere: {center: [-1, 0, 0], radius: 0.1}}
              - {name: head, priority: 1, sphere: {radius: 0.5}}
        archetypes: [{id: ball, rig: guarded, any_weapon: true}]
        weapons: [{id: bolt, damage: 1, projectile: {speed: 100, lifetime_ms: 100}}]
    frames:
      - {<<: *start, poses: [{actor_id: 1}, {actor_id: 2, position: [11, 0, 0]}], commands: [*shot]}
      - {ms: 200, expect: {hits: [{hitbox: arm, distance: 9.9}]}}
