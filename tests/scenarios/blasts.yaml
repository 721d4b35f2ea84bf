# Explosions: 100 damage within 2 of the centre, falling by 12.5 a unit to nothing at 10.
shared:
  rules: &rules
    tags: [Hit.Head]
    rigs:
      - id: body
        hitboxes:
          - {name: trunk, tags: [Hit.Head], sphere: {radius: 0.5}}
          - {name: crown, sphere: {center: [0, 0, 3], radius: 0.5}}
      - {id: slab, hitboxes: [{name: slab, box: {half_extents: [0.5, 9, 9]}}]}
    archetypes:
      - {id: body, rig: body, max_health: 500, any_weapon: true}
      - {id: door, rig: slab, obstacle: true}
    weapons:
      - id: rocket
        damage: 20
        tag_multipliers: {Hit.Head: 2}
        projectile: {speed: 100, lifetime_ms: 300}
        blast: &blast {damage: 100, inner_radius: 2, outer_radius: 10, knockback: 8}
      - {id: zapper, hitscan: {range: 50}, blast: *blast}
  start: &start
    ms: 0
    spawns: [{actor_id: 1, archetype: body, team: 1}, {actor_id: 2, archetype: body, team: 2}]
    poses: [{actor_id: 1, position: [-20, 0, 0]}, {actor_id: 2, position: [6.5, 0, 0]}]
  boom: &boom {actor_id: 1, explode: {weapon: rocket, center: [0, 0, 0]}}
