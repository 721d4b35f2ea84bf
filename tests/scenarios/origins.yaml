# Where a shot may start. The eye is 1.5 above the root.
shared:
  rules: &rules
    rigs:
      - {id: neck, bones: [head]}
      - {id: slab, hitboxes: [{name: slab, box: {half_extents: [0.05, 2, 2]}}]}
    archetypes:
      - {id: player, eye: [0, 0, 1.5], loadout: [gun]}
      - {id: leaner, rig: neck, eye_bone: head, eye: [0.25, 0, 0], loadout: [gun]}
      - {id: door, rig: slab, obstacle: true}
      - {id: giant, rig: slab}
    weapons: [{id: gun, hitscan: {range: 50}}]
  start: &start {ms: 0, spawns: [{actor_id: 1, archetype: player}], poses: [{actor_id: 1}]}
  fire: &fire {weapon: gun, direction: [1, 0, 0]}
  ahead: &ahead {actor_id: 1, fire: {<<: *fire, origin: [0.8, 0, 1.5]}}
  ok: &ok {outcome: ACCEPTED}
  bad: &bad {outcome: BAD_ORIGIN}
scenarios:
  - name: UnsetOriginIsTheEyeInThisFrame
    setup: {ruleset: *rules}
    frames:
      - {<<: *start, spawns: [{actor_id: 1, archetype: leaner}]}
      - ms: 100
        poses: [{actor_id: 1, position: [5, 0, 0], rotation: [0, 0, 1, 1], bones: [0.5, 0, 2, 0, 0, 0, 1]}]
        commands: [{actor_id: 1, client_time_us: 0, fire: *fire}]
        expect: {cosmetics: {shots: [{origin: [5, 0.75, 2]}]}}  # The quarter turn takes 0.5 + 0.25 along X to Y.

  - name: OriginMayBeOneMetreOutInTheGamesUnit
    setup: {ruleset: {<<: *rules, units_per_meter: 100}}
    frames:
      - <<: *start
        commands:
          - {actor_id: 1, fire: {<<: *fire, origin: [0, 99, 1.5]}}
          - {actor_id: 1, fire: {<<: *fire, origin: [0, 101, 1.5]}}
        expect: {verdicts: [*ok, {<<: *bad, detail: "101"}], cosmetics: {shots: [{origin: [0, 99, 1.5]}]}}

  - name: OriginMayLieOnTheEyesPathSinceTheRewindTime
    setup: {ruleset: *rules}
    frames:
      - *start
      - ms: 100
        poses: [{actor_id: 1, position: [10, 0, 0]}]
        commands:
          - {actor_id: 1, client_time_us: 50000, fire: {<<: *fire, origin: [7, 0.9, 1.5]}}
          - {actor_id: 1, client_time_us: 50000, fire: {<<: *fire, origin: [4.1, 0, 1.5]}}
          - {actor_id: 1, client_time_us: 50000, fire: {<<: *fire, origin: [3.9, 0, 1.5]}}
        expect: {verdicts: [*ok, *ok, *bad]}

  - name: EyesPathDoesNotCrossATeleport
    setup: {ruleset: *rules}
    frames:
      - *start
      - ms: 100
        poses: [{actor_id: 1, position: [10, 0, 0], teleported: true}]
        commands:
          - {actor_id: 1, client_time_us: 50000, fire: {<<: *fire, origin: [5, 0, 1.5]}}
          - {<<: *ahead, client_time_us: 50000}
        expect: {verdicts: [*bad, *ok]}

  - name: OriginBeyondAWallIsRefused
    setup: {ruleset: *rules, level: {blocks: [{box: {center: [0.5, 0, 0], half_extents: [0.05, 2, 2]}}]}}
    frames: [{<<: *start, commands: [*ahead], expect: {verdicts: [{<<: *bad, detail: wall}]}}]

  - name: ObstacleBlocksAnOriginUnlessIgnoredAndABodyNever
    setup: {ruleset: *rules}
    frames:
      - ms: 0
        spawns: [{actor_id: 1, archetype: player}, {actor_id: 2, archetype: door}, {actor_id: 3, archetype: giant}]
        poses: [{actor_id: 1}, {actor_id: 2, position: [0.5, 0, 0]}, {actor_id: 3, position: [0.3, 0, 0]}]
        commands: [*ahead, {actor_id: 1, fire: {<<: *fire, origin: [0.8, 0, 1.5], ignore_actors: [2]}}]
        expect: {verdicts: [*bad, *ok]}

  - name: ShooterWithNoPoseHasNoEye
    setup: {ruleset: *rules}
    frames:
      - {<<: *start, poses: [], commands: [*ahead, {actor_id: 1, fire: *fire}], expect: {verdicts: [*bad, *bad]}}

  - name: ZeroErrorTurnsTheChecksOffButInventsNoEye
    setup: {ruleset: {<<: *rules, fairness: {max_origin_error: 0}}}
    frames:
      - {<<: *start, poses: [], commands: [*ahead, {actor_id: 1, fire: *fire}], expect: {verdicts: [*ok, *bad]}}

  - name: OriginRightOnATriangleIsOnTheShootersSideOfIt
    setup:
      ruleset: *rules
      level: {meshes: [{vertices: [0.5, -9, -9, 0.5, 9, -9, 0.5, 0, 9], indices: [0, 1, 2]}]}
    frames:
      - ms: 0
        spawns: [{actor_id: 1, archetype: player}, {actor_id: 2, archetype: giant}]
        poses: [{actor_id: 1}, {actor_id: 2, position: [10, 0, 1.5]}]
        commands:
          - {actor_id: 1, fire: {<<: *fire, origin: [0.5, 0, 1.5]}}
          - {actor_id: 1, fire: {<<: *fire, origin: [0.50000001, 0, 1.5]}}
        expect: {hits: []}

  # Halfway through a quarter turn, the eye is 4 from the root on the diagonal.
  - name: EyeOfAnActorThatTurnsGoesRoundAnArc
    setup:
      ruleset:
        <<: *rules
        fairness: {max_origin_error: 0.01}
        archetypes: [{id: player, eye: [4, 0, 0], loadout: [gun]}]
    frames:
      - *start
      - ms: 50
        poses: [{actor_id: 1, rotation: [0, 0, 1, 1]}]
        commands:
          - {actor_id: 1, client_time_us: 0, fire: {<<: *fire, origin: [2.828427, 2.828427, 0]}}
          - {actor_id: 1, client_time_us: 0, fire: {<<: *fire, origin: [2, 2, 0]}}
        expect: {verdicts: [*ok, *bad]}
