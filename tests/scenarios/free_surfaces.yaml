# Surfaces that cost nothing, and weapons with no penetration. Leaves are at x = 5, and a body is entered at 10.
shared:
  rules: &rules
    surfaces: [{id: leaves, cost: 0, damage_scale: 0.5}, {id: hay, cost_per_length: 1}]
    rigs:
      - {id: ball, hitboxes: [{name: ball, sphere: {radius: 0.5}}]}
      - {id: bush, hitboxes: [{name: bush, surface: leaves, box: &hedge {center: [5, 0, 0], half_extents: [0.5, 9, 9]}}]}
    archetypes: [{id: ball, rig: ball, any_weapon: true}, {id: bush, rig: bush, obstacle: true}]
    weapons:
      - {id: shotgun, damage: 10, pellets: 2, hitscan: {range: 50}}
      - {id: bullet, damage: 40, projectile: {speed: 30, lifetime_ms: 1000}}
      - {id: rocket, damage: 60, projectile: {speed: 20, radius: 0.2, lifetime_ms: 1000}}
      - {id: grenade, projectile: {speed: 10, radius: 0.1, fuse_ms: 1000, bounce: {restitution: 1}}}
  timed: &timed {tick_rates: [30, 64, 128], tolerance: 1e-3}
  spawns: [&one {actor_id: 1, archetype: ball}, &two {actor_id: 2, archetype: ball}]
  target: &target {actor_id: 2, position: [10.5, 0, 0]}
  x: &x {direction: [1, 0, 0]}
  volley: &volley
    ms: 0
    spawns: [*one, *two]
    poses: [{actor_id: 1}, *target]
    commands:
      - {actor_id: 1, fire: {<<: *x, weapon: shotgun}}
      - {actor_id: 1, fire: {<<: *x, weapon: bullet}}
      - {actor_id: 1, fire: {<<: *x, weapon: rocket}}
  with_a_bush: &with_a_bush
    <<: *volley
    spawns: [*one, *two, {actor_id: 3, archetype: bush}]
    poses: [{actor_id: 1}, *target, {actor_id: 3}]
  throw: &throw [{actor_id: 1, fire: {<<: *x, weapon: grenade}}]
  rebound: &rebound {ms: 900, expect: {cosmetics: {flights: [{kind: BOUNCE, position: [4.4, 0, 0], velocity: [-10, 0, 0]}]}}}
  hedged: &hedged {ruleset: *rules, level: {blocks: [&leaves {box: *hedge, surface: leaves}]}}
  halved: &halved
    - {<<: *volley, expect: {damages: [{target_id: 2, amount: 10}]}}
    - {ms: 1000, expect: {damages: [{weapon: bullet, amount: 20}, {weapon: rocket, amount: 30}]}}
scenarios:
  - name: BlockPassesPelletsBulletsAndRockets
    <<: *timed
    setup: *hedged
    frames: *halved

  - name: MeshPassesPelletsBulletsAndRockets
    <<: *timed
    setup:
      ruleset: *rules
      level:
        meshes:
          - {surface: leaves, vertices: [4, -9, -9, 4, 0, 9, 4, 9, -9, 5, -9, -9, 5, 9, -9, 5, 0, 9], indices: [0, 1, 2, 3, 4, 5]}
    frames: *halved

  - name: HitboxIsStruckOnceAndPassesPelletsBulletsAndRockets
    <<: *timed
    setup: {ruleset: *rules}
    frames:
      - {<<: *with_a_bush, expect: {damages: [{target_id: 3, amount: 20}, {target_id: 2, amount: 10}]}}
      - {ms: 300, expect: {damages: [{target_id: 3, amount: 40}, {target_id: 3, amount: 60}]}}
      - {ms: 1000, expect: {damages: [{target_id: 2, amount: 20}, {target_id: 2, amount: 30}]}}

  # The post is 0.1 from the line of fire, so only the rocket's side meets it.
  - name: RocketStillMeetsAPostInsideTheLeaves
    <<: *timed
    setup: {ruleset: *rules, level: {blocks: [*leaves, {box: {center: [5.2, 0.2, 0], half_extents: [0.1, 0.1, 9]}}]}}
    frames: [*volley, {ms: 1000, expect: {damages: [{weapon: bullet}]}}]

  - name: SurfaceThatCostsByItsThicknessIsNotFree
    <<: *timed
    setup: {ruleset: *rules, level: {blocks: [{<<: *leaves, surface: hay}]}}
    frames: [{<<: *volley, expect: {hits: []}}, {ms: 1000, expect: {hits: []}}]

  - name: GrenadeReboundsFromTheBlock
    <<: *timed
    setup: *hedged
    frames: [{<<: *volley, commands: *throw}, *rebound]

  - name: GrenadeReboundsFromTheHitbox
    <<: *timed
    setup: {ruleset: *rules}
    frames: [{<<: *with_a_bush, commands: *throw}, *rebound]
