# A client that has only the snapshots of 100 and 180 ms. Between them actor 2, a ball of radius 0.1 at x = 10,
# steps 0.3 m off the X axis and back. So at 140 ms a shot along the axis hits only if the pair is believed.
shared:
  rules: &rules
    rigs:
      - {id: ball, hitboxes: [{name: ball, sphere: {radius: 0.1}}]}
      - {id: neck, bones: [head], hitboxes: [{name: head, bone: head, sphere: {radius: 0.1}}]}
      - {id: arm, bones: [hand]}
    archetypes:
      - {id: player, rig: arm, loadout: [gun, dart, whip, lance]}
      - {id: ball, rig: ball}
      - {id: leaner, rig: neck}
      - {id: cart}
    weapons:
      - {id: gun, damage: 10, hitscan: {range: 50}}
      - {id: dart, damage: 10, projectile: {speed: 250, lifetime_ms: 100}}
      - {id: whip, damage: 10, melee: {reach: 12, arc_degrees: 1}}
      - {id: lance, damage: 10, melee: {bone: hand, blade: {a: [9, 0, 0], b: [11, 0, 0], radius: 0.02}}}
      - {id: bomb, hitscan: {range: 1}, blast: {damage: 100, outer_radius: 1}}
  timed: &timed {setup: {ruleset: *rules}, tick_rates: [30, 64, 128], poses_every_tick: true}
  spawns:
    - &one {actor_id: 1, archetype: player}
    - &two {actor_id: 2, archetype: ball}
    - &three {actor_id: 3, archetype: ball}
    - &cart {actor_id: 9, archetype: cart}
  poses:
    - &on {actor_id: 2, position: [10, 0, 0]}
    - &off {actor_id: 2, position: [10, 0.3, 0]}
    - &far_on {actor_id: 3, position: [20, 0, 0]}
    - &far_off {actor_id: 3, position: [20, 0.3, 0]}
  frames:
    - &start {ms: 0, spawns: [*one, *two], poses: [{actor_id: 1}, *on]}
    - &first {ms: 100, poses: [*on]}
    - &turn {ms: 140, poses: [*off]}
    - &second {ms: 180, poses: [*on]}
    # Actor 3 makes the same turn 10 m further on, and is hit when the line does not apply to actor 2.
    - &start_both {ms: 0, spawns: [*one, *two, *three], poses: [{actor_id: 1}, *on, *far_on]}
    - &first_both {ms: 100, poses: [*on, *far_on]}
    - &second_both {ms: 180, poses: [*on, *far_on]}
  commands:
    - &seen {actor_id: 1, client_time_us: 140000}
    - &drawn {<<: *seen, drawn_between: &pair {from_us: 100000, to_us: 180000}}
    - &plain {<<: *seen, fire: &fire {weapon: gun, direction: [1, 0, 0]}}
    - &honest {<<: *drawn, fire: *fire}
    - &dart {weapon: dart, direction: [1, 0, 0]}
  results:
    - &only_first {hits: [{command_id: 1, target_id: 2, point: [9.9, 0, 0]}]}
    - &only_three {hits: [{target_id: 3, point: [19.9, 0, 0]}]}

