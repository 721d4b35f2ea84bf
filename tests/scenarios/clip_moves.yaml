# Moves that play clips, and lives that change between bones and clips. The arm is at a height of 1 and points along
# +X. In `swing` it turns evenly about Z, from 80 degrees to the right to 80 to the left, in 0.4 s. In `slide` the hips
# move along Y at 1 m/s.
shared:
  characters: &characters
    puppet:
      joints:
        - {name: hips, parent: -1, rest: [0, 0, 1, 0, 0, 0, 1, 1, 1, 1]}
        - {name: arm, parent: 0, rest: [0, 0, 0, 0, 0, 0, 1, 1, 1, 1]}
      clips:
        - name: swing
          duration: 0.4
          timelines: [{times: [0, 0.4]}]
          tracks: [{joint: 1, path: ROTATION, values: [0, 0, -0.64278761, 0.76604444, 0, 0, 0.64278761, 0.76604444]}]
        - name: slide
          duration: 1
          timelines: [{times: [0, 1]}]
          tracks: [{joint: 0, path: TRANSLATION, values: [0, 0, 1, 0, 1, 1]}]
  rules: &rules
    tags: [Event.Whoosh]
    rigs:
      - id: puppet
        character: puppet
        bones: [hips, arm]
        eye_bone: hips
        masks: [{id: arm, joints: [arm]}]
        hitboxes:
          - {name: body, bone: hips, sphere: {radius: 0.1}}
          - {name: fist, bone: arm, sphere: {center: [1, 0, 0], radius: 0.05}}
      - {id: post, hitboxes: [{name: post, capsule: {b: [0, 0, 2], radius: 0.01}}]}
    archetypes:
      - {id: puppet, rig: puppet, max_health: 100, loadout: [sword], movesets: [spells]}
      - {id: post, rig: post, max_health: 100}
      - {id: gunner, eye: [0, 0, 1], loadout: [gun, bow]}
    weapons:
      - {id: sword, damage: 30, melee: {bone: arm, blade: {a: [1.9, 0, 0], b: [2, 0, 0], radius: 0.01}}, movesets: [sword]}
      - {id: gun, damage: 10, hitscan: {range: 100}}
      - {id: bow, damage: 10, projectile: {speed: 50, lifetime_ms: 1000}}
    actions: [{id: slash}, {id: slow_slash}, {id: cast}, {id: fade}, {id: twirl, held: true}]
    movesets:
      - id: sword
        moves:
          - {action: slash, duration_ms: 400, active: {to_ms: 400}, clip: swing, clip_mask: arm}
          - {action: slow_slash, duration_ms: 800, active: {to_ms: 800}, clip: swing, clip_rate: 0.5}
      - id: spells
        moves:
          - action: cast
            duration_ms: 400
            clip: swing
            moments: [{at_ms: 125, event: Event.Whoosh}, {at_ms: 275, launch: gun, bone: arm, offset: [2, 0, 0]}]
          - {action: fade, duration_ms: 400, clip: slide, clip_fade_ms: 200}
          - {action: twirl, clip: swing}
  setup: &setup {ruleset: *rules}
  duel: &duel [{actor_id: 1, archetype: puppet}, {actor_id: 2, archetype: post}]
  range: &range [{actor_id: 1, archetype: puppet}, {actor_id: 2, archetype: gunner}]
  # Thirty degrees to the left, which the arm reaches after 275 ms.
  post: &post {actor_id: 2, position: [1.7320508, 1, 0]}
  gunner: &gunner {actor_id: 2, position: [-10, 0, 0]}
  slash: &slash {actor_id: 1, activate: {action: slash}}
  sliding: &sliding {actor_id: 1, animation: {layers: [{clip: slide}]}}
