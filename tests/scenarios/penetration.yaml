# Shooting through things. The rifle has 10 to spend. Bodies are entered at x = 10, 20 and 30.
shared:
  rules: &rules
    surfaces:
      - {id: flesh, cost: 4, damage_scale: 0.5}
      - {id: wood, cost: 1, cost_per_length: 6, damage_scale: 0.8}
      - {id: felt, cost: 0.5}
    rigs:
      - id: body
        hitboxes:
          - {name: front, surface: flesh, sphere: {center: [0.5, 0, 0], radius: 0.5}}
          - {name: back, surface: flesh, sphere: {center: [2, 0, 0], radius: 0.5}}
    archetypes: [{id: body, rig: body, any_weapon: true}]
    weapons:
      - {id: rifle, damage: 80, penetration: 10, hitscan: {range: 100}}
      - {id: pistol, extends: rifle, penetration: 0}
      - {id: fading, extends: rifle, falloff: {curve: {points: [[0, 1], [100, 0]]}}}
      - {id: spear, extends: fading, projectile: {speed: 30, lifetime_ms: 5000}}
  body: &body {archetype: body}
  start: &start
    ms: 0
    spawns:
      - {<<: *body, actor_id: 1}
      - {<<: *body, actor_id: 2}
      - {<<: *body, actor_id: 3}
      - {<<: *body, actor_id: 4}
      - {<<: *body, actor_id: 5}
    poses:
      - {actor_id: 1}
      - {actor_id: 2, position: [10, 0, 0]}
      - {actor_id: 3, position: [20, 0, 0]}
      - {actor_id: 4, position: [30, 0, 0]}
      - {actor_id: 5, position: [40, 0, 0]}
  x: &x {direction: [1, 0, 0]}
  shot: &shot {actor_id: 1, fire: {<<: *x, weapon: rifle}}
  plank: &plank {box: {center: [5, 0, 0], half_extents: [0.25, 9, 9]}, surface: wood}
  # A front triangle and a back one.
  slab: &slab {surface: wood, indices: [0, 1, 2, 3, 4, 5]}
  beam: &beam {<<: *slab, vertices: [4, -9, -9, 4, 0, 9, 4, 9, -9, 5, -9, -9, 5, 9, -9, 5, 0, 9]}
  skins:
    - &flush_in_front {<<: *slab, surface: felt, vertices: [3, -9, -9, 3, 0, 9, 3, 9, -9, 4, -9, -9, 4, 9, -9, 4, 0, 9]}
    - &sunk_in_front {<<: *slab, surface: felt, vertices: [3, -9, -9, 3, 0, 9, 3, 9, -9, 4.1, -9, -9, 4.1, 9, -9, 4.1, 0, 9]}
    - &sunk_behind {<<: *slab, surface: felt, vertices: [4.9, -9, -9, 4.9, 0, 9, 4.9, 9, -9, 6, -9, -9, 6, 9, -9, 6, 0, 9]}
  # The beam costs 7 and each skin 0.5, which leaves too little to pass a body.
  one_body_behind: &one_body_behind
    tick_rates: [30, 128]
    frames:
      - {<<: *start, commands: [*shot], expect: {hits: [{target_id: 2, damage: 64}]}}
      - {ms: 10, commands: [{actor_id: 1, fire: {<<: *x, weapon: spear}}]}
      - {ms: 2000, expect: {hits: [{target_id: 2, damage: 57.6}]}}
