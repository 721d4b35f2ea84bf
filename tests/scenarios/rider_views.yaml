# What is measured aboard a carrier, and not in the world, and what a forged pair of snapshots cannot change.
# Actor 1 attacks at 200 ms, as carrier 9 reaches the origin, and saw the others at 100 ms.
shared:
  rules: &rules
    rigs:
      - {id: ball, hitboxes: [{name: ball, sphere: {radius: 0.1}}]}
    archetypes:
      - {id: player, rig: ball, any_weapon: true, movesets: [moves]}
      - {id: cart}
    weapons:
      - {id: gun, damage: 10, hitscan: {range: 50}}
      - {id: fist, damage: 10, melee: {reach: 2}}
      - {id: rocket_1, damage: 10, knockback: 2, projectile: {speed: 20, lifetime_ms: 400, inherit_velocity: 1}}
      - id: shell
        projectile: {speed: 10, lifetime_ms: 200}
        blast: {damage: 100, inner_radius: 1, outer_radius: 5, knockback: 10}
    actions: [{id: guard, held: true}]
    movesets: [{id: moves, moves: [{action: guard, guard: {arc_degrees: 90, damage_scale: 0.5}}]}]
  timed: &timed {setup: {ruleset: *rules}, tick_rates: [30, 64, 128], poses_every_tick: true}
  spawns: &spawns [{actor_id: 1, archetype: player}, {actor_id: 2, archetype: player},
                   {actor_id: 9, archetype: cart}]
  late: &late {actor_id: 1, client_time_us: 100000}
  # Actor 2 is 4 m astern and faces the shooter.
  astern:
    - &astern0 {ms: 0, spawns: *spawns,
                poses: [{actor_id: 9, position: [-5, 0, 0]}, {actor_id: 1, position: [-5, 0, 0], carrier_id: 9},
                        {actor_id: 2, position: [-9.1, 0, 0], carrier_id: 9}]}
    - &astern200 {ms: 200, poses: [{actor_id: 9}, {actor_id: 1}, {actor_id: 2, position: [-4.1, 0, 0]}],
                  commands: [{<<: *late, fire: {weapon: rocket_1, direction: [-1, 0, 0]}}]}
    - &astern600 {ms: 600, poses: [{actor_id: 9, position: [10, 0, 0]}, {actor_id: 1, position: [10, 0, 0]},
                                   {actor_id: 2, position: [5.9, 0, 0]}]}
scenarios:
  - name: RocketPushesAFellowRiderTheWayThatItWasAimed
    <<: *timed
    frames: [*astern0, *astern200, {<<: *astern600, expect: {hits: [{target_id: 2, knockback: [-2, 0, 0]}]}}]

  - name: GuardFacingTheShooterStopsARocketThatInherits
    <<: *timed
    frames:
      - {<<: *astern0, commands: [{actor_id: 2, activate: {action: guard}}]}
      - *astern200
      - {<<: *astern600, expect: {damages: [{target_id: 2, amount: 5}]}}

  - name: RocketsDistanceToAFellowRiderIsMeasuredAboard
    <<: *timed
    frames: [*astern0, *astern200, {<<: *astern600, expect: {hits: [{target_id: 2, distance: 4}]}}]

  # It bursts at 300 ms, 2 m from each rider along what is by then world -X.
  - name: AirburstPushesRidersInTheWorldsAxes
    <<: *timed
    frames:
      - ms: 0
        spawns: *spawns
        poses: [{actor_id: 9}, {actor_id: 1, carrier_id: 9}, {actor_id: 2, position: [0, 4.1, 0], carrier_id: 9}]
      - ms: 200
        poses: [{actor_id: 9}, {actor_id: 1}, {actor_id: 2, position: [0, 4.1, 0]}]
        commands: [{<<: *late, fire: {weapon: shell, direction: [0, 1, 0]}}]
      - ms: 290
        poses: [{actor_id: 9, rotation: [0, 0, 1, 1]}, {actor_id: 1}, {actor_id: 2, position: [-4.1, 0, 0]}]
      - ms: 600
        expect: {hits: [{target_id: 1}, {target_id: 2, damage: 75, point: [-4, 0, 0], knockback: [-7.5, 0, 0]}]}

  - name: OriginForAnEarlierPoseOfTheCarrierIsRefusedWithItsCause
    <<: *timed
    frames:
      - *astern0
      - <<: *astern200
        commands: [{<<: *late, fire: {weapon: gun, origin: [-2.5, 0, 0], direction: [0, 1, 0]}}]
        expect: {verdicts: [{outcome: BAD_ORIGIN, detail: carrier's pose in this frame}]}

  # Both stand still aboard, 3 m apart, and the reach is 2. The cart swerves 1.5 m and back.
  - name: PairOverTheSweepsOwnTimeBuysNoReach
    <<: *timed
    frames:
      - ms: 0
        spawns: *spawns
        poses: &home [{actor_id: 9}, {actor_id: 1, carrier_id: 9}, {actor_id: 2, position: [3, 0, 0], carrier_id: 9}]
      - {ms: 100, poses: *home}
      - ms: 140
        poses: [{actor_id: 9, position: [1.5, 0, 0]}, {actor_id: 1, position: [1.5, 0, 0]},
                {actor_id: 2, position: [4.5, 0, 0]}]
      - ms: 180
        poses: *home
        commands: [{actor_id: 1, client_time_us: 170000, drawn_between: {from_us: 100000, to_us: 180000},
                    sweep: {weapon: fist, from_us: 140000}}]
        expect: {hits: []}

  # The stamp is the oldest that the latency allows. The line would show the target, which stopped then, 0.25 back.
  - name: PairAtTheOldestTimeAllowedBuysNoMoreRewind
    <<: *timed
    frames:
      - {ms: 100, spawns: *spawns, poses: [{actor_id: 1}, {actor_id: 2, position: [10, -0.5, 0]}]}
      - {ms: 150, poses: [&stopped {actor_id: 2, position: [10, 0, 0]}]}
      - ms: 300
        poses: [*stopped]
        commands:
          - &forged {actor_id: 1, client_time_us: 150000, latency: {rtt_us: 40000, interp_delay_us: 60000},
                     drawn_between: {from_us: 100000, to_us: 200000}, fire: {weapon: gun, direction: [10, -0.25, 0]}}
          - {<<: *forged, latency: {rtt_us: 90000, interp_delay_us: 60000}}
        expect: {hits: [{command_id: 2}]}
