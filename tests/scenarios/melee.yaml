# Blades and arcs. The blade lies along its bone's +X, from 0.2 to 1.5 m, and is 4 cm thick; a post is 2 cm thick.
shared:
  rules: &rules
    tags: [Hit.Zone.Head, State.Disarmed]
    rigs:
      - {id: arm, bones: [hand], hitboxes: [{name: body, sphere: {radius: 0.3}}]}
      - {id: post, hitboxes: [{name: post, surface: wood, capsule: {a: [0, 0, -1], b: [0, 0, 1], radius: 0.01}}]}
      - id: snowman
        hitboxes:
          - {name: body, sphere: {center: [0, 0, -0.5], radius: 0.3}}
          - {name: head, tags: [Hit.Zone.Head], sphere: {radius: 0.1}}
      - {id: door, hitboxes: [{name: door, box: {half_extents: [0.02, 2, 2]}}]}
    archetypes:
      - {id: knight, rig: arm, max_health: 100, loadout: [sword, gun]}
      - {id: brute, max_health: 100, loadout: [claws, sword]}
      - {id: post, rig: post, max_health: 100}
      - {id: snowman, rig: snowman, max_health: 100}
      - {id: door, rig: door, obstacle: true}
    weapons:
      - id: sword
        damage: 30
        knockback: 2
        tag_multipliers: {Hit.Zone.Head: 2}
        blocking_tags: [State.Disarmed]
        melee: {bone: hand, blade: {a: [0.2, 0, 0], b: [1.5, 0, 0], radius: 0.02}}
        movesets: [moves]
      - {id: claws, damage: 10, melee: {reach: 2, arc_degrees: 90}, movesets: [moves]}
      - {id: gun, damage: 10, hitscan: {range: 10}}
    actions: [{id: slash}]
    movesets: [{id: moves, moves: [{action: slash, duration_ms: 500, active: {from_ms: 100, to_ms: 300}}]}]
  setup: &setup {ruleset: *rules}
  walled: &walled {ruleset: *rules, level: {blocks: [{box: {center: [0.6, 0, 0], half_extents: [0.02, 2, 2]}}]}}
  poses:
    - &right {actor_id: 1, bones: [0, 0, 0, 0, 0, -0.70710678, 0.70710678]}
    - &ahead {actor_id: 1, bones: [0, 0, 0, 0, 0, 0, 1]}
    - &left {actor_id: 1, bones: [0, 0, 0, 0, 0, 0.70710678, 0.70710678]}
    - &post {actor_id: 2, position: [1, 0, 0]}
  spawns:
    - &knight {actor_id: 1, archetype: knight}
    - &brute {actor_id: 1, archetype: brute}
    - &two {actor_id: 2, archetype: post}
    - &three {actor_id: 3, archetype: post}
    - &four {actor_id: 4, archetype: post}
  commands:
    - &slash {actor_id: 1, activate: {action: slash}}
    - &sweep {actor_id: 1, sweep: {weapon: sword, swing_id: 7}}
  start: &start {ms: 0, spawns: [*knight, *two], poses: [*right, *post]}
  slashing: &slashing {<<: *start, commands: [*slash]}
  results: [&struck {damages: [{target_id: 2, amount: 30}]}, &nothing {hits: []}]

