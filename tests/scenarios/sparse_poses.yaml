# Actors that are posed every 62.5 ms, which is every fourth frame at 64 Hz. Projectiles leave the origin along +X at
# several speeds, and so arrive at several phases between two poses. Actor 2 stands behind it all, at x = 9.
shared:
  rules: &rules
    rigs:
      - {id: ball, hitboxes: [{name: ball, sphere: {radius: 0.3}}]}
      - {id: door, hitboxes: [{name: door, box: {center: [0.025, 0.6, 0], half_extents: [0.025, 0.6, 1]}}]}
    archetypes: [{id: ball, rig: ball, any_weapon: true}, {id: door, rig: door, obstacle: true}]
    weapons: [{id: shot, damage: 10, projectile: {speed: 20, lifetime_ms: 1000}}]
  grenades: &grenades
    <<: *rules
    weapons:
      - {id: shot, projectile: {speed: 20, radius: 0.05, fuse_ms: 1000, bounce: {restitution: 1}}, blast: {outer_radius: 0.01}}
  timed: &timed {setup: {ruleset: *rules}, tick_rates: [30, 64, 128]}
  spawns: [&one {actor_id: 1, archetype: ball}, &two {actor_id: 2, archetype: ball}]
  behind: &behind {actor_id: 2, position: [9, 0, 0]}
  fire: &fire {weapon: shot, direction: [1, 0, 0]}
  volley: &volley
    ms: 0
    spawns: [*one, *two, {actor_id: 3, archetype: door}]
    commands:
      - {actor_id: 1, fire: {<<: *fire, speed_scale: 1}}
      - {actor_id: 1, fire: {<<: *fire, speed_scale: 0.9}}
      - {actor_id: 1, fire: {<<: *fire, speed_scale: 0.8}}
      - {actor_id: 1, fire: {<<: *fire, speed_scale: 0.7}}
      - {actor_id: 1, fire: {<<: *fire, speed_scale: 0.6}}
      - {actor_id: 1, fire: {<<: *fire, speed_scale: 0.5}}
  struck: &door {target_id: 3}
