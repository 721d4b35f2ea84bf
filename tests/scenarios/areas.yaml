# What outcomes leave in the world. Balls have a radius of 0.5.
shared:
  rules: &rules
    tags: [Quad, Slowed]
    rigs: [{id: ball, hitboxes: [{name: ball, sphere: {radius: 0.5}}]}]
    archetypes: [{id: ball, rig: ball, max_health: 200, attributes: {Health: 150}, any_weapon: true}]
    pools: [{id: fires, size: 3, max_per_owner: 2}]
    damage: {source_tag_multipliers: {Quad: 4}}
    effects: [{id: burn, duration_ms: 300, period_ms: 70, damage: 1, max_stacks: 1}]
    areas:
      - {id: fire, radius: 2, drop: 3, lifetime_ms: 1000, period_ms: 250, outcomes: [{damage: 10}], pool: fires}
      - {id: embers, radius: 2, lifetime_ms: 1000, period_ms: 250, outcomes: [{effect: burn}]}
      - {id: field, cue: glow, radius: 20, lifetime_ms: 1000, period_ms: 500, outcomes: [{heal: 15}]}
      - {id: smoke, radius: 2, lifetime_ms: 1000, blocks_sight: ENEMIES}
      - {id: mine, radius: 1, lifetime_ms: 9000, period_ms: 50, trigger: {weapon: charge, arm_ms: 500}}
    weapons:
      - {id: molotov, projectile: {speed: 100, lifetime_ms: 100}, contacts: {enemy: PASS}, outcomes: [{area: fire}]}
      - {id: embers, extends: molotov, outcomes: [{area: embers}]}
      - {id: field, extends: molotov, outcomes: [{area: field}]}
      - {id: smoke, extends: molotov, outcomes: [{area: smoke}]}
      - {id: mine, extends: molotov, outcomes: [{area: mine}]}
      - {id: charge, hitscan: {range: 1}, blast: {damage: 100, outer_radius: 4}}
      - {id: igniter, damage: 1, hitscan: {range: 100}, outcomes: [{area: fire, when: {victim: [ENEMY]}}, {area: field, to: SOURCE}]}
  setup: &setup {ruleset: *rules}
  timed: &timed {setup: *setup, tick_rates: [30, 64, 128]}
  spawns:
    - &one {actor_id: 1, archetype: ball, team: 1}
    - &two {actor_id: 2, archetype: ball, team: 2}
    - &ally {actor_id: 3, archetype: ball, team: 1}
  poses: [&p1 {actor_id: 1}, &p2 {actor_id: 2, position: [11, 0, 0]}, &p3 {actor_id: 3, position: [10, 1, 0]}]
  start: &start {ms: 0, spawns: [*one, *two], poses: [*p1, *p2]}
  commands:
    - &molotov {actor_id: 1, fire: {weapon: molotov, direction: [1, 0, 0]}}
    - &place {actor_id: 1, explode: {weapon: molotov, center: [50, 0, 0]}}
    - &smoke {actor_id: 1, explode: {weapon: smoke, center: [5, 0, 0]}}
    - &look {actor_id: 2, query: {line_of_sight: {from: [11, 0, 0], to: [0, 0, 0]}}}

