# What pellets and projectiles do at what they meet. Balls have a radius of 0.5, and there are walls
# at x = 20 and x = -10.
shared:
  rules: &rules
    gravity: [0, 0, -10]
    rigs:
      - {id: ball, hitboxes: [{name: ball, sphere: {radius: 0.5}}]}
      - {id: door, hitboxes: [{name: door, box: {half_extents: [0.1, 2, 2]}}]}
    archetypes:
      - {id: ball, rig: ball, max_health: 200, any_weapon: true}
      - {id: door, rig: door, obstacle: true, max_health: 200}
  level: &level
    blocks:
      - {box: {center: [21, 0, 0], half_extents: [1, 100, 100]}}
      - {box: {center: [-11, 0, 0], half_extents: [1, 100, 100]}}
  floor: &floor {blocks: [{box: {center: [0, 0, -2], half_extents: [100, 100, 1]}}]}
  gun: &gun {id: gun, damage: 40, hitscan: {range: 100}}
  bolt: &bolt {id: gun, damage: 40, projectile: {speed: 10, lifetime_ms: 9000}}
  blast: &blast {damage: 50, inner_radius: 2, outer_radius: 2}
  spawns:
    - &one {actor_id: 1, archetype: ball, team: 1}
    - &two {actor_id: 2, archetype: ball, team: 2}
    - &three {actor_id: 3, archetype: ball, team: 2}
    - &four {actor_id: 4, archetype: ball, team: 2}
  poses:
    - &p1 {actor_id: 1}
    - &p2 {actor_id: 2, position: [5.5, 0, 0]}
    - &p3 {actor_id: 3, position: [10.5, 0, 0]}
    - &p4 {actor_id: 4, position: [15.5, 0, 0]}
  fire: &fire {actor_id: 1, fire: {weapon: gun, direction: [1, 0, 0]}}
  row: &row {ms: 0, spawns: [*one, *two, *three, *four], poses: [*p1, *p2, *p3, *p4], commands: [*fire]}
  alone: &alone {ms: 0, spawns: [*one], poses: [*p1], commands: [*fire]}
  pair: &pair {ms: 0, spawns: [*one, *two], poses: [*p1, *p2], commands: [*fire]}
  timed: &timed {tick_rates: [30, 64, 128], tolerance: 0.001}
  sticky: &sticky
    ruleset: {<<: *rules, weapons: [{<<: *bolt, blast: *blast, contacts: {level: STICK, enemy: STICK}}]}
    level: *level
  live_grenade: &live_grenade
    ruleset:
      <<: *rules
      weapons:
        - {<<: *bolt, projectile: {speed: 0, gravity_scale: 1, radius: 0.1, fuse_ms: 5000, bounce: {}}, contacts: {enemy: STOP}}
    level: *floor

