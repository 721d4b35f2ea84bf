# What is measured aboard, and where a rider's client has its carrier.
# Actor 1 attacks at 200 ms, as carrier 9 reaches the origin, and saw the others at 100 ms.
shared:
  rules: &rules
    rigs:
      - {id: ball, hitboxes: [{name: ball, sphere: {radius: 0.1}}]}
      - {id: cabin, hitboxes: [{name: rear, box: {center: [-0.6, 0, 0], half_extents: [0.1, 3, 3]}}]}
    archetypes:
      - {id: player, rig: ball, any_weapon: true, movesets: [moves]}
      - {id: cart}
      - {id: cabin, rig: cabin, obstacle: true}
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
  spawns: &spawns [&one {actor_id: 1, archetype: player}, &two {actor_id: 2, archetype: player},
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

  - name: PassengerWhoDrewASlowVehicleInThePastHits
    <<: *timed
    frames:
      - ms: 0
        spawns: *spawns
        poses: &slow0 [{actor_id: 9, position: [-1.6, 0, 0]}, {actor_id: 1, position: [-1.6, 0, 0], carrier_id: 9},
                       {actor_id: 2, position: [-1.6, 2, 0], carrier_id: 9}]
      - &slow200
        ms: 200
        poses: [{actor_id: 9}, {actor_id: 1}, {actor_id: 2, position: [0, 2, 0]}]
        commands: [{<<: *late, fire: {weapon: gun, origin: [-0.8, 0, 0], direction: [0, 1, 0]}}]
        expect: {hits: [{target_id: 2}]}

  - name: PassengerWhoDrewASlowVehicleInThePastIsNotBehindItsWall
    <<: *timed
    frames: [{ms: 0, spawns: [*one, *two, {actor_id: 9, archetype: cabin}], poses: *slow0}, *slow200]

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
