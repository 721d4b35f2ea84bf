# The mistakes of a first integration. Each is named once, wherever the match has moved meanwhile.
shared:
  rules: &rules
    rigs:
      - {id: head, bones: [head], hitboxes: [{name: head, bone: head, sphere: {radius: 0.1}}]}
      - {id: hand, bones: [a, b, c, d, e]}
    archetypes:
      - {id: soldier, rig: head, max_health: 100, loadout: [gun]}
      - {id: crane, rig: head, obstacle: true}
      - {id: hand, rig: hand}
      - {id: spectator}
    weapons: [{id: gun, damage: 10, hitscan: {range: 100}}]
  setup: &setup {ruleset: *rules}
  start: &start
    ms: 0
    spawns: [{actor_id: 1, archetype: soldier}]
    poses: [{actor_id: 1}]
    expect: {warnings: []}
  fire: &fire {weapon: gun, direction: [1, 0, 0]}
  commands:
    - &unstamped {actor_id: 1, fire: *fire}
    - &late {actor_id: 1, client_time_us: 600000, fire: *fire}
    - &honest {actor_id: 1, client_time_us: 900000, fire: *fire}
    - &early {actor_id: 1, client_time_us: 1040000, fire: *fire}
    - &far {actor_id: 1, fire: {<<: *fire, origin: [0, 0, 3]}}
  refused: &refused {outcome: BAD_ORIGIN}

