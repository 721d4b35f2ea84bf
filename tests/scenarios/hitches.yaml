# A game server that stalls from 1000 to 2000 ms. The rifle fires every 100 ms, and its player sees 100 ms late.
# `tick_rates` would fill the gap with frames, so the ticks on either side of it are written out.
shared:
  setup: &setup
    ruleset:
      archetypes: [{id: gunner, loadout: [rifle, claws]}]
      weapons:
        - {id: rifle, fire_interval_ms: 100, magazine: 30, reload_ms: 500, hitscan: {range: 50}}
        - {id: claws, fire_interval_ms: 400, melee: {reach: 2}}
  start: &start {ms: 0, spawns: [{actor_id: 1, archetype: gunner}], poses: [{actor_id: 1}]}
  rifle: &rifle {actor_id: 1, fire: {weapon: rifle, direction: [1, 0, 0]}}
  unstamped: &u {<<: *rifle, latency: {rtt_us: 60000, interp_delay_us: 40000}}
  last_before: &last_before {ms: 1000, commands: [{<<: *rifle, client_time_us: 900000}]}
  queue: &queue
    - {<<: *rifle, client_time_us: 1000000}
    - {<<: *rifle, client_time_us: 1100000}
    - {<<: *rifle, client_time_us: 1200000}
    - {<<: *rifle, client_time_us: 1300000}
    - {<<: *rifle, client_time_us: 1400000}
    - {<<: *rifle, client_time_us: 1500000}
    - {<<: *rifle, client_time_us: 1600000}
    - {<<: *rifle, client_time_us: 1700000}
    - {<<: *rifle, client_time_us: 1800000}
    - {<<: *rifle, client_time_us: 1900000}
  next: &next {ms: 2100, commands: [{<<: *rifle, client_time_us: 2000000}], mirror: {1: {items: {rifle: {rounds: 18}}}}}
  verdicts: [&ok {outcome: ACCEPTED}, &fast {outcome: TOO_FAST}]
