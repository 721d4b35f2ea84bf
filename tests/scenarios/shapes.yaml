# Which hitbox a ray strikes, and what stands in its way.
shared:
  rules: &rules
    rigs:
      - id: mixed
        hitboxes:
          - {name: orb, sphere: {center: [0, 0, 4], radius: 0.5}}
          - {name: rod, capsule: {a: [0, -1, 2], b: [0, 1, 2], radius: 0.5}}
          - {name: crate, box: {half_extents: [2, 0.25, 1], rotation: [0, 0, 1, 1]}}  # A quarter turn about Z.
      - id: layered
        hitboxes:
          - {name: arm, sphere: {center: [-2, 0, 0], radius: 0.5}}
          - {name: twin, sphere: {center: [-2, 0, 0], radius: 0.5}}
          - {name: chest, sphere: {radius: 0.5}}
          - {name: heart, sphere: {radius: 0.1}, priority: 1}
      - {id: ball, hitboxes: [{name: ball, sphere: {radius: 0.25}}]}
      - {id: door, hitboxes: [{name: leaf, box: {half_extents: [0.25, 1, 1]}, surface: oak}]}
    archetypes:
      - {id: mixed, rig: mixed}
      - {id: layered, rig: layered}
      - {id: ball, rig: ball, loadout: [gun]}
      - {id: door, rig: door, obstacle: true, max_health: 15}
    weapons: [{id: gun, damage: 10, hitscan: {range: 20}}]
    fairness: {max_origin_error: 0}
  shooter: &shooter {actor_id: 1, archetype: ball}
  start: &start {ms: 0, poses: [{actor_id: 1}, {actor_id: 2, position: [10, 0, 0]}]}
  fire: &fire {weapon: gun, direction: [1, 0, 0]}
  shot: &shot {actor_id: 1, fire: *fire}
scenarios:
  - name: SphereCapsuleAndBoxShareARig
    tolerance: 1e-4
    setup: {ruleset: *rules}
    frames:
      - <<: *start
        spawns: [*shooter, {actor_id: 2, archetype: mixed}]
        commands:
          - {actor_id: 1, fire: {<<: *fire, origin: [0, 0.3, 4]}}
          - {actor_id: 1, fire: {<<: *fire, origin: [0, 0.9, 2.3]}}
          - {actor_id: 1, fire: {<<: *fire, origin: [0, 1.4, 2]}}
          - {actor_id: 1, fire: {<<: *fire, origin: [0, 1.9, 0.9]}}
          - {actor_id: 1, fire: {<<: *fire, origin: [0, 1.4, 2.4]}}  # Past the round end: 0.57 from its centre.
          - {actor_id: 1, fire: {<<: *fire, origin: [0, 2.01, 0]}}
        expect:
          hits:
            - {hitbox: orb, distance: 9.6, point: [9.6, 0.3, 4], normal: [-0.8, 0.6, 0]}
            - {hitbox: rod, distance: 9.6, normal: [-0.8, 0, 0.6]}
            - {hitbox: rod, distance: 9.7, normal: [-0.6, 0.8, 0]}
            - {hitbox: crate, distance: 9.75, normal: [-1, 0, 0]}

  - name: RayHitsFromInsideAtZeroAndNeverBehindOrOutOfRange
    tolerance: 1e-4
    setup: {ruleset: *rules}
    frames:
      - <<: *start
        spawns: [*shooter, {actor_id: 2, archetype: ball}]
        commands:
          - {actor_id: 1, fire: {<<: *fire, origin: [10.1, 0, 0]}}
          - {actor_id: 1, fire: {<<: *fire, origin: [10.3, 0, 0]}}
          - {actor_id: 1, fire: {<<: *fire, origin: [-10.24, 0, 0]}}
          - {actor_id: 1, fire: {<<: *fire, origin: [-10.26, 0, 0]}}
        expect: {hits: [{command_id: 1, distance: 0}, {command_id: 3, target_id: 2, distance: 19.99}]}

  - name: PriorityComesFirstThenDistanceThenOrder
    tolerance: 1e-4
    setup: {ruleset: *rules}
    frames:
      - <<: *start
        spawns: [*shooter, {actor_id: 2, archetype: layered}]
        commands: [*shot, {actor_id: 1, fire: {<<: *fire, origin: [0, 0.3, 0]}}]
        expect: {hits: [{hitbox: heart, distance: 9.9}, {hitbox: arm, distance: 7.6}]}

  - name: PriorityDoesNotReachThroughAWall
    setup: {ruleset: *rules, level: {blocks: [{box: {center: [9, 0, 0], half_extents: [0.1, 5, 5]}}]}}
    frames:
      - <<: *start
        spawns: [*shooter, {actor_id: 2, archetype: layered}]
        commands: [*shot]
        expect: {hits: [{hitbox: arm}]}

  - name: PriorityDoesNotReachThroughAnotherActorButThroughAnIgnoredOne
    setup: {ruleset: *rules}
    frames:
      - ms: 0
        spawns: [*shooter, {actor_id: 2, archetype: layered}, {actor_id: 3, archetype: ball}]
        poses: [{actor_id: 1}, {actor_id: 2, position: [10, 0, 0]}, {actor_id: 3, position: [9, 0, 0]}]
        commands:
          - *shot
          - {actor_id: 1, fire: {<<: *fire, ignore_actors: [3]}}
          - {actor_id: 1, fire: {<<: *fire, ignore_actors: [99, 2]}}
        expect: {hits: [{target_id: 2, hitbox: arm}, {target_id: 2, hitbox: heart}, {target_id: 3}]}

  - name: MeshBlocksFromBothSidesAndAlongItsSeam
    tolerance: 1e-4
    setup:
      ruleset: *rules
      level:
        meshes: [{vertices: [5, -1, -1, 5, 1, -1, 5, 1, 1, 5, -1, 1], indices: [0, 1, 2, 0, 2, 3], surface: tin}]
    frames:
      - <<: *start
        spawns: [*shooter, {actor_id: 2, archetype: ball}]
        commands: [*shot, {actor_id: 2, fire: {weapon: gun, direction: [-1, 0, 0]}}]
        expect:
          hits: []
          cosmetics:
            shots:
              - impacts: [{point: [5, 0, 0], normal: [-1, 0, 0], surface: tin, actor_id: 0}]
              - impacts: [{point: [5, 0, 0], normal: [1, 0, 0], surface: tin, actor_id: 0}]

  - name: DoorIsRewoundAndStopsBlockingOnceDestroyed
    setup: {ruleset: *rules}
    frames:
      - ms: 0
        spawns: [*shooter, {actor_id: 2, archetype: ball}, {actor_id: 3, archetype: door}]
        poses: [{actor_id: 1}, {actor_id: 2, position: [10, 0, 0]}, {actor_id: 3, position: [5, 4, 0]}]
      - ms: 100
        poses: [{actor_id: 3, position: [5, 0, 0]}]
        # Its edge crosses the line of fire at 75 ms.
        commands: [{<<: *shot, client_time_us: 70000}, {<<: *shot, client_time_us: 80000}, *shot]
        expect:
          damages: [{target_id: 2}, {target_id: 3, health_left: 5}, {target_id: 3, fatal: true}]
          cosmetics: {shots: [{}, {impacts: [{actor_id: 3, surface: oak}]}, {}]}
      - {ms: 120, commands: [*shot], expect: {damages: [{target_id: 2}]}}