scenarios:
  - name: AStampFromDateNowIsNamedOnce
    setup: *setup
    frames:
      - *start
      - ms: 16
        commands: [&dated {actor_id: 1, client_time_us: 1800000000000, fire: *fire}, *dated]
        expect: {warnings: [{kind: CLIENT_CLOCK, detail: 1.8e+06 seconds after its frame}]}
      - {ms: 32, commands: [*dated, *dated, *dated, *dated, *dated], expect: {warnings: []}}

  - name: BonesInCentimetresAreNamedOnce
    setup: *setup
    frames:
      - <<: *start
        poses: [&tall {actor_id: 1, bones: [0, 0, 162, 0, 0, 0, 1]}]
        expect: {warnings: [{kind: UNITS, detail: a bone is 162 metres from its root}]}
      - {ms: 16, poses: [*tall], expect: {warnings: []}}

  - name: CentimetresAreRightWhereTheRulesOrTheScaleSaySo
    setup: {ruleset: {<<: *rules, units_per_meter: 10}}
    frames:
      - {<<: *start, poses: [{actor_id: 1, scale: 0.1, bones: [0, 0, 1620, 0, 0, 0, 1]}]}

  - name: BonesInMetresUnderRulesInCentimetresAreNamed
    setup: {ruleset: {<<: *rules, units_per_meter: 100}}
    frames:
      # One bone near its root proves nothing.
      - {<<: *start, poses: [{actor_id: 1, bones: [0, 0, 1.5, 0, 0, 0, 1]}]}
      - ms: 16
        spawns: [{actor_id: 2, archetype: hand}]
        poses:
          - actor_id: 2
            bones: [0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1,
                    0, 0, 1.5, 0, 0, 0, 1]
        expect: {warnings: [{kind: UNITS, detail: 0.015 metres}]}

  - name: ATallObstacleAndALaterRagdollAreNoMistakeOfUnits
    setup: *setup
    frames:
      - ms: 0
        spawns: [{actor_id: 2, archetype: crane}, {actor_id: 1, archetype: soldier}]
        poses: [{actor_id: 2, bones: [0, 0, 60, 0, 0, 0, 1]}, {actor_id: 1, bones: [0, 0, 1.6, 0, 0, 0, 1]}]
        expect: {warnings: []}
      - {ms: 16, poses: [*tall], expect: {warnings: []}}

  - name: AClockInMillisecondsIsNamedAtItsEighthStepThoughOneIsAHitch
    setup: *setup
    frames:
      - *start
      - {time_us: 900}
      - {time_us: 916}
      - {time_us: 932}
      - {time_us: 932}
      - {time_us: 948}
      - {time_us: 964}
      - {time_us: 980}
      - {time_us: 996}
      - {time_us: 1012, expect: {warnings: []}}
      - {time_us: 1028, expect: {warnings: [{kind: FRAME_CLOCK, detail: looks like milliseconds}]}}
      - {time_us: 1044, expect: {warnings: []}}

  - name: AClockInNanosecondsIsNamed
    setup: *setup
    frames:
      - *start
      - {ms: 16000}
      - {ms: 32000}
      - {ms: 48000}
      - {ms: 64000}
      - {ms: 80000}
      - {ms: 96000}
      - {ms: 112000, expect: {warnings: []}}
      - {ms: 128000, expect: {warnings: [{kind: FRAME_CLOCK, detail: looks like nanoseconds}]}}

  - name: AClockThatIsLeftOutIsNamedAtAShotAndNotInALobby
    setup: *setup
    frames:
      - *start
      - {ms: 0}
      - {ms: 0}
      - {ms: 0}
      - {ms: 0}
      - {ms: 0}
      - {ms: 0}
      - {ms: 0}
      - {ms: 0}
      - {ms: 0}
      - {ms: 0}
      - {ms: 0}
      - {ms: 0}
      - {ms: 0}
      - {ms: 0}
      - {ms: 0}
      - {ms: 0}
      - {ms: 0}
      - {ms: 0}
      - {ms: 0}
      - {ms: 0}
      - {ms: 0}
      - {ms: 0}
      - {ms: 0}
      - {ms: 0}
      - {ms: 0}
      - {ms: 0}
      - {ms: 0}
      - {ms: 0}
      - {ms: 0, commands: [*unstamped], expect: {warnings: []}}
      - {ms: 0, expect: {warnings: []}}
      - ms: 0
        commands: [*unstamped]
        expect: {warnings: [{kind: FRAME_CLOCK, detail: time_us has been 0 for 31 frames}]}

  - name: ALifeWithNoPoseIsNamedOnceThoughOthersHavePoses
    setup: *setup
    tick_rates: [60, 128]
    frames:
      - <<: *start
        spawns:
          - {actor_id: 1, archetype: soldier}
          - {actor_id: 2, archetype: spectator}
          - {actor_id: 7, archetype: soldier}
          - {actor_id: 3, archetype: soldier}
      - {ms: 200, expect: {warnings: []}}
      - {ms: 3000, expect: {warnings: [{kind: NO_POSES, detail: actor 3 has been spawned but no poses}]}}

  - name: ABodyThatIsPosedOnceAndStandsStillIsNoMistake
    setup: *setup
    tick_rates: [60]
    frames: [*start, {ms: 3000, expect: {warnings: []}}]

  - name: FiveClampedAttacksInARowAreNamedWithTheirLimit
    setup: *setup
    frames:
      - *start
      - {ms: 1000, commands: [*late, *late, *late, *late, *unstamped], expect: {warnings: []}}
      - ms: 1000
        commands: [*late, *late]
        expect: {warnings: [{kind: CLAMPED, detail: "400 ms before its frame, and LIMIT_WINDOW gave it a rewind of 250 ms"}]}

  - name: AnHonestStampEndsARunOfClampedOnes
    setup: *setup
    frames:
      - *start
      - {ms: 1000, commands: [*late, *late, *late, *late, *honest, *late, *late], expect: {warnings: []}}

  - name: StampsOfTheServersPresentAreNamed
    setup: *setup
    frames:
      - *start
      - ms: 1000
        commands: [*early, *early, *early, *early, *early]
        expect: {warnings: [{kind: CLAMPED, detail: not its estimate of the present}]}

  - name: FiveBadOriginsInARowAreNamed
    setup: *setup
    frames:
      - *start
      - ms: 16
        commands: [*far, *unstamped, *far, *far, *far, *far]
        expect: {verdicts: [*refused, {outcome: ACCEPTED}, *refused, *refused, *refused, *refused], warnings: []}
      - {ms: 32, commands: [*far], expect: {verdicts: [*refused], warnings: [{kind: ORIGINS, detail: archetype's eye}]}}