scenarios:
  # The blade's tip and the post touch 0.01 radians early, which is 1.4 ms.
  - name: TheBladeFollowsItsArcWithNoPosesFromTheGame
    characters: *characters
    setup: *setup
    tick_rates: [5, 30, 128]
    frames:
      - {ms: 0, spawns: *duel, poses: [{actor_id: 1}, *post], commands: [*slash]}
      - {ms: 273, expect: {hits: []}}
      - {ms: 275, expect: {hits: [{target_id: 2, cause: MELEE, damage: 30}]}}

  - name: OneLongTickDoesNotCutTheArcShort
    characters: *characters
    setup: *setup
    frames:
      - {ms: 0, spawns: *duel, poses: [{actor_id: 1}, *post], commands: [*slash]}
      - {ms: 450, expect: {hits: [{target_id: 2}]}}

  # At rest the blade is straight ahead, and the clip starts to the right of the post.
  - name: TheJumpIntoTheClipStrikesNothing
    characters: *characters
    setup: *setup
    tick_rates: [30, 128]
    frames:
      - {ms: 0, spawns: *duel, poses: [{actor_id: 1}, {actor_id: 2, position: [1.7320508, -1, 0]}]}
      - {ms: 101, commands: [*slash]}
      - {ms: 220, expect: {hits: []}}
      - {ms: 230, expect: {hits: [{target_id: 2}]}}

  - name: AClipPlaysAtItsMovesRate
    characters: *characters
    setup: *setup
    tick_rates: [64]
    frames:
      - {ms: 0, spawns: *duel, poses: [{actor_id: 1}, *post], commands: [{actor_id: 1, activate: {action: slow_slash}}]}
      - {ms: 545, expect: {hits: []}}
      - {ms: 551, expect: {hits: [{target_id: 2}]}}

  - name: AMaskedMoveLeavesTheLegsToTheGame
    characters: *characters
    setup: *setup
    tolerance: 1e-3
    frames:
      - {ms: 0, spawns: *range, poses: [*sliding, *gunner], commands: [*slash]}
      - ms: 275
        commands: [{actor_id: 2, fire: {weapon: gun, direction: [10.8660254, 0.775, 0]}}]
        expect: {hits: [{hitbox: fist, distance: 10.8436}]}

  - name: AShotRewindsIntoAMoveThatHasEnded
    characters: *characters
    setup: *setup
    frames:
      - {ms: 0, spawns: *range, poses: [{actor_id: 1}, *gunner], commands: [*slash]}
      - {ms: 250}
      - ms: 450
        commands:
          - {actor_id: 2, client_time_us: 275000, fire: {weapon: gun, direction: [10.8660254, 0.5, 0]}}
          - {actor_id: 2, fire: {weapon: gun, direction: [10.8660254, 0.5, 0]}}
        expect: {hits: [{command_id: 2, hitbox: fist}]}

  - name: AHeldMoveLoopsUntilItIsStopped
    characters: *characters
    setup: *setup
    frames:
      - {ms: 0, spawns: *range, poses: [{actor_id: 1}, *gunner], commands: [{actor_id: 1, activate: {action: twirl}}]}
      - ms: 1075
        commands:
          - {actor_id: 2, fire: {weapon: gun, direction: [10.8660254, 0.5, 0]}}
          - {actor_id: 1, stop: {action: twirl}}
          - {actor_id: 2, fire: {weapon: gun, direction: [10.8660254, 0.5, 0]}}
        expect: {hits: [{command_id: 2, hitbox: fist}]}

  # The clip has slid 0.1 m at half its weight, and later 0.5 m at half again.
  - name: AClipFadesInFromItsStartAndOutFromItsEnd
    characters: *characters
    setup: *setup
    tolerance: 1e-4
    frames:
      - {ms: 0, spawns: *range, poses: [{actor_id: 1}, *gunner], commands: [{actor_id: 1, activate: {action: fade}}]}
      - ms: 100
        commands: [{actor_id: 2, query: {overlap: {center: [0, -1, 1], radius: 2}}}]
        expect: {verdicts: [{query: {found: [{distance: 0.95}]}}]}
      - ms: 500
        commands: [{actor_id: 2, query: {overlap: {center: [0, -1, 1], radius: 2}}}]
        expect: {verdicts: [{query: {found: [{distance: 1.15}]}}]}

  - name: MomentsRaiseAnEventAndLaunchFromABone
    characters: *characters
    setup: *setup
    tolerance: 1e-3
    tick_rates: [7, 64]
    frames:
      - ms: 0
        spawns: *duel
        poses: [{actor_id: 1}, {actor_id: 2, position: [10, 1, 0]}]
        commands: [{actor_id: 1, activate: {action: cast}}]
      - ms: 300
        expect:
          hits: [{target_id: 2, distance: 8.258}]
          cosmetics:
            actions: [{phase: EVENT, event: Event.Whoosh, action: cast, time_us: 125000}]
            shots: [{origin: [1.7320508, 1, 1]}]

  - name: AHandThatIsThroughAWallLaunchesFromTheEye
    characters: *characters
    setup: {ruleset: *rules, level: {blocks: [{box: {center: [1, 0, 1], half_extents: [0.02, 3, 3]}}]}}
    frames:
      - ms: 0
        spawns: *duel
        poses: [{actor_id: 1}, {actor_id: 2, position: [10, 1, 0]}]
        commands: [{actor_id: 1, activate: {action: cast}}]
      - {ms: 300, expect: {hits: [], cosmetics: {shots: [{origin: [0, 0, 1]}]}}}

  # It takes 200 ms to get there, by when the body has slid 0.2 m.
  - name: AnArrowMeetsABodyWhereItsClipHasTakenIt
    characters: *characters
    setup: *setup
    tick_rates: [4, 30, 128]
    frames:
      - ms: 0
        spawns: *range
        poses: [*sliding, *gunner]
        commands:
          - {actor_id: 2, fire: {weapon: bow, direction: [10, 0.28, 0]}}
          - {actor_id: 2, fire: {weapon: bow, direction: [10, 0.05, 0]}}
      - {ms: 250, expect: {hits: [{command_id: 1, hitbox: body}]}}

  - name: ALifeBecomesARagdollAndGetsUpAgain
    characters: *characters
    setup: *setup
    frames:
      - {ms: 0, spawns: *range, poses: [*sliding, *gunner]}
      - {ms: 200, poses: [{actor_id: 1, bones: [0, -2, 1, 0, 0, 0, 1, 0, -2, 1, 0, 0, 0, 1]}], commands: [*slash]}
      - {ms: 250, poses: [{actor_id: 1}]}
      - ms: 300
        poses: [{actor_id: 1, animation: {layers: [{clip: slide, time_s: 0.9}]}}]
        commands:
          - {actor_id: 2, client_time_us: 199000, fire: {weapon: gun, direction: [10, 0.2, 0]}}
          - {actor_id: 2, client_time_us: 200000, fire: {weapon: gun, direction: [10, 0.2, 0]}}
          - {actor_id: 2, client_time_us: 299000, fire: {weapon: gun, direction: [10, -2, 0]}}
          - {actor_id: 2, fire: {weapon: gun, direction: [10, 0.9, 0]}}
        expect: {hits: [{command_id: 2, hitbox: body}, {command_id: 4, hitbox: body}, {command_id: 5, hitbox: body}]}

  - name: APoseCannotHaveBothBonesAndAnAnimation
    characters: *characters
    setup: *setup
    frames:
      - ms: 0
        spawns: *range
        poses: [{<<: *sliding, bones: [0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1]}]
        expect: {problems: [{actor_id: 1, detail: "both bones and an animation"}]}

  - name: AMoveMustNameAClipAndABoneThatSomeRigHas
    characters: *characters
    setup:
      ruleset:
        <<: *rules
        movesets:
          - {id: sword, moves: [{action: slash, duration_ms: 400, clip: swign}]}
          - {id: spells, moves: [{action: cast, duration_ms: 400, moments: [{launch: gun, bone: leg}]}]}
    fails:
      code: INVALID_ARGUMENT
      mentions: ['has the clip "swign"; did you mean "swing"', 'the bone "leg"', "which this rig cannot play"]
