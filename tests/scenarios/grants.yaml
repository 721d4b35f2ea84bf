# Actions that are granted and taken away.
shared:
  setup: &setup
    ruleset:
      tags: [Move]
      weapons: [{id: sword, melee: {reach: 1}, movesets: [sword]}]
      actions:
        - {id: blink, tags: [Move], needs_grant: true}
        - {id: sprint, tags: [Move], held: true}
        - {id: heal}
        - {id: parry}
      movesets:
        - {id: legs, moves: [{action: blink}, {action: sprint}]}
        - {id: sword, moves: [{action: parry}]}
        - {id: priest, moves: [{action: heal, cue: prayer}]}
      archetypes: [{id: hero, movesets: [legs]}]
  start: &start {ms: 0, spawns: [{actor_id: 1, archetype: hero}]}
  commands:
    - &blink {actor_id: 1, activate: {action: blink}}
    - &sprint {actor_id: 1, activate: {action: sprint}}
    - &heal {actor_id: 1, activate: {action: heal}}
  saved: &saved {format_version: 1, archetype: hero, granted_actions: [blink], revoked_actions: [sprint]}

scenarios:
  - name: ActionThatNeedsAGrantIsRefusedUntilItHasOne
    setup: *setup
    frames:
      - <<: *start
        commands: [*blink, {actor_id: 1, set_actions: {grant: [blink]}}, *blink]
        expect:
          verdicts: [{outcome: NOT_GRANTED, detail: blink}, {outcome: ACCEPTED}, {outcome: ACCEPTED}]
          changes: [{actions: [{action: blink, granted: true}]}]
      - {ms: 10, commands: [{reset_round: {}}, *blink], expect: {changes: []}}
      - {<<: *start, ms: 20, commands: [*blink], expect: {verdicts: [{outcome: NOT_GRANTED}]}}

  - name: TagPassesOverAnActionThatIsNotGranted
    setup: *setup
    frames:
      - <<: *start
        commands: [{actor_id: 1, activate: {tag: Move}}, {actor_id: 1, activate: {tag: Move}}]
        expect: {verdicts: [{outcome: ACCEPTED}, {outcome: BUSY}], cosmetics: {actions: [{action: sprint}]}}

  - name: GrantBringsAMoveFromAnotherArchetypeButNotFromAWeapon
    setup: *setup
    frames:
      - <<: *start
        commands: [*heal, {actor_id: 1, set_actions: {grant: [heal, parry]}}, *heal, {actor_id: 1, activate: {action: parry}}]
        expect: {verdicts: [{outcome: NO_MOVE}, {}, {outcome: ACCEPTED}, {outcome: NO_MOVE}], cosmetics: {actions: [{cue: prayer}, {}]}}

  - name: LosingAnActionInterruptsIt
    setup: *setup
    frames:
      - {<<: *start, commands: [*sprint]}
      - ms: 10
        commands: [{actor_id: 1, set_actions: {revoke: [sprint]}}, *sprint]
        expect:
          verdicts: [{outcome: ACCEPTED}, {outcome: NOT_GRANTED}]
          cosmetics: {actions: [{phase: INTERRUPTED}]}
          changes: [{actions: [{action: sprint, granted: false}]}]

  - name: UnknownActionChangesNothing
    setup: *setup
    frames:
      - <<: *start
        commands: [{actor_id: 1, set_actions: {grant: [blink], revoke: [fly]}}, *blink]
        expect: {verdicts: [{outcome: UNKNOWN_ACTION}, {outcome: NOT_GRANTED}]}

  - name: GrantsAreSavedAndLoaded
    setup: *setup
    frames:
      - <<: *start
        commands: [{actor_id: 1, set_actions: {grant: [blink], revoke: [sprint]}}, {actor_id: 1, export_actor: {}}]
        expect: {verdicts: [{}, {saved: *saved}]}
      - ms: 10
        spawns: [{actor_id: 1, saved: *saved}, {actor_id: 2, saved: {<<: *saved, granted_actions: [fly]}}]
        commands: [*blink, *sprint]
        expect:
          verdicts: [{outcome: ACCEPTED}, {outcome: NOT_GRANTED}]
          changes: [{actions: [{action: blink, granted: true}, {action: sprint, granted: false}]}]
          problems: [{kind: SPAWN, detail: 'no action "fly"'}]
