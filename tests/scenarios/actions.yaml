# Activating, costs, cooldowns, movesets, combos, casts and interruptions.
shared:
  rules: &rules
    tags: [Action.Attack.Heavy, Action.Attack.Light, Action.Taunt, Stance.High, State.Focused, State.Stunned.Hard,
           State.Swinging]
    rigs: [{id: ball, hitboxes: [{name: ball, sphere: {radius: 0.5}}]}]
    attributes:
      - {id: MaxMana, base: 100}
      - {id: Mana, max_attribute: MaxMana}
      - {id: MaxRage, base: 10}
      - {id: Rage, max_attribute: MaxRage}
    archetypes:
      - &fighter {id: fighter, rig: ball, max_health: 100, loadout: [sword, club, gun], movesets: [common]}
      - {<<: *fighter, id: strict, must_equip: true}
      - {<<: *fighter, id: unarmed, loadout: []}
    weapons:
      - {id: sword, damage: 20, melee: {reach: 2}, movesets: [sword_high, sword]}
      - {id: club, damage: 30, melee: {reach: 2}, movesets: [club], equip_ms: 400}
      - {id: gun, damage: 10, hitscan: {range: 100}}
      - {id: bolt, damage: 25, projectile: {speed: 20, lifetime_ms: 2000, pool: bolts}}
    pools: [{id: bolts, size: 1}]
    effects: [{id: mend, modifiers: [{attribute: Health, add: 30}]}]
    actions:
      - {id: heavy, tags: [Action.Attack.Heavy], cost: {Mana: 30, Rage: 10}, cooldown_ms: 2000}
      - {id: light, tags: [Action.Attack.Light], granted_tags: [State.Swinging],
         blocking_tags: [State.Stunned], cancelled_by_tags: [State.Stunned]}
      - {id: blink, cooldown_ms: 1000}
      - {id: aim, required_tags: [State.Focused], held: true}
      - {id: cast, cost: {Mana: 20}, channelled: true}
      - {id: heal, channelled: true}
      - {id: pact, cost: {Health: 50}}
      - {id: stab}
    movesets:
      - id: sword
        moves:
          - {action: light, cue: cut, duration_ms: 500, active: {from_ms: 100, to_ms: 200},
             combo: {from_ms: 300, to_ms: 700}}
          - {action: light, cue: backhand, duration_ms: 500, active: {from_ms: 100, to_ms: 200},
             damage_scale: 1.5, combo: {from_ms: 300, to_ms: 700}}
          - {action: heavy, duration_ms: 800}
      - {id: sword_high, stance_tags: [Stance.High], moves: [{action: light, cue: overhead, duration_ms: 500}]}
      - {id: club, moves: [{action: light, cue: bash, duration_ms: 900, active: {from_ms: 400, to_ms: 500}}]}
      - id: common
        moves:
          - {action: blink}
          - {action: aim}
          - {action: pact}
          - {action: stab, duration_ms: 100, active: {}}
          - {action: cast, duration_ms: 600, moments: [{at_ms: 300, launch: bolt}]}
          - {action: heal, duration_ms: 1000, moments: [{at_ms: 1000, effect: mend}]}
  setup: &setup {ruleset: *rules}
  apart: &apart
    ms: 0
    spawns: [{actor_id: 1, archetype: fighter}, {actor_id: 2, archetype: fighter}]
    poses: [{actor_id: 1}, {actor_id: 2, position: [10.5, 0, 0]}]
  close: &close {<<: *apart, poses: [{actor_id: 1}, {actor_id: 2, position: [1.5, 0, 0]}]}
  commands:
    - &light {actor_id: 1, activate: {action: light}}
    - &heavy {actor_id: 1, activate: {action: heavy}}
    - &blink {actor_id: 1, activate: {action: blink}}
    - &cast {actor_id: 1, activate: {action: cast}}
    - &stun {actor_id: 1, set_tags: {add: [State.Stunned.Hard]}}
    - &shot_back {actor_id: 2, fire: {weapon: gun, direction: [-1, 0, 0]}}
  verdicts: [&ok {outcome: ACCEPTED}, &cooling {verdicts: [{outcome: ON_COOLDOWN}]}]

