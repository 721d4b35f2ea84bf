# Shots, swings, blasts and queries by a rider. Bodies are balls of radius 0.1, with the eye at the centre.
# Actor 1 attacks at 200 ms, as carrier 9 reaches the origin, and saw the others at 100 ms. At 25 m/s along +X
# the carrier was then 2.5 m back. A cabin's end walls are 1.5 m from its root.
shared:
  rules: &rules
    rigs:
      - {id: ball, hitboxes: [{name: ball, sphere: {radius: 0.1}}]}
      - {id: arm, bones: [hand]}
      - id: cabin
        hitboxes:
          - {name: front, box: {center: [1.6, 0, 0], half_extents: [0.1, 3, 3]}}
          - {name: rear, box: {center: [-1.6, 0, 0], half_extents: [0.1, 3, 3]}}
    archetypes:
      - {id: player, rig: ball, loadout: [fist, gun, flak]}
      - {id: knight, rig: arm, loadout: [sword]}
      - {id: cart}
      - {id: cabin, rig: cabin, obstacle: true}
    weapons:
      - {id: gun, damage: 10, knockback: 2, hitscan: {range: 50}}
      - {id: flak, hitscan: {range: 50}, blast: {damage: 100, inner_radius: 1, outer_radius: 5, knockback: 10}}
      - {id: fist, damage: 10, knockback: 2, melee: {reach: 2, arc_degrees: 20}, movesets: [moves]}
      - {id: sword, extends: fist, melee: {bone: hand, blade: {a: [0.2, 0, 0], b: [1.5, 0, 0], radius: 0.02}}}
    actions: [{id: strike}, {id: draw}, {id: guard, held: true}]
    movesets:
      - id: moves
        moves:
          - {action: strike, duration_ms: 200, active: {from_ms: 100}}
          - {action: draw, duration_ms: 200, moments: [{at_ms: 100, launch: gun}]}
          - {action: guard, guard: {arc_degrees: 60, damage_scale: 0.5}}
  timed: &timed {setup: {ruleset: *rules}, tick_rates: [30, 64, 128], poses_every_tick: true}
  spawns:
    - &one {actor_id: 1, archetype: player}
    - &two {actor_id: 2, archetype: player}
    - &three {actor_id: 3, archetype: player}
    - &cart {actor_id: 9, archetype: cart}
    - &cabin {actor_id: 9, archetype: cabin}
  # Named for their time. Actor 2 is 2 m to the left of actor 1.
  poses:
    - &cart0 {actor_id: 9, position: [-5, 0, 0]}
    - &one0 {actor_id: 1, position: [-5, 0, 0], carrier_id: 9}
    - &two0 {actor_id: 2, position: [-5, 2, 0], carrier_id: 9}
    - &cart150 {actor_id: 9, position: [-1.25, 0, 0]}
    - &one150 {actor_id: 1, position: [-1.25, 0, 0]}
    - &two150 {actor_id: 2, position: [-1.25, 2, 0]}
    - &cart200 {actor_id: 9}
    - &one200 {actor_id: 1}
    - &two200 {actor_id: 2, position: [0, 2, 0]}
  commands:
    - &late {actor_id: 1, client_time_us: 100000}
    - &left {<<: *late, fire: &leftwards {weapon: gun, direction: [0, 1, 0]}}
    - &ahead {<<: *late, fire: {weapon: gun, direction: [1, 0, 0]}}
    - &back {<<: *late, fire: {weapon: gun, direction: [-1, 0, 0]}}
    - &at_the_past {<<: *late, fire: {weapon: gun, direction: [-2.5, 2, 0]}}
  start: &start {ms: 0, spawns: [*one, *two, *cart], poses: [*cart0, *one0, *two0]}
  indoors: &indoors {<<: *start, spawns: [*one, *two, *cabin]}
  now: &now {ms: 200, poses: [*cart200, *one200, *two200]}
  # Of the two shots, the first hits one who is met aboard, and the second one who is met in the world.
  both: &both {<<: *now, commands: [*left, *at_the_past]}
  met:
    - &aboard {hits: [{command_id: 1, target_id: 2, point: [0, 1.9, 0], normal: [0, -1, 0], knockback: [0, 2, 0]}]}
    - &in_world {hits: [{command_id: 2, target_id: 2}]}
  # The carrier has a quarter turn to the left to make by 200 ms.
  turning: &turning
    ms: 100
    spawns: [*one, *two, *cart]
    poses: [&cart_turning {actor_id: 9, position: [-1, 0, 0], rotation: [0, 0, -1, 1]},
            &one_turning {<<: *one0, position: [-1, 0, 0]}, &two_turning {<<: *two0, position: [1, 0, 0]}]
  # Actors 2 and 3 are 1 m and 3.5 m ahead. In the world of 100 ms before, 3 is where 2 should be.
  queue:
    - &queue0 [*cart0, *one0, {<<: *two0, position: [-4, 0, 0]}, {<<: *two0, actor_id: 3, position: [-1.5, 0, 0]}]
    - &queue200 [*cart200, *one200, &two_ahead {actor_id: 2, position: [1, 0, 0]},
                 &three_ahead {actor_id: 3, position: [3.5, 0, 0]}]
  knights: &knights {ms: 0, spawns: [{actor_id: 1, archetype: knight}, *two, *three, *cart], poses: *queue0}
  hands: [&hand_right [0, 0, 0, 0, 0, -0.6, 0.8], &hand_left [0, 0, 0, 0, 0, 0.6, 0.8]]
  guarded: &guarded
    - <<: *turning
      spawns: [*one, *two, *three, *cart]
      poses: [*cart_turning, *one_turning, {<<: *two_turning, rotation: [0, 0, 1, 0]},
              {<<: *two0, actor_id: 3, position: [-3, 0, 0], rotation: [0, 0, 1, 1]}]
      commands: [{actor_id: 2, activate: {action: guard}}, {actor_id: 3, activate: {action: guard}}]
    - ms: 200
      poses: [*cart200, *one200, {<<: *two200, rotation: [0, 0, -1, 1]},
              {actor_id: 3, position: [0, -2, 0], rotation: [0, 0, 1, 0]}]
      commands: [*left, {<<: *late, fire: {weapon: gun, direction: [0, -1, 0]}}]
      expect: {damages: [{target_id: 2, amount: 5}, {target_id: 3, amount: 10}]}

