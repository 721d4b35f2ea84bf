# Grenades that obstacles push or pinch. A door's face is at its root, and looks along +X. A pushed grenade rolls a
# little ahead of the door, so the tolerances are loose: they only tell the door's two sides apart.
shared:
  rules: &rules
    gravity: [0, 0, -10]
    rigs:
      - {id: door, hitboxes: [{name: door, box: {center: [-0.025, 0, 3], half_extents: [0.025, 1, 3]}}]}
      - {id: lift, hitboxes: [{name: lift, box: {center: [0, 0, -0.2], half_extents: [9, 9, 0.2]}}]}
      - {id: plate, hitboxes: [{name: plate, box: {half_extents: [0.01, 2, 1.5]}}]}
    archetypes:
      - {id: thrower, any_weapon: true}
      - {id: door, rig: door, obstacle: true}
      - {id: lift, rig: lift, obstacle: true}
      - {id: plate, rig: plate, obstacle: true}
    weapons:
      - id: grenade
        projectile: &grenade {speed: 10, radius: 0.05, gravity_scale: 1, fuse_ms: 2000, bounce: {restitution: 0.4, friction: 0.4}}
        blast: {outer_radius: 0.01}
      - {id: point, extends: grenade, projectile: {<<: *grenade, radius: 0}}
      - {id: rubber, extends: grenade, projectile: {<<: *grenade, bounce: {restitution: 1}}}
  floor: &floor {box: {center: [0, 0, -1], half_extents: [50, 50, 1]}}
  setup: &setup {ruleset: *rules, level: {blocks: [*floor]}}
  # The wall's face is at x = 1.
  walled: &walled {ruleset: *rules, level: {blocks: [*floor, {box: {center: [1.5, 0, 0], half_extents: [0.5, 9, 9]}}]}}
  moving: &moving {setup: *setup, tick_rates: [30, 64, 128], poses_every_tick: true}
  spawns: [&one {actor_id: 1, archetype: thrower}, &door {actor_id: 2, archetype: door}, &lift {actor_id: 3, archetype: lift}]
  poses: [&hand {actor_id: 1, position: [0, 0, 0.06]}, &open {actor_id: 2, position: [-0.1, 0, 0]}]
  commands:
    - &drop {actor_id: 1, fire: {weapon: grenade, direction: [0, 0, -1], speed_scale: 0}}
    - &drop_point {actor_id: 1, fire: {weapon: point, direction: [0, 0, -1], speed_scale: 0}}
  start: &start {ms: 0, spawns: [*one, *door], poses: [*hand, *open], commands: [*drop, *drop_point]}
  settled: &settled {ms: 500, poses: [*open]}
