# Which moment a shot is judged at. The target walks away along +X at 10 a second from x = 10.5, so a hit's
# distance is 10 plus a hundredth of the milliseconds that it was resolved at.
shared:
  rules: &rules
    rigs: [{id: ball, hitboxes: [{name: ball, sphere: {radius: 0.5}}]}]
    archetypes: [{id: ball, rig: ball, max_health: 100, loadout: [gun, spare]}]
    weapons:
      - {id: gun, damage: 1, magazine: 20, hitscan: {range: 100}}
      - {id: spare, damage: 1, hitscan: {range: 100}}
      - {id: barrel, hitscan: {range: 1}, blast: {outer_radius: 1}}
    fairness: &fairness {max_pose_gap_ms: 5000}
  start: &start
    ms: 0
    spawns: [{actor_id: 1, archetype: ball}, {actor_id: 2, archetype: ball}]
    poses: [{actor_id: 1}, {actor_id: 2, position: [10.5, 0, 0]}]
  later: &later {ms: 1000, poses: [{actor_id: 2, position: [20.5, 0, 0]}]}
  shot: &shot {actor_id: 1, fire: {weapon: gun, direction: [1, 0, 0]}}
  spare: &spare {actor_id: 1, fire: {weapon: spare, direction: [1, 0, 0]}}
  lag: &lag {rtt_us: 60000, interp_delay_us: 30000}
