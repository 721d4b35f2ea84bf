# What an obstacle blocks, and for whom. Actor 3 is an obstacle of team 1, between actors 1 and 2.
shared:
  rules: &rules
    rigs:
      - {id: ball, hitboxes: [{name: ball, sphere: {radius: 0.1}}]}
      - {id: wall, hitboxes: [{name: wall, box: {half_extents: [0.1, 5, 5]}}]}
    archetypes:
      - {id: ball, rig: ball, max_health: 500, any_weapon: true}
      - {id: barrier, rig: wall, max_health: 500, obstacle: true, blocks: {shots: ENEMIES, grenades: ENEMIES, blasts: ENEMIES}}
      - {id: smoke, rig: wall, max_health: 500, obstacle: true, blocks: {sight: EVERYONE}}
      - {id: net, rig: wall, obstacle: true, blocks: {grenades: ALLIES}}
      - {id: glass, rig: wall, obstacle: true, blocks: {shots: EVERYONE}}
    weapons:
      - {id: gun, damage: 10, hitscan: {range: 100}}
      - {id: rocket, damage: 10, projectile: {speed: 100, lifetime_ms: 100}}
      - {id: grenade, projectile: {speed: 100, fuse_ms: 100, bounce: {restitution: 1}}}
      - {id: bomb, hitscan: {range: 1}, blast: {damage: 10, inner_radius: 5, outer_radius: 5}}
      - {id: sword, damage: 10, melee: {reach: 3}}
  setup: &setup {ruleset: *rules}
  spawns: [&one {actor_id: 1, archetype: ball, team: 1}, &two {actor_id: 2, archetype: ball, team: 2}]
  poses: &poses [{actor_id: 1}, {actor_id: 2, position: [1, 0, 0]}, {actor_id: 3, position: [0.5, 0, 0]}]
  frames:
    - &barrier {ms: 0, spawns: [*one, *two, {actor_id: 3, archetype: barrier, team: 1}], poses: *poses}
    - &smoke {ms: 0, spawns: [*one, *two, {actor_id: 3, archetype: smoke, team: 1}], poses: *poses}
  commands:
    - &out {actor_id: 1, fire: {weapon: gun, direction: [1, 0, 0]}}
    - &in {actor_id: 2, fire: {weapon: gun, direction: [-1, 0, 0]}}
    - &throw_out {actor_id: 1, fire: {weapon: grenade, direction: [1, 0, 0]}}
    - &throw_in {actor_id: 2, fire: {weapon: grenade, direction: [-1, 0, 0]}}
    - &look {actor_id: 2, query: {line_of_sight: {from: [1, 0, 0], to: [0, 0, 0]}}}
    - &ray {actor_id: 2, query: {ray: {origin: [1, 0, 0], direction: [-1, 0, 0], range: 9}}}

scenarios:
  - name: BarrierStopsEnemyShotsAndLetsItsTeamsThrough
    setup: *setup
    frames:
      - <<: *barrier
        commands: [*out, *in, *look, *ray]
        expect:
          damages: [{source_id: 1, target_id: 2}, {source_id: 2, target_id: 3}]
          verdicts: [{}, {}, {query: {clear: true}}, {query: {found: [{actor_id: 3}]}}]

  - name: BarrierStopsOnlyEnemyBlastsAndBlades
    setup: *setup
    frames:
      - {<<: *barrier, commands: [{actor_id: 2, explode: {weapon: bomb, center: [0.8, 1, 0]}}], expect: {hits: [{target_id: 2}, {target_id: 3}]}}
      - {ms: 10, commands: [{actor_id: 1, explode: {weapon: bomb, center: [0.2, 1, 0]}}], expect: {hits: [{target_id: 1}, {target_id: 2}]}}
      - {ms: 20, commands: [{actor_id: 1, sweep: {weapon: sword}}, {actor_id: 2, sweep: {weapon: sword}}], expect: {hits: [{target_id: 2}, {target_id: 3}]}}

  - name: OnlyItsTeamMayFireFromTheFarSideOfABarrier
    setup: *setup
    frames:
      - <<: *barrier
        commands:
          - {actor_id: 1, fire: {weapon: gun, origin: [0.7, 0, 0], direction: [1, 0, 0]}}
          - {actor_id: 2, fire: {weapon: gun, origin: [0.3, 0, 0], direction: [-1, 0, 0]}}
        expect: {verdicts: [{outcome: ACCEPTED}, {outcome: BAD_ORIGIN}], hits: [{target_id: 2}]}

  - name: GrenadesBounceOnlyForTheSideThatIsBlocked
    setup: *setup
    frames:
      - {<<: *barrier, commands: [*throw_out, *throw_in]}
      - {ms: 50, expect: {cosmetics: {flights: [{kind: BOUNCE, owner_id: 2}]}}}
      - {ms: 1000, spawns: [{actor_id: 3, archetype: net, team: 1}], poses: *poses}
      - {ms: 1010, commands: [*throw_out, *throw_in, *out], expect: {hits: [{target_id: 2}]}}
      - {ms: 1060, expect: {cosmetics: {flights: [{kind: BOUNCE, owner_id: 1}]}}}

  - name: SmokeBlocksSightAndSetsOffNoRocket
    setup: *setup
    frames:
      - <<: *smoke
        commands:
          - *look
          - *ray
          - {actor_id: 2, query: {overlap: {center: [0.5, 3, 0], radius: 1}}}
          - {actor_id: 2, fire: {weapon: rocket, direction: [-1, 0, 0]}}
          - {explode: {weapon: bomb, center: [0.8, 1, 0]}}
        expect:
          verdicts: [{query: {clear: false}}, {query: {found: [{actor_id: 1}]}}, {query: {found: [{actor_id: 3}]}}, {}, {}]
          hits: [{target_id: 1}, {target_id: 2}]
      - {ms: 50, expect: {hits: [{target_id: 1, cause: PROJECTILE}]}}

  - name: WhatAnObstacleSaysOutranksShotsPassAllies
    setup: {ruleset: {<<: *rules, shots_pass_allies: true}}
    frames: [{ms: 0, spawns: [*one, *two, {actor_id: 3, archetype: glass, team: 1}], poses: *poses, commands: [*out], expect: {hits: [{target_id: 3}]}}]

  - name: OnlyAnObstacleBlocks
    setup: {ruleset: {archetypes: [{id: a, blocks: {shots: EVERYONE}}]}}
    fails: {code: INVALID_ARGUMENT, mentions: ["archetypes[0].blocks: only an obstacle has this"]}
