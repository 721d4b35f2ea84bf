# What is cover from a blast. It deals 100 within 3 of its centre. A body stands 1.8 high, and is 0.3 in radius.
shared:
  rules: &rules
    rigs:
      - {id: body, hitboxes: [{name: body, capsule: {a: [0, 0, 0.3], b: [0, 0, 1.5], radius: 0.3}}]}
      - {id: step, hitboxes: [{name: step, box: &step {center: [2, 0, 0.1], half_extents: [2, 9, 0.1]}}]}
      # Turned by 45 degrees, with its near face on x + y = 10.
      - id: door
        hitboxes:
          - name: door
            box: &slanted {center: [5.3535534, 5.3535534, 0], half_extents: [0.5, 9, 9], rotation: [0, 0, 0.38268343, 0.92387953]}
      - {id: barrel, hitboxes: [{name: barrel, box: {center: [0, 0, 0.5], half_extents: [0.4, 0.4, 0.5]}}]}
    archetypes:
      - {id: body, rig: body, any_weapon: true}
      - {id: step, rig: step, obstacle: true}
      - {id: door, rig: door, obstacle: true}
      - {id: barrel, rig: barrel, obstacle: true, max_health: 500}
    weapons:
      - {id: rocket, projectile: {speed: 50, lifetime_ms: 400}, blast: {damage: 100, inner_radius: 3, outer_radius: 3}}
  floor: &floor {box: {center: [0, 0, -1], half_extents: [50, 50, 1]}}
  spawns: [&one {actor_id: 1, archetype: body}, &two {actor_id: 2, archetype: body}]
  # A level shot along +X from the shooter's root, at a face at x = 0.
  rocket: &rocket {actor_id: 1, fire: {weapon: rocket, direction: [1, 0, 0]}}
  at_the_riser: &at_the_riser
    ms: 0
    spawns: [*one, *two]
    poses: [&low {actor_id: 1, position: [-10, 0, 0.1]}, &on_the_step {actor_id: 2, position: [1.3, 0, 0.2]}]
    commands: [*rocket]
  hurt: &hurt {ms: 300, expect: {damages: [{target_id: 2, amount: 100}], cosmetics: {detonations: [{center: {x: 0}}]}}}
  spared: &spared {ms: 300, expect: {hits: [], cosmetics: {detonations: [{center: {x: 0}}]}}}
  timed: &timed {tick_rates: [30, 64, 128], tolerance: 1e-3}
  walled: &walled {ruleset: *rules, level: {blocks: [*floor, {box: {center: [0.1, 0, 1], half_extents: [0.1, 9, 1]}}]}}
  behind: &behind {actor_id: 2, position: [1.3, 0, 0]}
  # Actor 1 is in front of the plane x + y = 10, and actor 2 behind it.
  sheet: &sheet {vertices: [10, 0, -9, 5, 5, 19, 0, 10, -9], indices: [0, 1, 2]}
  either_side: &either_side
    ms: 0
    spawns: [*one, *two]
    poses: [&before {actor_id: 1, position: [3.5, 3.5, 0]}, &beyond {actor_id: 2, position: [6.5, 6.5, 0]}]
    commands: [{explode: {weapon: rocket, center: [5.000001, 5.000001, 1]}}]
    expect: {hits: [{target_id: 1}]}
