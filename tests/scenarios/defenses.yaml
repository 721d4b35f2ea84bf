# Rolls, guards and parries. Actor 1 attacks from the origin; actor 2 stands 2 m along +X and faces it.
shared:
  rules: &rules
    tags: [State.Staggered, State.Poisoned]
    rigs: [{id: ball, hitboxes: [{name: ball, sphere: {radius: 0.5}}]}]
    attributes: [{id: MaxStamina, base: 100}, {id: Stamina, max_attribute: MaxStamina}]
    archetypes: [{id: knight, rig: ball, max_health: 200, loadout: [sword, gun, dart], movesets: [moves]}]
    weapons:
      - {id: sword, damage: 40, melee: {reach: 2}}
      - {id: gun, damage: 40, hitscan: {range: 100}}
      - {id: dart, damage: 40, knockback: 3, on_hit: [{effect: poison}], projectile: {speed: 10, lifetime_ms: 1000}}
      - {id: bomb, hitscan: {range: 1}, blast: {damage: 40, inner_radius: 1, outer_radius: 1.2}}
    effects:
      - {id: stagger, duration_ms: 800, granted_tags: [State.Staggered]}
      - {id: poison, duration_ms: 5000, granted_tags: [State.Poisoned]}
    actions:
      - {id: slash, blocking_tags: [State.Staggered]}
      - {id: roll}
      - {id: guard, held: true, blocking_tags: [State.Staggered]}
      - {id: wall, held: true}
      - {id: parry}
    movesets:
      - id: moves
        moves:
          - {action: slash, duration_ms: 600, active: {from_ms: 100, to_ms: 400}}
          - {action: roll, duration_ms: 700, invulnerable: {from_ms: 100, to_ms: 550}}
          - action: guard
            guard: {arc_degrees: 120, damage_scale: 0.5, vital: Stamina, cost: 10, cost_per_damage: 0.5,
                    break_effect: stagger}
          - {action: wall, guard: {window: {from_ms: 100}}}
          - action: parry
            duration_ms: 500
            parry: {window: {to_ms: 150}, arc_degrees: 120, attacker_effect: stagger}
            guard: {damage_scale: 0.75}
  setup: &setup {ruleset: *rules}
  now: &now {ruleset: {<<: *rules, fairness: {defense_time: NOW}}}
  start: &start
    ms: 0
    spawns: [{actor_id: 1, archetype: knight}, {actor_id: 2, archetype: knight}]
    poses: [{actor_id: 1}, {actor_id: 2, position: [2, 0, 0], rotation: [0, 0, 1, 0]}]
  commands:
    - &shot {actor_id: 1, fire: {weapon: gun, direction: [1, 0, 0]}}
    - &dart {actor_id: 1, fire: {weapon: dart, direction: [1, 0, 0]}}
    - &slash {actor_id: 1, activate: {action: slash}}
    - &roll {actor_id: 2, activate: {action: roll}}
    - &guard {actor_id: 2, activate: {action: guard}}
    - &lower {actor_id: 2, stop: {action: guard}}
    - &parry {actor_id: 2, activate: {action: parry}}
  results:
    - &whole {damages: [{target_id: 2, amount: 40}]}
    - &halved {damages: [{target_id: 2, amount: 20}]}
    - &dodged {damages: [], hits: [{damage: 0, factors: [{name: base}, {name: invulnerable, value: 0}]}]}

