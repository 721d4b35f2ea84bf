# Rays, overlaps, sight and the nearest hostile. Bodies are balls of radius 0.5; a wall fills y = 2 to 3.
shared:
  rules: &rules
    rigs:
      - {id: ball, hitboxes: [{name: ball, surface: flesh, sphere: {radius: 0.5}}]}
      - {id: door, hitboxes: [{name: door, box: {half_extents: [0.1, 1, 1]}}]}
    archetypes:
      - {id: ball, rig: ball, max_health: 100, loadout: [gun]}
      - {id: door, rig: door, obstacle: true}
    weapons: [{id: gun, damage: 10, hitscan: {range: 100}}]
  setup: &setup
    ruleset: *rules
    level: {blocks: [{surface: brick, box: {center: [0, 2.5, 0], half_extents: [2, 0.5, 2]}}]}
  # 1 asks. 2 is its ally, 3 an enemy behind the ally, 4 a nearer enemy behind the wall, and 5 a door.
  start: &start
    ms: 0
    spawns:
      - {actor_id: 1, archetype: ball, team: 1}
      - {actor_id: 2, archetype: ball, team: 1, life: 7}
      - {actor_id: 3, archetype: ball, team: 2}
      - {actor_id: 4, archetype: ball, team: 2}
      - {actor_id: 5, archetype: door}
    poses:
      - {actor_id: 1}
      - {actor_id: 2, position: [3, 0, 0]}
      - {actor_id: 3, position: [8, 0, 0]}
      - {actor_id: 4, position: [0, 5, 0]}
      - {actor_id: 5, position: [-2, 0, 0]}
  commands:
    - &ray {actor_id: 1, query: {ray: {direction: [2, 0, 0], range: 100}}}
    - &nearest {actor_id: 1, query: {nearest_hostile: {range: 100}}}
    - &behind {actor_id: 1, query: {line_of_sight: {to: [-5, 0, 0]}}}
  answers:
    - &none {outcome: ACCEPTED, query: {found: []}}
    - &clear {outcome: ACCEPTED, query: {clear: true}}
    - &hidden {outcome: ACCEPTED, query: {clear: false}}

