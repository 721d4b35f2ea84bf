# Rounds, reloads and the rate of fire. The tolerance is 50 ms and the window 250 ms.
shared:
  setup: &setup
    ruleset:
      archetypes: [{id: gunner, loadout: [rifle, pistol, laser]}, {id: freehand, any_weapon: true}]
      weapons:
        - {id: rifle, fire_interval_ms: 100, magazine: 30, reload_ms: 1000, hitscan: {range: 50}}
        - {id: pistol, pellets: 4, magazine: 2, reload_ms: 500, hitscan: {range: 50}}
        - {id: laser, hitscan: {range: 50}}
  start: &start {ms: 0, spawns: [{actor_id: 1, archetype: gunner}], poses: [{actor_id: 1}]}
  rifle: &rifle {actor_id: 1, fire: {weapon: rifle, direction: [1, 0, 0]}}
  pistol: &pistol {actor_id: 1, fire: {weapon: pistol, direction: [1, 0, 0]}}
  reload: &reload {actor_id: 1, reload: {weapon: rifle}}
  ok: &ok {outcome: ACCEPTED}
  fast: &fast {outcome: TOO_FAST}
scenarios:
  - name: ShotSpendsOneRoundWhateverItsPellets
    setup: *setup
    frames:
      - <<: *start
        commands: [*pistol, *pistol, *pistol, {actor_id: 1, fire: {weapon: laser, direction: [1, 0, 0]}}]
        expect:
          verdicts:
            - {<<: *ok, ammo_left: 1}
            - {<<: *ok, ammo_left: 0}
            - {outcome: OUT_OF_AMMO, ammo_left: 0}
            - {<<: *ok, ammo_left: null}
        mirror: {1: {items: {pistol: {rounds: 0}, rifle: {rounds: 30}}}}

  - name: ToleranceIsLentOnceAndNotForEachShot
    setup: *setup
    frames:
      - {<<: *start, commands: [*rifle]}
      - {ms: 49, commands: [*rifle], expect: {verdicts: [{<<: *fast, ammo_left: 29, detail: 1 ms too soon}]}}
      - {ms: 50, commands: [*rifle]}  # Ready again at 200, not at 150.
      - {ms: 149, commands: [*rifle], expect: {verdicts: [*fast]}}
      - {ms: 150, commands: [*rifle, *pistol]}

  - name: HonestShotsPassThoughBunchedAndClamped
    setup: *setup
    frames:
      - *start
      - ms: 1000
        commands:
          - {<<: *rifle, client_time_us: 650000}
          - {<<: *rifle, client_time_us: 750000}
          - {<<: *rifle, client_time_us: 850000}
          - {<<: *rifle, client_time_us: 950000}
        expect: {verdicts: [{<<: *ok, rewind: {limit: WINDOW}}, *ok, *ok, {<<: *ok, ammo_left: 26}]}

  - name: OldTimestampsCannotBankShots
    tick_rates: [30, 64, 128]
    setup: *setup
    frames:
      - *start
      - ms: 9000
        # The frame clock has 300 ms of slack, which is three more rounds.
        commands:
          - {<<: *rifle, client_time_us: 1000000}
          - {<<: *rifle, client_time_us: 2000000}
          - {<<: *rifle, client_time_us: 3000000}
          - {<<: *rifle, client_time_us: 4000000}
          - {<<: *rifle, client_time_us: 5000000}
        expect: {verdicts: [*ok, *ok, *ok, *ok, *fast]}

  - name: FutureTimestampsCannotBorrowShots
    setup: *setup
    frames:
      - <<: *start
        commands: [{<<: *rifle, client_time_us: 100000}, {<<: *rifle, client_time_us: 200000}]
        expect: {verdicts: [*ok, *fast]}

  - name: ReloadFillsAtOnceAndHoldsOnlyItsOwnWeapon
    tick_rates: [30, 64, 128]
    setup: *setup
    frames:
      - {<<: *start, commands: [*rifle]}
      - {ms: 200, commands: [*reload], mirror: {1: {items: {rifle: {rounds: 30}}}}}
      - ms: 1149
        commands: [*rifle, *reload, *pistol]
        expect: {verdicts: [{outcome: RELOADING}, {outcome: RELOADING}, *ok]}
      - {ms: 1150, commands: [*rifle]}
      # The reload raised `ready` to 1200, so that early shot counts as fired then.
      - {ms: 1249, commands: [*rifle], expect: {verdicts: [*fast]}}
      - {ms: 1250, commands: [*rifle]}

  - name: ReloadStartsNoEarlierThanTheLastShotWasDue
    setup: *setup
    frames:
      - {<<: *start, commands: [*rifle]}
      - {ms: 50, commands: [*rifle, *reload]}  # That shot was due at 100, so the reload ends at 1100.
      - {ms: 1049, commands: [*rifle], expect: {verdicts: [{outcome: RELOADING}]}}
      - {ms: 1050, commands: [*rifle]}

  - name: BackdatedReloadIsHeldByTheFrameClock
    tick_rates: [30, 64, 128]
    setup: *setup
    frames:
      - {<<: *start, commands: [*rifle]}
      - {ms: 5000, commands: [{<<: *reload, client_time_us: 1000000}]}
      - {ms: 5699, commands: [*rifle], expect: {verdicts: [{outcome: RELOADING}]}}  # 6000 - 250 - 50
      - {ms: 5700, commands: [*rifle]}

  - name: GameKeptInventoryCountsNoRoundsButKeepsTheRate
    setup: *setup
    frames:
      - <<: *start
        spawns: [{actor_id: 1, archetype: freehand}]
        commands: [*pistol, *pistol, *pistol, *rifle, *rifle]
        expect: {verdicts: [*ok, *ok, {<<: *ok, ammo_left: null}, *ok, *fast]}

  - name: BackdatingAReloadGainsNothingWithNoFireInterval
    setup: *setup
    frames:
      - *start
      - {ms: 1000, commands: [*pistol, {actor_id: 1, client_time_us: 750000, reload: {weapon: pistol}}]}
      - {ms: 1300, commands: [*pistol], expect: {verdicts: [{outcome: RELOADING}]}}
      - {ms: 1500, commands: [*pistol]}
