# A rider's rockets and grenades. Bodies are balls of radius 0.1, with the eye at the centre, and gravity is 10.
# Actor 1 fires at 200 ms, as carrier 9 reaches the origin, and saw the others at 100 ms, so the flight starts
# then. A cabin's end walls are 1.5 m from its root, and its floor is 1 m down.
shared:
  rules: &rules
    gravity: [0, 0, -10]
    rigs:
      - {id: ball, hitboxes: [{name: ball, sphere: {radius: 0.1}}]}
      - {id: outrider, hitboxes: [{name: ball, sphere: {center: [0, 4.1, 0], radius: 0.1}}]}
      - id: cabin
        hitboxes:
          - {name: front, box: {center: [1.6, 0, 0], half_extents: [0.1, 3, 3]}}
          - {name: rear, box: {center: [-1.6, 0, 0], half_extents: [0.1, 3, 3]}}
          - {name: floor, box: {center: [0, 0, -1.1], half_extents: [1.7, 3, 0.1]}}
    archetypes:
      - {id: player, rig: ball, any_weapon: true}
      - {id: outrider, rig: outrider}
      - {id: cart}
      - {id: cabin, rig: cabin, obstacle: true}
    # Each has a twin that inherits all of the shooter's velocity.
    weapons:
      - {id: rocket, damage: 10, knockback: 2, projectile: &rocket {speed: 20, lifetime_ms: 400}}
      - {id: rocket_1, extends: rocket, projectile: {<<: *rocket, inherit_velocity: 1}}
      - id: shell
        projectile: &shell {speed: 20, lifetime_ms: 200}
        blast: {damage: 100, inner_radius: 1, outer_radius: 5, knockback: 10}
      - {id: shell_1, extends: shell, projectile: {<<: *shell, inherit_velocity: 1}}
      - id: grenade
        projectile: &grenade {speed: 2.5, radius: 0.1, gravity_scale: 1, fuse_ms: 1000, bounce: {friction: 1}}
        blast: {damage: 100, inner_radius: 1.1, outer_radius: 2}
      - {id: grenade_1, extends: grenade, projectile: {<<: *grenade, inherit_velocity: 1}}
      - {id: orb, projectile: &orb {speed: 10, radius: 0.1, fuse_ms: 600, bounce: {restitution: 0.5}}}
      - {id: orb_1, projectile: {<<: *orb, inherit_velocity: 1}}
  timed: &timed {setup: {ruleset: *rules}, tick_rates: [30, 64, 128], poses_every_tick: true}
  spawns:
    - &one {actor_id: 1, archetype: player}
    - &two {actor_id: 2, archetype: player}
    - &three {actor_id: 3, archetype: player}
    - &cart {actor_id: 9, archetype: cart}
    - &cabin {actor_id: 9, archetype: cabin}
  # Named for their time, at 25 m/s along +X. Actor 2's surface is 4 m to the left, which is 200 ms of flight.
  poses:
    - &cart0 {actor_id: 9, position: [-5, 0, 0]}
    - &one0 {actor_id: 1, position: [-5, 0, 0], carrier_id: 9}
    - &two0 {actor_id: 2, position: [-5, 4.1, 0], carrier_id: 9}
    - &cart200 {actor_id: 9}
    - &one200 {actor_id: 1}
    - &two200 {actor_id: 2, position: [0, 4.1, 0]}
    - &cart600 {actor_id: 9, position: [10, 0, 0]}
    - &one600 {actor_id: 1, position: [10, 0, 0]}
    - &two600 {actor_id: 2, position: [10, 4.1, 0]}
  commands:
    - &late {actor_id: 1, client_time_us: 100000}
    - &left {<<: *late, fire: {weapon: rocket, direction: [0, 1, 0]}}
    - &rockets [*left, {<<: *late, fire: {weapon: rocket_1, direction: [0, 1, 0]}}]
    # At 1.5 m/s downwards, they fall the 0.9 m to the floor in 300 ms.
    - &drops [{<<: *late, fire: {weapon: grenade, direction: [0, 0, -1], speed_scale: 0.6}},
              {<<: *late, fire: {weapon: grenade_1, direction: [0, 0, -1], speed_scale: 0.6}}]
  start: &start {ms: 0, spawns: [*one, *two, *cart], poses: [*cart0, *one0, *two0]}
  alone: &alone {ms: 0, spawns: [*one, *cabin], poses: [*cart0, *one0]}
  firing: &firing {ms: 200, poses: [*cart200, *one200, *two200], commands: *rockets}
  throwing: &throwing {ms: 200, poses: [*cart200, *one200]}
  later: &later {ms: 600, poses: [*cart600, *one600, *two600]}
  thrower_hurt: &thrower_hurt [{target_id: 1, amount: 100}, {target_id: 9}, {target_id: 1, amount: 100},
                               {target_id: 9}]

