# Bodies that are scaled, and hitboxes that are hidden. These are posed by bones, or by a root alone.
shared:
  rules: &rules
    rigs:
      - id: doll
        bones: [neck]
        eye: [0, 0, 1]
        hitboxes:
          - {name: head, bone: neck, sphere: {center: [0, 0, 0.5], radius: 0.1}}
          - {name: shield, box: {center: [-1, 0, 1], half_extents: [0.05, 0.3, 0.3]}}
          - {name: shield, box: {center: [-0.5, 0, 1], half_extents: [0.05, 0.3, 0.3]}}
      - {id: ball, hitboxes: [{name: ball, sphere: {radius: 0.1}}]}
    archetypes:
      - {id: doll, rig: doll, max_health: 100, loadout: [gun, sword]}
      - {id: gunner, eye: [0, 0, 1], loadout: [gun, bow]}
      - {id: ball, rig: ball, max_health: 100}
    weapons:
      - {id: gun, damage: 10, hitscan: {range: 100}}
      - {id: bow, damage: 10, projectile: {speed: 100, lifetime_ms: 1000}}
      - {id: bomb, hitscan: {range: 1}, blast: {damage: 10, inner_radius: 0.2, outer_radius: 0.2}}
      - {id: sword, damage: 10, melee: {bone: neck, blade: {b: [1, 0, 0], radius: 0.05}}}
  setup: &setup {ruleset: *rules}
  spawns: &spawns [{actor_id: 1, archetype: gunner}, {actor_id: 2, archetype: doll}]
  doll: &doll {actor_id: 2, position: [10, 0, 0], bones: [0, 0, 0.5, 0, 0, 0, 1]}
  bare: &bare {<<: *doll, hidden: {hitboxes: [shield]}}
  still: &still {actor_id: 2, position: [10, 0, 0]}
  level: &level {weapon: gun, direction: [1, 0, 0]}
scenarios:
  - name: ScaleMovesBonesAndSizesHitboxesAndHolds
    setup: *setup
    frames:
      - {ms: 0, spawns: *spawns, poses: [{actor_id: 1, position: [0, 0, 2]}, {<<: *bare, scale: 3}]}
      - ms: 50
        poses: [*still]
        commands: [{actor_id: 1, fire: *level}]
        expect: {hits: [{hitbox: head, point: [9.7, 0, 3]}]}

  - name: ScaleBlendsBetweenPosesAndIsRewound
    setup: *setup
    frames:
      - {ms: 0, spawns: *spawns, poses: [{actor_id: 1, position: [0, 0, 1]}, {<<: *bare, scale: 3}]}
      - ms: 80
        poses: [{<<: *still, scale: 1}]
        commands: [{actor_id: 1, client_time_us: 40000, fire: *level}, {actor_id: 1, fire: *level}]
        expect: {hits: [{command_id: 1, hitbox: head, point: [9.8, 0, 2]}]}

  - name: AGiantShootsFromItsOwnEyeAndSwingsAGiantBlade
    setup: *setup
    frames:
      - ms: 0
        spawns: [{actor_id: 2, archetype: doll}, {actor_id: 3, archetype: ball}, {actor_id: 4, archetype: ball}]
        poses: [{<<: *bare, scale: 4}, {actor_id: 3, position: [20, 0, 4]}, {actor_id: 4, position: [13.9, 0.25, 2]}]
      - ms: 20
        commands: [{actor_id: 2, fire: *level}, {actor_id: 2, sweep: {weapon: sword}}]
        expect: {hits: [{target_id: 3, distance: 9.9}, {target_id: 4, cause: MELEE}]}

  - name: AHiddenHitboxIsGoneFromThatFrameAndThereForARewind
    setup: *setup
    frames:
      - {ms: 0, spawns: *spawns, poses: [{actor_id: 1}, *doll]}
      - {ms: 50, poses: [*bare]}
      - ms: 100
        poses: [*still]
        commands:
          - {actor_id: 1, client_time_us: 49999, fire: *level}
          - {actor_id: 1, client_time_us: 50000, fire: *level}
          - {actor_id: 1, fire: *level}
        expect: {hits: [{hitbox: shield}, {hitbox: head}, {hitbox: head}]}
      - ms: 150
        poses: [{<<: *still, hidden: {}}]
        commands: [{actor_id: 1, fire: *level}]
        expect: {hits: [{hitbox: shield}]}

  - name: ArrowsAndBlastsPassAHiddenHitboxToo
    setup: *setup
    tick_rates: [30, 128]
    frames:
      - ms: 0
        spawns: *spawns
        poses: [{actor_id: 1}, *bare]
        commands:
          - {actor_id: 1, fire: {weapon: bow, direction: [1, 0, 0]}}
          - {actor_id: 1, explode: {weapon: bomb, center: [8.9, 0, 1]}}
        expect: {hits: []}
      - {ms: 200, expect: {hits: [{hitbox: head, cause: PROJECTILE}]}}

  - name: AClientThatDrewAcrossTheChangeStillSeesItAtItsOwnTime
    setup: *setup
    frames:
      - {ms: 0, spawns: *spawns, poses: [{actor_id: 1}, *doll]}
      - {ms: 30, poses: [*bare]}
      - ms: 60
        poses: [*still]
        commands:
          - {actor_id: 1, client_time_us: 20000, drawn_between: {to_us: 60000}, fire: *level}
          - {actor_id: 1, client_time_us: 40000, drawn_between: {to_us: 60000}, fire: *level}
        expect: {hits: [{hitbox: shield}, {hitbox: head}]}

  - name: ANewLifeIsWholeAndOfItsOwnSize
    setup: *setup
    frames:
      - {ms: 0, spawns: *spawns, poses: [{actor_id: 1}, {<<: *bare, scale: 3}]}
      - ms: 50
        spawns: [{actor_id: 2, archetype: doll}]
        poses: [*doll]
        commands: [{actor_id: 1, fire: *level}]
        expect: {hits: [{hitbox: shield, distance: 8.95}]}

  - name: ABadScaleOrNameSkipsTheWholePose
    setup: *setup
    frames:
      - {ms: 0, spawns: *spawns, poses: [{actor_id: 1}, *doll]}
      - ms: 50
        poses:
          - {<<: *bare, scale: 0}
          - {<<: *bare, scale: NaN}
          - {<<: *doll, scale: 2, hidden: {hitboxes: [shield, tail]}}
          - {<<: *bare, bones: [1]}
          - {<<: *still, animation: {}}
        commands: [{actor_id: 1, fire: *level}]
        expect:
          hits: [{hitbox: shield, distance: 8.95}]
          problems:
            - {detail: "its scale is 0"}
            - {detail: "must be a finite number"}
            - {detail: 'no hitbox "tail"'}
            - {detail: "1 floats"}
            - {detail: "its rig has no character"}