scenarios:
  - name: PelletStrikesEachBodyOnceUntilItCannotPay
    setup: {ruleset: *rules}
    frames:
      - <<: *start
        commands: [*shot]
        expect:
          hits:
            - {target_id: 2, hitbox: front, damage: 80}
            - {target_id: 3, damage: 40}
            - {target_id: 4, damage: 20, factors: [{name: base}, {name: penetration, value: 0.25}]}
          cosmetics: {shots: [{impacts: [{actor_id: 2}, {actor_id: 3}, {actor_id: 4}], misses: []}]}

  - name: WallCostsByItsThicknessAndFalloffRunsFromTheMuzzle
    tolerance: 1e-3
    setup: {ruleset: *rules, level: {blocks: [*plank]}}
    frames:
      - <<: *start
        commands: [{actor_id: 1, fire: {<<: *x, weapon: fading}}]
        expect:
          # The plank takes 1 + 6 x 0.5, and the first body 4. 80 x 0.9 x 0.8, then 80 x 0.8 x 0.8 x 0.5.
          hits: [{distance: 10, damage: 57.6}, {distance: 20, damage: 25.6}]
          cosmetics: {shots: [{impacts: [{surface: wood, point: [4.75, 0, 0]}, {actor_id: 2}, {actor_id: 3}]}]}

  - name: SlantingShotMeetsMoreWall
    setup: {ruleset: *rules, level: {blocks: [{<<: *plank, box: {center: [5, 0, 0], half_extents: [0.5, 50, 9]}}]}}
    frames:
      - <<: *start
        # Paths of 1.25 and 1.67 through the wood cost 8.5 and 11. Only a pellet that gets through can miss.
        commands:
          - {actor_id: 1, fire: {weapon: rifle, direction: [4, 3, 0]}}
          - {actor_id: 1, fire: {weapon: rifle, direction: [3, 4, 0]}}
        expect: {cosmetics: {shots: [{impacts: [{}], misses: [[80, 60, 0]]}, {impacts: [{}], misses: []}]}}

  - name: MeshIsAsThickAsTheWayToItsBackFace
    setup:
      ruleset: *rules
      level:
        meshes:
          - surface: wood
            vertices: [4, -9, -9, 4, 0, 9, 4, 9, -9, 5, -9, -9, 5, 9, -9, 5, 0, 9]
            indices: [0, 1, 2, 3, 4, 5]
    frames:
      - <<: *start
        commands: [*shot]  # 1 + 6 x 1 leaves 3, too little for a body.
        expect: {hits: [{damage: 64}], cosmetics: {shots: [{impacts: [{surface: wood}, {actor_id: 2}]}]}}

  - name: UnlistedSurfaceStopsEverything
    setup: {ruleset: *rules, level: {blocks: [{<<: *plank, surface: steel}]}}
    frames: [{<<: *start, commands: [*shot], expect: {hits: []}}]

  - name: WeaponWithNoBudgetStopsAtTheFirstThingThatHasACost
    setup: {ruleset: *rules}
    frames: [{<<: *start, commands: [{actor_id: 1, fire: {<<: *x, weapon: pistol}}], expect: {hits: [{target_id: 2}]}}]

  - name: ProjectilePaysOnceForWhatTakesItSeveralFramesToCross
    tick_rates: [30, 64, 128]
    tolerance: 1e-3
    setup: {ruleset: *rules, level: {blocks: [*plank]}}
    frames:
      - {<<: *start, commands: [{actor_id: 1, fire: {<<: *x, weapon: spear}}]}
      - {ms: 2000, expect: {hits: [{target_id: 2, damage: 57.6}, {target_id: 3, damage: 25.6}]}}

  - name: MeshThatIsFlushWithAnotherCostsItsWholeThickness
    <<: *one_body_behind
    setup: {ruleset: *rules, level: {meshes: [*flush_in_front, *beam]}}

  - name: MeshThatOthersAreSunkIntoCostsItsWholeThickness
    <<: *one_body_behind
    setup: {ruleset: *rules, level: {meshes: [*sunk_behind, *beam, *sunk_in_front]}}

  - name: WallWithTwoSurfacesCostsByTheOneEntered
    <<: *one_body_behind
    setup:
      ruleset: *rules
      level:
        meshes:
          - {surface: wood, vertices: [4, -9, -9, 4, 0, 9, 4, 9, -9], indices: [0, 1, 2]}
          - {surface: steel, vertices: [5, -9, -9, 5, 9, -9, 5, 0, 9], indices: [0, 1, 2]}

  - name: UnlistedSurfaceInsideAWallStopsEverything
    tick_rates: [30, 128]
    setup:
      ruleset: *rules
      level: {blocks: [*plank, {box: {center: [5.1, 0, 0], half_extents: [0.05, 9, 9]}, surface: steel}]}
    frames:
      - <<: *start
        commands: [*shot, {actor_id: 1, fire: {<<: *x, weapon: spear}}]
        expect: {hits: [], cosmetics: {shots: [{impacts: [{surface: wood}, {surface: steel, point: [5.05, 0, 0]}]}, {}]}}
      - {ms: 2000, expect: {hits: []}}

  - name: SheetsWithTwoSidesHaveNoThickness
    setup:
      ruleset: *rules
      level:
        meshes:
          - {surface: wood, vertices: [2, -9, -9, 2, 0, 9, 2, 9, -9], indices: [0, 1, 2, 2, 1, 0]}
          - {surface: wood, vertices: [8, -9, -9, 8, 0, 9, 8, 9, -9], indices: [2, 1, 0, 0, 1, 2]}
    # Each costs 1, so two bodies are passed: 80 x 0.8 x 0.8, and then halved.
    frames: [{<<: *start, commands: [*shot], expect: {hits: [{damage: 51.2}, {damage: 25.6}, {damage: 12.8}]}}]

  - name: BlastReachesThoseThatItsProjectilePassedThrough
    setup:
      ruleset:
        <<: *rules
        weapons:
          - {id: bolt, damage: 10, penetration: 5, projectile: {speed: 30, lifetime_ms: 5000},
             blast: {damage: 100, inner_radius: 2, outer_radius: 2}}
      level: {blocks: [{box: {center: [14, 0, 0], half_extents: [1, 9, 9]}}]}
    frames:
      - {<<: *start, commands: [{actor_id: 1, fire: {<<: *x, weapon: bolt}}]}
      - {ms: 1000, expect: {damages: [{target_id: 2, amount: 10}, {target_id: 2, cause: BLAST, amount: 100}]}}

  - name: ShotAlongTheSeamOfTwoBlocksPaysForOne
    setup:
      ruleset: *rules
      level:
        blocks:
          - {box: {center: [5, 1, 0], half_extents: [0.5, 1, 9]}, surface: wood}
          - {box: {center: [5, -1, 0], half_extents: [0.5, 1, 9]}, surface: wood}
    frames: [{<<: *start, commands: [*shot], expect: {hits: [{damage: 64}]}}]

  # The sides are split along different diagonals, and the floats leave the quad not quite flat.
  - name: SheetWhoseSidesDifferByRoundingIsPaidForOnce
    setup:
      ruleset: *rules
      level:
        meshes:
          - {surface: wood, vertices: [2, -1, -1, 2, -1, 2, 2.0000005, 2, 2, 2, 2, -1], indices: &sides [0, 1, 2, 0, 2, 3, 3, 2, 1, 3, 1, 0]}
          - {surface: wood, vertices: [8, -1, -1, 8, -1, 2, 7.999999, 2, 2, 8, 2, -1], indices: *sides}
          - {surface: felt, vertices: [9, -1, -1, 9, -1, 2, 9, 2, 2, 9, 2, -1], indices: *sides}
    frames: [{<<: *start, commands: [*shot], expect: {hits: [{damage: 51.2}, {damage: 25.6}]}}]

  # The arms are entered at 9.9 and 10.1, and the heads at 10.3 and 10.5.
  - name: BodyThatHasBeenPiercedShieldsNoHeadBehindIt
    tick_rates: [20, 64, 128]
    setup:
      ruleset:
        <<: *rules
        rigs:
          - id: body
            hitboxes:
              - {name: arm, surface: flesh, sphere: {radius: 0.1}}
              - {name: head, surface: flesh, priority: 1, sphere: {center: [0.4, 0, 0], radius: 0.1}}
    frames:
      - <<: *start
        poses: [{actor_id: 1}, {actor_id: 2, position: [10, 0, 0]}, {actor_id: 3, position: [10.2, 0, 0]}]
        commands: [{actor_id: 1, fire: {<<: *x, weapon: spear, speed_scale: 2.5}}]
      - {ms: 1000, expect: {hits: [{target_id: 2, hitbox: arm}, {target_id: 3, hitbox: head}]}}

  # The plank runs from 9.7 to 10, and the arm is entered at 9.9.
  - name: PriorityCountsForAProjectileThatMeetsALimbInsideAWall
    setup:
      ruleset:
        <<: *rules
        rigs:
          - id: body
            hitboxes:
              - {name: arm, sphere: {radius: 0.1}}
              - {name: head, priority: 1, sphere: {center: [0.5, 0, 0], radius: 0.1}}
      level: {blocks: [{surface: wood, box: {center: [9.85, 0, 0], half_extents: [0.15, 5, 5]}}]}
    frames:
      - ms: 0
        spawns: [{<<: *body, actor_id: 1}, {<<: *body, actor_id: 2}]
        poses: [{actor_id: 1}, {actor_id: 2, position: [10, 0, 0]}]
        commands: [{actor_id: 1, fire: {weapon: spear, direction: [1, 0, 0]}}]
      - {ms: 1000, expect: {hits: [{hitbox: head, distance: 10.4}]}}

  # The spear's steps are 0.3 long, so the second plank starts just past the end of one.
  - name: ProjectilePaysOnceForAWallAtTheEndOfAStep
    setup:
      ruleset: *rules
      level:
        meshes:
          - {<<: *slab, vertices: [2.2, -9, -9, 2.2, 0, 9, 2.2, 9, -9, 2.3, -9, -9, 2.3, 9, -9, 2.3, 0, 9]}
          - {<<: *slab, vertices: [2.4, -9, -9, 2.4, 0, 9, 2.4, 9, -9, 2.5, -9, -9, 2.5, 9, -9, 2.5, 0, 9]}
    frames:
      - {<<: *start, commands: [{actor_id: 1, fire: {<<: *x, weapon: spear}}]}
      - {ms: 400, expect: {hits: [{target_id: 2, damage: 46.08}]}}

  # The first is 1 thick and costs 7. The second is 0.5 thick and costs 4, so the pellet stops where they touch.
  - name: TouchingMeshesOfOneSurfaceKeepTheirOwnThicknesses
    tick_rates: [30, 64, 128]
    tolerance: 1e-4
    setup:
      ruleset: *rules
      level: {meshes: [{<<: *slab, vertices: [5, -9, -9, 5, 0, 9, 5, 9, -9, 5.5, -9, -9, 5.5, 9, -9, 5.5, 0, 9]}, *beam]}
    frames:
      - <<: *start
        commands: [*shot]
        expect: {hits: [], cosmetics: {shots: [{impacts: [{point: [4, 0, 0]}, {point: [5, 0, 0]}]}]}}
      - {ms: 10, commands: [{actor_id: 1, fire: {<<: *x, weapon: spear}}]}
      - {ms: 1000, expect: {hits: [], cosmetics: {flights: [{kind: END, position: [5, 0, 0]}]}}}

  # They cost 7, 2.2 and 7.
  - name: ThreeTouchingMeshesArePaidForInTheirOrder
    tolerance: 1e-4
    setup:
      ruleset: *rules
      level:
        meshes:
          - *beam
          - {<<: *slab, vertices: [5, -9, -9, 5, 0, 9, 5, 9, -9, 5.2, -9, -9, 5.2, 9, -9, 5.2, 0, 9]}
          - {<<: *slab, vertices: [5.2, -9, -9, 5.2, 0, 9, 5.2, 9, -9, 6.2, -9, -9, 6.2, 9, -9, 6.2, 0, 9]}
    frames:
      - <<: *start
        commands: [*shot]
        expect: {hits: [], cosmetics: {shots: [{impacts: [{point: {x: 4}}, {point: {x: 5}}, {point: {x: 5.2}}]}]}}

  # Two wooden walls cost 2 of the budget and leave 0.8 x 0.8 of the damage. A third of steel stops the pellet.
  - name: EachWallOfAnObstacleIsPaidForAndItIsHurtOnce
    tick_rates: [30, 64, 128]
    setup:
      ruleset:
        <<: *rules
        rigs:
          - {id: body, hitboxes: [{name: front, surface: flesh, sphere: {center: [0.5, 0, 0], radius: 0.5}}]}
          - id: hut
            hitboxes:
              - {name: near, surface: wood, box: {half_extents: [0.01, 2, 2]}}
              - {name: middle, surface: wood, box: {center: [0.1, 0, 0], half_extents: [0.01, 2, 2]}}
              - {name: far, surface: steel, box: {center: [8, 0, 0], half_extents: [0.01, 2, 2]}}
        archetypes: [{id: body, rig: body, any_weapon: true}, {id: hut, rig: hut, obstacle: true}]
        weapons:
          - {id: rifle, damage: 100, penetration: 10, hitscan: {range: 100}}
          - {id: spear, extends: rifle, projectile: {speed: 30, lifetime_ms: 5000}}
    frames:
      - ms: 0
        spawns: [{<<: *body, actor_id: 1}, {<<: *body, actor_id: 2}, {<<: *body, actor_id: 3},
                 {actor_id: 9, archetype: hut}]
        poses: [{actor_id: 1}, {actor_id: 9, position: [5.1, 0, 0]}, {actor_id: 2, position: [10, 0, 0]},
                {actor_id: 3, position: [20, 0, 0]}]
        commands: [{actor_id: 1, fire: {weapon: rifle, direction: [1, 0, 0]}},
                   {actor_id: 1, fire: {weapon: spear, direction: [1, 0, 0]}}]
        expect: &through_the_hut {hits: [{target_id: 9, hitbox: near, damage: 100}, {target_id: 2, damage: 64}]}
      - {ms: 2000, expect: *through_the_hut}