scenarios:
  - name: RayFindsTheFirstBodyOrWallInRange
    setup: *setup
    frames:
      - <<: *start
        commands:
          - *ray
          - {actor_id: 1, query: {ray: {direction: [0, 1, 0], range: 100}}}
          - {actor_id: 1, query: {ray: {direction: [1, 0, 0], range: 2.49}}}
        expect:
          verdicts:
            - query:
                found: [{actor_id: 2, life: 7, hitbox: ball, surface: flesh, point: [2.5, 0, 0],
                         normal: [-1, 0, 0], distance: 2.5}]
            - query: {found: [{actor_id: 0, surface: brick, point: [0, 2, 0], normal: [0, -1, 0], distance: 2}]}
            - *none

  - name: WithNoAskerNobodyIsLeftOut
    setup: *setup
    frames:
      - <<: *start
        commands: [{<<: *ray, actor_id: 0}]
        expect: {verdicts: [{query: {found: [{actor_id: 1, distance: 0}]}}]}

  - name: RayIsAnsweredAtTheRewindTime
    setup: *setup
    frames:
      - *start
      - ms: 100
        poses: [{actor_id: 2, position: [7, 0, 0]}]
        commands: [{<<: *ray, client_time_us: 25000}]
        expect: {verdicts: [{rewind: {used_us: 25000}, query: {found: [{distance: 3.5}]}}]}

  - name: OverlapListsNearestFirstAndIgnoresWalls
    setup: *setup
    frames:
      - <<: *start
        commands:
          - {actor_id: 1, query: {overlap: {radius: 4.5}}}
          - {actor_id: 1, query: {overlap: {radius: 1.89}}}
        expect:
          verdicts:
            - query: {found: [{actor_id: 5, distance: 1.9}, {actor_id: 2, distance: 2.5},
                              {actor_id: 4, distance: 4.5, point: [0, 4.5, 0]}]}
            - *none

  - name: WallsAndDoorsBlockSightAndBodiesDoNot
    setup: *setup
    frames:
      - <<: *start
        commands:
          - {actor_id: 1, query: {line_of_sight: {to: [8, 0, 0]}}}
          - {actor_id: 1, query: {line_of_sight: {to: [0, 5, 0]}}}
          - {actor_id: 1, query: {line_of_sight: {to: [0, 2, 0]}}}
          - *behind
        expect: {verdicts: [*clear, *hidden, *clear, *hidden]}

  - name: SightMeetsADoorWhereItWas
    setup: *setup
    frames:
      - *start
      - ms: 100
        poses: [{actor_id: 5, position: [-2, 0, 4]}]
        commands: [{<<: *behind, client_time_us: 20000}, {<<: *behind, client_time_us: 30000}]
        expect: {verdicts: [*hidden, *clear]}

  - name: NearestHostileSkipsAlliesAndObstacles
    setup: *setup
    frames:
      - <<: *start
        commands:
          - *nearest
          - {actor_id: 1, query: {nearest_hostile: {range: 100, in_sight: true}}}
          - {actor_id: 1, query: {nearest_hostile: {range: 4.49}}}
        expect:
          verdicts:
            - query: {found: [{actor_id: 4, distance: 4.5}]}
            - query: {found: [{actor_id: 3, distance: 7.5, point: [7.5, 0, 0]}]}
            - *none

  - name: NearestHostileIsNeverSomeoneWhoHasSinceDied
    setup: *setup
    frames:
      - *start
      - {ms: 100, deaths: [4]}
      - ms: 150
        commands: [{<<: *nearest, client_time_us: 50000}]
        expect: {verdicts: [{query: {found: [{actor_id: 3}]}}]}

  - name: ActorsWithNoTeamAreHostileToEachOther
    setup: *setup
    frames:
      - ms: 0
        spawns: [{actor_id: 1, archetype: ball}, {actor_id: 2, archetype: ball}]
        poses: [{actor_id: 1}, {actor_id: 2, position: [3, 0, 0]}]
        commands: [*nearest]
        expect: {verdicts: [{query: {found: [{actor_id: 2}]}}]}

  - name: QueryChangesNothingAndCostsNoRewind
    setup: *setup
    frames:
      - *start
      - ms: 200
        commands: [{<<: *ray, client_time_us: 200000}]
        expect: {hits: [], changes: [], cosmetics: {shots: []}}
      - ms: 200
        commands: [{actor_id: 1, client_time_us: 0, fire: {weapon: gun, direction: [1, 0, 0]}}]
        expect: {verdicts: [{rewind: {used_us: 0, limit: UNSPECIFIED}}]}

  - name: LateQueryIsClampedWhateverThePolicy
    setup: {ruleset: {<<: *rules, fairness: {late_policy: REJECT}}}
    frames:
      - *start
      - ms: 1000
        commands: [{<<: *ray, client_time_us: 0}]
        expect: {verdicts: [{outcome: ACCEPTED, rewind: {used_us: 750000, limit: WINDOW}}]}

  - name: EachBadQueryHasItsOwnOutcome
    setup: *setup
    frames:
      - ms: 0
        spawns: [{actor_id: 1, archetype: ball}]
        commands:
          - {query: {}}
          - {query: {ray: {range: 1}}}
          - {query: {overlap: {radius: -1}}}
          - {query: {line_of_sight: {to: [2000000000, 0, 0]}}}
          - {<<: *ray, actor_id: 9}
          - {<<: *nearest, actor_id: 0}
          - *nearest
        expect:
          verdicts: [{outcome: MALFORMED}, {outcome: MALFORMED, detail: direction},
                     {outcome: MALFORMED, detail: radius}, {outcome: MALFORMED}, {outcome: UNKNOWN_ACTOR},
                     {outcome: UNKNOWN_ACTOR}, {outcome: BAD_ORIGIN}]