scenarios:
  - name: QueuedShotsAllPassAndFiringGoesOn
    setup: *setup
    frames: [{<<: *start, ms: 966.667}, *last_before, {ms: 2000, commands: *queue}, {ms: 2033.333}, {ms: 2066.667}, *next]

  - name: QueueThatIsReadATickLatePassesAt30Hz
    setup: *setup
    frames: [{<<: *start, ms: 966.667}, *last_before, {ms: 2000}, {ms: 2033.333, commands: *queue}, {ms: 2066.667}, *next]

  - name: QueueThatIsReadATickLatePassesAt64Hz
    setup: *setup
    frames: [{<<: *start, ms: 984.375}, *last_before, {ms: 2000}, {ms: 2015.625, commands: *queue}, {ms: 2062.5}, *next]

  - name: QueueThatIsReadATickLatePassesAt128Hz
    setup: *setup
    frames: [{<<: *start, ms: 992.188}, *last_before, {ms: 2000}, {ms: 2007.813, commands: *queue}, {ms: 2054.688}, *next]

  # The frame clock has 300 ms of slack, which is three rounds after the first.
  - name: SameQueueFromAPlayerWhoStalledAloneIsRefused
    tick_rates: [30, 64, 128]
    setup: *setup
    frames:
      - *start
      - *last_before
      - &mostly_refused
        ms: 2000
        commands: *queue
        expect: {verdicts: [*ok, *ok, *ok, *ok, *fast, *fast, *fast, *fast, *fast, *fast]}

  - name: LostTimeCannotBeSavedForLater
    setup: *setup
    frames: [*start, *last_before, {ms: 2000}, {ms: 2040}, {ms: 2080}, {<<: *mostly_refused, ms: 2120}]

  - name: ShotsWithOnlyALatencyGetOneRoundForEachIntervalLost
    setup: *setup
    frames:
      - {<<: *start, ms: 984.375}
      - {ms: 1000, commands: [*u]}
      - ms: 2000
        commands: [*u, *u, *u, *u, *u, *u, *u, *u, *u, *u, *u]
        expect: {verdicts: [*ok, *ok, *ok, *ok, *ok, *ok, *ok, *ok, *ok, *ok, *fast]}
      - {ms: 2015.625, commands: [*u], expect: {verdicts: [*fast]}}
      - {ms: 2062.5}
      - {ms: 2100, commands: [*u]}

  # The rounds count from 1050, a tick into the gap, and may run 300 ms ahead of the frame: the 13th is at 2250.
  - name: FloodOfOldTimestampsGetsOnlyTheGapAndTheUsualSlack
    setup: *setup
    frames:
      - {<<: *start, ms: 984.375}
      - {ms: 1000}
      - ms: 2000
        commands:
          - {<<: *rifle, client_time_us: 0}
          - {<<: *rifle, client_time_us: 100000}
          - {<<: *rifle, client_time_us: 200000}
          - {<<: *rifle, client_time_us: 300000}
          - {<<: *rifle, client_time_us: 400000}
          - {<<: *rifle, client_time_us: 500000}
          - {<<: *rifle, client_time_us: 600000}
          - {<<: *rifle, client_time_us: 700000}
          - {<<: *rifle, client_time_us: 800000}
          - {<<: *rifle, client_time_us: 900000}
          - {<<: *rifle, client_time_us: 1000000}
          - {<<: *rifle, client_time_us: 1100000}
          - {<<: *rifle, client_time_us: 1200000}
          - {<<: *rifle, client_time_us: 1300000}
          - {<<: *rifle, client_time_us: 1400000}
        expect: {verdicts: [*ok, *ok, *ok, *ok, *ok, *ok, *ok, *ok, *ok, *ok, *ok, *ok, *ok, *fast, *fast]}
      - {ms: 2015.625, commands: [*rifle], expect: {verdicts: [*fast]}}
      - {ms: 2050, commands: [*rifle]}

  - name: QueuedReloadRunsDuringTheGapAndStillTakesItsTime
    setup: *setup
    frames:
      - {<<: *start, ms: 984.375}
      - *last_before
      - ms: 2000
        commands:
          - {actor_id: 1, client_time_us: 1100000, reload: {weapon: rifle}}
          - {<<: *rifle, client_time_us: 1500000}
          - {<<: *rifle, client_time_us: 1600000}
          - {<<: *rifle, client_time_us: 1700000}
          - {<<: *rifle, client_time_us: 1800000}
        expect: {verdicts: [*ok, {outcome: RELOADING}, *ok, *ok, {<<: *ok, ammo_left: 27}]}

  - name: QueuedSwingsKeepTheirSpacing
    setup: *setup
    frames:
      - {<<: *start, ms: 984.375}
      - {ms: 1000}
      - ms: 2000
        commands:
          - {actor_id: 1, client_time_us: 1000000, sweep: {weapon: claws, swing_id: 1}}
          - {actor_id: 1, client_time_us: 1400000, sweep: {weapon: claws, swing_id: 2}}
          - {actor_id: 1, client_time_us: 1800000, sweep: {weapon: claws, swing_id: 3}}
          - {actor_id: 1, client_time_us: 1900000, sweep: {weapon: claws, swing_id: 4}}
        expect: {verdicts: [*ok, *ok, *ok, *fast]}

  # With no new snapshot, a client goes on showing the last. Frames at 1000 and 2000 have room for eleven rounds.
  - name: ShotsThatAllClaimTheLastSnapshotPassAtTheWeaponsRate
    setup: *setup
    frames:
      - {<<: *start, ms: 1000}
      - ms: 2000
        commands: [&held {<<: *rifle, client_time_us: 1000000}, *held, *held, *held, *held, *held, *held, *held,
                   *held, *held, *held, *held]
        expect: {verdicts: [*ok, *ok, *ok, *ok, *ok, *ok, *ok, *ok, *ok, *ok, *ok, *fast]}