scenarios:
  - name: RollIsInvulnerableFrom100To550
    setup: *setup
    tick_rates: [30, 64, 128]
    frames:
      - {<<: *start, commands: [*roll]}
      - {ms: 99, commands: [*shot], expect: *whole}
      - {ms: 100, commands: [*shot], expect: *dodged}
      - {ms: 550, commands: [*shot], expect: *dodged}
      - {ms: 551, commands: [*shot], expect: *whole}

  - name: ByDefaultARollCountsAtTheAttackersTime
    setup: *setup
    frames:
      - {<<: *start, commands: [*roll]}
      - {ms: 200, commands: [{<<: *shot, client_time_us: 99000}], expect: *whole}
      - {ms: 750, commands: [{<<: *shot, client_time_us: 550000}], expect: *dodged}

  - name: TheRulesetCanMakeARollCountNow
    setup: *now
    frames:
      - {<<: *start, commands: [*roll]}
      - {ms: 200, commands: [{<<: *shot, client_time_us: 99000}], expect: *dodged}
      - {ms: 750, commands: [{<<: *shot, client_time_us: 550000}], expect: *whole}

  - name: BackdatingARollDoesNotMoveItsWindow
    setup: *setup
    frames:
      - *start
      - {ms: 200, commands: [{<<: *roll, client_time_us: 0}, *shot], expect: *whole}

  # The dart arrives at 545 ms, whichever frame finds that out.
  - name: DodgedProjectileLeavesNoEffect
    setup: *setup
    tick_rates: [30, 64, 128]
    frames:
      - {<<: *start, commands: [*roll]}
      - {ms: 395, commands: [*dart]}
      - {ms: 800, expect: *dodged, mirror: {2: {tags: {State.Poisoned: 0}}}}

  - name: RollDodgesABlastButNotAHazard
    setup: *setup
    frames:
      - {<<: *start, commands: [*roll]}
      - {ms: 200, commands: [{explode: {weapon: bomb, center: [3, 0, 0]}}], expect: *dodged}
      - {ms: 300, commands: [{actor_id: 2, deal_damage: {amount: 40}}], expect: *whole}

  - name: SwingThatWasDodgedDoesNotStrikeAgain
    setup: *setup
    tick_rates: [30, 64, 128]
    frames:
      - {<<: *start, commands: [*roll]}
      - {ms: 445, commands: [*slash]}
      - {ms: 1100, expect: *dodged}

  - name: GuardHalvesDamageAndCostsStamina
    setup: *setup
    tick_rates: [30, 64, 128]
    frames:
      - {<<: *start, commands: [*guard, *slash]}
      - ms: 500
        expect:
          hits: [{factors: [{name: base, value: 40}, {name: guard, value: 0.5, damage_after: 20}]}]
          cosmetics: {actions: [{phase: GUARDED, actor_id: 2}]}
        mirror: {2: {attributes: {Health: 180, Stamina: 70}}}

  # The defender turns to 121, 119, 239 and 241 degrees, so the shot comes from 59 or 61 off its front.
  - name: GuardOf120DegreesReaches60EitherSide
    setup: *setup
    frames:
      - {<<: *start, commands: [*guard]}
      - {ms: 50, poses: [{actor_id: 2, position: [2, 0, 0], rotation: [0, 0, 0.870356, 0.492424]}],
         commands: [*shot], expect: *halved}
      - {ms: 100, poses: [{actor_id: 2, position: [2, 0, 0], rotation: [0, 0, 0.861629, 0.507538]}],
         commands: [*shot], expect: *whole}
      - {ms: 150, poses: [{actor_id: 2, position: [2, 0, 0], rotation: [0, 0, 0.870356, -0.492424]}],
         commands: [*shot], expect: *halved}
      - {ms: 200, poses: [{actor_id: 2, position: [2, 0, 0], rotation: [0, 0, 0.861629, -0.507538]}],
         commands: [*shot], expect: *whole, mirror: {2: {attributes: {Stamina: 40}}}}

  - name: GuardFacesABlastByItsCentre
    setup: *setup
    frames:
      - <<: *start
        commands:
          - *guard
          - {actor_id: 1, explode: {weapon: bomb, center: [2.9, 0, 0]}}
          - {actor_id: 1, explode: {weapon: bomb, center: [1.3, 0, 1.2]}}
        expect: {damages: [{target_id: 2, amount: 40}, {target_id: 2, amount: 20}]}

  # Each blast is nearest to a limb that is beside or beyond it.
  - name: GuardFacesABlastFromTheRootAndNotTheNearestLimb
    setup:
      ruleset:
        <<: *rules
        rigs:
          - id: ball
            hitboxes:
              - {name: arm, sphere: {center: [0.7, 0.3, 0], radius: 0.1}}
              - {name: leg, sphere: {center: [-0.7, 0, 0], radius: 0.1}}
    frames:
      - <<: *start
        commands:
          - *guard
          - {explode: {weapon: bomb, center: [1.3, 0, 0]}}
          - {explode: {weapon: bomb, center: [2.4, 0, 0]}}
        poses: [{actor_id: 2, position: [2, 0, 0], rotation: [0, 0, 1, 0]}]
        expect: {damages: [{target_id: 2, amount: 20}, {target_id: 2, amount: 40}]}

  # The arm is beside the root, and outside the arc.
  - name: GuardThatFacesARocketFacesItsBlast
    setup:
      ruleset:
        <<: *rules
        rigs: [{id: ball, hitboxes: [{name: arm, sphere: {center: [0, 0.5, 0], radius: 0.1}}]}]
        archetypes: [{id: knight, rig: ball, loadout: [sword, bomb], movesets: [moves]}]
    frames:
      - <<: *start
        poses: [{actor_id: 1, position: [1.5, -0.5, 0]}, {actor_id: 2, position: [2, 0, 0], rotation: [0, 0, 1, 0]}]
        commands: [*guard, {actor_id: 1, fire: {weapon: bomb, direction: [1, 0, 0]}}]
        expect: {damages: [{target_id: 1}, {target_id: 2, amount: 20}]}

  - name: GuardThatARocketInterruptsStillMeetsItsBlastAndNoLaterOne
    setup:
      ruleset:
        <<: *rules
        fairness: {defense_time: NOW}
        archetypes: [{id: knight, rig: ball, loadout: [rocket], movesets: [moves]}]
        weapons: [{id: rocket, damage: 80, projectile: {speed: 100, lifetime_ms: 500},
                   blast: {damage: 40, inner_radius: 0.5, outer_radius: 0.5}}]
        actions: [{id: guard, held: true, channelled: true}]
        movesets: [{id: moves, moves: [{action: guard, guard: {damage_scale: 0.5}}]}]
    frames:
      - {<<: *start, commands: [*guard, &rocket {actor_id: 1, fire: {weapon: rocket, direction: [1, 0, 0]}}, *rocket]}
      - {ms: 100, expect: {damages: [{amount: 40}, {amount: 20}, {amount: 80}, {amount: 40}]}}

  - name: GuardBreaksWhenItCannotPay
    setup: *setup
    frames:
      - {<<: *start, commands: [*guard, *shot, *shot, *shot], mirror: {2: {attributes: {Health: 140, Stamina: 10}}}}
      - ms: 100
        commands: [*shot, *guard]
        expect:
          <<: *whole
          verdicts: [{outcome: ACCEPTED}, {outcome: BLOCKED_BY_TAG}]
          cosmetics: {actions: [{phase: GUARD_BROKEN}, {phase: INTERRUPTED}]}
        mirror: {2: {attributes: {Stamina: 0}, tags: {State.Staggered: 1}}}
      # A shot from before the break neither breaks it again nor is guarded.
      - ms: 150
        commands: [{<<: *shot, client_time_us: 50000}]
        expect: {<<: *whole, cosmetics: {actions: []}}
        mirror: {2: {tags: {State.Staggered: 1}}}

  - name: GuardThatPaysItsLastPointHolds
    setup: *setup
    frames:
      - <<: *start
        commands: [{actor_id: 2, set_attributes: {values: {Stamina: 30}}}, *guard, *shot]
        expect: *halved
        mirror: {2: {attributes: {Stamina: 0}, tags: {State.Staggered: 0}}}

  - name: LoweredGuardStillCountsForAShotThatSawIt
    setup: *setup
    frames:
      - {<<: *start, commands: [*guard]}
      - {ms: 100, commands: [*lower, *shot], expect: *whole}
      - {ms: 150, commands: [{<<: *shot, client_time_us: 99000}], expect: *halved}

  - name: AnotherActionTakesTheGuardsPlace
    setup: *setup
    frames:
      - {<<: *start, commands: [*guard]}
      - ms: 100
        commands: [*roll, *shot, *lower]
        expect: {<<: *whole, verdicts: [{outcome: ACCEPTED}, {outcome: ACCEPTED}, {outcome: NOT_RUNNING}]}

  - name: FullGuardStopsEffectsOnceItIsUp
    setup: *setup
    frames:
      - {<<: *start, commands: [{actor_id: 2, activate: {action: wall}}, *dart]}
      - {ms: 99, commands: [*shot], expect: *whole}
      - {ms: 200, expect: {damages: [], hits: [{damage: 0}]}, mirror: {2: {tags: {State.Poisoned: 0}}}}

  # The blade arrives at 150 ms, the window's last moment.
  - name: ParryCancelsTheHitAndStaggersTheAttacker
    setup: *setup
    tick_rates: [30, 64, 128]
    frames:
      - {<<: *start, commands: [*parry]}
      - {ms: 50, commands: [*slash]}
      - ms: 300
        commands: [*slash]
        expect:
          verdicts: [{outcome: BLOCKED_BY_TAG}]
          damages: []
          hits: [{factors: [{name: base}, {name: parry}]}]
          cosmetics: {actions: [{phase: PARRIED, actor_id: 2}, {phase: INTERRUPTED, actor_id: 1}]}

  - name: LateParryFallsBackOnItsGuard
    setup: *setup
    tick_rates: [30, 64, 128]
    frames:
      - {<<: *start, commands: [*parry]}
      - {ms: 51, commands: [*slash]}
      - {ms: 300, expect: {damages: [{amount: 30}]}, mirror: {1: {tags: {State.Staggered: 0}}}}

  - name: ParryMeetsNeitherBulletsNorBlowsFromBehind
    setup: *setup
    frames:
      - {<<: *start, commands: [*parry, *shot, *slash], expect: {damages: [{amount: 30}]}}
      - {ms: 100, poses: [{actor_id: 2, position: [2, 0, 0]}], expect: {damages: [{cause: MELEE, amount: 30}]}}

  - name: ParryEndsASwingThatTheGameTimes
    setup: *setup
    frames:
      - <<: *start
        commands: [*parry, &sweep {actor_id: 1, sweep: {weapon: sword, swing_id: 1}}]
        mirror: {1: {tags: {State.Staggered: 1}}}
      - ms: 50
        spawns: [{actor_id: 3, archetype: knight}]
        poses: [{actor_id: 3, position: [0, 2, 0]}]
        commands: [*sweep]
        expect: {hits: []}