scenarios:
  - name: KerbIsNoCover
    <<: *timed
    setup: {ruleset: *rules, level: {blocks: [*floor, {box: *step}]}}
    frames: [*at_the_riser, *hurt]

  - name: KerbOfTrianglesIsNoCover
    <<: *timed
    setup:
      ruleset: *rules
      level:
        meshes:
          - vertices: [-20, -9, 0, -20, 8, 0, 0, -9, 0, 0, 8, 0, 0, -9, 0.2, 0, 8, 0.2, 4, -9, 0.2, 4, 8, 0.2]
            indices: [0, 2, 1, 1, 2, 3, 2, 4, 3, 3, 4, 5, 4, 6, 5, 5, 6, 7]
    frames: [*at_the_riser, *hurt]

  - name: KerbThatIsAnObstacleIsNoCover
    <<: *timed
    setup: {ruleset: *rules, level: {blocks: [*floor]}}
    frames:
      - {<<: *at_the_riser, spawns: [*one, *two, {actor_id: 3, archetype: step}], poses: [*low, *on_the_step, {actor_id: 3}]}
      - {ms: 300, expect: {damages: [{target_id: 2, amount: 100}, {target_id: 3}]}}

  # Steps rise by 0.2 every 0.3. The rocket strikes the second riser, and the target stands on the fifth step.
  - name: StairsAreNoCover
    <<: *timed
    setup:
      ruleset: *rules
      level:
        blocks:
          - *floor
          - {box: {center: [1.7, 0, 0.1], half_extents: [2, 9, 0.1]}}
          - {box: {center: [2, 0, 0.3], half_extents: [2, 9, 0.1]}}
          - {box: {center: [2.3, 0, 0.5], half_extents: [2, 9, 0.1]}}
          - {box: {center: [2.6, 0, 0.7], half_extents: [2, 9, 0.1]}}
          - {box: {center: [2.9, 0, 0.9], half_extents: [2, 9, 0.1]}}
    frames:
      - {<<: *at_the_riser, poses: [{actor_id: 1, position: [-10, 0, 0.25]}, {actor_id: 2, position: [1.3, 0, 1]}]}
      - *hurt

  - name: WallIsCoverFromARocketAtItsFoot
    <<: *timed
    setup: *walled
    frames: [{<<: *at_the_riser, poses: [*low, *behind]}, *spared]

  - name: WallIsCoverFromARocketJustBelowItsTop
    <<: *timed
    setup: *walled
    frames: [{<<: *at_the_riser, poses: [{actor_id: 1, position: [-10, 0, 1.98]}, *behind]}, *spared]

  - name: BlastInACrawlSpaceDoesNotRiseThroughTheFloorAbove
    setup: {ruleset: *rules, level: {blocks: [*floor, {box: {center: [0, 0, 0.25], half_extents: [9, 9, 0.01]}}]}}
    frames:
      - ms: 0
        spawns: [*two]
        poses: [{actor_id: 2, position: [1, 0, 0.26]}]
        commands: [{explode: {weapon: rocket, center: [0, 0, 0]}}]
        expect: {hits: []}

  - name: PointThatRoundedToBehindASlantedTriangleIsInFrontOfIt
    setup: {ruleset: *rules, level: {meshes: [*sheet]}}
    frames: [*either_side]

  - name: PointAMillimetreBehindATriangleStaysBehindIt
    setup: {ruleset: *rules, level: {meshes: [*sheet]}}
    frames:
      - <<: *either_side
        commands: [{explode: {weapon: rocket, center: [5.0007, 5.0007, 1]}}]
        expect: {hits: [{target_id: 2}]}

  - name: PointOnAWallWithTwoSidesIsOnItsOwnersSide
    setup: {ruleset: *rules, level: {meshes: [{<<: *sheet, indices: [0, 1, 2, 2, 1, 0]}]}}
    frames:
      - <<: *either_side
        commands:
          - {actor_id: 1, explode: {weapon: rocket, center: [5.000001, 5.000001, 1]}}
          - {actor_id: 2, explode: {weapon: rocket, center: [4.999999, 4.999999, 1]}}
        expect: {hits: [{source_id: 1, target_id: 1}, {source_id: 2, target_id: 2}]}

  - name: PointThatRoundedIntoARotatedBlockIsOutsideIt
    setup: {ruleset: *rules, level: {blocks: [{box: *slanted}]}}
    frames: [*either_side]

  - name: PointThatRoundedIntoADoorIsOutsideIt
    setup: {ruleset: *rules}
    frames:
      - <<: *either_side
        spawns: [*one, *two, {actor_id: 3, archetype: door}]
        poses: [*before, *beyond, {actor_id: 3}]
        expect: {hits: [{target_id: 1}, {target_id: 3}]}

  - name: PointThatRoundedIntoAllThreeFacesOfACornerIsInTheRoom
    setup:
      ruleset: *rules
      level:
        blocks:
          - *floor
          - {box: {center: [5.1, 0, 0], half_extents: [0.1, 9, 9]}}
          - {box: {center: [0, 5.1, 0], half_extents: [9, 0.1, 9]}}
    frames: [{<<: *either_side, commands: [{explode: {weapon: rocket, center: [5.00001, 5.00001, -0.00001]}}]}]

  # Floats are a millimetre apart out there.
  - name: RoundingGrowsFarFromTheOrigin
    setup: {ruleset: *rules, level: {meshes: [{<<: *sheet, vertices: [9010, 9000, -9, 9005, 9005, 19, 9000, 9010, -9]}]}}
    frames:
      - <<: *either_side
        poses: [{actor_id: 1, position: [9003.5, 9003.5, 0]}, {actor_id: 2, position: [9006.5, 9006.5, 0]}]
        commands: [{explode: {weapon: rocket, center: [9005.001, 9005.001, 1]}}]

  # The points are 0.14 and 1 mm behind the wall.
  - name: TraceErrorIsInTheGamesUnit
    setup: {ruleset: {<<: *rules, units_per_meter: 100}, level: {meshes: [*sheet]}}
    frames:
      - <<: *either_side
        commands: [{explode: {weapon: rocket, center: [5.01, 5.01, 1]}}, {explode: {weapon: rocket, center: [5.07, 5.07, 1]}}]
        expect: {hits: [{command_id: 1, target_id: 1}, {command_id: 2, target_id: 2}]}

  # The blasts are in its middle and at its root, and then on its far face, where only its own is not hidden.
  - name: LivingBarrelDoesNotSmotherItsOwnBlast
    setup: {ruleset: *rules, level: {blocks: [*floor]}}
    frames:
      - ms: 0
        spawns: [*one, *two, {actor_id: 3, archetype: barrel}]
        poses: [*low, {actor_id: 2, position: [2, 0, 0]}, {actor_id: 3}]
        commands:
          - {actor_id: 3, explode: {weapon: rocket, center: [0, 0, 0.5]}}
          - {actor_id: 1, explode: {weapon: rocket, center: [0, 0, 0.5]}}
          - {actor_id: 1, explode: {weapon: rocket, center: [0, 0, 0]}}
        expect: {hits: [{target_id: 2}, {target_id: 3}, {target_id: 2}, {target_id: 3}, {target_id: 2}, {target_id: 3}]}
      - ms: 0
        commands:
          - {actor_id: 3, explode: {weapon: rocket, center: [-0.4, 0, 0.5]}}
          - {actor_id: 1, explode: {weapon: rocket, center: [-0.4, 0, 0.5]}}
        expect: {hits: [{source_id: 3, target_id: 2}, {source_id: 3, target_id: 3}, {source_id: 1, target_id: 3}]}

  # At the wall, the lines to the body's middle and side pass y = 0 and 0.14. The slit is from 0.05 to 0.07.
  - name: BlastFindsASlitBetweenItsSightLines
    setup:
      ruleset: *rules
      level:
        blocks:
          - &left {box: {center: [1, -4.95, 0], half_extents: [0.02, 5, 9]}}
          - {box: {center: [1, 5.07, 0], half_extents: [0.02, 5, 9]}}
    frames:
      - &through_the_slit
        ms: 0
        spawns: [*two]
        poses: [{actor_id: 2, position: [2, 0, 0]}]
        commands: [{explode: {weapon: rocket, center: [0, 0, 0.9]}}]
        expect: {damages: [{amount: 100}]}

  - name: SeamBetweenTwoBlocksIsNoSlit
    setup: {ruleset: *rules, level: {blocks: [*left, {box: {center: [1, 5.05, 0], half_extents: [0.02, 5, 9]}}]}}
    frames: [{<<: *through_the_slit, expect: {hits: []}}]

  - name: PointJustUnderTheSkinOfADoorIsOutsideIt
    setup: {ruleset: *rules}
    frames:
      - ms: 0
        spawns: [*one, *two, {actor_id: 3, archetype: door}]
        poses: [*before, *beyond, {actor_id: 3}]
        commands: [{explode: {weapon: rocket, center: [5.002, 5.002, 1]}}]
        expect: {hits: [{target_id: 1}, {target_id: 3}]}

  - name: PointOnACeilingWithTwoSidesIsOnItsOwnersSide
    setup:
      ruleset: *rules
      level: {meshes: [{vertices: [-9, -9, 2, 9, -9, 2, 0, 9, 2], indices: [0, 1, 2, 0, 2, 1]}]}
    frames:
      - ms: 0
        spawns: [*one, *two]
        poses: [{actor_id: 1}, {actor_id: 2, position: [0, 0, 2.1]}]
        commands: [{actor_id: 1, explode: {weapon: rocket, center: [1, 0, 2]}}]
        expect: {hits: [{target_id: 1}]}