scenarios:
  - name: ActionHoldsItsTagsForItsDuration
    setup: *setup
    tick_rates: [30, 64, 128]
    frames:
      - <<: *apart
        commands: [*light]
        expect: {cosmetics: {actions: [{phase: STARTED, command_id: 1, actor_id: 1, action: light, cue: cut}]}}
      - {ms: 499, mirror: {1: {tags: {State.Swinging: 1}}}}
      - ms: 600
        expect: {cosmetics: {actions: [{phase: ENDED, cue: cut, time_us: 500000}]}}
        mirror: {1: {tags: {State.Swinging: 0}}}

  - name: TagPicksTheFirstActionThatIsNotRefused
    setup: *setup
    frames:
      - <<: *apart
        commands: [&attack {actor_id: 1, activate: {tag: Action.Attack}}]
        expect: {cosmetics: {actions: [{action: heavy, cue: heavy}]}}
      - {ms: 1000, commands: [*attack], expect: {cosmetics: {actions: [{phase: ENDED}, {action: light}]}}}
      - {ms: 1100, commands: [*attack], expect: {verdicts: [{outcome: BUSY}]}}

  - name: EachBadActivationHasItsOwnOutcome
    setup: *setup
    frames:
      - ms: 0
        spawns: [{actor_id: 1, archetype: fighter}, {actor_id: 2, archetype: unarmed}]
        commands:
          - {actor_id: 1, activate: {}}
          - {actor_id: 1, activate: {action: cast, direction: [0, 0, 0]}}
          - {actor_id: 9, activate: {action: light}}
          - {actor_id: 2, activate: {action: light, weapon: sword}}
          - {actor_id: 1, activate: {tag: Action.Dance}}
          - {actor_id: 1, activate: {action: dance}}
          - {actor_id: 1, activate: {tag: Action.Taunt}}
          - {actor_id: 1, activate: {action: stab, weapon: gun}}
          - {actor_id: 2, activate: {action: stab}}
          - {actor_id: 2, activate: {action: light}}
          - {actor_id: 1, activate: {action: aim}}
          - *stun
          - *light
          - {actor_id: 1, stop: {action: dance}}
          - {actor_id: 1, stop: {action: light}}
        expect:
          verdicts: [{outcome: MALFORMED}, {outcome: MALFORMED}, {outcome: UNKNOWN_ACTOR}, {outcome: UNKNOWN_WEAPON},
                     {outcome: UNKNOWN_TAG}, {outcome: UNKNOWN_ACTION}, {outcome: UNKNOWN_ACTION},
                     {outcome: WRONG_KIND}, {outcome: WRONG_KIND}, {outcome: NO_MOVE},
                     {outcome: MISSING_TAG, detail: State.Focused}, *ok, {outcome: BLOCKED_BY_TAG},
                     {outcome: UNKNOWN_ACTION}, {outcome: NOT_RUNNING}]
          cosmetics: {actions: []}

  - name: OnlyAttacksWaitForTheSwap
    setup: *setup
    frames:
      - ms: 0
        spawns: [{actor_id: 1, archetype: strict}]
        commands:
          - {actor_id: 1, activate: {action: light, weapon: club}}
          - {actor_id: 1, equip: {weapon: club}}
          - *light
          - *blink
        expect: {verdicts: [{outcome: NOT_EQUIPPED}, *ok, {outcome: SWAPPING}, *ok]}
      - {ms: 400, commands: [*light], expect: {cosmetics: {actions: [{cue: bash}]}}}

  - name: OnlyAttacksAreRefusedForLateness
    setup: {ruleset: {<<: *rules, fairness: {late_policy: REJECT}}}
    frames:
      - *apart
      - ms: 1000
        commands: [{<<: *light, client_time_us: 749000}, {<<: *cast, client_time_us: 749000},
                   {<<: *blink, client_time_us: 749000}]
        expect: {verdicts: [{outcome: TOO_LATE}, {outcome: TOO_LATE}, *ok]}

  - name: CostAndCooldownCommitTogetherOrNotAtAll
    setup: *setup
    frames:
      - <<: *apart
        commands: [{actor_id: 1, set_attributes: {values: {Rage: 9}}}, *heavy]
        expect: {verdicts: [*ok, {outcome: CANNOT_AFFORD, detail: Rage}]}
        mirror: {1: {attributes: {Mana: 100, Rage: 9}}}
      - ms: 10
        commands: [&enrage {actor_id: 1, heal: {vital: Rage, amount: 10}}, *heavy]
        mirror: {1: {attributes: {Mana: 70, Rage: 0}}}
      - ms: 1000
        commands: [*enrage, *heavy]
        expect: {verdicts: [*ok, {outcome: ON_COOLDOWN}]}
        mirror: {1: {attributes: {Mana: 70, Rage: 10}}}

  - name: NobodyPaysWithTheLastOfTheirHealth
    setup: *setup
    frames:
      - <<: *apart
        commands: [&pact {actor_id: 1, activate: {action: pact}}, *pact]
        expect: {verdicts: [*ok, {outcome: CANNOT_AFFORD}]}
        mirror: {1: {attributes: {Health: 50}}}

  - name: CooldownToleranceIsNotGainedTwice
    setup: *setup
    tick_rates: [30, 64, 128]
    frames:
      - {<<: *apart, commands: [*blink]}
      - {ms: 949, commands: [*blink], expect: *cooling}
      - {ms: 950, commands: [*blink]}
      - {ms: 1949, commands: [*blink], expect: *cooling}
      - {ms: 1950, commands: [*blink]}

  - name: HonestCommandsThatArriveBunchedPassTheCooldown
    setup: *setup
    frames:
      - *apart
      - {ms: 1200, commands: [{<<: *blink, client_time_us: 1000000}]}
      - {ms: 2010, commands: [{<<: *blink, client_time_us: 2000000}]}

  # Ready at 2000 on the frame clock, less 250 of rewind and 50 of tolerance.
  - name: AnOldTimestampDoesNotBeatTheCooldown
    tick_rates: [30, 64, 128]
    setup: *setup
    frames:
      - *apart
      - {ms: 1000, commands: [{<<: *blink, client_time_us: 0}]}
      - {ms: 1699, commands: [*blink], expect: *cooling}
      - {ms: 1700, commands: [*blink]}

  - name: ComboStepsInItsWindowAndWrapsAtItsEnd
    setup: *setup
    tick_rates: [30, 64, 128]
    frames:
      - {<<: *close, commands: [*light]}
      - {ms: 299, commands: [*light], expect: {verdicts: [{outcome: BUSY}], damages: [{amount: 20}]}}
      - ms: 300
        commands: [*light]
        expect: {cosmetics: {actions: [{phase: ENDED, cue: cut}, {phase: STARTED, cue: backhand, combo_step: 1}]}}
      - ms: 600
        commands: [*light]
        expect: {damages: [{amount: 30}], cosmetics: {actions: [{phase: ENDED}, {cue: cut, combo_step: 0}]}}

  - name: ComboWindowOutlastsTheMoveAndThenCloses
    setup: *setup
    frames:
      - {<<: *apart, commands: [*light, {<<: *light, actor_id: 2}]}
      - ms: 600
      - {ms: 700, commands: [*light], expect: {cosmetics: {actions: [{cue: backhand}]}}}
      - {ms: 701, commands: [{<<: *light, actor_id: 2}], expect: {cosmetics: {actions: [{cue: cut}]}}}

  - name: AnotherActionCutsInAndResetsTheCombo
    setup: *setup
    frames:
      - {<<: *apart, commands: [*light]}
      - {ms: 299, commands: [*blink], expect: {verdicts: [{outcome: BUSY}]}}
      - {ms: 300, commands: [*blink], mirror: {1: {tags: {State.Swinging: 0}}}}
      - {ms: 400, commands: [*light], expect: {cosmetics: {actions: [{cue: cut}]}}}

  - name: StanceAndWeaponChooseTheMove
    setup: *setup
    frames:
      - <<: *apart
        commands:
          - {actor_id: 1, set_tags: {add: [Stance.High]}}
          - *light
          - {actor_id: 2, activate: {action: light, weapon: club}}
        expect: {cosmetics: {actions: [{cue: overhead}, {cue: bash}]}}
      # The stance's moveset has no heavy attack, so the next moveset gives it.
      - {ms: 500, commands: [*heavy], expect: {cosmetics: {actions: [{phase: ENDED}, {cue: heavy}]}}}

  # It leaves at 300 ms and flies 10 m at 20 m/s.
  - name: CastLaunchesAtItsMoment
    setup: *setup
    tick_rates: [30, 64, 128]
    frames:
      - {<<: *apart, commands: [*cast], mirror: {1: {attributes: {Mana: 80}}}}
      - {ms: 299, expect: {cosmetics: {flights: []}}}
      - ms: 799
        expect: {damages: [], cosmetics: {flights: [{kind: LAUNCH, time_us: 300000, velocity: [20, 0, 0]}]}}
      - {ms: 801, expect: {damages: [{command_id: 1, target_id: 2, weapon: bolt, cause: PROJECTILE, amount: 25}]}}

  - name: WindowsRunFromArrivalAndTheLaunchKeepsItsLag
    setup: *setup
    tick_rates: [30, 64, 128]
    frames:
      - *apart
      - {ms: 200, commands: [{actor_id: 1, client_time_us: 100000, activate: {action: cast, direction: [0, 2, 0]}}]}
      - {ms: 499, expect: {cosmetics: {flights: []}}}
      - {ms: 500, expect: {cosmetics: {flights: [{kind: LAUNCH, time_us: 400000, velocity: [0, 20, 0]}]}}}

  - name: CastNeedsAPoolSlotAtItsStartAndAtItsLaunch
    setup: *setup
    frames:
      - {<<: *apart, commands: [*cast, {<<: *cast, actor_id: 2}]}
      - ms: 300
        expect: {cosmetics: {flights: [{owner_id: 1}], actions: [{actor_id: 2, phase: LAUNCH_FAILED}]}}
      - ms: 650
        commands: [*cast]
        expect: {verdicts: [{outcome: POOL_EMPTY}]}
        mirror: {1: {attributes: {Mana: 80}}}

  - name: DamageInterruptsAChannelWithNoRefund
    setup: *setup
    tick_rates: [30, 64, 128]
    frames:
      - {<<: *apart, commands: [*cast]}
      - {ms: 299, commands: [*shot_back], expect: {cosmetics: {actions: [{phase: INTERRUPTED, action: cast}]}}}
      - {ms: 1000, expect: {damages: [], cosmetics: {flights: []}}, mirror: {1: {attributes: {Mana: 80}}}}

  - name: DamageLeavesOtherActionsAlone
    setup: *setup
    frames:
      - {<<: *close, commands: [*light]}
      - {ms: 50, commands: [*shot_back], expect: {cosmetics: {actions: []}}}
      - {ms: 150, expect: {damages: [{target_id: 2, amount: 20}]}}

  - name: MomentAtTheVeryEndStillHappens
    setup: *setup
    tick_rates: [30, 64, 128]
    frames:
      - {<<: *apart, commands: [{actor_id: 1, deal_damage: {amount: 50}}, {actor_id: 1, activate: {action: heal}}]}
      - {ms: 999, mirror: {1: {attributes: {Health: 50}}}}
      - {ms: 1000, mirror: {1: {attributes: {Health: 80}}}}

  - name: TagCancelsTheSwingAndItsCombo
    setup: *setup
    frames:
      - {<<: *close, commands: [*light]}
      - {ms: 99, commands: [*stun], expect: {cosmetics: {actions: [{phase: INTERRUPTED}]}}}
      - ms: 400
        commands: [{actor_id: 1, set_tags: {remove: [State.Stunned.Hard]}}, *light]
        expect: {damages: [], cosmetics: {actions: [{cue: cut}]}}

  - name: DeathCancelsEverything
    setup: *setup
    frames:
      - {<<: *apart, commands: [*cast]}
      - {ms: 100, deaths: [1], expect: {cosmetics: {actions: [{phase: INTERRUPTED}]}}}
      - {ms: 1000, commands: [*blink], expect: {verdicts: [{outcome: ACTOR_DEAD}], cosmetics: {flights: []}}}

  - name: RoundResetEndsActionsAndCooldowns
    setup: *setup
    frames:
      - {<<: *close, commands: [*blink, *light]}
      - {ms: 50, commands: [{reset_round: {}}, *blink], mirror: {1: {tags: {State.Swinging: 0}}}}
      - {ms: 300, expect: {damages: []}}

  - name: SwingEndsWhenItsWeaponIsTaken
    setup: *setup
    frames:
      - {<<: *close, commands: [*light]}
      - ms: 50
        commands: [{actor_id: 1, take_item: {item: sword}}]
        expect: {cosmetics: {actions: [{phase: INTERRUPTED}]}}
      - {ms: 500, expect: {hits: []}}

  - name: WeaponsMoveEndsAndIsRefusedOnceItIsPutAway
    setup: *setup
    frames:
      - {ms: 0, spawns: [{actor_id: 1, archetype: strict}], commands: [*heavy]}
      - ms: 50
        commands: [{actor_id: 1, equip: {weapon: gun}}, {actor_id: 1, activate: {action: heavy, weapon: sword}}]
        expect: {verdicts: [*ok, {outcome: NOT_EQUIPPED}], cosmetics: {actions: [{phase: INTERRUPTED}]}}

  # The club, started first, lands at 400 ms, and the sword at 380.
  - name: OfTwoBlowsInOneFrameTheOneThatLandsFirstWins
    tick_rates: [4, 128]
    setup: *setup
    frames:
      - <<: *close
        commands:
          - {actor_id: 1, set_attributes: {values: {Health: 1}}}
          - {actor_id: 2, set_attributes: {values: {Health: 1}}}
          - {actor_id: 1, activate: {action: light, weapon: club}}
      - {ms: 280, commands: [{actor_id: 2, activate: {action: light}}]}
      - {ms: 500, expect: {damages: [{source_id: 2, target_id: 1, fatal: true}]}}

  # The blows are due at 100 and 116 ms, and at 4 Hz both moves are over before either is swept.
  - name: StaggerStopsABlowWhoseMoveEndsInTheSameFrame
    tick_rates: [4, 128]
    setup: &jabbing
      ruleset:
        <<: *rules
        archetypes: [{id: fighter, rig: ball, max_health: 100, loadout: [sword]}]
        weapons: [{id: sword, damage: 20, melee: {reach: 2}, movesets: [jabs]}]
        actions: [{id: light, cancelled_by_tags: [State.Stunned]}, {id: stab, channelled: true}]
        movesets:
          - id: jabs
            moves:
              - {action: light, duration_ms: 110, active: {from_ms: 100}}
              - {action: stab, duration_ms: 110, active: {from_ms: 100}}
        damage: {hit_reactions: [{tag: State.Stunned.Hard, min_damage: 1, duration_ms: 400}]}
    frames:
      - {<<: *close, commands: [*light]}
      - {ms: 16, commands: [{actor_id: 2, activate: {action: light}}]}
      - &only_the_first {ms: 250, expect: {damages: [{source_id: 1}]}}

  - name: DamageStopsAChannelledBlowWhoseMoveEndsInTheSameFrame
    tick_rates: [4, 128]
    setup: *jabbing
    frames:
      - {<<: *close, commands: [*light]}
      - {ms: 16, commands: [{actor_id: 2, activate: {action: stab}}]}
      - *only_the_first

  - name: ThrowingTheLastOfAWeaponEndsItsMoves
    setup:
      ruleset:
        <<: *rules
        archetypes: [{id: fighter, rig: ball, supplies: {javelin: 2}}]
        items: [{id: javelin, stack_size: 2}]
        weapons: [{id: javelin, ammo: javelin, projectile: {speed: 20, lifetime_ms: 100}, movesets: [spear]}]
        actions: [{id: brace, held: true, granted_tags: [State.Focused]}]
        movesets: [{id: spear, moves: [{action: brace}]}]
    frames:
      - {<<: *close, commands: [{actor_id: 1, activate: {action: brace, weapon: javelin}}]}
      - {ms: 100, commands: [&throw {actor_id: 1, fire: {weapon: javelin, direction: [0, 1, 0]}}], mirror: {1: {tags: {State.Focused: 1}}}}
      - {ms: 200, commands: [*throw], mirror: {1: {tags: {State.Focused: 0}}}}
