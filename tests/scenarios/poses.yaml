# Where an actor is between, before and after the poses that the game sent.
shared:
  setup: &setup
    ruleset:
      rigs:
        - {id: ball, hitboxes: [{name: ball, sphere: {radius: 0.5}}]}
        - {id: arm, bones: [arm], hitboxes: [{name: hand, bone: arm, sphere: {center: [2, 0, 0], radius: 0.25}}]}
      archetypes:
        - {id: ball, rig: ball, max_health: 100, loadout: [gun]}
        - {id: arm, rig: arm, max_health: 100}
      weapons: [{id: gun, damage: 1, hitscan: {range: 100}}]
      fairness: {max_origin_error: 0}
  start: &start
    ms: 0
    spawns: [{actor_id: 1, archetype: ball}, {actor_id: 2, archetype: ball}]
    poses: [{actor_id: 1}, {actor_id: 2, position: [10.5, 0, 0]}]
  arm: &arm {ms: 0, spawns: [{actor_id: 1, archetype: ball}, {actor_id: 2, archetype: arm}]}
  fire: &fire {weapon: gun, origin: [0, 0, 0], direction: [1, 0, 0]}
  shot: &shot {actor_id: 1, fire: *fire}
scenarios:
  - name: ShotBetweenTicksHitsWhereNeitherPoseWas
    tolerance: 1e-4
    setup: *setup
    frames:
      - {<<: *start, poses: [{actor_id: 2, position: [10, -1, 0]}]}
      - ms: 40
        poses: [{actor_id: 2, position: [10, 3, 0]}]
        commands: [{<<: *shot, client_time_us: 0}, {<<: *shot, client_time_us: 10000}, *shot]
        expect: {hits: [{command_id: 2, point: [9.5, 0, 0]}]}

  - name: SwingingLimbIsHitOutsideBothOfItsPoses
    tolerance: 1e-4
    setup: *setup
    frames:
      # The arm turns from 106 to 254 degrees, and so points at the shooter halfway.
      - {<<: *arm, poses: [{actor_id: 2, position: [10, 0, 0], bones: [0, 0, 0, 0, 0, 0.8, 0.6]}]}
      - ms: 40
        poses: [{actor_id: 2, position: [10, 0, 0], bones: [0, 0, 0, 0, 0, 0.8, -0.6]}]
        commands: [{<<: *shot, client_time_us: 20000}]
        expect: {hits: [{hitbox: hand, distance: 7.75}]}  # 10 - 2 - 0.25

  - name: RotationsBlendByTheShortestArcWhateverTheirSign
    tolerance: 1e-4
    setup: *setup
    frames:
      - {<<: *arm, poses: [{actor_id: 2, position: [10, 0, 0], rotation: [0, 0, 0.6, 0.8]}]}
      - ms: 40
        poses: [{actor_id: 2, position: [10, 0, 0], rotation: [0, 0, 6, -8]}]
        commands: [{<<: *shot, client_time_us: 20000}]
        expect: {hits: [{distance: 11.75}]}  # Halfway is the identity; the long way round would give 7.75.

  - name: RootAndBonesBlendSeparately
    tolerance: 1e-4
    setup: *setup
    frames:
      - <<: *arm
        poses: [{actor_id: 2, position: [10, 0, 0], rotation: [0, 0, -0.6, 0.8], bones: [1, 0, 0, 0, 0, 0, 1]}]
      - ms: 40
        poses: [{actor_id: 2, position: [12, 0, 0], rotation: [0, 0, 0.6, 0.8], bones: [5, 0, 0, 0, 0, 0, 1]}]
        commands: [{<<: *shot, client_time_us: 20000}]
        expect: {hits: [{distance: 15.75}]}  # 11 + 3 + 2 - 0.25

  - name: BonesStartAtIdentityAndAreKeptWhenLeftOut
    tolerance: 1e-4
    setup: *setup
    frames:
      - <<: *arm
        poses: [{actor_id: 2, position: [10, 0, 0]}]
        commands: [*shot]
        expect: {hits: [{distance: 11.75}]}
      - {ms: 20, poses: [{actor_id: 2, position: [10, 0, 0], bones: [3, 0, 0, 0, 0, 0, 1]}]}
      - {ms: 40, poses: [{actor_id: 2, position: [20, 0, 0]}], commands: [*shot], expect: {hits: [{distance: 24.75}]}}

  - name: TeleportHoldsTheOldPoseUntilItsFrame
    tolerance: 1e-4
    setup: *setup
    frames:
      - *start
      - ms: 40
        poses: [{actor_id: 2, position: [30.5, 0, 0], teleported: true}]
        commands: [{<<: *shot, client_time_us: 39999}, {<<: *shot, client_time_us: 40000}]
        expect: {hits: [{distance: 10}, {distance: 30}]}

  - name: LastPoseHoldsHoweverOldItIs
    tolerance: 1e-4
    setup: *setup
    frames:
      - *start
      - {ms: 30000}
      - {ms: 60000, commands: [{<<: *shot, client_time_us: 59900000}], expect: {hits: [{distance: 10}]}}

  - name: ShortGapIsBlendedWholeAndALongOneOnlyFromTheFrameBefore
    tolerance: 1e-4
    setup: *setup
    frames:
      - *start
      - {ms: 80}
      - ms: 100
        poses: [{actor_id: 2, position: [20.5, 0, 0]}]
        commands: [{<<: *shot, client_time_us: 50000}]
        expect: {hits: [{distance: 15}]}
      - {ms: 280}
      - ms: 300
        poses: [{actor_id: 2, position: [30.5, 0, 0]}]
        commands: [{<<: *shot, client_time_us: 200000}, {<<: *shot, client_time_us: 290000}]
        expect: {hits: [{distance: 20}, {distance: 25}]}

  - name: PoseAtAnEqualTimeReplacesTheEarlierOneAndKeepsItsTeleport
    tolerance: 1e-4
    setup: *setup
    frames:
      - *start
      - {ms: 40, poses: [{actor_id: 2, position: [90.5, 0, 0]}]}
      - ms: 40
        poses: [{actor_id: 2, position: [14.5, 0, 0]}]
        commands: [{<<: *shot, client_time_us: 20000}]
        expect: {hits: [{distance: 12}]}
      - {ms: 80, poses: [{actor_id: 2, position: [90.5, 0, 0], teleported: true}]}
      - ms: 80
        poses: [{actor_id: 2, position: [40.5, 0, 0]}]
        commands: [{<<: *shot, client_time_us: 60000}, *shot]
        expect: {hits: [{distance: 14}, {distance: 40}]}

  - name: SkippedPoseIsBlendedOver
    tolerance: 1e-4
    setup: *setup
    frames:
      - *start
      - {ms: 20, poses: [{actor_id: 2, position: [NaN, 0, 0]}], expect: {problems: [{actor_id: 2}]}}
      - ms: 40
        poses: [{actor_id: 2, position: [14.5, 0, 0]}]
        commands: [{<<: *shot, client_time_us: 20000}]
        expect: {hits: [{distance: 12}]}

  - name: PrecisionHoldsFarFromTheWorldsOrigin
    tolerance: 1e-4
    setup: *setup
    frames:
      - <<: *start
        poses: [{actor_id: 2, position: [500000010, 500000000, 0]}]
        commands:
          - {actor_id: 1, fire: {<<: *fire, origin: [500000000, 500000000.3, 0]}}
          - {actor_id: 1, fire: {<<: *fire, origin: [500000000, 500000000.501, 0]}}
        expect: {hits: [{command_id: 1, distance: 9.6, normal: [-0.8, 0.6, 0]}]}