scenarios:
  - name: ShotHitsWhatTheClientDrewAndNotTheTurn
    <<: *timed
    frames:
      - *start
      - *first
      - *turn
      - *second
      - ms: 240
        commands: [*honest, *plain, {<<: *drawn, fire: {weapon: gun, direction: [10, 0.3, 0]}}]
        expect: *only_first

  # A quarter of the way from y = 0 to y = 2.
  - name: LineIsFollowedAtAnEvenPace
    <<: *timed
    frames:
      - *start
      - *first
      - {ms: 140, poses: [*on]}
      - {ms: 180, poses: [{actor_id: 2, position: [10, 2, 0]}]}
      - ms: 240
        commands: [{<<: *drawn, client_time_us: 120000, fire: {<<: *fire, origin: [0, 0.5, 0]}}]
        expect: {hits: [{target_id: 2, point: [9.9, 0.5, 0]}]}

  - name: BonesGoInAStraightLineToo
    <<: *timed
    frames:
      - {<<: *start, spawns: [*one, {actor_id: 2, archetype: leaner}]}
      - {ms: 100, poses: [&upright {<<: *on, bones: [0, 0, 0, 0, 0, 0, 1]}]}
      - {ms: 140, poses: [{<<: *on, bones: [0, 0.3, 0, 0, 0, 0, 1]}]}
      - {ms: 180, poses: [*upright]}
      - {ms: 240, commands: [*honest, *plain], expect: *only_first}

  # Each arrives at about 140 ms. The last leaves before the pair, which is then not around its time.
  - name: ProjectileMeetsTheLineIfThePairIsAroundItsLaunch
    <<: *timed
    frames:
      - *start
      - *first
      - *turn
      - *second
      - ms: 240
        commands:
          - {<<: *drawn, client_time_us: 100000, fire: *dart}
          - {<<: *seen, client_time_us: 100000, fire: *dart}
          - {<<: *drawn, client_time_us: 99999, fire: *dart}
        expect: *only_first

  - name: ArcAndBladeMeetTheLine
    <<: *timed
    frames:
      - *start
      - *first
      - *turn
      - *second
      - ms: 240
        commands:
          - {<<: *seen, sweep: {weapon: whip, swing_id: 1, from_us: 230000}}
          - {<<: *seen, sweep: {weapon: lance, swing_id: 2, from_us: 230000}}
          - {<<: *drawn, sweep: {weapon: whip, swing_id: 3, from_us: 230000}}
          - {<<: *drawn, sweep: {weapon: lance, swing_id: 4, from_us: 230000}}
        expect: {hits: [{command_id: 3, target_id: 2}, {command_id: 4, target_id: 2}]}

  # The centre is 0.5 m from the ball as drawn, and 0.8 m from it on its path.
  - name: QueriesAndBlastsSeeTheLine
    <<: *timed
    frames:
      - *start
      - *first
      - *turn
      - *second
      - ms: 240
        commands:
          - {<<: *drawn, query: {ray: {direction: [1, 0, 0], range: 50}}}
          - {<<: *drawn, query: {overlap: {center: [10, -0.6, 0], radius: 0.6}}}
          - {<<: *drawn, explode: {weapon: bomb, center: [10, -0.6, 0]}}
          - {<<: *seen, explode: {weapon: bomb, center: [10, -0.6, 0]}}
        expect:
          verdicts: [{query: {found: [{point: [9.9, 0, 0]}]}}, {query: {found: [{distance: 0.5}]}}, {}, {}]
          damages: [{amount: 50}, {amount: 20}]

  # The cart makes 25 m/s along Y and swerves 0.5 m along X, while actor 2 makes its turn on the deck.
  - name: RiderSeesTheLineInItsCarriersFrame
    <<: *timed
    frames:
      - ms: 100
        spawns: [*one, *two, *cart]
        poses: [{actor_id: 9, position: [0, -3.5, 0]}, {actor_id: 1, position: [0, -3.5, 0], carrier_id: 9},
                {actor_id: 2, position: [10, -3.5, 0], carrier_id: 9}]
      - ms: 140
        poses: [{actor_id: 9, position: [0.5, -2.5, 0]}, {actor_id: 1, position: [0.5, -2.5, 0]},
                {actor_id: 2, position: [10.5, -2.2, 0]}]
      - ms: 180
        poses: [{actor_id: 9, position: [0, -1.5, 0]}, {actor_id: 1, position: [0, -1.5, 0]},
                {actor_id: 2, position: [10, -1.5, 0]}]
      - {ms: 240, poses: [{actor_id: 9}, {actor_id: 1}, *on], commands: [*honest, *plain], expect: *only_first}

  - name: PairFurtherApartThanThePoseGapIsIgnored
    <<: *timed
    frames:
      - *start
      - *first
      - *turn
      - *second
      - ms: 240
        commands:
          - {<<: *plain, drawn_between: {from_us: 100000, to_us: 200000}}
          - {<<: *plain, drawn_between: {from_us: 100000, to_us: 200001}}
        expect: *only_first

  # The tolerance is 50 ms.
  - name: PairWiderThanTheInterpolationDelayAllowsIsIgnored
    <<: *timed
    frames:
      - *start
      - *first
      - *turn
      - *second
      - ms: 240
        commands:
          - {<<: *honest, latency: {rtt_us: 70000, interp_delay_us: 30000}}
          - {<<: *honest, latency: {rtt_us: 70000, interp_delay_us: 29999}}
        expect: *only_first

  - name: PairThatIsReversedAsideOrAbsurdIsIgnored
    <<: *timed
    frames:
      - *start
      - *first
      - *turn
      - *second
      - ms: 240
        commands:
          - *honest
          - {<<: *plain, drawn_between: {from_us: 180000, to_us: 100000}}
          - {<<: *plain, drawn_between: {from_us: 0, to_us: 100000}}
          - {<<: *plain, drawn_between: {from_us: 180000, to_us: 240000}}
          - {<<: *plain, drawn_between: {from_us: 140000, to_us: 140000}}
          - {<<: *plain, drawn_between: {}}
          - {<<: *plain, drawn_between: {from_us: &min -9223372036854775808, to_us: &max 9223372036854775807}}
          - {<<: *plain, drawn_between: {from_us: *max, to_us: *min}}
          - {<<: *plain, drawn_between: {from_us: *min, to_us: 180000}}
          - {<<: *plain, drawn_between: {from_us: 100000, to_us: *max}}
          - {actor_id: 1, latency: {rtt_us: 50000, interp_delay_us: 50000}, drawn_between: *pair, fire: *fire}
        expect: *only_first

  - name: PairThatEndsInTheFutureIsIgnored
    <<: *timed
    frames:
      - *start
      - *first
      - *turn
      - <<: *second
        commands: [*honest, {<<: *plain, drawn_between: {from_us: 100000, to_us: 180001}}]
        expect: *only_first

  - name: PairThatStartsOutsideTheWindowIsIgnored
    <<: *timed
    frames:
      - *start
      - *first
      - *turn
      - *second
      - {ms: 350, commands: [*honest], expect: *only_first}
      - {ms: 351, commands: [*honest], expect: {hits: [], verdicts: [{rewind: {used_us: 140000}}]}}

  # Each limit moves 120 ms to 140, which the pair is also around.
  - name: PairIsIgnoredOnceALimitHasMovedTheTime
    <<: *timed
    frames:
      - *start
      - *first
      - *turn
      - *second
      - ms: 240
        commands:
          - *honest
          - {<<: *honest, client_time_us: 120000, latency: {rtt_us: 10000, interp_delay_us: 40000}}
          - {actor_id: 1, client_time_us: 190000, fire: {weapon: gun, direction: [0, 0, 1]}}
          - {<<: *honest, client_time_us: 120000}
        expect:
          <<: *only_first
          verdicts: [{}, {rewind: {used_us: 140000, limit: LATENCY}}, {},
                     {rewind: {used_us: 140000, limit: BACKTRACK}}]

  # The first pair gives the line of the frames inside it. A line between the times of the second would be at
  # y = 0.29625, and its shot would graze the ball.
  - name: TimesThatAreNotFramesDrawNoNewLine
    <<: *timed
    frames:
      - *start
      - *first
      - *turn
      - *second
      - ms: 240
        commands:
          - {<<: *plain, drawn_between: {from_us: 99500, to_us: 180500}}
          - {<<: *seen, drawn_between: {from_us: 139500, to_us: 140500},
             fire: {<<: *fire, origin: [0, 0.198, 0]}}
        expect: *only_first

  - name: LineDoesNotCrossATeleport
    <<: *timed
    frames:
      - *start_both
      - *first_both
      - {ms: 140, poses: [{<<: *off, teleported: true}, *far_off]}
      - *second_both
      - {ms: 240, commands: [*honest], expect: *only_three}

  - name: LineDoesNotCrossASpawn
    <<: *timed
    frames:
      - *start_both
      - *first_both
      - {ms: 120, spawns: [*two], poses: [*on, *far_on]}
      - {ms: 140, poses: [*off, *far_off]}
      - *second_both
      - {ms: 240, commands: [*honest], expect: *only_three}

  - name: LineStaysWithinTwoMetresOfThePath
    <<: *timed
    frames:
      - *start_both
      - *first_both
      - {ms: 140, poses: [{actor_id: 2, position: [10, 2.01, 0]}, {actor_id: 3, position: [20, 1.99, 0]}]}
      - *second_both
      - {ms: 240, commands: [*honest], expect: *only_three}
