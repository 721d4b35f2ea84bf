# Where an actor's hitboxes were. The body has a head on a bone, and a trunk and a shield on its root.
shared:
  setup: &setup
    ruleset:
      tags: [Hit.Zone.Head]
      rigs:
        - id: body
          bones: [head]
          hitboxes:
            - {name: head, bone: head, tags: [Hit.Zone.Head], sphere: {radius: 0.1}}
            - {name: trunk, capsule: {b: [0, 0, 1], radius: 0.2}}
            - {name: shield, box: {center: [1, 0, 1], half_extents: [0.1, 0.3, 0.5]}}
      archetypes: [{id: body, rig: body, max_health: 100}]
  start: &start
    ms: 0
    spawns: [{actor_id: 2, archetype: body, life: 1}]
    poses: [{actor_id: 2, position: [10, 0, 0], bones: [0, 0, 1.6, 0, 0, 0, 1]}]
  ask: &ask {hitboxes: {actor_id: 2}}

scenarios:
  - name: HitboxesAreBlendedToTheRewindTime
    setup: *setup
    frames:
      - *start
      - ms: 100
        poses: [{actor_id: 2, position: [10, 4, 0], bones: [0, 0, 1.2, 0, 0, 0, 1]}]
        commands: [{client_time_us: 25000, query: *ask}]
        expect:
          verdicts:
            - query:
                life: 1
                hitboxes:
                  - {name: head, zone: Hit.Zone.Head, sphere: {center: [10, 1, 1.5], radius: 0.1}}
                  - {name: trunk, zone: "", capsule: {a: [10, 1, 0], b: [10, 1, 1], radius: 0.2}}
                  - {name: shield, box: {center: [11, 1, 1], half_extents: [0.1, 0.3, 0.5], rotation: [0, 0, 0, 1]}}

  - name: HitboxesFollowRotationAndScaleAndLeaveOutTheHidden
    setup: *setup
    frames:
      - <<: *start
        poses: [{actor_id: 2, rotation: [0, 0, 1, 0], scale: 2, hidden: {hitboxes: [head, trunk]}}]
        commands: [{actor_id: 2, query: *ask}]
        expect:
          verdicts:
            - query: {hitboxes: [{box: {center: [-2, 0, 2], half_extents: [0.2, 0.6, 1], rotation: [0, 0, 1, 0]}}]}

  - name: HitboxesAreOnTheLineThatTheClientDrew
    setup: *setup
    frames:
      - *start
      - {ms: 50, poses: [{actor_id: 2, position: [11, 1, 0]}]}
      - ms: 100
        poses: [{actor_id: 2, position: [10, 2, 0]}]
        commands:
          - {client_time_us: 50000, query: *ask}
          - {client_time_us: 50000, drawn_between: {from_us: 0, to_us: 100000}, query: *ask}
        expect:
          verdicts:
            - query: {hitboxes: [{sphere: {center: [11, 1, 1.6]}}, {}, {}]}
            - query: {hitboxes: [{sphere: {center: [10, 1, 1.6]}}, {}, {}]}

  - name: HitboxesAreThoseOfTheLifeThatCouldBeHitThen
    setup: *setup
    frames:
      - *start
      - {ms: 50, deaths: [2]}
      - ms: 100
        spawns: [{actor_id: 2, archetype: body, life: 2}]
        poses: [{actor_id: 2, position: [-5, 0, 0]}]
        commands: [{client_time_us: 20000, query: *ask}, {client_time_us: 70000, query: *ask}, {query: *ask}]
        expect:
          verdicts:
            - query: {life: 1, hitboxes: [{sphere: {center: [10, 0, 1.6]}}, {}, {}]}
            - {outcome: ACCEPTED, query: {hitboxes: []}}
            - query: {life: 2, hitboxes: [{sphere: {center: [-5, 0, 0]}}, {}, {}]}

  - name: ALeaverIsFoundUntilTheWindowHasPassed
    setup: *setup
    tick_rates: [60]
    frames:
      - *start
      - ms: 100
        despawns: [2]
        commands: [{client_time_us: 20000, query: *ask}, {query: {hitboxes: {actor_id: 9}}}]
        expect: {verdicts: [{query: {life: 1}}, {outcome: UNKNOWN_ACTOR, query: null}]}
      - {ms: 1000, commands: [{query: *ask}], expect: {verdicts: [{outcome: UNKNOWN_ACTOR}]}}
