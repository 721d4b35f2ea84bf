# What follows a hit: on-hit effects, hit reactions, deaths and assists.
shared:
  setup: &setup
    ruleset:
      tags: [Damage.Fire, State.Burning, React.Stagger, React.Scorch, React.Flinch]
      rigs: [{id: ball, hitboxes: [{name: ball, sphere: {radius: 0.5}}]}]
      attributes: [{id: Speed, base: 10}, {id: FireResistance}]
      archetypes: [{id: ball, rig: ball, max_health: 100, any_weapon: true}]
      damage_types: [{id: Damage.Fire, resistance_attribute: FireResistance}]
      damage:
        assist_window_ms: 3000
        hit_reactions:
          - {tag: React.Stagger, min_damage: 30, duration_ms: 400}
          - {tag: React.Scorch, damage_type: Damage.Fire}
          - {tag: React.Flinch, min_damage: 5, effect: limp}
      effects:
        - {id: burn, duration_ms: 5000, period_ms: 1000, damage: 5, damage_type: Damage.Fire,
           granted_tags: [State.Burning]}
        - {id: limp, duration_ms: 300, max_stacks: 1, modifiers: [{attribute: Speed, multiply: 0.6}]}
      weapons:
        - {id: gun, damage: 10, hitscan: {range: 100}, blocking_tags: [React.Stagger]}
        - {id: shotgun, extends: gun, pellets: 3, on_hit: [{effect: burn}]}
        - {id: firebolt, extends: gun, damage_type: Damage.Fire, on_hit: [{effect: burn, chance: 1}]}
        - {id: dud, extends: gun, on_hit: [{effect: burn, chance: 0}]}
  start: &start
    ms: 0
    spawns: [{actor_id: 1, archetype: ball}, {actor_id: 2, archetype: ball}]
    poses: [{actor_id: 1}, {actor_id: 2, position: [10, 0, 0]}]
  x: &x {direction: [1, 0, 0]}
  gun: &gun {actor_id: 1, fire: {<<: *x, weapon: gun}}
  firebolt: &firebolt {actor_id: 1, fire: {<<: *x, weapon: firebolt}}
  shotgun: &shotgun {actor_id: 1, fire: {<<: *x, weapon: shotgun}}
  reply: &reply {actor_id: 2, fire: {<<: *x, weapon: gun}}
  tick: &tick {command_id: 1, source_id: 1, cause: EFFECT, weapon: burn, damage_type: Damage.Fire, amount: 5}
scenarios:
  - name: BurnDealsFiveASecondForFiveSecondsInItsSourcesName
    tick_rates: [30, 64, 128]
    setup: *setup
    frames:
      - {<<: *start, commands: [*firebolt], mirror: {2: {attributes: {Health: 90}, tags: {State.Burning: 1}}}}
      - {ms: 4999, expect: {damages: [*tick, *tick, *tick, *tick], cosmetics: {reactions: []}}}
      - {ms: 5000, expect: {damages: [*tick]}, mirror: {2: {tags: {State.Burning: 0}}}}
      - {ms: 7000, expect: {damages: []}, mirror: {2: {attributes: {Health: 65}}}}

  - name: BurnMeetsTheResistanceOfEachTickEvenInOneLongFrame
    setup: *setup
    frames:
      - {<<: *start, commands: [*firebolt]}
      - {ms: 2500, commands: [{actor_id: 2, set_attributes: {values: {FireResistance: 0.4}}}]}
      - {ms: 60000, mirror: {2: {attributes: {Health: 71}}}}  # 100 - 10 - 2 x 5 - 3 x 3

  - name: BurnKillsOnceForASourceThatHasLeft
    tick_rates: [30, 64, 128]
    setup: *setup
    frames:
      - {<<: *start, commands: [*firebolt, {actor_id: 2, deal_damage: {amount: 82}}]}
      - {ms: 500, despawns: [1]}
      - ms: 6000
        expect:
          damages: [*tick, {<<: *tick, fatal: true}]
          cosmetics: {deaths: [{actor_id: 2, killer_id: 1, weapon: burn}]}
        mirror: {2: {effects: {burn: 0}, tags: {State.Burning: 0}}}

  - name: BurnDoesNotFollowIntoTheNextLife
    setup: *setup
    frames:
      - {<<: *start, commands: [*firebolt]}
      - {ms: 500, spawns: [{actor_id: 2, archetype: ball, life: 1}]}
      - {ms: 6000, expect: {damages: []}}

  - name: BurnThatWasDueBeforeADespawnStillCounts
    tick_rates: [30, 64, 128]
    setup: *setup
    frames:
      - {<<: *start, ms: 5, commands: [*firebolt]}
      # The tick is due at 1005. At 64 and 128 Hz a frame falls between then and the despawn; at 30 Hz none does.
      - {ms: 1020, despawns: [2], expect: {damages: [*tick]}}

  - name: OnHitEffectIsRolledOnceForAVictimAndNeverAtChanceZero
    setup: *setup
    frames:
      - {<<: *start, commands: [{actor_id: 1, fire: {<<: *x, weapon: dud}}], mirror: {2: {tags: {State.Burning: 0}}}}
      - {ms: 20, commands: [*shotgun], mirror: {2: {tags: {State.Burning: 1}}}}

  - name: AllyIsNotSetAlight
    setup: *setup
    frames:
      - <<: *start
        spawns: [{actor_id: 1, archetype: ball, team: 1}, {actor_id: 2, archetype: ball, team: 1}]
        commands: [*firebolt]
        expect: {cosmetics: {reactions: []}}
        mirror: {2: {tags: {State.Burning: 0}}}

  - name: FirstReactionThatFitsTheWholeShotIsRaised
    setup: *setup
    frames:
      - <<: *start
        commands: [{actor_id: 1, fire: {<<: *x, weapon: gun, damage_scale: 0.4}}, *gun, *firebolt, *shotgun]
        expect:
          cosmetics:
            reactions:
              - {actor_id: 2, source_id: 1, tag: React.Flinch, direction: [1, 0, 0]}
              - {tag: React.Scorch}
              - {tag: React.Stagger}

  - name: ReactionStunsByItsTagOrSlowsByItsEffect
    tick_rates: [30, 64, 128]
    setup: *setup
    frames:
      - {<<: *start, commands: [*shotgun, *gun], mirror: {2: {tags: {React.Stagger: 1}, attributes: {Speed: 6}}}}
      - ms: 399
        commands: [*reply]
        expect: {verdicts: [{outcome: BLOCKED_BY_TAG}]}
        mirror: {2: {attributes: {Speed: 10}}}
      - {ms: 400, commands: [*reply]}

  - name: KillingBlowRaisesADeathWithRecentAssistsAndNoReaction
    setup: *setup
    frames:
      - {<<: *start, commands: [{actor_id: 2, deal_damage: {amount: 1, source_id: 5}}]}
      - ms: 1000
        commands:
          - {actor_id: 2, deal_damage: {amount: 1, source_id: 6}}
          - {actor_id: 2, deal_damage: {amount: 1, source_id: 7}}
          - {actor_id: 2, deal_damage: {amount: 1, source_id: 6}}
          - {actor_id: 2, deal_damage: {amount: 1, source_id: 2}}
          - {actor_id: 2, deal_damage: {amount: 80}}
          - *gun
      - ms: 4000
        commands: [*firebolt]
        expect: {cosmetics: {reactions: [], deaths: [{killer_id: 1, weapon: firebolt, assist_ids: [7, 6]}]}}
        mirror: {2: {effects: {burn: 0}}}
