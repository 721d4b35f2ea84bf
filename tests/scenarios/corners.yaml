# Claimed origins that see more than their shooter does. A body is 0.3 in radius, with its eye at 1.6 and the top of
# its head at 1.72. The wall's face is at x = 2.9 and its edge at y = 0.7. No line from the shooter to the target at
# (10, 0.9) is past y = 0.58 there.
shared:
  rules: &rules
    gravity: [0, 0, -10]
    surfaces: [{id: wood, cost: 4, damage_scale: 0.5}, {id: glass, cost: 0.5}, {id: air}]
    rigs:
      - id: body
        hitboxes:
          - {name: trunk, capsule: {a: [0, 0, 0.3], b: [0, 0, 1.2], radius: 0.3}}
          - {name: head, sphere: {center: [0, 0, 1.6], radius: 0.12}}
      - {id: door, hitboxes: [{name: door, box: &corner {center: [3, -4.3, 2], half_extents: [0.1, 5, 2]}}]}
    archetypes:
      - {id: body, rig: body, eye: [0, 0, 1.6], any_weapon: true}
      - {id: door, rig: door, obstacle: true}
    weapons:
      - {id: pistol, damage: 40, hitscan: {range: 50}}
      - {id: rifle, extends: pistol, penetration: 5}
      - {id: rocket, damage: 20, projectile: {speed: 50, lifetime_ms: 400},
         blast: &blast {damage: 100, inner_radius: 2, outer_radius: 2}}
      - {id: arrow, damage: 40, projectile: {speed: 12, gravity_scale: 1, lifetime_ms: 2000}}
      - {id: orb, damage: 40, projectile: {speed: 50, radius: 0.15, lifetime_ms: 1000}}
      - {id: grenade, projectile: {speed: 10, gravity_scale: 1, fuse_ms: 1200, bounce: {}}, blast: *blast}
  floor: &floor {box: {center: [0, 0, -1], half_extents: [50, 50, 1]}}
  wall: &wall {box: *corner, surface: stone}
  pane: &pane {box: {center: [3, 2.7, 2], half_extents: [0.01, 2, 2]}, surface: glass}
  setup: &setup {ruleset: *rules, level: {blocks: [*floor, *wall]}}
  spawns: [&one {actor_id: 1, archetype: body}, &two {actor_id: 2, archetype: body}]
  poses:
    - &hidden {actor_id: 1}
    - &peeking {actor_id: 1, position: [0, 0.9, 0]}
    - &target {actor_id: 2, position: [10, 0.9, 0]}
  start: &start {ms: 0, spawns: [*one, *two], poses: [*hidden, *target]}
  claim: &claim {origin: [0, 0.9, 1.6], direction: [1, 0, 0]}
  commands:
    - &pistol {actor_id: 1, fire: {<<: *claim, weapon: pistol}}
    - &rifle {actor_id: 1, fire: {<<: *claim, weapon: rifle}}
    - &rocket {actor_id: 1, fire: {<<: *claim, weapon: rocket}}
    - &at_the_feet {actor_id: 1, fire: {<<: *claim, weapon: rocket, direction: [9, 0, -1.6]}}
    - &over_the_top {actor_id: 1, fire: {weapon: pistol, origin: [0, 0, 2.2], direction: [10, 0.9, -0.6]}}
  results: [&nothing {hits: []}, &headshot {hits: [{target_id: 2, hitbox: head, damage: 40}]}]