scenarios:
  # They meet it at 200, 217, 238, 263, 294 and 333 ms.
  - name: ApproachingDoorStopsEveryRocket
    <<: *timed
    frames:
      - {<<: *volley, poses: [{actor_id: 1}, *behind, {actor_id: 3, position: [5, -0.6, 0]}]}
      - {ms: 62.5, poses: [{actor_id: 3, position: [4.6875, -0.6, 0]}]}
      - {ms: 125, poses: [{actor_id: 3, position: [4.375, -0.6, 0]}]}
      - {ms: 187.5, poses: [{actor_id: 3, position: [4.0625, -0.6, 0]}]}
      - {ms: 250, poses: [{actor_id: 3, position: [3.75, -0.6, 0]}], expect: {hits: [*door, *door, *door]}}
      - {ms: 312.5, poses: [{actor_id: 3, position: [3.4375, -0.6, 0]}], expect: {hits: [*door, *door]}}
      - {ms: 375, poses: [{actor_id: 3, position: [3.125, -0.6, 0]}], expect: {hits: [*door]}}
      - {ms: 999, expect: {hits: []}}

  # The tolerance admits any place short of x = 3.5. One that got through would end at 10 or more.
  - name: ApproachingDoorTurnsEveryGrenadeBack
    <<: *timed
    setup: {ruleset: *grenades}
    tolerance: 20
    frames:
      - {<<: *volley, poses: [{actor_id: 1}, *behind, {actor_id: 3, position: [5, -0.6, 0]}]}
      - {ms: 62.5, poses: [{actor_id: 3, position: [4.6875, -0.6, 0]}]}
      - {ms: 125, poses: [{actor_id: 3, position: [4.375, -0.6, 0]}]}
      - {ms: 187.5, poses: [{actor_id: 3, position: [4.0625, -0.6, 0]}]}
      - {ms: 250, poses: [{actor_id: 3, position: [3.75, -0.6, 0]}]}
      - {ms: 312.5, poses: [{actor_id: 3, position: [3.4375, -0.6, 0]}]}
      - {ms: 375, poses: [{actor_id: 3, position: [3.125, -0.6, 0]}]}
      - ms: 1000
        expect: {cosmetics: {detonations: [&back {center: {x: -16.5}}, *back, *back, *back, *back, *back]}}

  # It swings shut towards them, and crosses their line at x = 4 + 0.7 tan(angle): at 225, 246, 271, 302, 342 and 400 ms.
  - name: SwingingDoorStopsEveryRocket
    <<: *timed
    frames:
      - {<<: *volley, poses: [{actor_id: 1}, *behind, {actor_id: 3, position: [4, -0.7, 0], rotation: [0, 0, -0.7071, 0.7071]}]}
      - {ms: 62.5, poses: [{actor_id: 3, position: [4, -0.7, 0], rotation: [0, 0, -0.6088, 0.7934]}]}
      - {ms: 125, poses: [{actor_id: 3, position: [4, -0.7, 0], rotation: [0, 0, -0.5, 0.866]}]}
      - {ms: 187.5, poses: [{actor_id: 3, position: [4, -0.7, 0], rotation: [0, 0, -0.3827, 0.9239]}]}
      - {ms: 250, poses: [{actor_id: 3, position: [4, -0.7, 0], rotation: [0, 0, -0.2588, 0.9659]}], expect: {hits: [*door, *door]}}
      - {ms: 312.5, poses: [{actor_id: 3, position: [4, -0.7, 0], rotation: [0, 0, -0.1305, 0.9914]}], expect: {hits: [*door, *door]}}
      - {ms: 375, poses: [{actor_id: 3, position: [4, -0.7, 0], rotation: [0, 0, 0, 1]}], expect: {hits: [*door]}}
      - {ms: 999, expect: {hits: [*door]}}

  # Its edge crosses the line at 130 ms. They arrive at 119, 135, 152 and 185.
  - name: SlidingDoorStopsOnlyThoseThatCameAfterItsEdge
    <<: *timed
    frames:
      - <<: *volley
        poses: [{actor_id: 1}, *behind, {actor_id: 3, position: [5, 0.52, 0]}]
        commands:
          - {actor_id: 1, fire: {<<: *fire, speed_scale: 2.1}}
          - {actor_id: 1, fire: {<<: *fire, speed_scale: 1.85}}
          - {actor_id: 1, fire: {<<: *fire, speed_scale: 1.65}}
          - {actor_id: 1, fire: {<<: *fire, speed_scale: 1.35}}
      - {ms: 62.5, poses: [{actor_id: 3, position: [5, 0.27, 0]}]}
      - {ms: 125, poses: [{actor_id: 3, position: [5, 0.02, 0]}]}
      - {ms: 187.5, poses: [{actor_id: 3, position: [5, -0.23, 0]}], expect: {hits: [*door, *door, *door]}}
      - {ms: 250, poses: [{actor_id: 3, position: [5, -0.48, 0]}], expect: {hits: [{target_id: 2, command_id: 1}]}}
      - {ms: 999, expect: {hits: []}}

  # It is on the line only from 256 to 306 ms. The rockets pass x = 5 at 200, 278 and 357.
  - name: BodyThatCrossesTheLineBetweenTwoPosesIsHit
    <<: *timed
    frames:
      - <<: *volley
        spawns: [*one, {actor_id: 3, archetype: ball}]
        poses: [{actor_id: 1}, {actor_id: 3, position: [5, -3.375, 0]}]
        commands:
          - {actor_id: 1, fire: {<<: *fire, speed_scale: 1.25}}
          - {actor_id: 1, fire: {<<: *fire, speed_scale: 0.9}}
          - {actor_id: 1, fire: {<<: *fire, speed_scale: 0.7}}
      - {ms: 62.5, poses: [{actor_id: 3, position: [5, -2.625, 0]}]}
      - {ms: 125, poses: [{actor_id: 3, position: [5, -1.875, 0]}]}
      - {ms: 187.5, poses: [{actor_id: 3, position: [5, -1.125, 0]}]}
      - {ms: 250, poses: [{actor_id: 3, position: [5, -0.375, 0]}]}
      - {ms: 312.5, poses: [{actor_id: 3, position: [5, 0.375, 0]}], expect: {hits: [{target_id: 3, command_id: 2}]}}
      - {ms: 375, poses: [{actor_id: 3, position: [5, 1.125, 0]}]}
      - {ms: 999, expect: {hits: []}}
