# What is left of a move that is stopped, or whose weapon is put away. The chop strikes from 100 to 300 ms and lasts
# for 800. The cut is the same, but can be cancelled from 500 to 700.
shared:
  setup: &setup
    ruleset:
      tags: [State.Busy]
      rigs: [{id: ball, hitboxes: [{name: ball, sphere: {radius: 0.5}}]}]
      archetypes: [{id: ball, rig: ball, loadout: [axe, gun], must_equip: true, movesets: [common]}]
      weapons:
        - {id: axe, damage: 20, melee: {reach: 2}, movesets: [axe]}
        - {id: gun, damage: 10, hitscan: {range: 50}}
      actions:
        - {id: chop, granted_tags: [State.Busy]}
        - {id: cut, granted_tags: [State.Busy]}
        - {id: volley, granted_tags: [State.Busy]}
        - {id: roll, granted_tags: [State.Busy]}
        - {id: guard, granted_tags: [State.Busy], held: true}
      movesets:
        - id: axe
          moves:
            - &chop_move {action: chop, duration_ms: 800, active: {from_ms: 100, to_ms: 300}}
            - {<<: *chop_move, action: cut, combo: {from_ms: 500, to_ms: 700}}
        - id: common
          moves:
            - {action: volley, duration_ms: 800, moments: [{at_ms: 100, launch: gun}, {at_ms: 300, launch: gun}]}
            - {action: roll, duration_ms: 800, invulnerable: {from_ms: 100, to_ms: 500}}
            - {action: guard, guard: {}}
  timed: &timed {setup: *setup, tick_rates: [30, 64, 128]}
  start: &start
    ms: 0
    spawns: [{actor_id: 1, archetype: ball}, {actor_id: 2, archetype: ball}]
    poses: [{actor_id: 1}, &near {actor_id: 2, position: [1.5, 0, 0]}]
  commands:
    - &chop {actor_id: 1, activate: {action: chop}}
    - &stop_chop {actor_id: 1, stop: {action: chop}}
    - &cut {actor_id: 1, activate: {action: cut}}
    - &stop_cut {actor_id: 1, stop: {action: cut}}
    - &roll {actor_id: 1, activate: {action: roll}}
    - &to_gun {actor_id: 1, equip: {weapon: gun}}
    - &to_axe {actor_id: 1, equip: {weapon: axe}}
  shot_back: &shot_back [{actor_id: 2, equip: {weapon: gun}}, {actor_id: 2, fire: {weapon: gun, direction: [-1, 0, 0]}}]
  verdicts: [&ok {outcome: ACCEPTED}, &refused {outcome: BUSY}]
  mirrors: [&busy {1: {tags: {State.Busy: 1}}}, &free {1: {tags: {State.Busy: 0}}}]
scenarios:
  - name: StopAfterTheBlowKeepsTheRecoveryAndItsTags
    <<: *timed
    frames:
      - {<<: *start, commands: [*chop]}
      - ms: 110
        commands: [*stop_chop, *chop]
        expect: {verdicts: [*ok, *refused], damages: [{amount: 20}], cosmetics: {actions: []}}
      - {ms: 799, commands: [*stop_chop, *roll], expect: {verdicts: [*ok, *refused]}, mirror: *busy}
      - {ms: 810, expect: {cosmetics: {actions: [{phase: ENDED, time_us: 800000}]}}, mirror: *free}

  - name: StoppedSwingSparesWhoeverWalksIntoItsWindow
    <<: *timed
    frames:
      - {<<: *start, poses: [{actor_id: 1}, {actor_id: 2, position: [9, 0, 0]}], commands: [*chop]}
      - {ms: 150, commands: [*stop_chop]}
      - {ms: 200, poses: [*near], expect: {hits: []}, mirror: *busy}
      - {ms: 900, expect: {hits: []}}

  - name: StoppedMoveHasNoMoreMoments
    <<: *timed
    frames:
      - {<<: *start, commands: [{actor_id: 1, activate: {action: volley}}]}
      - {ms: 200, commands: [{actor_id: 1, stop: {action: volley}}], expect: {damages: [{amount: 10}]}}
      - {ms: 799, expect: {cosmetics: {shots: []}}, mirror: *busy}
      - {ms: 800, mirror: *free}

  - name: StoppedRollDefendsNoMore
    <<: *timed
    frames:
      - {<<: *start, commands: [*roll]}
      - {ms: 150, commands: *shot_back, expect: {damages: []}}
      - {ms: 200, commands: [{actor_id: 1, stop: {action: roll}}]}
      - {ms: 210, commands: *shot_back, expect: {damages: [{target_id: 1, amount: 10}]}, mirror: *busy}

  - name: RecoveryEndsWhenTheComboWindowOpens
    <<: *timed
    frames:
      - {<<: *start, commands: [*cut]}
      - {ms: 200, commands: [*stop_cut]}
      - {ms: 499, commands: [*cut], expect: {verdicts: [*refused]}, mirror: *busy}
      - {ms: 510, expect: {cosmetics: {actions: [{phase: ENDED, time_us: 500000}]}}, mirror: *free}

  - name: StopInsideTheComboWindowEndsTheMoveAndOneAfterItDoesNot
    <<: *timed
    frames:
      - {<<: *start, commands: [*cut]}
      - {ms: 600, commands: [*stop_cut], mirror: *free}
      - {ms: 1000, commands: [*cut]}
      - {ms: 1701, commands: [*stop_cut], mirror: *busy}
      - {ms: 1800, mirror: *free}

  - name: WindUpEndsAtOnce
    <<: *timed
    frames:
      - {<<: *start, commands: [*chop]}
      - {ms: 99, commands: [*stop_chop], expect: {cosmetics: {actions: [{phase: ENDED}]}}, mirror: *free}
      - {ms: 99, commands: [*roll]}
      - {ms: 400, expect: {hits: []}}

  - name: HeldActionEndsAtOnce
    <<: *timed
    frames:
      - {<<: *start, commands: [{actor_id: 1, activate: {action: guard}}]}
      - {ms: 200, commands: [{actor_id: 1, stop: {action: guard}}], mirror: *free}
      - {ms: 200, commands: [*chop]}

  - name: SwappingAwayAndBackKeepsTheRecovery
    <<: *timed
    frames:
      - {<<: *start, commands: [*chop]}
      - ms: 110
        commands: [*to_gun, *to_axe, *chop]
        expect: {verdicts: [*ok, *ok, *refused], cosmetics: {actions: [{phase: INTERRUPTED}]}}
      - {ms: 799, commands: [*to_gun, *to_axe, *stop_chop, *chop], expect: {verdicts: [*ok, *ok, *ok, *refused]}, mirror: *busy}
      - {ms: 800, commands: [*chop], expect: {cosmetics: {actions: [{phase: STARTED}]}}}

  - name: DroppingTheWeaponKeepsTheRecovery
    <<: *timed
    frames:
      - {<<: *start, commands: [*chop]}
      - {ms: 110, commands: [{actor_id: 1, take_item: {item: axe}}, *roll], expect: {verdicts: [*ok, *refused]}}
      - {ms: 799, mirror: *busy}
      - {ms: 800, mirror: *free}
