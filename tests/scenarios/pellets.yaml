# Shots of many pellets, and what the cosmetic batch says of a shot.
shared:
  rules: &rules
    rigs:
      - {id: ball, hitboxes: [{name: ball, sphere: {radius: 0.5}, surface: flesh}]}
      - {id: plate, hitboxes: [{name: plate, box: {half_extents: [0.01, 1, 1]}}]}
    archetypes: [{id: ball, rig: ball, max_health: 20, any_weapon: true}, {id: plate, rig: plate}]
    weapons:
      - &shotgun
        {id: shotgun, damage: 8.5, pellets: 10, spread: {half_angle_degrees: 5}, hitscan: {range: 40}, cue: boom}
      - {<<: *shotgun, id: ring, spread: {half_angle_degrees: 20, density: {points: [[0.9, 0], [1, 1]]}}}
      - {<<: *shotgun, id: choke, spread: {half_angle_degrees: 20, density: {points: [[0, 900], [0.25, 0]]}}}
      - {id: rifle, damage: 1, hitscan: {range: 40}}
  wall: &wall {blocks: [{box: {center: [31, 0, 0], half_extents: [1, 20, 20]}, surface: brick}]}
  start: &start
    ms: 0
    spawns: [{actor_id: 1, archetype: ball}, {actor_id: 2, archetype: ball}, {actor_id: 3, archetype: ball}]
    poses: [{actor_id: 1}, {actor_id: 2, position: [10, 0, 0]}, {actor_id: 3, position: [0, 10, 0]}]
  plate: &plate
    ms: 0
    spawns: [{actor_id: 1, archetype: ball}, {actor_id: 2, archetype: plate}]
    poses: [{actor_id: 1}, {actor_id: 2, position: [10, 0, 0]}]
  x: &x {direction: [1, 0, 0]}
  y: &y {direction: [0, 1, 0]}
  brick: &b {surface: brick, normal: [-1, 0, 0], point: {x: 30}, actor_id: 0}
scenarios:
  - name: TenPelletsIntoAWallAreTenImpactsInOneEntry
    tolerance: 1e-4
    setup: {ruleset: *rules, level: *wall}
    frames:
      - ms: 0
        spawns: [{actor_id: 1, archetype: ball}]
        poses: [{actor_id: 1}]
        commands: [{id: 77, actor_id: 1, fire: {<<: *x, weapon: shotgun}}]
        expect:
          verdicts: [{outcome: ACCEPTED, half_angle_degrees: 5}]
          cosmetics:
            shots:
              - {command_id: 77, shooter_id: 1, cue: boom, misses: [], impacts_only: false,
                 impacts: [*b, *b, *b, *b, *b, *b, *b, *b, *b, *b]}

  - name: OneBatchHoldsEveryAcceptedShotWithItsImpactsAndMisses
    tolerance: 1e-4
    setup: {ruleset: *rules}
    frames:
      - <<: *start
        commands:
          - {actor_id: 1, fire: {<<: *x, weapon: rifle}}
          - {actor_id: 1, fire: {weapon: rifle}}
          - {actor_id: 3, fire: {weapon: rifle, direction: [0, 3, 4]}}
        expect:
          verdicts: [{outcome: ACCEPTED}, {outcome: MALFORMED}, {outcome: ACCEPTED}]
          cosmetics:
            shots:
              - {cue: rifle, impacts: [{point: [9.5, 0, 0], surface: flesh, actor_id: 2}], misses: [], recoil: null}
              - {shooter_id: 3, origin: [0, 10, 0], impacts: [], misses: [[0, 34, 32]]}
      - {ms: 20, expect: {cosmetics: {shots: []}, hits: [], changes: []}}

  - name: PelletsAreRoundedSinglyAndSummedForEachVictim
    setup: {ruleset: {<<: *rules, rounding: FLOOR}}
    frames:
      - <<: *start
        commands: [{actor_id: 1, fire: {weapon: shotgun, pellets: [*y, *x, *x, *x, *x]}}]
        expect:
          hits: [{pellet: 0, target_id: 3}, {pellet: 1}, {pellet: 2}, {pellet: 3}, {pellet: 4, damage: 8}]
          damages: [{target_id: 3, amount: 8, health_left: 12}, {target_id: 2, amount: 32, fatal: true}]
          cosmetics: {deaths: [{actor_id: 2}]}

  - name: GamesOwnLevelStopsAPelletAtBlockedAt
    tolerance: 1e-4
    setup: {ruleset: *rules}
    frames:
      - <<: *start
        commands:
          - {actor_id: 1, fire: {weapon: shotgun, pellets: [{<<: *x, blocked_at: 9}, {<<: *x, blocked_at: 10}]}}
        expect:
          hits: [{pellet: 1}]
          cosmetics: {shots: [{impacts: [{point: [9, 0, 0], actor_id: 0}, {actor_id: 2}]}]}

  - name: EveryPelletStaysInsideTheConeWhichTheGameMayReplace
    setup: {ruleset: *rules}
    frames:
      - <<: *plate
        # 10 tan 5 degrees is 0.87, and the plate reaches 1 each way.
        commands:
          - {actor_id: 1, fire: {<<: *x, weapon: shotgun}}
          - {actor_id: 1, fire: {<<: *x, weapon: ring, half_angle_degrees: 0}}
        expect: {verdicts: [{half_angle_degrees: 5}, {half_angle_degrees: 0}], damages: [{amount: 85}, {amount: 85}]}

  - name: DensityCurveEmptiesOrCrowdsTheCentre
    setup: {ruleset: *rules}
    frames:
      - <<: *plate
        # The ring's pellets land over 3 from the centre, and the choke's within 0.91.
        commands: [{actor_id: 1, fire: {<<: *x, weapon: ring}}, {actor_id: 1, fire: {<<: *x, weapon: choke}}]
        expect: {damages: [{weapon: choke, amount: 85}]}