scenarios:
  # They land at 300 ms, when the carrier has gone on by 2.5 m.
  - name: RocketHitsAFellowRiderWhateverItInherits
    <<: *timed
    frames:
      - *start
      - {<<: *firing, expect: {hits: []}}
      - {<<: *later, expect: {hits: [&abeam {target_id: 2, point: [2.5, 4, 0], normal: [0, -1, 0]}, *abeam]}}

  - name: RocketThatLandsWhileCatchingUpIsReportedWhereTheShooterHasTheCarrier
    <<: *timed
    frames:
      - {<<: *start, poses: [*cart0, *one0, {<<: *two0, position: [-5, 1.1, 0]}]}
      - <<: *firing
        poses: [*cart200, *one200, {actor_id: 2, position: [0, 1.1, 0]}]
        expect: {hits: [&near {target_id: 2, point: [0, 1, 0]}, *near]}

  # In the world, the rider crosses the arc at 150 ms. Aboard, it is 1.25 m off the line.
  - name: RocketMeetsTheWorldAlongItsArc
    <<: *timed
    frames:
      - ms: 0
        spawns: [*one, *two, *three, *cart]
        poses: [*cart0, *one0, {<<: *two0, position: [-3.75, 1, 0]}, {actor_id: 3, position: [0, 4.1, 0]}]
      - {ms: 200, poses: [*cart200, *one200, {actor_id: 2, position: [1.25, 1, 0]}], commands: [*left]}
      - ms: 600
        poses: [*cart600, *one600, {actor_id: 2, position: [11.25, 1, 0]}]
        expect: {hits: [{target_id: 3, point: [0, 4, 0]}]}

  # At 18.75 m/s of its own, it flies along (4, 3). The rider, 2.5 m ahead, is on that arc only in the world.
  - name: RocketMeetsTheWorldWithTheSpeedThatItInherits
    <<: *timed
    frames:
      - ms: 0
        spawns: [*one, *two, *three, *cart]
        poses: [*cart0, *one0, {<<: *two0, position: [-2.5, 1, 0]}, {actor_id: 3, position: [8, 6, 0]}]
      - ms: 200
        poses: [*cart200, *one200, {actor_id: 2, position: [2.5, 1, 0]}]
        commands: [{<<: *late, fire: {weapon: rocket_1, direction: [0, 1, 0], speed_scale: 0.9375}}]
      - ms: 600
        poses: [*cart600, *one600, {actor_id: 2, position: [12.5, 1, 0]}]
        expect: {hits: [{target_id: 3, point: [7.92, 5.94, 0]}]}

  - name: RocketFiredBackwardsSparesThePassengerBehind
    <<: *timed
    frames:
      - ms: 0
        spawns: [*one, *two, *three, *cart]
        poses: [*cart0, *one0, {<<: *two0, position: [-9.1, 0, 0]}, {<<: *two0, actor_id: 3, position: [-4, 0, 0]}]
      - ms: 200
        poses: [*cart200, *one200, {actor_id: 2, position: [-4.1, 0, 0]}, {actor_id: 3, position: [1, 0, 0]}]
        commands: [{<<: *late, fire: {weapon: rocket, direction: [-1, 0, 0]}},
                   {<<: *late, fire: {weapon: rocket_1, direction: [-1, 0, 0]}}]
        expect: {hits: []}
      - ms: 600
        poses: [*cart600, *one600, {actor_id: 2, position: [5.9, 0, 0]}, {actor_id: 3, position: [11, 0, 0]}]
        expect: {hits: [&astern {target_id: 2, point: [-1.5, 0, 0], normal: [1, 0, 0]}, *astern]}

  # The outrider's root is on the axis, so its ball goes round a true circle. By 290 ms, aboard +Y is world -X.
  - name: RocketTurnsWithTheCarrier
    <<: *timed
    tolerance: 0.001
    frames:
      - ms: 100
        spawns: [*one, {actor_id: 2, archetype: outrider}, *cart]
        poses: [&before {actor_id: 9, position: [-2.5, 0, 0], rotation: [0, 0, -1, 1]},
                {<<: *before, actor_id: 1, carrier_id: 9}, {<<: *before, actor_id: 2, carrier_id: 9}]
      - {<<: *firing, poses: [*cart200, *one200, {actor_id: 2}]}
      - ms: 290
        poses: [&after {actor_id: 9, position: [2.5, 0, 0], rotation: [0, 0, 1, 1]}, {<<: *after, actor_id: 1},
                {<<: *after, actor_id: 2}]
      - {ms: 600, expect: {hits: [&turned {target_id: 2, point: [-1.5, 0, 0], normal: [1, 0, 0]}, *turned]}}

  # They land at 400 ms and go off at 1100, in a lift that makes 12 m/s.
  - name: GrenadeDroppedInARisingLiftRestsOnItsFloor
    <<: *timed
    tolerance: 0.005
    frames:
      - {<<: *alone, poses: [{<<: *cart0, position: [0, 0, -2.4]}, {<<: *one0, position: [0, 0, -2.4]}]}
      - {<<: *throwing, commands: *drops}
      - ms: 1200
        poses: [{actor_id: 9, position: [0, 0, 12]}, {actor_id: 1, position: [0, 0, 12]}]
        expect:
          damages: *thrower_hurt
          cosmetics:
            flights: [&risen {kind: REST, carrier_id: 9, position: [0, 0, 1.5]}, *risen,
                      &top {kind: END, position: [0, 0, 9.9]}, *top]

  - name: GrenadeDroppedInAFallingLiftRestsOnItsFloor
    <<: *timed
    tolerance: 0.005
    frames:
      - {<<: *alone, poses: [{<<: *cart0, position: [0, 0, 2.4]}, {<<: *one0, position: [0, 0, 2.4]}]}
      - {<<: *throwing, commands: *drops}
      - ms: 1200
        poses: [{actor_id: 9, position: [0, 0, -12]}, {actor_id: 1, position: [0, 0, -12]}]
        expect:
          damages: *thrower_hurt
          cosmetics:
            flights: [&sunk {kind: REST, carrier_id: 9, position: [0, 0, -3.3]}, *sunk,
                      &bottom {kind: END, position: [0, 0, -11.7]}, *bottom]

  # In the 300 ms of their fall, they go 0.6 m up the carriage.
  - name: GrenadeThrownInACarriageLandsWhereItWasAimed
    <<: *timed
    tolerance: 0.005
    frames:
      - *alone
      - <<: *throwing
        commands: [{<<: *late, fire: {weapon: grenade, direction: [4, 0, -3]}},
                   {<<: *late, fire: {weapon: grenade_1, direction: [4, 0, -3]}}]
      - ms: 1200
        poses: [{actor_id: 9, position: [25, 0, 0]}, {actor_id: 1, position: [25, 0, 0]}]
        expect:
          damages: *thrower_hurt
          cosmetics:
            flights: [&landed {kind: REST, carrier_id: 9, position: [5.6, 0, -0.9]}, *landed,
                      &carried {kind: END, position: [23.1, 0, -0.9]}, *carried]

  # They meet the wall at 240 ms, and leave it at 5 m/s less than the carriage's speed.
  - name: GrenadeReboundsFromACarriagesWallAtItsSpeedAboard
    <<: *timed
    tolerance: 0.005
    frames:
      - *alone
      - <<: *throwing
        commands: [{<<: *late, fire: {weapon: orb, direction: [1, 0, 0]}},
                   {<<: *late, fire: {weapon: orb_1, direction: [1, 0, 0]}}]
      - ms: 600
        poses: [*cart600, *one600]
        expect: {cosmetics: {flights: [&off {kind: BOUNCE, position: [2.4, 0, 0], velocity: [20, 0, 0]}, *off]}}

  # The blast is 1.4 m from the owner and 2.4 m from actor 2, and the wall shields actor 3. The first shell lands
  # at 175 ms, while it catches up, and the second at 250.
  - name: BlastOnTheCarriersWallReachesThoseInside
    <<: *timed
    frames:
      - ms: 0
        spawns: [*one, *two, *three, *cabin]
        poses: [*cart0, *one0, {<<: *two0, position: [-5, 2, 0]}, {<<: *two0, actor_id: 3, position: [-3, 0, 0]}]
      - ms: 200
        poses: [*cart200, *one200, {actor_id: 2, position: [0, 2, 0]}, {actor_id: 3, position: [2, 0, 0]}]
        commands: [{<<: *late, fire: {weapon: shell, direction: [1, 0, 0]}},
                   {<<: *late, fire: {weapon: shell_1, direction: [1, 0, 0], speed_scale: 0.5}}]
        expect:
          damages: &inside [{target_id: 1, amount: 90, knockback: [-9, 0, 0]},
                            {target_id: 2, amount: 65, knockback: [-3.9, 5.2, 0]}, {target_id: 9}]
          cosmetics: {detonations: [{center: [1.5, 0, 0]}]}
      - ms: 600
        poses: [*cart600, *one600, {actor_id: 2, position: [10, 2, 0]}, {actor_id: 3, position: [12, 0, 0]}]
        expect: {damages: *inside, cosmetics: {detonations: [{center: [2.75, 0, 0]}]}}

  # It strikes the floor 5/3 m from its owner. Rewound, the front wall would stand between the two.
  - name: OwnerIsNotShieldedByItsVehiclesRewoundWall
    <<: *timed
    frames:
      - *alone
      - <<: *throwing
        commands: [{<<: *late, fire: {weapon: shell, direction: [-4, 0, -3], speed_scale: 100}}]
        expect:
          damages: [{target_id: 1, amount: 85.833333}, {target_id: 9}]
          cosmetics: {detonations: [{center: [-1.333333, 0, -1]}]}

  # At half speed they burst 2 m out, which is 1.9 m from the owner's surface and 2 m from the other rider's.
  - name: AirburstReachesRidersByItsPlaceAboard
    <<: *timed
    frames:
      - *start
      - <<: *firing
        commands: [{<<: *late, fire: {weapon: shell, direction: [0, 1, 0], speed_scale: 0.5}},
                   {<<: *late, fire: {weapon: shell_1, direction: [0, 1, 0], speed_scale: 0.5}}]
      - <<: *later
        expect: {damages: [&own {target_id: 1, amount: 77.5}, &other {target_id: 2, amount: 75}, *own, *other]}

  - name: RocketGoesThroughItsCarriersTeleport
    <<: *timed
    frames:
      - *start
      - *firing
      - ms: 250
        poses: [&away {actor_id: 9, position: [100, 0, 0], rotation: [0, 0, 1, 1], teleported: true},
                {<<: *away, actor_id: 1}, {<<: *away, actor_id: 2, position: [95.9, 0, 0]}]
      - {ms: 600, expect: {hits: [&there {target_id: 2, point: [96, 0, 0], normal: [1, 0, 0]}, *there]}}

  # The rider goes on at 25 m/s, and is clear of the arc.
  - name: RocketWhoseCarrierLeavesFliesOnInTheWorld
    <<: *timed
    frames:
      - ms: 0
        spawns: [*one, *two, *three, *cart]
        poses: [*cart0, *one0, *two0, {actor_id: 3, position: [0, 6.1, 0]}]
      - {<<: *firing, commands: [*left]}
      - ms: 240
        despawns: [9]
        poses: [{actor_id: 1, position: [1, 0, 0]}, {actor_id: 2, position: [1, 4.1, 0]}]
      - {ms: 600, poses: [*one600, *two600], expect: {hits: [{target_id: 3, point: [0, 6, 0]}]}}

  # The lift sinks at 8 m/s, so it was 0.8 higher at the time seen. The grenade meets the shaft before the floor.
  - name: GrenadeThatBouncesOffTheShaftStillLandsInTheLift
    <<: *timed
    tolerance: 0.1
    setup: {ruleset: *rules, level: {blocks: [{box: {center: [0, 1.2, 0], half_extents: [9, 1, 99]}}]}}
    frames:
      - ms: 0
        spawns: [*one, *cabin]
        poses: [{actor_id: 9, position: [0, 0, 1.6]}, {actor_id: 1, position: [0, 0, 0.9], carrier_id: 9}]
      - ms: 200
        poses: [{actor_id: 9}, {actor_id: 1, position: [0, 0, -0.7]}]
        commands: [{actor_id: 1, client_time_us: 100000, fire: {weapon: grenade, direction: [0, 1, 0]}}]
      - ms: 1100
        poses: [{actor_id: 9, position: [0, 0, -7.2]}, {actor_id: 1, position: [0, 0, -7.9]}]
        expect: {cosmetics: {detonations: [{center: {z: -8.1}}]}}
