# The rate of swings that the game times. The claws and the knife swing every 500 ms, and reach 2 all round.
shared:
  setup: &setup
    ruleset:
      rigs: [{id: ball, hitboxes: [{name: ball, sphere: {radius: 0.5}}]}]
      archetypes: [{id: ball, rig: ball, loadout: [claws, knife]}]
      weapons:
        - {id: claws, damage: 10, fire_interval_ms: 500, melee: {reach: 2}}
        - {id: knife, extends: claws, damage: 20}
  poses: [&near {actor_id: 2, position: [1.5, 0, 0]}, &far {actor_id: 2, position: [9, 0, 0]}]
  close: &close
    ms: 0
    spawns: [{actor_id: 1, archetype: ball}, {actor_id: 2, archetype: ball}]
    poses: [{actor_id: 1}, *near]
  apart: &apart {<<: *close, poses: [{actor_id: 1}, *far]}
  commands:
    - &first {actor_id: 1, sweep: {weapon: claws, swing_id: 1}}
    - &second {actor_id: 1, sweep: {weapon: claws, swing_id: 2}}
    - &third {actor_id: 1, sweep: {weapon: claws, swing_id: 3}}
  verdicts: [&ok {outcome: ACCEPTED}, &fast {outcome: TOO_FAST}]
  results: [&once {damages: [{amount: 10}]}, &refused {verdicts: [*fast], hits: []}]
scenarios:
  - name: FreshIdsKeepTheIntervalAndBorrowTheToleranceOnce
    tick_rates: [30, 64, 128]
    setup: *setup
    frames:
      - *close
      - {ms: 100, commands: [*first, *second, *third], expect: {<<: *once, verdicts: [*ok, *fast, *fast]}}
      - {ms: 549, commands: [*second], expect: *refused}
      - {ms: 550, commands: [*second], expect: *once}
      - {ms: 1049, commands: [*third], expect: *refused}
      - {ms: 1050, commands: [*third], expect: *once}

  - name: OneSwingGoesOnOverFramesForNothing
    tick_rates: [30, 64, 128]
    setup: *setup
    frames:
      - {<<: *apart, commands: [*first]}
      - {ms: 100, commands: [*first], expect: {hits: []}}
      - {ms: 200, poses: [*near], commands: [*first], expect: *once}
      - {ms: 400, commands: [*first], expect: {hits: []}}
      - {ms: 450, commands: [*second], expect: *once}

  - name: SwingsBegunInTheAirCannotBeBanked
    tick_rates: [30, 64, 128]
    setup: *setup
    frames:
      - {<<: *apart, commands: [*first]}
      - {ms: 500, commands: [*second]}
      - {ms: 1000, commands: [*third]}
      - {ms: 1200, poses: [*near], commands: [*first, *second, *third], expect: {damages: [{command_id: 6}]}}

  - name: ChangingWeaponUnderOneIdKeepsThatWeaponsRate
    tick_rates: [30, 64, 128]
    setup: *setup
    frames:
      - {<<: *apart, commands: [{actor_id: 1, sweep: {weapon: knife, swing_id: 9}}, *first]}
      - {ms: 200, poses: [*near], commands: [&stab {actor_id: 1, sweep: {weapon: knife, swing_id: 1}}], expect: *refused}
      - {ms: 500, commands: [*stab, *first], expect: {damages: [{amount: 20}]}}

  - name: RefusedSweepsNeitherBeginASwingNorEndOrDisplaceOne
    tick_rates: [30, 64, 128]
    setup: *setup
    frames:
      - <<: *apart
        commands:
          - *first
          - *second
          - *third
          - {actor_id: 1, sweep: {weapon: claws, swing_id: 4}}
          - {actor_id: 1, sweep: {weapon: claws, swing_id: 5}}
        expect: {verdicts: [*ok, *fast, *fast, *fast, *fast]}
      - {ms: 200, poses: [*near], commands: [*second, *first], expect: {<<: *once, verdicts: [*fast, *ok]}}