scenarios:
  - name: ShotFromWhollyBehindACornerStrikesTheWall
    tolerance: 1e-4
    setup: *setup
    frames:
      - <<: *start
        commands: [*pistol, *rifle]
        expect: {hits: [], cosmetics: {shots: [&stone {impacts: [{surface: stone, point: {x: 2.9}}]}, *stone]}}

  - name: RocketFromWhollyBehindACornerReachesNobodyAndNorDoesItsSplash
    tick_rates: [30, 64, 128]
    tolerance: 1e-4
    setup: *setup
    frames:
      - {<<: *start, commands: [*rocket, *at_the_feet]}
      - {ms: 500, expect: {hits: [], cosmetics: {detonations: [{center: {x: 2.9}}, {center: {x: 2.9}}]}}}

  # The shoulder reaches y = 0.75. The eye's own line meets the wall at 0.58.
  - name: ShoulderThatShowsIsEnough
    tick_rates: [30, 64, 128]
    setup: *setup
    frames:
      - <<: *start
        poses: [{actor_id: 1, position: [0, 0.45, 0]}, *target]
        commands: [*pistol, *at_the_feet]
        expect: *headshot
      - {ms: 500, expect: {hits: [{target_id: 2, cause: BLAST, damage: 100}]}}

  - name: HeadThatShowsOverAWallIsEnough
    setup: {ruleset: *rules, level: {blocks: [{box: {center: [3, 0, 0], half_extents: [0.1, 9, 1.66]}}]}}
    frames: [{<<: *start, commands: [*over_the_top], expect: *headshot}]

  - name: HeadBelowTheTopOfAWallIsNot
    setup: {ruleset: *rules, level: {blocks: [{box: {center: [3, 0, 0], half_extents: [0.1, 9, 1.75]}}]}}
    frames: [{<<: *start, commands: [*over_the_top], expect: *nothing}]

  # It is out furthest at 150 ms, and back in cover from 250.
  - name: PeekCountsOnlyIfItWasSinceTheRewindTime
    tick_rates: [30, 64, 128]
    poses_every_tick: true
    setup: *setup
    frames:
      - *start
      - {ms: 50, poses: [*hidden]}
      - {ms: 150, poses: [*peeking]}
      - {ms: 250, poses: [*hidden], commands: [{<<: *pistol, client_time_us: 50000}], expect: *headshot}
      - ms: 350
        poses: [*hidden]
        commands: [{<<: *pistol, client_time_us: 150000}, {<<: *pistol, client_time_us: 250000}]
        expect: {hits: [{command_id: 2}]}

  - name: DoorIsACornerUnlessTheShotIgnoresIt
    setup: {ruleset: *rules}
    frames:
      - ms: 0
        spawns: [*one, *two, {actor_id: 3, archetype: door}]
        poses: [*hidden, *target, {actor_id: 3}]
        commands: [*pistol, {actor_id: 1, fire: {<<: *claim, weapon: pistol, ignore_actors: [3]}}]
        expect: {hits: [{command_id: 1, target_id: 3}, {command_id: 2, target_id: 2}]}

  - name: HonestShotGoesThroughCoverThatItCanPayFor
    tolerance: 1e-4
    setup: {ruleset: *rules, level: {blocks: [{<<: *wall, surface: wood}]}}
    frames:
      - <<: *start
        poses: [*hidden, {actor_id: 2, position: [10, 0.2, 0]}]
        commands: [{actor_id: 1, fire: {weapon: rifle, origin: [0.5, 0.2, 1.6], direction: [1, 0, 0]}}]
        expect: {hits: [{hitbox: head, distance: 9.38, damage: 20}]}

  # It clears the 4 m wall at 4.8 m, and after 1.2 s is 7.2 further on and 2.4 higher than it began.
  - name: GrenadeLobbedOverAWallLeavesFromTheHand
    tick_rates: [30, 64, 128]
    tolerance: 1e-4
    setup: *setup
    frames:
      - <<: *start
        poses: [{actor_id: 1, position: [-1.5, 0, 0]}, {actor_id: 2, position: [6.2, 0, 2]}]
        commands: [{actor_id: 1, fire: {weapon: grenade, origin: [-1.1, 0.2, 1.7], direction: [3, 0, 4]}}]
        expect: {cosmetics: {flights: [{kind: LAUNCH, position: [-1.1, 0.2, 1.7]}]}}
      - {ms: 1200, expect: {damages: [{target_id: 2}], cosmetics: {detonations: [{center: [6.1, 0.2, 4.1]}]}}}

  - name: PaneOfGlassBesideTheCornerIsNoLoophole
    setup: {ruleset: *rules, level: {blocks: [*wall, *pane]}}
    frames:
      - {<<: *start, commands: [*rifle], expect: *nothing}
      - {ms: 0, poses: [{actor_id: 1, position: [0, 0.45, 0]}], commands: [*rifle], expect: *headshot}

  - name: SurfaceThatCostsNothingBesideTheCornerIsNoLoophole
    tick_rates: [30, 64, 128]
    setup: {ruleset: *rules, level: {blocks: [*floor, *wall, {<<: *pane, surface: air}]}}
    frames:
      - {<<: *start, commands: [*pistol, *rocket, *at_the_feet], expect: *nothing}
      - {ms: 500, expect: *nothing}

  # The aim clears this lower wall, and the arrow would drop on the target.
  - name: ArrowFromWhollyBehindACornerReachesNobody
    tick_rates: [30, 64, 128]
    setup: {ruleset: *rules, level: {blocks: [*floor, {box: {center: [3, -4.3, 1.25], half_extents: [0.1, 5, 1.25]}}]}}
    frames:
      - {<<: *start, commands: [{actor_id: 1, fire: {<<: *claim, weapon: arrow, direction: [1, 0, 0.35]}}]}
      - {ms: 2000, expect: *nothing}

  # The aim misses the trunk by 0.08, and its far end is in plain sight past the pillar.
  - name: NearMissFromBehindAPillarReachesNobody
    tick_rates: [30, 64, 128]
    setup: {ruleset: *rules, level: {blocks: [*floor, {box: {center: [3, 0, 2], half_extents: [0.1, 0.4, 2]}}]}}
    frames:
      - <<: *start
        poses: [*hidden, {actor_id: 2, position: [10, 0, 0]}]
        commands: [{actor_id: 1, fire: {weapon: orb, origin: [0, 0.9, 1.2], direction: [10, -0.52, 0]}}]
      - {ms: 1000, expect: *nothing}

  # The pane costs 0.5, which does not excuse a line through wood that costs 4.
  - name: PaneDoesNotBuyAShotRoundAWoodenCorner
    setup: {ruleset: *rules, level: {blocks: [{<<: *wall, surface: wood}, *pane]}}
    frames: [{<<: *start, commands: [*rifle], expect: *nothing}]
