# Fuses, bounces and pools. Gravity is 10, so a throw from 5.1 m up lands after exactly 1 s.
shared:
  rules: &rules
    gravity: [0, 0, -10]
    rigs:
      - {id: ball, hitboxes: [{name: ball, sphere: {radius: 0.5}}]}
      - {id: door, hitboxes: [{name: door, box: {half_extents: [0.1, 2, 2]}}]}
    archetypes:
      - {id: thrower, rig: ball, max_health: 200, loadout: [orb, slug, cluster], supplies: {grenade: 2}}
      - {id: door, rig: door, obstacle: true}
    items: [{id: grenade, stack_size: 2}]
    pools: [{id: bombs, size: 3, max_per_owner: 2}]
    weapons:
      - id: grenade
        ammo: grenade
        projectile: {speed: 4, radius: 0.1, gravity_scale: 1, fuse_ms: 3000, pool: bombs,
                     bounce: {restitution: 0.5, friction: 0.5}}
        blast: {damage: 100, inner_radius: 1, outer_radius: 5, knockback: 10}
      # Weightless: unhindered, it goes off 10 m away.
      - id: orb
        extends: grenade
        ammo: ""
        projectile: {speed: 10, radius: 0.1, fuse_ms: 1000, inherit_velocity: 0.5, pool: bombs,
                     bounce: {restitution: 0.5}}
      - {id: cluster, extends: orb, pellets: 3}
      - {id: slug, damage: 5, projectile: {speed: 10, lifetime_ms: 500}}
  floor: &floor {box: {center: [0, 0, -1], half_extents: [100, 100, 1]}}
  setup: &setup {ruleset: *rules, level: {blocks: [*floor]}}
  walled: &walled {ruleset: *rules, level: {blocks: [{box: {center: [6.2, 0, 5], half_extents: [0.1, 9, 9]}}]}}
  timed: &timed {setup: *setup, tick_rates: [30, 64, 128]}
  spawns: [&one {actor_id: 1, archetype: thrower}, &two {actor_id: 2, archetype: thrower}]
  poses: [&high {actor_id: 1, position: [0, 0, 5.1]}, &beyond {actor_id: 2, position: [13.5, 0, 5.1]}]
  start: &start {ms: 0, spawns: [*one, *two], poses: [*high, *beyond]}
  commands:
    - &grenade {actor_id: 1, fire: {weapon: grenade, direction: [1, 0, 0]}}
    - &orb {actor_id: 1, fire: {weapon: orb, direction: [1, 0, 0]}}
    - &aside {actor_id: 2, fire: {weapon: orb, direction: [0, 1, 0]}}
    - &slug {actor_id: 1, fire: {weapon: slug, direction: [0, 1, 0]}}