scenarios:
  - name: BlastStrikesOnceByTheNearestSurfaceAndIgnoresZones
    tolerance: 1e-4
    setup: {ruleset: *rules}
    frames:
      - <<: *start
        commands:
          - *boom
          - {actor_id: 0, explode: {weapon: rocket, center: [4.5, 0, 0]}}
          - {actor_id: 99, explode: {weapon: rocket, center: [-4.1, 0, 0]}}
        expect:
          hits: [{cause: BLAST, hitbox: trunk, zone: "", distance: 6, damage: 50}, {distance: 1.5, damage: 100}]
          # Pushes of 4 and 8, towards the body's centre at (6.5, 0, 1.5).
          damages: [{source_id: 1, knockback: [3.8976, 0, 0.8994]}, {source_id: 0, knockback: [6.4, 0, 4.8]}]
          cosmetics:
            detonations: [{command_id: 1, source_id: 1, cue: rocket, radius: 10}, {center: [4.5, 0, 0]}, {}]

  - name: WallShieldsABodyThatItHidesWhole
    setup: {ruleset: *rules, level: {blocks: [{box: {center: [3, 0, 0], half_extents: [0.1, 9, 9]}}]}}
    frames: [{<<: *start, commands: [*boom], expect: {hits: []}}]

  - name: OnePartInSightIsEnough
    tolerance: 1e-4
    setup: {ruleset: *rules, level: {blocks: [{box: {center: [5, 0, 0], half_extents: [0.1, 9, 1]}}]}}
    frames: [{<<: *start, commands: [*boom], expect: {damages: [{amount: 50}]}}]

  - name: ObstacleShieldsAndABodyDoesNot
    tolerance: 1e-4
    setup: {ruleset: *rules}
    frames:
      - *start
      - ms: 20
        spawns: [{actor_id: 3, archetype: body}]
        poses: [{actor_id: 3, position: [4.5, 0, 0]}]
        commands: [*boom]
        expect: {damages: [{target_id: 2, amount: 50}, {target_id: 3, amount: 75}]}
      - ms: 40
        spawns: [{actor_id: 3, archetype: door}]
        poses: [{actor_id: 3, position: [4.5, 0, 0]}]
        commands: [*boom]
        expect: {damages: [{target_id: 3, amount: 75}]}

  - name: BlastRewindsOthersButHurtsItsOwnerWhereItIsNow
    tolerance: 1e-4
    setup: {ruleset: *rules}
    frames:
      - *start
      - ms: 100
        poses: [{actor_id: 1, position: [-4.5, 0, 0]}, {actor_id: 2, position: [50, 0, 0]}]
        commands: [{<<: *boom, client_time_us: 0}]
        expect: {damages: [{target_id: 1, amount: 75}, {target_id: 2, amount: 50}]}

  - name: DirectHitIsFollowedByItsBlast
    tick_rates: [30, 64, 128]
    setup: {ruleset: *rules}
    frames:
      - {<<: *start, commands: [{actor_id: 1, fire: {weapon: rocket, direction: [1, 0, 0]}}]}
      - ms: 500
        expect: {damages: [{cause: PROJECTILE, amount: 40}, {cause: BLAST, amount: 100, health_left: 360}]}

  - name: RocketGoesOffWhereItsLifetimeEnds
    tick_rates: [30, 64, 128]
    tolerance: 1e-4
    setup: {ruleset: *rules}
    frames:
      - {<<: *start, commands: [{actor_id: 1, fire: {weapon: rocket, direction: [1, 0, 0], speed_scale: 0.8}}]}
      - ms: 500
        expect:
          damages: [{cause: BLAST, target_id: 2, amount: 100}]
          cosmetics: {detonations: [{time_us: 300000, center: [4, 0, 0]}]}

  - name: BlastOnAWallReachesOnlyItsNearSide
    tolerance: 1e-3
    setup: {ruleset: *rules, level: {blocks: [{box: {center: [4.6, 0, 0], half_extents: [0.1, 9, 9]}}]}}
    frames:
      - <<: *start
        poses: [{actor_id: 1}, {actor_id: 2, position: [6.5, 0, 0]}]
        commands: [{actor_id: 1, fire: {weapon: zapper, direction: [1, 0, 0]}}]
        expect: {damages: [{target_id: 1, amount: 75, knockback: [-5.692, 0, 1.897]}]}  # 6 along (-3, 0, 1)

  # The centre is 0.5 further on and 1.5 higher, so the push is 8 along (1, 0, 3).
  - name: DirectHitPushesThroughTheCentreToo
    tolerance: 1e-4
    setup: {ruleset: *rules}
    frames:
      - <<: *start
        poses: [{actor_id: 1, position: [-20.3, 0.7, 0.1]}, {actor_id: 2, position: [6.7, 0.7, 0.1]}]
        commands:
          - {actor_id: 1, fire: {weapon: zapper, direction: [1, 0, 0]}}
          - {actor_id: 1, fire: {weapon: rocket, direction: [1, 0, 0]}}
        expect: {damages: [{cause: BLAST, knockback: [2.5298, 0, 7.5895]}]}
      - {ms: 300, expect: {damages: [{cause: PROJECTILE}, {cause: BLAST, knockback: [2.5298, 0, 7.5895]}]}}

  - name: RocketOnAnApproachingDoorHurtsThoseBeforeItAndNoneBehind
    setup: {ruleset: *rules}
    frames:
      - ms: 0
        spawns:
          - {actor_id: 1, archetype: body}
          - {actor_id: 2, archetype: body}
          - {actor_id: 3, archetype: door}
          - {actor_id: 4, archetype: body}
        poses:
          - {actor_id: 1, position: [-20, 0, 0]}
          - {actor_id: 2, position: [-13, 1.5, 0]}
          - {actor_id: 3, position: [-11, 0, 0]}
          - {actor_id: 4, position: [-9, 0, 0]}
        commands: [{actor_id: 1, fire: {weapon: rocket, direction: [1, 0, 0]}}]
      - ms: 100
        poses: [{actor_id: 3, position: [-11.1, 0, 0]}]
        expect: {hits: [{target_id: 3}, {target_id: 1, cause: BLAST}, {target_id: 2, damage: 100}, {target_id: 3}]}

  - name: ObstacleDoesNotSmotherABlastInsideIt
    setup: {ruleset: *rules}
    frames:
      - ms: 0
        spawns: [{actor_id: 2, archetype: body}, {actor_id: 3, archetype: door}]
        poses: [{actor_id: 2, position: [6.5, 0, 0]}, {actor_id: 3}]
        commands: [*boom]
        expect: {hits: [{target_id: 2, damage: 50}, {target_id: 3}]}
      - ms: 100
        despawns: [3]
        # One that starts outside is still hidden, since a life lasts through its last moment.
        commands: [*boom, {explode: {weapon: rocket, center: [-1, 0, 0]}}]
        expect: {damages: [{command_id: 2, target_id: 2, amount: 50}]}

  - name: ExplodeCanNameTheTeamOfAnActorThatIsNotInTheMatch
    setup: {ruleset: *rules}
    frames:
      - <<: *start
        commands:
          - {actor_id: 7, explode: {weapon: rocket, center: [0, 0, 0], team: 2}}
          - {actor_id: 7, explode: {weapon: rocket, center: [0, 0, 0], team: 1}}
        expect: {hits: [{source_id: 7, damage: 0}, {source_id: 7, damage: 50}]}

  - name: HitboxThatShowsOnlyItsEdgeIsInSight
    setup:
      ruleset: *rules
      # Seen from the origin, the trunk's top edge is 0.46 high at the wall, and the crown's bottom 2.3.
      level:
        blocks:
          - {box: {center: [5.9, 0, -4.8], half_extents: [0.05, 9, 5]}}
          - {box: {center: [5.9, 0, 6], half_extents: [0.05, 9, 5]}}
    frames: [{<<: *start, commands: [*boom], expect: {damages: [{target_id: 2, amount: 50}]}}]

  - name: BlastOnAnObstaclesCoreIsNotSmotheredByItsHull
    setup:
      ruleset:
        <<: *rules
        rigs:
          - {id: body, hitboxes: [{name: trunk, sphere: {radius: 0.5}}]}
          - id: slab
            hitboxes: [{name: hull, box: {half_extents: [0.5, 9, 9]}}, {name: core, priority: 1, sphere: {radius: 0.25}}]
    frames:
      - ms: 0
        spawns: [{actor_id: 1, archetype: body}, {actor_id: 2, archetype: body}, {actor_id: 3, archetype: door}]
        poses: [{actor_id: 1, position: [-20, 0, 0]}, {actor_id: 2, position: [-1.5, 1.5, 0]}, {actor_id: 3}]
        commands: [{actor_id: 1, fire: {weapon: zapper, direction: [1, 0, 0]}}]
        expect: {hits: [{hitbox: core}, {target_id: 2, damage: 100}, {target_id: 3}]}

  - name: ExplosionRightOnATriangleIsInFrontOfIt
    setup:
      ruleset: *rules
      level: {meshes: [{vertices: &floor [-50, -50, 0, 50, -50, 0, 0, 50, 0], indices: [0, 1, 2]}]}
    frames:
      - &between_storeys
        <<: *start
        poses: [{actor_id: 1, position: [0, 0, 1]}, {actor_id: 2, position: [0, 0, -5]}]
        commands: [*boom]
        expect: {damages: [{target_id: 1}]}

  - name: ExplosionRightOnACeilingIsBelowIt
    setup: {ruleset: *rules, level: {meshes: [{vertices: *floor, indices: [2, 1, 0]}]}}
    frames: [{<<: *between_storeys, expect: {damages: [{target_id: 2}]}}]

  - name: ExplosionRightOnAFloorWithTwoSidesIsAboveIt
    setup: {ruleset: *rules, level: {meshes: [{vertices: *floor, indices: [0, 1, 2, 2, 1, 0]}]}}
    frames: [*between_storeys]

  # The body's centre is 0.9 above its feet, so the pushes are straight up and along (4, 0, 3).
  - name: RocketAtOnesFeetIsAJump
    tick_rates: [30, 64, 128]
    tolerance: 1e-4
    setup:
      ruleset:
        <<: *rules
        rigs: [{id: body, hitboxes: [{name: body, capsule: {a: [0, 0, 0.3], b: [0, 0, 1.5], radius: 0.3}}]}]
        archetypes: [{id: body, rig: body, eye: [0, 0, 1.6], any_weapon: true}]
      level: {blocks: [{box: {center: [0, 0, -1], half_extents: [9, 9, 1]}}]}
    frames:
      - <<: *start
        poses: [{actor_id: 1}, {actor_id: 2, position: [1.2, 0, 0]}]
        commands: [{actor_id: 1, fire: {weapon: rocket, direction: [0, 0, -1]}}]
      - ms: 100
        expect: {damages: [{target_id: 1, knockback: [0, 0, 8]}, {target_id: 2, knockback: [6.4, 0, 4.8]}]}