scenarios:
  - name: HitscanPiercesSoManyEnemiesAndStopsInTheNext
    setup: {ruleset: {<<: *rules, weapons: [{<<: *gun, contacts: {enemy: {response: PIERCE, times: 1, damage_scale: 0.5}}}]}}
    frames: [{<<: *row, expect: {damages: [{target_id: 2, amount: 40}, {target_id: 3, amount: 20}]}}]

  - name: WideProjectilePiercesEachBodyOnceAndPassesAllies
    <<: *timed
    setup:
      ruleset: {<<: *rules, weapons: [{<<: *bolt, projectile: {speed: 10, radius: 0.3, lifetime_ms: 9000}, contacts: {enemy: PIERCE, ally: PASS}}]}
      level: *level
    frames:
      - {<<: *row, spawns: [*one, *two, {<<: *three, team: 1}, *four]}
      - {ms: 3000, expect: {hits: [{target_id: 2}, {target_id: 4}], cosmetics: {flights: [{kind: END, position: [19.7, 0, 0]}]}}}

  - name: AllyThatIsNamedStopsItDespiteShotsPassAllies
    setup: {ruleset: {<<: *rules, shots_pass_allies: true, weapons: [{<<: *gun, contacts: {ally: STOP}, outcomes: [{heal: 1}]}]}}
    frames: [{<<: *row, spawns: [*one, {<<: *two, team: 1}, *three, *four], expect: {hits: [{target_id: 2}]}}]

  - name: PelletPiercesOneWallAndStopsAtTheNext
    setup:
      ruleset: {<<: *rules, weapons: [{<<: *gun, contacts: {level: {response: PIERCE, times: 1}, enemy: PIERCE}}]}
      level: {blocks: [{box: {center: [8, 0, 0], half_extents: [1, 5, 5]}}, {box: {center: [13, 0, 0], half_extents: [1, 5, 5]}}]}
    frames: [{<<: *row, expect: {hits: [{target_id: 2}, {target_id: 3}]}}]

  - name: PelletCanPassTheLevelAltogether
    setup: {ruleset: {<<: *rules, weapons: [{<<: *gun, contacts: {level: PASS}}]}, level: *level}
    frames: [{<<: *alone, expect: {cosmetics: {shots: [{impacts: [], misses: [[100, 0, 0]]}]}}}]

  - name: HitscanRicochetsAndFallsOffOverItsWholeWay
    tolerance: 0.002
    setup:
      ruleset:
        <<: *rules
        weapons: [{<<: *gun, falloff: {curve: {points: [[0, 1], [98, 0]]}}, contacts: {level: {response: BOUNCE, times: 1, damage_scale: 0.5}}}]
      level: *level
    frames:
      # 25 to the wall at [20, 15], and 24 more to the ball.
      - <<: *pair
        poses: [*p1, {actor_id: 2, position: [0.4, 29.7, 0]}]
        commands: [{actor_id: 1, fire: {weapon: gun, direction: [4, 3, 0]}}]
        expect:
          hits: [{distance: 49, damage: 10}]
          cosmetics: {shots: [{impacts: [{point: [20, 15, 0]}]}, {impacts_only: true, origin: [20, 15, 0], impacts: [{actor_id: 2}]}]}

  - name: RicochetsEndWithTheirCountOrTheirRange
    tolerance: 0.001
    setup:
      ruleset:
        <<: *rules
        weapons:
          - {<<: *gun, contacts: {level: {response: BOUNCE, times: 1}}}
          - {id: long, extends: gun, contacts: {level: {response: BOUNCE, times: 16}}}
      level: *level
    frames:
      - {<<: *alone, expect: {hits: [], cosmetics: {shots: [{}, {impacts: [{point: [-10, 0, 0]}]}]}}}
      - ms: 10
        commands: [{actor_id: 1, fire: {weapon: long, direction: [1, 0, 0]}}]
        expect: {cosmetics: {shots: [{}, {}, {}, {misses: [[0, 0, 0]]}]}}

  - name: BoltBouncesOnceAndThenStrikes
    <<: *timed
    setup: {ruleset: {<<: *rules, weapons: [{<<: *bolt, contacts: {level: {response: BOUNCE, times: 1}}}]}, level: *level}
    frames:
      - {<<: *pair, poses: [*p1, {actor_id: 2, position: [-5.5, 0, 0]}]}
      - {ms: 2100, expect: {cosmetics: {flights: [{kind: BOUNCE, velocity: [-10, 0, 0]}]}}}
      - {ms: 4600, expect: {hits: [{target_id: 2, distance: 45, damage: 40}]}}

  - name: BoltStopsOnceItsBouncesAreUsedUp
    <<: *timed
    setup: {ruleset: {<<: *rules, weapons: [{<<: *bolt, contacts: {level: {response: BOUNCE, times: 1}}}]}, level: *level}
    frames: [*alone, {ms: 8000, expect: {cosmetics: {flights: [{kind: BOUNCE}, {kind: END, position: [-10, 0, 0]}]}}}]

  - name: DiscStrikesEachBodyThatItBouncesOffOnce
    <<: *timed
    setup: {ruleset: {<<: *rules, weapons: [{<<: *bolt, contacts: {enemy: BOUNCE}}]}}
    frames:
      - {<<: *row, poses: [*p1, *p2, {actor_id: 3, position: [-3.5, 0, 0]}, *p4]}
      - {ms: 3500, expect: {hits: [{target_id: 2}, {target_id: 3}, {target_id: 4}]}}

  - name: ObstacleIsStruckOnceHoweverOftenItIsBouncedOff
    <<: *timed
    setup: {ruleset: {<<: *rules, weapons: [{<<: *bolt, contacts: {obstacle: BOUNCE, level: BOUNCE}}]}, level: *level}
    frames:
      - {<<: *pair, spawns: [*one, {<<: *two, archetype: door}]}
      - {ms: 4000, expect: {damages: [{amount: 40}], cosmetics: {flights: [{kind: BOUNCE}, {kind: BOUNCE}, {kind: BOUNCE}]}}}

  - name: StickyStaysOnAWallUntilItsLifetimeEnds
    <<: *timed
    setup: *sticky
    frames:
      - *alone
      - {ms: 8000, expect: {cosmetics: {flights: [{kind: REST, position: [20, 0, 0], carrier_id: 0}], detonations: []}}}
      - {ms: 9000, expect: {cosmetics: {detonations: [{center: [20, 0, 0]}]}}}

  - name: StickyGoesWhereItsBodyGoes
    <<: *timed
    setup: *sticky
    frames:
      - *pair
      - {ms: 600, expect: {damages: [{amount: 40}], cosmetics: {flights: [{kind: REST, carrier_id: 2, hitbox: ball}]}}}
      - {ms: 700, poses: [{actor_id: 2, position: [0, 30, 0], rotation: [0, 0, 1, 0]}]}
      - {ms: 9000, expect: {damages: [{target_id: 2, amount: 50}], cosmetics: {detonations: [{center: [0.5, 30, 0]}]}}}

  - name: StickyFallsFromABodyThatDiesAndSticksAgain
    setup:
      ruleset: {<<: *rules, weapons: [{<<: *bolt, projectile: {speed: 1000, gravity_scale: 1, lifetime_ms: 9000}, contacts: {level: STICK, enemy: STICK}}]}
      level: *floor
    <<: *timed
    frames:
      - *pair
      - {ms: 100, expect: {cosmetics: {flights: [{kind: REST, carrier_id: 2}]}}}
      - {ms: 200, deaths: [2]}
      - {ms: 2000, expect: {cosmetics: {flights: [{kind: BOUNCE}, {kind: REST, position: [5, 0, -1]}]}}}

  - name: BodyThatWalksIntoARestingGrenadeSetsItOff
    <<: *timed
    poses_every_tick: true
    setup: *live_grenade
    frames:
      - {<<: *pair, poses: [*p1, {actor_id: 2, position: [2, 0, -0.9]}]}
      - {ms: 1000, poses: [{actor_id: 2, position: [2, 0, -0.9]}], expect: {hits: [], cosmetics: {flights: [{kind: REST}]}}}
      - {ms: 2000, poses: [{actor_id: 2, position: [-2, 0, -0.9]}], expect: {damages: [{target_id: 2, cause: PROJECTILE, amount: 40}]}}

  - name: BodyWhosePosesSkipFramesSetsItOffToo
    setup: *live_grenade
    frames:
      - {<<: *pair, poses: [*p1, {actor_id: 2, position: [2, 0, -0.9]}]}
      - {ms: 1000, poses: [{actor_id: 2, position: [2, 0, -0.9]}]}
      - {ms: 1030}
      - {ms: 1060}
      - {ms: 1070, poses: [{actor_id: 2, position: [-2, 0, -0.9]}], expect: {damages: [{target_id: 2, amount: 40}]}}

  - name: DragSlowsItInClosedForm
    <<: *timed
    setup: {ruleset: {<<: *rules, weapons: [{<<: *bolt, projectile: {speed: 10, drag: 2, gravity_scale: 1, lifetime_ms: 1000}}]}}
    frames:
      - {<<: *alone, expect: {cosmetics: {flights: [{drag: 2}]}}}
      # s = (1 - e^-2) / 2 = 0.432332. x = 10 s, and z = -10 (1 - s) / 2.
      - {ms: 1000, expect: {cosmetics: {flights: [{kind: END, position: [4.32332, 0, -2.83834]}]}}}

  - name: LoftThrowsAboveTheAim
    setup: {ruleset: {<<: *rules, weapons: [{<<: *bolt, projectile: {speed: 10, loft: 0.75, lifetime_ms: 1000}}]}}
    frames: [{<<: *alone, expect: {cosmetics: {flights: [{velocity: [8, 0, 6]}]}}}]

  - name: MistakesInContactsAreNamed
    setup:
      ruleset:
        weapons:
          - {<<: *gun, contacts: {level: BOUNCE, enemy: STICK, ally: {response: STOP, times: 2}, obstacle: {times: 1}}}
          - {id: ball, projectile: {speed: 1, radius: 1, lifetime_ms: 1, homing: {}}, contacts: {level: {response: PIERCE, times: 1}}}
          - {id: sword, melee: {reach: 1}, contacts: {}}
    fails:
      code: INVALID_ARGUMENT
      mentions:
        - "weapons[0].contacts.level: a hitscan pellet that bounces needs `times`"
        - "weapons[0].contacts.enemy: only a projectile can stick"
        - "weapons[0].contacts.ally: only BOUNCE, STICK and PIERCE have"
        - "weapons[0].contacts.obstacle: a response is needed"
        - "weapons[1].contacts.level.times: only a pellet with no radius"
        - "weapons[1].projectile.homing.turn_degrees_per_second: must be above 0"
        - "weapons[2].contacts: a blade has no contacts"