scenarios:
  # It goes off 3 m from the victim's surface, halfway between the two radii.
  - name: FuseSetsOffTheBlast
    <<: *timed
    frames:
      - {<<: *start, commands: [*orb]}
      - {ms: 999, expect: {cosmetics: {detonations: []}}}
      - ms: 1100
        expect:
          damages: [{command_id: 1, source_id: 1, target_id: 2, cause: BLAST, amount: 50, knockback: [5, 0, 0]}]
          cosmetics:
            flights: [{kind: END, projectile_id: 1, time_us: 1000000, position: [10, 0, 5.1]}]
            detonations: [{cue: orb, source_id: 1, time_us: 1000000, center: [10, 0, 5.1], radius: 5}]

  - name: DamageInAGrenadesRowIsItsBlasts
    setup: {ruleset: {<<: *rules, items: [{id: grenade, stack_size: 2}, {id: orb, damage: 60}]}}
    frames:
      - {<<: *start, commands: [*orb]}
      - {ms: 1100, expect: {damages: [{target_id: 2, amount: 30}]}}

  # Each bounce halves both speeds, so the hops take 1, 0.5, 0.25 and 0.125 s. The last leaves 0.34 m/s.
  - name: GrenadeBouncesAndComesToRest
    <<: *timed
    tolerance: 0.005
    frames:
      - <<: *start
        commands: [*grenade]
        expect:
          cosmetics:
            flights: [{kind: LAUNCH, owner_id: 1, cue: grenade, position: [0, 0, 5.1], velocity: [4, 0, 0],
                       acceleration: [0, 0, -10]}]
      - {ms: 999, expect: {cosmetics: {flights: []}}}
      - {ms: 1001, expect: {cosmetics: {flights: [{kind: BOUNCE, position: [4, 0, 0.1], velocity: [2, 0, 5]}]}}}
      - ms: 2900
        expect:
          cosmetics:
            flights:
              - {kind: BOUNCE, position: [6, 0, 0.1], velocity: [1, 0, 2.5]}
              - {kind: BOUNCE, position: [6.5, 0, 0.1], velocity: [0.5, 0, 1.25]}
              - {kind: BOUNCE, position: [6.625, 0, 0.1], velocity: [0.25, 0, 0.625]}
              - {kind: REST, position: [6.65625, 0, 0.1]}
      - {ms: 3000, expect: {cosmetics: {detonations: [{center: [6.65625, 0, 0.1]}]}}}

  - name: OneLongFrameEndsInTheSamePlace
    setup: *setup
    tolerance: 0.005
    frames:
      - {<<: *start, commands: [*grenade]}
      - {ms: 10000, expect: {cosmetics: {detonations: [{time_us: 3000000, center: [6.65625, 0, 0.1]}]}}}

  # At 4000 m/s it covers 40 m in a step. It lands after 1.25 ms and rises for the other 2998.75 from 2000 m/s.
  - name: FastGrenadeDoesNotFallThroughAThinFloor
    setup: {ruleset: *rules, level: {meshes: [{vertices: [-9, -9, 0, 9, -9, 0, 0, 9, 0], indices: [0, 1, 2]}]}}
    tolerance: 0.1
    frames:
      - {<<: *start, commands: [{actor_id: 1, fire: {weapon: grenade, direction: [0, 0, -1], speed_scale: 1000}}]}
      - {ms: 3000, expect: {cosmetics: {detonations: [{center: [0, 0, 5952.66]}]}}}

  # It meets the wall at 6 m after 0.6 s and comes back at 5 m/s, to 3.5 m from the thrower's surface.
  - name: ReboundHurtsTheThrowerAndTheWallShieldsTheRest
    setup: *walled
    tick_rates: [30, 64, 128]
    tolerance: 0.01
    frames:
      - {<<: *start, poses: [*high, {actor_id: 2, position: [7, 0, 5.1]}], commands: [*orb]}
      - ms: 1000
        expect: {damages: [{target_id: 1, amount: 37.5}], cosmetics: {detonations: [{center: [4, 0, 5.1]}]}}

  - name: ThrowWithOnesBackAgainstAWallFliesFree
    setup: *walled
    tolerance: 0.01
    frames:
      - {<<: *start, poses: [{actor_id: 1, position: [6.35, 0, 5.1]}], commands: [*orb]}
      - {ms: 1000, expect: {cosmetics: {detonations: [{center: [16.35, 0, 5.1]}]}}}

  - name: ThrowIntoAWallAtArmsLengthComesBack
    setup: *walled
    tolerance: 0.06
    frames:
      - {<<: *start, poses: [{actor_id: 1, position: [6.05, 0, 5.1]}], commands: [*orb]}
      - {ms: 1000, expect: {cosmetics: {detonations: [{center: [1.05, 0, 5.1]}]}}}

  - name: GrenadePassesBodiesAndBouncesOffADoor
    <<: *timed
    tolerance: 0.001
    frames:
      - ms: 0
        spawns: [*one, *two, {actor_id: 3, archetype: door}]
        poses: [*high, {actor_id: 2, position: [3, 0, 5.1]}, {actor_id: 3, position: [6.2, 0, 5]}]
        commands: [*orb]
      - ms: 900
        expect: {hits: [], cosmetics: {flights: [{kind: BOUNCE, position: [6, 0, 5.1], velocity: [-5, 0, 0]}]}}

  - name: ThrowTakesOnHalfOfTheThrowersVelocity
    setup: *setup
    frames:
      - *start
      - ms: 50
        poses: [{actor_id: 1, position: [0, 0.3, 5.1]}]
        commands: [*orb]
        expect: {cosmetics: {flights: [{kind: LAUNCH, position: [0, 0.3, 5.1], velocity: [10, 3, 0]}]}}

  - name: FuseRunsFromTheRewindTime
    <<: *timed
    frames:
      - *start
      - {ms: 300, commands: [{<<: *orb, client_time_us: 100000}]}
      - {ms: 1099, expect: {damages: []}}
      - {ms: 1100, expect: {damages: [{amount: 50}]}}

  - name: GrenadeOutlivesItsOwnerAndKeepsTheCredit
    <<: *timed
    frames:
      - {<<: *start, commands: [*orb, {actor_id: 2, deal_damage: {amount: 160}}]}
      - {ms: 100, deaths: [1]}
      - {ms: 200, despawns: [1]}
      - ms: 1000
        expect:
          damages: [{source_id: 1, amount: 50, fatal: true}]
          cosmetics: {deaths: [{actor_id: 2, killer_id: 1, weapon: orb}]}

  - name: DepartedOwnersTeamIsStillSpared
    setup: *setup
    frames:
      - {<<: *start, spawns: [{<<: *one, team: 1}, {<<: *two, team: 1}], commands: [*orb]}
      - {ms: 100, despawns: [1]}
      - {ms: 1000, expect: {damages: [], hits: [{factors: [{name: base}, {name: falloff}, {name: friendly_fire}]}]}}

  - name: EachThrowSpendsOneOfTheStack
    setup: *setup
    frames:
      - <<: *start
        commands: [*grenade, *grenade, *grenade]
        expect: {verdicts: [{ammo_left: 1}, {ammo_left: 0}, {outcome: OUT_OF_AMMO}]}
        mirror: {1: {items: {grenade: {count: 0}}}}

  - name: OwnerCapAndEmptyPoolRefuseAndCostNothing
    setup: *setup
    frames:
      - <<: *start
        commands: [*orb, *orb, *grenade, *aside, {<<: *grenade, actor_id: 2}, *slug]
        expect:
          verdicts:
            - {outcome: ACCEPTED, pool_left: 2}
            - {outcome: ACCEPTED, pool_left: 1}
            - {outcome: OWNER_CAP, pool_left: 1, ammo_left: 2}
            - {outcome: ACCEPTED, pool_left: 0}
            - {outcome: POOL_EMPTY, pool_left: 0, ammo_left: 2}
            - {outcome: ACCEPTED}
          pools: [{pool: bombs, left: 0}]
      - {ms: 1000, expect: {pools: [{pool: bombs, left: 3}]}}

  - name: EveryPelletNeedsASlot
    setup: *setup
    frames:
      - <<: *start
        commands: [{actor_id: 1, fire: {weapon: cluster, direction: [1, 0, 0]}}]
        expect: {verdicts: [{outcome: OWNER_CAP, pool_left: 3}], pools: [], cosmetics: {flights: []}}

  - name: RespawningDoesNotLiftTheOwnerCap
    setup: *setup
    frames:
      - {<<: *start, commands: [*orb, *orb]}
      - {ms: 100, spawns: [*one], poses: [*high], commands: [*orb], expect: {verdicts: [{outcome: OWNER_CAP}]}}

  - name: MatchLimitIsThePoolOfTheRest
    setup: {<<: *setup, limits: {max_projectiles: 1}}
    frames:
      - <<: *start
        commands: [*slug, *slug]
        expect: {verdicts: [{pool_left: 0}, {outcome: POOL_EMPTY, detail: --max-projectiles}]}
      - {ms: 500, commands: [*slug]}

  # The first rests, with a damage scale and an ignored actor; the second has its slot and none of that.
  - name: ReusedSlotCarriesNothingOver
    setup: {<<: *setup, ruleset: {<<: *rules, pools: [{id: bombs, size: 1}]}}
    frames:
      - <<: *start
        commands: [{actor_id: 1, fire: {weapon: grenade, direction: [1, 0, 0], damage_scale: 3, ignore_actors: [2]}}]
      - {ms: 2999, commands: [*orb], expect: {verdicts: [{outcome: POOL_EMPTY}]}}
      - ms: 3000
        commands: [*orb]
        expect: {cosmetics: {flights: [{kind: END, projectile_id: 1}, {kind: LAUNCH, projectile_id: 2}]}}
      - {ms: 4000, expect: {damages: [{command_id: 3, target_id: 2, amount: 50}]}}

  - name: RoundResetFreesThePoolWithoutABlast
    setup: *setup
    frames:
      - {<<: *start, commands: [*orb, *aside]}
      - ms: 500
        commands: [{reset_round: {}}]
        expect:
          pools: [{pool: bombs, left: 3}]
          cosmetics: {detonations: [], flights: [{kind: END, position: [5, 0, 5.1]}, {kind: END}]}
      - {ms: 2000, expect: {damages: []}}

  # They close at 20 and meet at 3.45 m, so the orb leaves at 10 from a door that is doing 10.
  - name: GrenadeReboundsFromAMovingObstacleAtItsSpeed
    tolerance: 1e-2
    setup: {ruleset: {<<: *rules, fairness: {max_pose_gap_ms: 1000}}}
    frames:
      - {ms: 0, spawns: [*one, {actor_id: 3, archetype: door}], poses: [*high, {actor_id: 3, position: [7.1, 0, 5.1]}],
         commands: [*orb]}
      - ms: 500
        poses: [{actor_id: 3, position: [2.1, 0, 5.1]}]
        expect: {cosmetics: {flights: [{kind: BOUNCE, position: [3.45, 0, 5.1], velocity: [-20, 0, 0]}]}}

  # The door's top is at 4, so a dropped grenade rests at 4.1.
  - name: RestingGrenadeRidesItsObstacleAndFallsWhenThatGoes
    tolerance: 1e-2
    setup: *setup
    frames:
      - ms: 0
        spawns: [*one, {actor_id: 3, archetype: door}]
        poses: [{actor_id: 1, position: [0, 0, 4.11]}, {actor_id: 3, position: [0, 0, 2]}]
        commands: [&drop {actor_id: 1, fire: {weapon: grenade, direction: [0, 0, -1], speed_scale: 0}}]
      - {ms: 1000, expect: {cosmetics: {flights: [{kind: REST, position: [0, 0, 4.1], carrier_id: 3}]}}}
      - {ms: 1500, commands: [*drop]}
      - {ms: 2000}
      - {ms: 2500, poses: [{actor_id: 3, position: [30, 0, 9]}]}
      - {ms: 3000, expect: {cosmetics: {detonations: [{center: [30, 0, 11.1]}]}}}
      - {ms: 3500, despawns: [3], expect: {cosmetics: {flights: [{kind: BOUNCE, velocity: [0, 0, 0]}]}}}
      - {ms: 4500, expect: {cosmetics: {detonations: [{center: [30, 0, 6.1]}]}}}

  - name: GrenadeReboundsFromItsOwnTeamsObstacle
    tolerance: 1e-2
    setup: {ruleset: {<<: *rules, shots_pass_allies: true}}
    frames:
      - ms: 0
        spawns: [{<<: *one, team: 1}, {actor_id: 3, archetype: door, team: 1}]
        poses: [*high, {actor_id: 3, position: [5.2, 0, 5.1]}]
        commands: [*orb]
      - {ms: 1000, expect: {cosmetics: {detonations: [{center: [2.5, 0, 5.1]}]}}}

  - name: GrenadeRestsWhereTheGamesOwnLevelStopsIt
    <<: *timed
    tolerance: 1e-3
    frames:
      - {<<: *start, commands: [{actor_id: 1, fire: {weapon: orb, pellets: [{direction: [1, 0, 0], blocked_at: 4.25}]}}]}
      - {ms: 1000, expect: {cosmetics: {flights: [{kind: REST}, {kind: END, position: [4.25, 0, 5.1]}]}}}

  - name: RestingGrenadeStaysOnTheFloorThatItsObstacleSinksThrough
    tolerance: 1e-2
    setup: *setup
    frames:
      - &on_the_door
        ms: 0
        spawns: [*one, {actor_id: 3, archetype: door}]
        poses: [{actor_id: 1, position: [0, 0, 4.11]}, {actor_id: 3, position: [0, 0, 2]}]
        commands: [*drop]
      - {ms: 1000}
      - {ms: 1100, poses: [{actor_id: 3, position: [0, 0, -9]}]}
      - {ms: 3000, expect: {cosmetics: {detonations: [{center: [0, 0, 0.1]}]}}}

  # A quarter turn about y takes the door's top from above its root to 2 along +x.
  - name: RestingGrenadeFallsFromAnObstacleThatTipsOver
    tolerance: 1e-2
    setup: *setup
    frames:
      - *on_the_door
      - {ms: 1000}
      - {ms: 1100, poses: [{actor_id: 3, position: [0, 0, 2], rotation: [0, 1, 0, 1], teleported: true}]}
      - {ms: 3000, expect: {cosmetics: {detonations: [{center: [2.1, 0, 0.1]}]}}}

  - name: GrenadeWithNoRadiusRestsOnTopOfARisingLiftAndHurtsItsRider
    setup:
      ruleset:
        <<: *rules
        fairness: {max_pose_gap_ms: 5000}
        weapons: [{id: grenade, projectile: {speed: 2, gravity_scale: 1, fuse_ms: 1000, bounce: {}}, blast: {damage: 100, inner_radius: 5, outer_radius: 5}}]
        archetypes: [{id: thrower, rig: ball, loadout: [grenade]}, {id: door, rig: door, obstacle: true}]
    frames:
      - <<: *on_the_door
        poses: [{actor_id: 1, position: [0, 0, 4.3]}, {actor_id: 3, position: [0, 0, 2]}]
        commands: [{actor_id: 1, fire: {weapon: grenade, direction: [0, 0, 1]}}]
      - ms: 1000
        poses: [{actor_id: 1, position: [0, 1, 9]}, {actor_id: 3, position: [0, 0, 5]}]
        expect: {damages: [{target_id: 1, amount: 100}, {target_id: 3}]}

  # The door meets it at 1 a second, and it leaves at that and the 0.5 of rest_speed.
  - name: GrenadeWithNoBounceInItKeepsAheadOfAnApproachingWall
    tolerance: 1e-3
    setup:
      ruleset:
        <<: *rules
        fairness: {max_pose_gap_ms: 5000}
        weapons: [{id: orb, projectile: {speed: 10, gravity_scale: 0.01, fuse_ms: 1000, bounce: {}}}]
        archetypes: [{id: thrower, rig: ball, loadout: [orb]}, {id: door, rig: door, obstacle: true}]
    frames:
      - {ms: 0, spawns: [*one, {actor_id: 3, archetype: door}], poses: [*high, {actor_id: 3, position: [2.35, 0, 5.1]}],
         commands: [*orb]}
      - ms: 500
        poses: [{actor_id: 3, position: [1.85, 0, 5.1]}]
        expect: {cosmetics: {flights: [{kind: BOUNCE, velocity: {x: -1.5}}]}}

  # The barrels' axes are 0.32 either side, so 0.35 from both is 0.1418 above them.
  - name: GrenadeStaysWedgedBetweenAnObstaclesHitboxes
    tolerance: 2e-3
    tick_rates: [30, 128]
    setup: &wedging
      ruleset:
        gravity: [0, 0, -10]
        fairness: {max_pose_gap_ms: 5000}
        rigs:
          - {id: ball, hitboxes: [{name: ball, sphere: {radius: 0.5}}]}
          - {id: barrel, hitboxes: [{name: barrel, capsule: {a: [0, -1, 0], b: [0, 1, 0], radius: 0.3}}]}
          - id: barrels
            hitboxes:
              - {name: left, capsule: {a: [-0.32, -1, 0], b: [-0.32, 1, 0], radius: 0.3}}
              - {name: right, capsule: {a: [0.32, -1, 0], b: [0.32, 1, 0], radius: 0.3}}
        archetypes:
          - {id: thrower, rig: ball, loadout: [grenade]}
          - {id: barrel, rig: barrel, obstacle: true}
          - {id: barrels, rig: barrels, obstacle: true}
        weapons:
          - id: grenade
            projectile: {speed: 6, radius: 0.05, gravity_scale: 1, fuse_ms: 3000, inherit_velocity: 1,
                         bounce: {restitution: 0.35, friction: 0.4}}
            blast: {damage: 1, outer_radius: 0.01}
    frames:
      - &over_the_gap
        ms: 0
        spawns: [*one, {actor_id: 3, archetype: barrels}]
        poses: [{actor_id: 1, position: [0.02, 0, 1.2]}, {actor_id: 3}]
        commands: [*drop]
      - &wedged {ms: 3000, expect: {cosmetics: {detonations: [{center: [0, 0, 0.1418]}]}}}

  - name: GrenadeStaysWedgedBetweenTwoObstacles
    tolerance: 2e-3
    tick_rates: [30, 128]
    setup: *wedging
    frames:
      - <<: *over_the_gap
        spawns: [*one, {actor_id: 3, archetype: barrel}, {actor_id: 4, archetype: barrel}]
        poses: [{actor_id: 1, position: [0.02, 0, 1.2]}, {actor_id: 3, position: [-0.32, 0, 0]}, {actor_id: 4, position: [0.32, 0, 0]}]
      - *wedged

  # It is still rattling, since it leaves an approaching wall at no less than rest_speed.
  - name: GrenadeStaysWedgedInAnObstacleThatMoves
    tolerance: 3e-2
    setup: *wedging
    frames:
      - *over_the_gap
      - ms: 3000
        poses: [{actor_id: 3, position: [0.3, 0, 3]}]
        expect: {cosmetics: {detonations: [{center: [0.3, 0, 3.1418]}]}}

  - name: RestingGrenadeTeleportsPastAWallWithItsObstacle
    tolerance: 1e-2
    setup: *walled
    frames:
      - *on_the_door
      - {ms: 1000}
      - {ms: 1100, poses: [{actor_id: 3, position: [20, 0, 2], teleported: true}]}
      - {ms: 3000, expect: {cosmetics: {detonations: [{center: [20, 0, 4.1]}]}}}

  # The door's face is at 0.1 and the orb's radius 0.1, so it touches with its centre at 0.2.
  - name: GrenadeThrownFromAgainstAnObstacleBouncesOffItAndOneFromInsideIsLetOut
    tolerance: 1e-2
    setup: *setup
    frames:
      - ms: 0
        spawns: [*one, *two, {actor_id: 3, archetype: door}, {actor_id: 4, archetype: thrower}]
        poses:
          - {actor_id: 1, position: [-0.199, 0, 5]}
          - {actor_id: 2, position: [-0.105, 1, 5]}
          - {actor_id: 3, position: [0, 0, 5]}
          - {actor_id: 4, position: [-0.08, -1, 5]}
        commands: [*orb, {<<: *orb, actor_id: 2}, {<<: *orb, actor_id: 4}]
      - ms: 1000
        expect: {cosmetics: {detonations: [{center: [-5.2, 0, 5]}, {center: [-5.2, 1, 5]}, {center: [9.92, -1, 5]}]}}

  # The wall stops it halfway through a move in which the door rises by 0.3.
  - name: RidingGrenadeThatBrushesAWallStaysOnTopOfARisingObstacle
    tolerance: 1e-2
    setup: {ruleset: *rules, level: {blocks: [{box: {center: [0, 1.6, 5], half_extents: [9, 1, 9]}}]}}
    frames:
      - *on_the_door
      - {ms: 1000}
      - ms: 1100
        poses: [{actor_id: 3, position: [0, 1, 2.3]}]
        expect: {cosmetics: {flights: [{kind: BOUNCE, position: [0, 0.5, 4.4], velocity: [0, 0, 3]}]}}
      - {ms: 3000, expect: {cosmetics: {detonations: [{center: [0, 0.5, 4.4]}]}}}

  # The wall leans in by a tenth of a radian, so it pushes the grenade back as the door lifts it.
  - name: RidingGrenadeSlidesUpAWallThatLeansOverIt
    tolerance: 1e-2
    setup:
      ruleset: *rules
      level: {blocks: [{box: {center: [0, 1.6, 4.4], half_extents: [9, 1, 9], rotation: [0.05, 0, 0, 1]}}]}
    frames:
      - *on_the_door
      - {ms: 1000}
      - ms: 1100
        poses: [{actor_id: 3, position: [0, 1, 2.3]}]
        expect: {cosmetics: {flights: [{kind: BOUNCE, position: [0, 0.494, 4.4], velocity: [0, -0.3, 3]}]}}
      - {ms: 3000, expect: {cosmetics: {detonations: [{center: [0, 0.25, 4.4]}]}}}