scenarios:
  - {name: ShotHitsAFellowRiderAt25MetresASecond, <<: *timed, frames: [*start, {<<: *both, expect: *aboard}]}

  - name: ShotHitsAFellowRiderAtAWalkingPace
    <<: *timed
    frames:
      - <<: *start
        poses: [{<<: *cart0, position: [-0.4, 0, 0]}, {<<: *one0, position: [-0.4, 0, 0]},
                {<<: *two0, position: [-0.4, 2, 0]}]
      - {<<: *both, expect: *aboard}

  - name: FellowRiderWhoWalksIsRewoundAlongTheDeck
    <<: *timed
    frames:
      - {<<: *start, poses: [*cart0, *one0, {<<: *two0, position: [-6, 2, 0]}]}
      - {<<: *both, poses: [*cart200, *one200, {actor_id: 2, position: [1, 2, 0]}], expect: *aboard}

  - name: ShotBackwardsSparesThePassengerBehindAndHitsTheBystanderAsSeen
    <<: *timed
    frames:
      - ms: 0
        spawns: [*one, *two, *three, *cart]
        poses: [*cart0, *one0, {<<: *two0, position: [-4, 0, 0]}, {actor_id: 3, position: [-10, -1, 0]}]
      - ms: 200
        poses: [*cart200, *one200, *two_ahead, {actor_id: 3, position: [-10, 1, 0]}]
        commands: [*back]
        expect: {hits: [{target_id: 3, point: [-9.9, 0, 0]}]}

  - name: CarriersWallsAreMetInItsFrame
    <<: *timed
    frames:
      - *indoors
      - <<: *now
        commands: [*ahead, *back]
        expect: {hits: [{hitbox: front, point: [1.5, 0, 0]}, {hitbox: rear, point: [-1.5, 0, 0]}]}

  - {name: HitOnATurningCarrierIsReportedAsItStands, <<: *timed, frames: [*turning, {<<: *both, expect: *aboard}]}

  - name: CarrierHoldsUntilAPoseSetsItAndZeroDismounts
    <<: *timed
    frames:
      - *start
      - {<<: *both, expect: *aboard}
      - <<: *both
        poses: [{actor_id: 1, carrier_id: 0}]
        expect: {hits: [{command_id: 4, target_id: 2}]}

  - name: NewLifeRidesNothing
    <<: *timed
    frames:
      - *start
      - {<<: *both, expect: *aboard}
      - {<<: *both, spawns: [*one], expect: {hits: [{command_id: 4, target_id: 2}]}}

  - name: TargetWhoBoardedSinceIsMetInTheWorld
    <<: *timed
    frames:
      - {<<: *start, poses: [*cart0, *one0, {<<: *two0, carrier_id: 0}]}
      - {ms: 150, poses: [*cart150, *one150, {<<: *two150, carrier_id: 9}]}
      - {<<: *both, expect: *in_world}
      - {ms: 200, commands: [{<<: *left, client_time_us: 150000}], expect: {hits: [{target_id: 2}]}}

  - name: TargetWhoLeftSinceIsMetAboard
    <<: *timed
    frames:
      - *start
      - {ms: 150, poses: [*cart150, *one150, {<<: *two150, carrier_id: 0}]}
      - {<<: *both, poses: [*cart200, *one200, *two150], expect: *aboard}

  - name: ShooterWhoBoardedSinceIsARider
    <<: *timed
    frames:
      - {<<: *start, poses: [*cart0, {<<: *one0, carrier_id: 0}, *two0]}
      - {ms: 150, poses: [*cart150, {<<: *one150, carrier_id: 9}, *two150]}
      - {<<: *both, expect: *aboard}

  # Jeep 8 drives at 10 m/s along ferry 9. Actor 2 sits in the jeep, and 3 stands on the ferry.
  - name: NestedCarriersEachHaveTheirFrame
    <<: *timed
    frames:
      - ms: 0
        spawns: [*one, *two, *three, *cart, {<<: *cart, actor_id: 8}]
        poses: [*cart0, {actor_id: 8, position: [-7, 0, 0], carrier_id: 9},
                {actor_id: 1, position: [-7, 0, 0], carrier_id: 8},
                {actor_id: 2, position: [-7, 2, 0], carrier_id: 8}, {<<: *two0, actor_id: 3, position: [-5, -2, 0]}]
      - ms: 200
        poses: [*cart200, {actor_id: 8}, *one200, *two200, {actor_id: 3, position: [0, -2, 0]}]
        commands: [*left, {<<: *late, fire: {weapon: gun, direction: [0, -1, 0]}}]
        expect: {hits: [{target_id: 2, point: [0, 1.9, 0]}, {target_id: 3, point: [0, -1.9, 0]}]}

  - name: CarrierThatShootsMeetsItsRiders
    <<: *timed
    frames:
      - {<<: *start, poses: [{<<: *one0, carrier_id: 0}, {<<: *two0, carrier_id: 1}]}
      - {<<: *both, expect: *aboard}

  - name: RidersOfAnotherCarrierAreInTheWorld
    <<: *timed
    frames:
      - <<: *start
        spawns: [*one, *two, *cart, {<<: *cart, actor_id: 8}]
        poses: [*cart0, {<<: *cart0, actor_id: 8}, *one0, {<<: *two0, carrier_id: 8}]
      - {<<: *both, poses: [*cart200, {actor_id: 8}, *one200, *two200], expect: *in_world}

  - name: RidersGoThroughTheirCarriersTeleport
    <<: *timed
    frames:
      - *start
      - <<: *both
        poses: [{<<: *cart200, teleported: true}, {<<: *one200, teleported: true}, {<<: *two200, teleported: true}]
        expect: *aboard

  - name: CarrierThatHasLeftCarriesNobody
    <<: *timed
    frames:
      - *start
      - {ms: 150, poses: [*cart150, *one150, *two150]}
      - {ms: 150, despawns: [9], poses: [*one150, *two150]}
      - {<<: *both, poses: [*one200, *two200], expect: *in_world}

  - name: UnknownCarrierOrOneselfIsAProblemAndThePoseStands
    <<: *timed
    frames:
      - <<: *start
        poses: [{<<: *one0, carrier_id: 7}, {<<: *two0, carrier_id: 2}]
        expect: {problems: [{actor_id: 1, kind: CARRIER}, {actor_id: 2, kind: CARRIER}]}
      - {<<: *both, expect: *in_world}

  - name: TwoActorsMayRideEachOther
    <<: *timed
    frames:
      - {<<: *start, poses: [{<<: *one0, carrier_id: 2}, {<<: *two0, carrier_id: 1}]}
      - {<<: *both, expect: *aboard}

  # The sweep lands at once, at 190 ms, and the move when its window opens, at 300.
  - name: PunchLandsOnTheRiderInReach
    <<: *timed
    frames:
      - {ms: 0, spawns: [*one, *two, *three, *cart], poses: *queue0}
      - ms: 200
        poses: *queue200
        commands: [{<<: *late, sweep: {weapon: fist, from_us: 190000}}, {<<: *late, activate: {action: strike}}]
        expect: {hits: [{target_id: 2, point: [0.65, 0, 0], normal: [-1, 0, 0], knockback: [2, 0, 0]}]}
      - ms: 400
        poses: [{actor_id: 9, position: [5, 0, 0]}, {actor_id: 1, position: [5, 0, 0]},
                {actor_id: 2, position: [6, 0, 0]}, {actor_id: 3, position: [8.5, 0, 0]}]
        expect: {hits: [{target_id: 2, point: [3.4, 0, 0]}]}

  - name: SweptBladeCutsTheRiderInReach
    <<: *timed
    frames:
      - *knights
      - ms: 150
        poses: &raised [*cart150, {<<: *one150, bones: *hand_right}, {actor_id: 2, position: [-0.25, 0, 0]},
                        {actor_id: 3, position: [2.25, 0, 0]}]
      - ms: 200
        poses: &swung [*cart200, {<<: *one200, bones: *hand_left}, *two_ahead, *three_ahead]
        commands: [{<<: *late, sweep: {weapon: sword, from_us: 150000}}]
        expect: &cut {hits: [{target_id: 2, knockback: [2, 0, 0]}]}

  - name: MovesBladeCutsTheRiderInReach
    <<: *timed
    frames:
      - {<<: *knights, ms: -100, poses: [{<<: *cart0, position: [-7.5, 0, 0]}]}
      - {ms: 0, poses: *queue0}
      - ms: 50
        poses: [{actor_id: 9, position: [-3.75, 0, 0]}, {actor_id: 1, position: [-3.75, 0, 0], bones: *hand_right},
                {actor_id: 2, position: [-2.75, 0, 0]}, {actor_id: 3, position: [-0.25, 0, 0]}]
        commands: [{actor_id: 1, client_time_us: -50000, activate: {action: strike}}]
      - {ms: 150, poses: *raised, expect: {hits: []}}
      - {ms: 200, poses: *swung, expect: *cut}

  - name: AimOfALaunchTurnsWithTheCarrier
    <<: *timed
    frames:
      - {<<: *turning, commands: [{actor_id: 1, activate: {action: draw, direction: [1, 0, 0]}}]}
      - {<<: *now, expect: *aboard}

  - name: AimOfAnArcTurnsWithTheCarrier
    <<: *timed
    frames:
      - {<<: *turning, commands: [{actor_id: 1, activate: {action: strike, direction: [1, 0, 0]}}]}
      - {<<: *now, expect: *aboard}

  # Actor 2 faces the shooter throughout. Actor 3 is side on, though at 100 ms it faced +Y, where the shot is from.
  - {name: GuardTurnsWithTheCarrier, <<: *timed, frames: *guarded}
  - name: GuardTestedNowTurnsWithTheCarrier
    <<: *timed
    setup: {ruleset: {<<: *rules, fairness: {defense_time: NOW}}}
    frames: *guarded

  # The shooter has run 3 m across the deck since the time seen. The second origin is on its path in the world.
  - name: OriginLiesOnTheEyesPathAboard
    <<: *timed
    frames:
      - {<<: *start, poses: [*cart0, {<<: *one0, position: [-5, -6, 0]}, *two0]}
      - <<: *now
        commands: [{<<: *late, fire: {<<: *leftwards, origin: [0, -2, 0]}},
                   {<<: *late, fire: {<<: *leftwards, origin: [-1.25, -1.5, 0]}}]
        expect: {<<: *aboard, verdicts: [{outcome: ACCEPTED}, {outcome: BAD_ORIGIN}]}

  - name: OriginThroughTheCabinsWallIsRefused
    <<: *timed
    frames:
      - {<<: *indoors, poses: [*cart0, {<<: *one0, position: [-4, 0, 0]}]}
      - ms: 200
        poses: [*cart200, {actor_id: 1, position: [1, 0, 0]}]
        commands: [{<<: *late, fire: {<<: *leftwards, origin: [1.4, 0, 0]}},
                   {<<: *late, fire: {<<: *leftwards, origin: [1.8, 0, 0]}}]
        expect: {verdicts: [{outcome: ACCEPTED}, {outcome: BAD_ORIGIN, detail: wall}]}

  # The blast on the front wall is 1.4 m from its owner's surface, and 2.4 m from the other rider's.
  - name: BlastOfAShotIsInTheCarriersFrame
    <<: *timed
    frames:
      - *indoors
      - <<: *now
        commands: [{<<: *late, fire: {weapon: flak, direction: [1, 0, 0]}}]
        expect:
          damages: [{target_id: 1, amount: 90, knockback: [-9, 0, 0]},
                    {target_id: 2, amount: 65, knockback: [-3.9, 5.2, 0]}, {target_id: 9}]

  - name: ExplodeByARiderIsInTheCarriersFrame
    <<: *timed
    frames:
      - *indoors
      - <<: *now
        commands: [{<<: *late, explode: {weapon: flak, center: [0, -1.1, 0]}}]
        expect: {damages: [{target_id: 1, amount: 100}, {target_id: 2, amount: 50}, {target_id: 9}]}

  - name: QueriesByARiderAreInTheCarriersFrame
    <<: *timed
    frames:
      - *indoors
      - <<: *now
        commands:
          - {<<: *late, query: {ray: {direction: [0, 1, 0], range: 9}}}
          - {<<: *late, query: {overlap: {center: [0, 1, 0], radius: 1}}}
          - {<<: *late, query: {nearest_hostile: {range: 9, in_sight: true}}}
          - {<<: *late, query: {line_of_sight: {to: [-1.4, 0, 0]}}}
          - {<<: *late, query: {line_of_sight: {to: [2, 0, 0]}}}
        expect:
          verdicts: [&found {query: {found: [{actor_id: 2, point: [0, 1.9, 0], normal: [0, -1, 0]}]}}, *found,
                     *found, {query: {clear: true}}, {query: {clear: false}}]