scenarios:
  - name: TimeInsideTheWindowIsUsedAsAsked
    tolerance: 1e-4
    setup: {ruleset: *rules}
    frames:
      - *start
      - <<: *later
        commands: [{<<: *shot, client_time_us: 750000}, {<<: *shot, client_time_us: 875000}, *shot]
        expect:
          frame_index: 1
          time_us: 1000000
          verdicts:
            - {command_id: 1, outcome: ACCEPTED, rewind: {asked_us: 750000, used_us: 750000, limit: UNSPECIFIED}}
            - {command_id: 2, outcome: ACCEPTED, rewind: {used_us: 875000, limit: UNSPECIFIED}}
            - {command_id: 3, outcome: ACCEPTED, rewind: {asked_us: 1000000, used_us: 1000000}}
          hits: [{distance: 17.5}, {distance: 18.75}, {distance: 20}]

  - name: FutureTimeIsLoweredAndCostsNoLaterRewind
    tolerance: 1e-4
    setup: {ruleset: *rules}
    frames:
      - *start
      - <<: *later
        commands: [{<<: *shot, client_time_us: 9000000}, {<<: *shot, client_time_us: 960000}]
        expect:
          verdicts:
            - {outcome: ACCEPTED, rewind: {asked_us: 9000000, used_us: 1000000, limit: FUTURE}}
            - {outcome: ACCEPTED, rewind: {used_us: 960000, limit: UNSPECIFIED}}
          hits: [{distance: 20}, {distance: 19.6}]

  - name: WindowHoldsWhateverTheRoundTrip
    tolerance: 1e-4
    setup: {ruleset: *rules}
    frames:
      - *start
      - <<: *later
        commands: [{<<: *shot, client_time_us: 400000, latency: {rtt_us: 600000}}]
        expect:
          verdicts: [{outcome: ACCEPTED, rewind: {asked_us: 400000, used_us: 750000, limit: WINDOW}}]
          hits: [{distance: 17.5}]

  - name: LatencyCapsAClaimAndStandsInForAMissingOne
    tolerance: 1e-4
    setup: {ruleset: *rules}
    frames:
      - *start
      - <<: *later
        commands: [{<<: *shot, client_time_us: 800000, latency: *lag}, {<<: *shot, latency: *lag}]
        expect:
          verdicts:
            - {outcome: ACCEPTED, rewind: {used_us: 860000, limit: LATENCY}}  # 1000 - 60 - 30 - 50
            - {outcome: ACCEPTED, rewind: {asked_us: 910000, used_us: 910000, limit: UNSPECIFIED}}
          hits: [{distance: 18.6}, {distance: 19.1}]

  - name: BacktrackFloorIsSharedByALifesWeapons
    tolerance: 1e-4
    setup: {ruleset: *rules}
    frames:
      - *start
      - <<: *later
        commands: [{<<: *shot, client_time_us: 950000}, {<<: *spare, client_time_us: 800000}]
        expect:
          verdicts: [{outcome: ACCEPTED}, {outcome: ACCEPTED, rewind: {used_us: 900000, limit: BACKTRACK}}]
          hits: [{distance: 19.5}, {distance: 19}]

  - name: WeaponWithNoRateLimitIsClampedNotRefusedForBacktracking
    tolerance: 1e-4
    setup: {ruleset: *rules}
    frames:
      - *start
      - <<: *later
        commands: [{<<: *shot, client_time_us: 950000}, {<<: *shot, client_time_us: 800000}]
        expect:
          verdicts: [{outcome: ACCEPTED}, {outcome: ACCEPTED, rewind: {used_us: 900000, limit: BACKTRACK}}]

  - name: OnlyAcceptedStampedPlayerCommandsSetTheBacktrackFloor
    tolerance: 1e-4
    setup: {ruleset: *rules}
    frames:
      - *start
      - <<: *later
        commands:
          - *spare
          - {actor_id: 1, client_time_us: 990000, fire: {weapon: gun, origin: [0, 9, 0], direction: [1, 0, 0]}}
          - {actor_id: 1, client_time_us: 990000, explode: {weapon: barrel, center: [0, 50, 0]}}
          - {<<: *shot, client_time_us: 800000}
        expect:
          verdicts:
            - {outcome: ACCEPTED}
            - {outcome: BAD_ORIGIN}
            - {outcome: ACCEPTED}
            - {outcome: ACCEPTED, rewind: {used_us: 800000, limit: UNSPECIFIED}}

  - name: NewLifeHasNoBacktrackFloor
    tolerance: 1e-4
    setup: {ruleset: *rules}
    frames:
      - *start
      - {<<: *later, commands: [{<<: *shot, client_time_us: 1000000}]}
      - ms: 1010
        spawns: [{actor_id: 1, archetype: ball, life: 2}]
        poses: [{actor_id: 1}]
        commands: [{<<: *shot, client_time_us: 800000}]
        expect: {verdicts: [{outcome: ACCEPTED, rewind: {used_us: 800000, limit: UNSPECIFIED}}]}

  - name: MatchStartClampsEvenWhereLateShotsAreRejected
    tolerance: 1e-4
    setup: {ruleset: {<<: *rules, fairness: {late_policy: REJECT}}}
    frames:
      - <<: *start
        ms: 5000
        commands: [{<<: *shot, client_time_us: 4900000}]
        expect:
          verdicts: [{outcome: ACCEPTED, rewind: {used_us: 5000000, limit: MATCH_START}}]
          hits: [{distance: 10}]

  - name: RejectPolicyRefusesEveryLateShotButNoReload
    tolerance: 1e-4
    setup: {ruleset: {<<: *rules, fairness: {<<: *fairness, late_policy: REJECT}}}
    frames:
      - *start
      - <<: *later
        commands:
          - {<<: *shot, client_time_us: 749999}
          - {<<: *shot, client_time_us: 859999, latency: *lag}
          - {actor_id: 1, client_time_us: 100000, reload: {weapon: gun}}
          - {<<: *shot, client_time_us: 950000}
          - {<<: *spare, client_time_us: 899999}
        expect:
          verdicts:
            - {outcome: TOO_LATE, rewind: {limit: WINDOW}, ammo_left: 20}
            - {outcome: TOO_LATE, rewind: {limit: LATENCY}}
            - {outcome: ACCEPTED}
            - {outcome: ACCEPTED, ammo_left: 19}
            - {outcome: TOO_LATE, rewind: {limit: BACKTRACK}}
          hits: [{command_id: 4}]

  - name: PresentPolicyResolvesOnlyLateShotsWithNoRewind
    tolerance: 1e-4
    setup: {ruleset: {<<: *rules, fairness: {<<: *fairness, late_policy: PRESENT}}}
    frames:
      - *start
      - <<: *later
        commands: [{<<: *shot, client_time_us: 700000}, {<<: *shot, client_time_us: 800000}]
        expect:
          verdicts: [{rewind: {used_us: 1000000, limit: WINDOW}}, {rewind: {used_us: 800000}}]
          hits: [{distance: 20}, {distance: 18}]

  - name: RulesetSetsTheWindowAndTheTolerance
    tolerance: 1e-4
    setup: {ruleset: {<<: *rules, fairness: {<<: *fairness, max_rewind_ms: 600, time_tolerance_ms: 0}}}
    frames:
      - *start
      - <<: *later
        commands: [{<<: *shot, client_time_us: 0}, {<<: *shot, client_time_us: 900000, latency: *lag}]
        expect:
          verdicts: [{rewind: {used_us: 400000, limit: WINDOW}}, {rewind: {used_us: 910000, limit: LATENCY}}]
          hits: [{distance: 14}, {distance: 19.1}]

  - name: DefaultWindowGrowsByTheInterpolationDelay
    tick_rates: [30, 64, 128]
    poses_every_tick: true
    tolerance: 1e-4
    setup: {ruleset: *rules}
    frames:
      - *start
      - <<: *later
        commands:
          - {<<: *shot, client_time_us: 649999, latency: &slow {rtt_us: 250000, interp_delay_us: 100000}}
          - {<<: *shot, client_time_us: 650000, latency: *slow}
          - {<<: *shot, latency: *slow}
          - {<<: *shot, client_time_us: 650000}
        expect:
          verdicts:
            - {rewind: {used_us: 650000, limit: WINDOW}}
            - {rewind: {used_us: 650000, limit: UNSPECIFIED}}
            - {rewind: {used_us: 650000, limit: UNSPECIFIED}}
            - {rewind: {used_us: 750000, limit: WINDOW}}
          hits: [{distance: 16.5}, {distance: 16.5}, {distance: 16.5}, {distance: 17.5}]

  - name: DefaultWindowGrowsBy150AtMost
    tick_rates: [30, 64, 128]
    poses_every_tick: true
    tolerance: 1e-4
    setup: {ruleset: *rules}
    frames:
      - *start
      - <<: *later
        commands: [{<<: *shot, latency: {rtt_us: 100000, interp_delay_us: 500000}}]
        expect: {verdicts: [{rewind: {asked_us: 400000, used_us: 600000, limit: WINDOW}}], hits: [{distance: 16}]}

  - name: WindowThatTheRulesetSetsDoesNotGrow
    tick_rates: [30, 64, 128]
    poses_every_tick: true
    tolerance: 1e-4
    setup: {ruleset: {<<: *rules, fairness: {max_rewind_ms: 250}}}
    frames:
      - *start
      - <<: *later
        commands: [{<<: *shot, client_time_us: 650000, latency: *slow}]
        expect: {verdicts: [{rewind: {used_us: 750000, limit: WINDOW}}], hits: [{distance: 17.5}]}

  # The blow is due at 1100 and meets the world of 700, when the target was 17 away. From 750 it is out of reach.
  - name: SwingKeepsALagOfTheWholeGrownWindow
    tick_rates: [30, 64, 128]
    poses_every_tick: true
    tolerance: 1e-4
    setup:
      ruleset:
        <<: *rules
        archetypes: [{id: ball, rig: ball, loadout: [whip]}]
        weapons: [{id: whip, damage: 1, melee: {reach: 17.2}, movesets: [whip]}]
        actions: [{id: lash}]
        movesets: [{id: whip, moves: [{action: lash, duration_ms: 200, active: {from_ms: 100}}]}]
    frames:
      - *start
      - <<: *later
        commands: [{actor_id: 1, latency: {rtt_us: 250000, interp_delay_us: 150000}, activate: {action: lash}}]
      - {ms: 1200, poses: [{actor_id: 2, position: [22.5, 0, 0]}], expect: {hits: [{cause: MELEE, distance: 17}]}}