scenarios:
  - name: HalfTurnInOne20HzTickHitsAThinTargetHalfway
    setup: *setup
    tolerance: 0.001
    frames:
      - *slashing
      - {ms: 100, poses: [*right], expect: *nothing}
      - ms: 150
        poses: [*left]
        expect:
          hits: [{command_id: 1, cause: MELEE, hitbox: post, point: [0.9997, -0.01, 0]}]
          damages: [{source_id: 1, target_id: 2, weapon: sword, amount: 30, knockback: [2, 0, 0]}]
          cosmetics: {shots: [{impacts_only: true, impacts: [{actor_id: 2, surface: wood}]}]}

  # The tip reaches 1.52 and a post is 0.01 in radius. The third post is behind the attacker.
  - name: TipFollowsTheArcAndNoFurther
    setup: *setup
    frames:
      - <<: *slashing
        spawns: [*knight, *two, *three, *four]
        poses: [*right, {actor_id: 2, position: [1.52, 0, 0]}, {actor_id: 3, position: [1.531, 0, 0]},
                {actor_id: 4, position: [-1, 0, 0]}]
      - {ms: 100, poses: [*right]}
      - {ms: 150, poses: [*left], expect: *struck}

  - name: VictimsAreStruckOnceEachInTheOrderMet
    setup: *setup
    frames:
      - <<: *slashing
        spawns: [*knight, *two, *three, *four]
        poses: [*right, *post, {actor_id: 3, position: [0.7, 0.7, 0]}, {actor_id: 4, position: [0.7, -0.7, 0]}]
      - {ms: 100, poses: [*right]}
      - {ms: 150, poses: [*left], expect: {damages: [{target_id: 4}, {target_id: 2}, {target_id: 3}]}}
      - {ms: 200, poses: [*right], expect: *nothing}

  - name: BladeIsHarmlessOutsideItsWindow
    setup: *setup
    frames:
      - *slashing
      - {ms: 50, poses: [*left], expect: *nothing}
      - {ms: 100, poses: [*right], expect: *nothing}
      - {ms: 300, poses: [*right], expect: *nothing}
      - {ms: 350, poses: [*left], expect: *nothing}

  # The window closes halfway through the tick, when the blade points straight ahead.
  - name: WindowClosesInTheMiddleOfATick
    setup: *setup
    frames:
      - <<: *slashing
        spawns: [*knight, *two, *three]
        poses: [*right, {actor_id: 2, position: [1, -0.1, 0]}, {actor_id: 3, position: [1, 0.1, 0]}]
      - {ms: 275, poses: [*right]}
      - {ms: 325, poses: [*left], expect: *struck}

  - name: MoveThatEndsWithinOneFrameStillStrikes
    setup: *setup
    frames:
      - {<<: *slashing, poses: [*ahead, *post]}
      - {ms: 1000, expect: *struck}

  - name: TargetThatDashesThroughAStillBladeIsHit
    setup: *setup
    frames:
      - {<<: *slashing, poses: [*ahead, &beside {actor_id: 2, position: [1, -3, 0]}]}
      - {ms: 100, poses: [*beside]}
      - {ms: 150, poses: [{actor_id: 2, position: [1, 3, 0]}], expect: *struck}

  - name: TeleportSweepsNothing
    setup: *setup
    frames:
      - *slashing
      - {ms: 100, poses: [*right]}
      - {ms: 150, poses: [{<<: *left, teleported: true}], expect: *nothing}

  # With 100 ms of lag the swing of 300 to 350 meets the world of 200 to 250: 2 had not left, and 3 had not come.
  - name: TargetsAreWhereTheAttackerSawThem
    setup: *setup
    frames:
      - {ms: 0, spawns: [*knight, *two, *three], poses: [*right, *post, &far {actor_id: 3, position: [5, 0, 0]}]}
      - {ms: 200, commands: [{<<: *slash, client_time_us: 100000}]}
      - {ms: 250, poses: [*post, *far]}
      - {ms: 300, poses: [*right, {actor_id: 2, position: [5, 0, 0]}, {actor_id: 3, position: [1, 0, 0]}]}
      - {ms: 350, poses: [*left], expect: *struck}

  - name: BladeStrikesAZone
    setup: *setup
    frames:
      - {<<: *slashing, spawns: [*knight, {actor_id: 2, archetype: snowman}]}
      - {ms: 100, poses: [*right]}
      - {ms: 150, poses: [*left], expect: {hits: [{hitbox: head, zone: Hit.Zone.Head, damage: 60}]}}

  - name: BladeDoesNotPassAWall
    setup: *walled
    frames:
      - <<: *slashing
        spawns: [*knight, *two, *three]
        poses: [*right, *post, {actor_id: 3, position: [0.4, 0.4, 0]}]
      - {ms: 100, poses: [*right]}
      - {ms: 150, poses: [*left], expect: {damages: [{target_id: 3}]}}

  - name: DoorTakesTheBlowForWhoeverIsBehindIt
    setup: *setup
    frames:
      - <<: *slashing
        spawns: [*knight, *two, {actor_id: 3, archetype: door}]
        poses: [*right, *post, {actor_id: 3, position: [0.6, 0, 0]}]
      - {ms: 100, poses: [*right]}
      - {ms: 150, poses: [*left], expect: {damages: [{target_id: 3, amount: 30}]}}

  - name: StoppedSwingStrikesNothing
    setup: *setup
    frames:
      - *slashing
      - {ms: 100, poses: [*right], commands: [{actor_id: 1, stop: {action: slash}}]}
      - {ms: 150, poses: [*left], expect: *nothing}

  # 2 is 43.6 degrees off and 3 is 46.4; the surface of 4 is 2.01 away.
  - name: ArcTakesWhatIsInReachAndInFront
    setup: *setup
    tick_rates: [30, 64, 128]
    frames:
      - <<: *slashing
        spawns: [*brute, *two, *three, *four]
        poses: [{actor_id: 1}, {actor_id: 2, position: [1.05, 1, 0]}, {actor_id: 3, position: [1, -1.05, 0]},
                {actor_id: 4, position: [2.02, 0, 0]}]
      - {ms: 99, expect: *nothing}
      - {ms: 100, expect: {hits: [{target_id: 2, damage: 10, distance: 1.44}]}}
      - {ms: 600, expect: *nothing}

  - name: ArcFollowsTheGivenDirection
    setup: *setup
    frames:
      - ms: 0
        spawns: [*brute, *two, *three]
        poses: [{actor_id: 1}, *post, {actor_id: 3, position: [0, 1, 0]}]
        commands: [{actor_id: 1, activate: {action: slash, direction: [0, 1, 0]}}]
      - {ms: 400, expect: {damages: [{target_id: 3}]}}

  - name: ArcDoesNotPassAWall
    setup: *walled
    frames:
      - {<<: *slashing, spawns: [*brute, *two], poses: [{actor_id: 1}, *post]}
      - {ms: 400, expect: *nothing}

  - name: SweepsUnderOneIdStrikeOnce
    setup: *setup
    frames:
      - *start
      - {ms: 50, poses: [*left], commands: [*sweep], expect: *struck}
      - {ms: 100, poses: [*right], commands: [*sweep], expect: *nothing}
      - ms: 150
        poses: [*left]
        commands: [{actor_id: 1, sweep: {weapon: sword, swing_id: 8, damage_scale: 1.5}}]
        expect: {damages: [{amount: 45}]}

  - name: SweepStartsWhereTheGameSays
    setup: *setup
    frames:
      - *start
      - {ms: 50, poses: [*left]}
      - {ms: 100, poses: [*left], commands: [*sweep], expect: *nothing}
      - {ms: 100, commands: [{actor_id: 1, sweep: {weapon: sword, from_us: 30000}}], expect: *nothing}
      - {ms: 100, commands: [{actor_id: 1, sweep: {weapon: sword, from_us: 20000}}], expect: *struck}

  # With no `latency` the window is 250 ms. All of it goes on lag, and the sweep still starts at the frame before.
  - name: SweepWorksAtTheLongestRewind
    setup: *setup
    frames:
      - *start
      - {ms: 450, poses: [*right, *post]}
      - {ms: 500, poses: [*post]}
      - {ms: 550, poses: [{actor_id: 2, position: [5, 0, 0]}]}
      - {ms: 700, poses: [*right]}
      - {ms: 750, poses: [*left], commands: [{<<: *sweep, client_time_us: 500000}], expect: *struck}

  - name: EachBadSweepHasItsOwnOutcome
    setup: *setup
    frames:
      - ms: 0
        spawns: [*knight, {actor_id: 2, archetype: brute}, {actor_id: 3, archetype: knight}]
        poses: [*right]
        commands:
          - {actor_id: 1, sweep: {weapon: sword, from_us: 1}}
          - {actor_id: 1, sweep: {weapon: sword, damage_scale: -1}}
          - {<<: *sweep, actor_id: 9}
          - {actor_id: 1, sweep: {weapon: claws}}
          - {actor_id: 1, sweep: {weapon: gun}}
          - {<<: *sweep, actor_id: 2}
          - {actor_id: 1, fire: {weapon: sword, direction: [1, 0, 0]}}
          - {<<: *sweep, actor_id: 3}
          - {actor_id: 1, set_tags: {add: [State.Disarmed]}}
          - *sweep
          - *slash
        expect:
          verdicts: [{outcome: MALFORMED}, {outcome: MALFORMED}, {outcome: UNKNOWN_ACTOR}, {outcome: UNKNOWN_WEAPON},
                     {outcome: WRONG_KIND}, {outcome: WRONG_KIND, detail: bone}, {outcome: WRONG_KIND},
                     {outcome: BAD_ORIGIN}, {outcome: ACCEPTED}, {outcome: BLOCKED_BY_TAG}, {outcome: BLOCKED_BY_TAG}]
      - {ms: 50, deaths: [1], commands: [*sweep], expect: {verdicts: [{outcome: ACTOR_DEAD}]}}