scenarios:
  # The door ends at 1.4, and each grenade goes off from 0 to 0.3 before it.
  - name: SlidingDoorPushesARestingGrenade
    <<: *moving
    tolerance: 0.15
    frames:
      - *start
      - *settled
      - ms: 2000
        poses: [{actor_id: 2, position: [1.4, 0, 0]}]
        expect: {cosmetics: {detonations: [&ahead {center: [1.55, 0, 0]}, *ahead]}}

  - name: FastDoorDoesNotJumpOverARestingGrenade
    <<: *moving
    tolerance: 0.5
    frames:
      - *start
      - *settled
      - ms: 2000
        poses: [{actor_id: 2, position: [11.9, 0, 0]}]
        expect: {cosmetics: {detonations: [&far_ahead {center: [12.4, 0, 0]}, *far_ahead]}}

  # Poses come every fourth frame at 64 Hz. The door ends at 0.4.
  - name: DoorThatSkipsFramesPushesARestingGrenade
    setup: *setup
    tick_rates: [30, 64, 128]
    tolerance: 0.3
    frames:
      - *start
      - {<<: *settled, ms: 1750}
      - {ms: 1812.5, poses: [{actor_id: 2, position: [0.025, 0, 0]}]}
      - {ms: 1875, poses: [{actor_id: 2, position: [0.15, 0, 0]}]}
      - {ms: 1937.5, poses: [{actor_id: 2, position: [0.275, 0, 0]}]}
      - ms: 2000
        poses: [{actor_id: 2, position: [0.4, 0, 0]}]
        expect: {cosmetics: {detonations: [&just_ahead {center: [0.7, 0, 0]}, *just_ahead]}}

  # It turns a quarter about its middle in 500 ms, and so sweeps them from (0.1, 0.6) to below y = 0.
  - name: SwingingDoorPushesARestingGrenade
    <<: *moving
    tolerance: 0.5
    frames:
      - {<<: *start, poses: [{actor_id: 1, position: [0.1, 0.6, 0.06]}, {actor_id: 2}]}
      - {ms: 1500, poses: [{actor_id: 2}]}
      - {ms: 1750, poses: [{actor_id: 2, rotation: [0, 0, -0.38268343, 0.92387953]}]}
      - ms: 2000
        poses: [{actor_id: 2, rotation: [0, 0, -1, 1]}]
        expect: {cosmetics: {detonations: [&swept {center: {y: -0.5}}, *swept]}}

  - name: DoorPushesAGrenadeAcrossARisingLift
    <<: *moving
    setup: {ruleset: *rules}
    tolerance: 0.15
    frames:
      - {<<: *start, spawns: [*one, *door, *lift], poses: [*hand, *open, {actor_id: 3}]}
      - {ms: 500, poses: [*open, {actor_id: 3}]}
      - ms: 2000
        poses: [{actor_id: 2, position: [1.4, 0, 1.5]}, {actor_id: 3, position: [0, 0, 1.5]}]
        expect: {cosmetics: {detonations: [&aloft {center: [1.55, 0, 1.5]}, *aloft]}}

  # The door shuts against the wall while they are still 2 m up. Their hops are over by 1.6 s.
  - name: GrenadeThatIsPinchedInTheAirEndsOnTheFloor
    <<: *moving
    setup: *walled
    tolerance: 1e-3
    frames:
      - {<<: *start, poses: [{actor_id: 1, position: [0.8, 0, 2.3]}, {actor_id: 2, position: [0.5, 0, 0]}]}
      - {ms: 250, poses: [{actor_id: 2, position: [1, 0, 0]}]}
      - {ms: 2000, expect: {cosmetics: {detonations: [{center: {z: 0.05}}, {center: {z: 0}}]}}}

  # It has 2.5 cm of room, so its 64 bounces are over in 160 ms.
  - name: GrenadeThatRattlesBetweenTwoWallsEndsOnTheFloor
    <<: *moving
    setup: *walled
    tolerance: 1e-3
    frames:
      - <<: *start
        poses: [{actor_id: 1, position: [0.94, 0, 4]}, {actor_id: 2, position: [0.875, 0, 0]}]
        commands: [{actor_id: 1, fire: {weapon: rubber, direction: [1, 0, 0]}}]
      - {ms: 2000, expect: {cosmetics: {detonations: [{center: {z: 0.05}}]}}}

  # The plates cross at a height of 1, each 30 degrees from upright. It lies (0.01 + 0.05) / sin 30 above that.
  - name: GrenadeRestsInACrack
    <<: *moving
    setup:
      ruleset: *rules
      level:
        blocks:
          - {box: &plate {center: [0, 0, 1], half_extents: [0.01, 2, 1.5], rotation: [0, 0.258819, 0, 0.965926]}}
          - {box: {<<: *plate, rotation: [0, -0.258819, 0, 0.965926]}}
    tolerance: 2e-3
    frames:
      - {ms: 0, spawns: [*one], poses: [{actor_id: 1, position: [0.02, 0, 1.3]}], commands: [*drop]}
      - {ms: 2000, expect: {cosmetics: {detonations: [{center: [0, 0, 1.12]}]}}}

  - name: GrenadeFallsWhenItsCrackOpens
    <<: *moving
    tolerance: 0.06
    frames:
      - ms: 0
        spawns: [*one, {actor_id: 2, archetype: plate}, {actor_id: 3, archetype: plate}]
        poses:
          - {actor_id: 1, position: [0.02, 0, 1.3]}
          - &right {actor_id: 2, position: [0, 0, 1], rotation: [0, 0.258819, 0, 0.965926]}
          - &left {actor_id: 3, position: [0, 0, 1], rotation: [0, -0.258819, 0, 0.965926]}
        commands: [*drop]
      - {ms: 800, poses: [*right, *left]}
      - {ms: 1000, poses: [{<<: *right, position: [2, 0, 1]}, {<<: *left, position: [-2, 0, 1]}]}
      - {ms: 2000, expect: {cosmetics: {detonations: [{center: {z: 0.1}}]}}}

  # The door does 0.2 a second and ends at 0.2.
  - name: SlowDoorPushesAGrenadeWithNoRadius
    <<: *moving
    tolerance: 0.05
    frames:
      - {<<: *start, commands: [*drop_point]}
      - *settled
      - {ms: 2000, poses: [{actor_id: 2, position: [0.2, 0, 0]}], expect: {cosmetics: {detonations: [{center: {x: 0.25}}]}}}

  # It is met at 750 ms. One push lifts it for 100 ms.
  - name: SlowDoorRaisesNoStormOfCues
    <<: *moving
    frames:
      - {<<: *start, commands: [*drop]}
      - *settled
      - {ms: 765, poses: [{actor_id: 2, position: [-0.047, 0, 0]}], expect: {cosmetics: {flights: [{kind: BOUNCE}]}}}

  - name: DoorThatSkipsFramesPushesAGrenadeOnAStillLift
    setup: {ruleset: *rules}
    tick_rates: [30, 64, 128]
    tolerance: 0.2
    frames:
      - {<<: *start, spawns: [*one, *door, *lift], poses: [*hand, *open, {actor_id: 3}], commands: [*drop_point]}
      - {<<: *settled, ms: 1750}
      - {ms: 1812.5, poses: [{actor_id: 2, position: [-0.0375, 0, 0]}]}
      - {ms: 1875, poses: [{actor_id: 2, position: [0.025, 0, 0]}]}
      - {ms: 1937.5, poses: [{actor_id: 2, position: [0.0875, 0, 0]}]}
      - ms: 2000
        poses: [{actor_id: 2, position: [0.15, 0, 0]}]
        expect: {cosmetics: {detonations: [{center: [0.35, 0, 0]}]}}

  # The door ends at 0.6, and the lift at 1.
  - name: DoorThatSkipsFramesPushesAGrenadeOnARisingLift
    setup: {ruleset: *rules}
    tick_rates: [30, 64, 128]
    tolerance: 0.2
    frames:
      - {<<: *start, spawns: [*one, *door, *lift], poses: [*hand, *open, {actor_id: 3}], commands: [*drop]}
      - {ms: 1000, poses: [{actor_id: 2, position: [-0.1, 0, 0]}, {actor_id: 3, position: [0, 0, 0]}]}
      - {ms: 1100, poses: [{actor_id: 2, position: [-0.1, 0, 0.1]}, {actor_id: 3, position: [0, 0, 0.1]}]}
      - {ms: 1200, poses: [{actor_id: 2, position: [-0.1, 0, 0.2]}, {actor_id: 3, position: [0, 0, 0.2]}]}
      - {ms: 1300, poses: [{actor_id: 2, position: [-0.1, 0, 0.3]}, {actor_id: 3, position: [0, 0, 0.3]}]}
      - {ms: 1400, poses: [{actor_id: 2, position: [0, 0, 0.4]}, {actor_id: 3, position: [0, 0, 0.4]}]}
      - {ms: 1500, poses: [{actor_id: 2, position: [0.1, 0, 0.5]}, {actor_id: 3, position: [0, 0, 0.5]}]}
      - {ms: 1600, poses: [{actor_id: 2, position: [0.2, 0, 0.6]}, {actor_id: 3, position: [0, 0, 0.6]}]}
      - {ms: 1700, poses: [{actor_id: 2, position: [0.3, 0, 0.7]}, {actor_id: 3, position: [0, 0, 0.7]}]}
      - {ms: 1800, poses: [{actor_id: 2, position: [0.4, 0, 0.8]}, {actor_id: 3, position: [0, 0, 0.8]}]}
      - {ms: 1900, poses: [{actor_id: 2, position: [0.5, 0, 0.9]}, {actor_id: 3, position: [0, 0, 0.9]}]}
      - {ms: 2000, poses: [{actor_id: 2, position: [0.6, 0, 1]}, {actor_id: 3, position: [0, 0, 1]}],
         expect: {cosmetics: {detonations: [{center: [0.8, 0, 1]}]}}}

  - name: GrenadeRestsInACrackBetweenStillObstacles
    <<: *moving
    tolerance: 2e-3
    frames:
      - ms: 0
        spawns: [*one, {actor_id: 2, archetype: plate}, {actor_id: 3, archetype: plate}]
        poses:
          - {actor_id: 1, position: [0.02, 0, 1.3]}
          - {actor_id: 2, position: [0, 0, 1], rotation: [0, 0.258819, 0, 0.965926]}
          - {actor_id: 3, position: [0, 0, 1], rotation: [0, -0.258819, 0, 0.965926]}
        commands: [*drop]
      - {ms: 2000, expect: {cosmetics: {detonations: [{center: [0, 0, 1.12]}]}}}

  # They close at 15.5 and meet at 190 ms and x = 2.855. It leaves at 0.5 + 7.75, and so ends at -3.83.
  - name: ReboundFromADoorThatSkipsFramesKeepsItsSpeed
    tick_rates: [30, 64, 128]
    tolerance: 0.8
    setup:
      ruleset:
        <<: *rules
        weapons: [{id: orb, projectile: {speed: 15, radius: 0.05, fuse_ms: 1000, bounce: {restitution: 0.5}}, blast: {outer_radius: 0.01}}]
    frames:
      - ms: 0
        spawns: [*one, *door]
        poses: [{actor_id: 1, position: [0, 0, 1]}, {actor_id: 2, position: [3.05, 0, 0]}]
        commands: [{actor_id: 1, fire: {weapon: orb, direction: [1, 0, 0]}}]
      - {ms: 62.5, poses: [{actor_id: 2, position: [3.01875, 0, 0]}]}
      - {ms: 125, poses: [{actor_id: 2, position: [2.9875, 0, 0]}]}
      - {ms: 187.5, poses: [{actor_id: 2, position: [2.95625, 0, 0]}]}
      - {ms: 250, poses: [{actor_id: 2, position: [2.925, 0, 0]}]}
      - {ms: 1000, expect: {cosmetics: {detonations: [{center: {x: -3.83}}]}}}

  # The lift stops 0.02 under the ceiling, which the grenade has to let through.
  - name: LiftPressesAGrenadeIntoAnObstacleAndTimeGoesOn
    <<: *moving
    setup: {ruleset: *rules}
    tolerance: 0.01
    frames:
      - <<: *start
        spawns: [*one, *lift, {actor_id: 2, archetype: lift}]
        poses: [*hand, {actor_id: 3}, {actor_id: 2, position: [0, 0, 0.72]}]
        commands: [*drop]
      - {ms: 500, poses: [{actor_id: 3}]}
      - {ms: 1500, poses: [{actor_id: 3, position: [0, 0, 0.3]}]}
      - {ms: 2000, expect: {cosmetics: {detonations: [{center: [0, 0, 0.35]}]}}}