scenarios:
  - name: FireBeginsWhereTheProjectileEndsAndTicksToItsLastMoment
    <<: *timed
    frames:
      - {<<: *start, commands: [*molotov]}
      - ms: 349
        expect:
          hits: []
          cosmetics: {areas: [{area_id: 2, owner_id: 1, cue: fire, time_us: 100000, ends_us: 1100000, center: [10, 0, 0], radius: 2, ended: false}]}
          pools: [{pool: fires, left: 2}]
      - {ms: 350, expect: {damages: [{command_id: 1, source_id: 1, cause: AREA, weapon: fire, amount: 10}]}}
      - ms: 3000
        expect: {cosmetics: {areas: [{area_id: 2, time_us: 1100000, ended: true}]}, pools: [{left: 3}]}
        mirror: {2: {attributes: {Health: 110}}}

  - name: AreaMeetsARunnerWhereItWasAtEachTick
    <<: *timed
    poses_every_tick: true
    frames:
      # It is inside from 287.5 to 612.5 ms, and so for the ticks at 350 and 600.
      - {<<: *start, poses: [*p1, {actor_id: 2, position: [10, -6.923, 0]}], commands: [*molotov]}
      - {ms: 1300, poses: [{actor_id: 2, position: [10, 13.077, 0]}], mirror: {2: {attributes: {Health: 130}}}}

  - name: EffectsOfAnAreaAddUpTheSameAtAnyTickRate
    <<: *timed
    frames:
      # It burns from 350 to 1400 ms.
      - {<<: *start, commands: [{actor_id: 1, fire: {weapon: embers, direction: [1, 0, 0]}}]}
      - {ms: 3000, mirror: {2: {attributes: {Health: 135}}}}

  - name: RewoundAreaCatchesUpOnWhereActorsWere
    setup: {ruleset: {<<: *rules, fairness: {max_rewind_ms: 400}}}
    frames:
      - *start
      - {ms: 960, poses: [*p2]}
      - ms: 1000
        poses: [{actor_id: 2, position: [30, 0, 0]}]
        commands: [{<<: *molotov, client_time_us: 600000}]
        expect: {damages: [{target_id: 2, amount: 10}], cosmetics: {areas: [{time_us: 700000}]}}

  - name: AreaKeepsItsOwnersBuffAndTeamAfterItHasLeft
    <<: *timed
    frames:
      - {ms: 0, spawns: [*one, *two, *ally], poses: [*p1, *p2, *p3], commands: [{actor_id: 1, set_tags: {add: [Quad]}}, *molotov]}
      - {ms: 50, despawns: [1]}
      - {ms: 400, expect: {damages: [{source_id: 1, target_id: 2, amount: 40}]}}

  - name: FieldHealsItsOwnerAndAlliesAndPassesEnemiesBy
    <<: *timed
    frames:
      - {ms: 0, spawns: [*one, *two, *ally], poses: [*p1, *p2, *p3], commands: [{actor_id: 1, explode: {weapon: field}}]}
      - ms: 500
        expect: {hits: [{target_id: 1}, {target_id: 3}], heals: [{target_id: 1, weapon: field, amount: 15}, {target_id: 3}]}
      - {ms: 2000, mirror: {2: {attributes: {Health: 150}}, 3: {attributes: {Health: 180}}}}

  - name: FireDropsToTheFloorAndDoesNotBurnThroughAWall
    tolerance: 0.001
    setup:
      ruleset: *rules
      level: {blocks: [{box: {center: [0, 0, -2], half_extents: [99, 99, 1]}}, {box: {center: [10.2, 0, 0], half_extents: [0.05, 9, 9]}}]}
    frames:
      - {ms: 0, spawns: [*one, *two, {<<: *ally, team: 2}], poses: [*p1, *p2, {actor_id: 3, position: [9, 0, 0]}], commands: [*molotov]}
      - {ms: 400, expect: {cosmetics: {areas: [{center: [10, 0, -1]}]}, hits: [{target_id: 3}]}}

  - name: AreaIsLeftAtTheVictimOrAtTheSource
    setup: *setup
    frames:
      - <<: *start
        commands: [{actor_id: 1, fire: {weapon: igniter, direction: [0, 1, 0]}}, {actor_id: 1, fire: {weapon: igniter, direction: [1, 0, 0]}}]
        expect:
          hits: [{factors: [{name: base}, {name: fire}, {name: field}]}]
          cosmetics: {areas: [{cue: fire, center: [11, 0, 0]}, {cue: glow, center: [0, 0, 0]}]}

  - name: FullPoolEndsTheOwnersOldestAndThenAnyones
    setup: *setup
    frames:
      - {<<: *start, commands: [{<<: *place, actor_id: 2}, *place, *place], expect: {pools: [{left: 0}]}}
      - {ms: 10, commands: [*place], expect: {cosmetics: {areas: [{area_id: 2, ended: true, time_us: 10000}, {area_id: 4}]}, pools: []}}
      - {ms: 20, commands: [{<<: *place, actor_id: 0}], expect: {cosmetics: {areas: [{area_id: 1, ended: true}, {area_id: 5}]}}}

  - name: SmokeBlocksEnemiesSightAndNoShot
    setup: *setup
    frames:
      - <<: *start
        commands:
          - *smoke
          - *look
          - {<<: *look, actor_id: 1}
          - {actor_id: 2, query: {nearest_hostile: {range: 50, in_sight: true}}}
          - {actor_id: 2, query: {ray: {origin: [11, 0, 0], direction: [-1, 0, 0], range: 50}}}
          - {actor_id: 2, query: {line_of_sight: {from: [11, 2.1, 0], to: [0, 2.1, 0]}}}
        expect:
          verdicts: [{}, {query: {clear: false}}, {query: {clear: true}}, {query: {found: []}}, {query: {found: [{actor_id: 1}]}}, {query: {clear: true}}]

  - name: SmokeIsRewound
    setup: *setup
    frames:
      - *start
      - {ms: 500, commands: [*smoke, {<<: *look, client_time_us: 499000}], expect: {verdicts: [{}, {query: {clear: true}}]}}
      - {ms: 1550}
      - {ms: 1600, commands: [*look, {<<: *look, client_time_us: 1499000}], expect: {verdicts: [{query: {clear: true}}, {query: {clear: false}}]}}

  - name: MineWaitsToBeArmedAndForAnEnemy
    <<: *timed
    frames:
      - {ms: 0, spawns: [*one, *two, *ally], poses: [*p1, *p2, *p3], commands: [{actor_id: 1, explode: {weapon: mine, center: [10, 0, 0]}}]}
      - {ms: 300, poses: [{actor_id: 2, position: [30, 0, 0], teleported: true}], expect: {hits: []}}
      - {ms: 2010, poses: [{<<: *p2, teleported: true}], expect: {hits: []}}
      - ms: 4000
        expect:
          damages: [{source_id: 1, target_id: 2, weapon: charge, amount: 87.5}]
          cosmetics: {areas: [{ended: true, time_us: 2050000}], detonations: [{time_us: 2050000}]}

  - name: AreasAreRemovedByIdByOwnerAndByANewRound
    setup: *setup
    frames:
      - {<<: *start, commands: [*place, *place, *smoke, {<<: *smoke, actor_id: 2}]}
      - {ms: 10, commands: [{control_projectiles: {operation: REMOVE, id: 2}}], expect: {cosmetics: {areas: [{area_id: 2, ended: true}]}}}
      - {ms: 20, commands: [{actor_id: 1, control_projectiles: {operation: DETONATE}}], expect: {verdicts: [{outcome: UNKNOWN_PROJECTILE}]}}
      - {ms: 30, commands: [{actor_id: 1, control_projectiles: {operation: REMOVE, weapon: fire}}], expect: {cosmetics: {areas: [{area_id: 1}]}}}
      - {ms: 40, commands: [{reset_round: {}}], expect: {cosmetics: {areas: [{area_id: 3, ended: true}, {area_id: 4, ended: true}]}}}

  - name: FireThatSpreadsEndsAtDepthFour
    setup:
      ruleset:
        <<: *rules
        areas: [{id: fire, radius: 2, lifetime_ms: 100, period_ms: 100, outcomes: [{damage: 10}, {area: fire}]}]
        weapons: [{id: molotov, projectile: {speed: 100, lifetime_ms: 100}, outcomes: [{area: fire}]}]
    tick_rates: [30, 128]
    frames: [{<<: *start, commands: [*molotov]}, {ms: 3000, mirror: {2: {attributes: {Health: 110}}}}]

  - name: LongGapSkipsTicksAndSaysSo
    setup:
      limits: {max_frame_work: 2000}
      ruleset:
        <<: *rules
        areas: [{id: fire, radius: 2, lifetime_ms: 1e11, period_ms: 1, outcomes: [{damage: 10}]}]
        weapons: [{id: molotov, hitscan: {range: 1}, outcomes: [{area: fire}]}]
    frames: [{<<: *start, commands: [*place]}, {ms: 1e10, expect: {problems: [{kind: WORK, detail: areas that skipped}]}}]

  - name: MistakesInAreasAreNamed
    setup:
      ruleset:
        pools: [{id: both, size: 1}]
        weapons: [{id: gun, projectile: {speed: 1, lifetime_ms: 1, pool: both}}]
        areas:
          - {id: a, outcomes: [{damage: 1, when: {hit: [DIRECT]}}], pool: both}
          - {id: b, radius: 1, lifetime_ms: 10, period_ms: 20, trigger: {weapon: gun, when: {kills: true}}}
          - {id: c, radius: 1, lifetime_ms: 10, period_ms: 5}
    fails:
      code: INVALID_ARGUMENT
      mentions:
        - "areas[0].radius: must be above 0"
        - "areas[0].lifetime_ms: must be above 0"
        - "areas[0].period_ms: outcomes and a trigger need a period"
        - "areas[0].outcomes[0].when.hit[0]: no hit here can be of this kind"
        - 'areas[0].pool: the projectiles of "gun" use this pool'
        - "areas[1].period_ms: the area would end before its first tick"
        - 'areas[1].trigger.weapon: "gun" has no blast'
        - "areas[1].trigger.when.kills: this is tested before any damage"
        - "areas[2].period_ms: there are no outcomes"
