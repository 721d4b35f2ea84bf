# Hits that take no health: what is left of their push, their effects, their reaction and their credit.
shared:
  rules: &rules
    tags: [Damage.Fire, Hit.Plate, Kind.Golem, State.Burning, State.Protected, React.Flinch]
    rigs:
      - {id: ball, hitboxes: [{name: ball, sphere: {radius: 0.5}}]}
      - {id: plated, hitboxes: [{name: plate, tags: [Hit.Plate], sphere: {radius: 0.5}}]}
    attributes: [{id: FireResistance}]
    damage_types: [{id: Damage.Fire, resistance_attribute: FireResistance}]
    damage:
      target_tag_multipliers: {State.Protected: 0}
      hit_reactions: [{tag: React.Flinch, min_damage: 10}]
    archetypes:
      - &ball {id: ball, rig: ball, max_health: 100, any_weapon: true, movesets: [moves]}
      - {<<: *ball, id: protected, tags: [State.Protected]}
      - {<<: *ball, id: golem, tags: [Kind.Golem]}
      - {<<: *ball, id: plated, rig: plated}
      - {<<: *ball, id: fireproof, attributes: {FireResistance: 1}}
      - {<<: *ball, id: armored, loadout: [vest]}
    armors: [{id: vest, absorb: 1, durability: 50}]
    effects: [{id: burn, duration_ms: 1000, granted_tags: [State.Burning]}]
    weapons:
      - {id: gust, pellets: 2, knockback: 3, hitscan: {range: 50}, on_hit: [{effect: burn}]}
      - {id: torch, extends: gust, pellets: 1, damage: 10, damage_type: Damage.Fire,
         tag_multipliers: {Hit.Plate: 0}, target_tag_multipliers: {Kind.Golem: 0}}
      - {id: shotgun, extends: gust, damage: 10}
      - {id: thump, hitscan: {range: 1}, blast: {inner_radius: 0.5, outer_radius: 2.5, knockback: 8}}
    actions: [{id: roll}, {id: guard, held: true}]
    movesets: [{id: moves, moves: [{action: roll, duration_ms: 500, invulnerable: {}}, {action: guard, guard: {}}]}]
  setup: &setup {ruleset: *rules}
  one: &one {actor_id: 1, archetype: ball}
  start: &start
    ms: 0
    spawns: [*one, {actor_id: 2, archetype: ball}]
    poses: [{actor_id: 1}, {actor_id: 2, position: [10, 0, 0]}]
  commands:
    - &torch {actor_id: 1, fire: {weapon: torch, direction: [1, 0, 0]}}
    - &kill {actor_id: 2, deal_damage: {amount: 500, source_id: 9}}
  push: &push {damage: 0, knockback: [3, 0, 0]}
  mirrors: [&alight {2: {tags: {State.Burning: 1}}}, &unlit {2: {tags: {State.Burning: 0}}}]
  only_pushed: &only_pushed
    <<: *start
    commands: [*torch]
    expect: {hits: [*push], damages: [], cosmetics: {reactions: []}}
    mirror: *unlit
scenarios:
  - name: WeaponWithNoDamagePushesWithEachPelletAndAppliesItsEffect
    setup: *setup
    frames:
      - <<: *start
        commands: [{actor_id: 1, fire: {weapon: gust, direction: [1, 0, 0]}}]
        expect: {hits: [*push, *push], damages: []}
        mirror: *alight

  - name: DamagesPushIsTheSumOfItsHits
    setup: *setup
    frames:
      - <<: *start
        commands: [{actor_id: 1, fire: {weapon: shotgun, direction: [1, 0, 0]}}]
        expect: {hits: [{knockback: [3, 0, 0]}, {knockback: [3, 0, 0]}], damages: [{knockback: [6, 0, 0]}]}

  - name: PushOfABlastWithNoDamageFallsWithDistance
    setup: *setup
    frames:
      - <<: *start
        commands: [{explode: {weapon: thump, center: [10, 2, 0]}}]
        expect: {hits: [{damage: 0, knockback: [0, -4, 0]}], damages: []}

  - name: HitThatIsDodgedOrGuardedWholeHasNoPush
    setup: *setup
    frames:
      - &stopped
        <<: *start
        commands: [{actor_id: 2, activate: {action: roll}}, *torch]
        expect: {hits: [{damage: 0, knockback: null}]}
        mirror: *unlit
      - {<<: *stopped, ms: 1000, spawns: [], commands: [{actor_id: 2, activate: {action: guard}}, *torch]}

  - name: RulesetsMultiplierOfZeroKeepsOffEffectsButNotThePush
    setup: *setup
    frames: [{<<: *only_pushed, spawns: [*one, {actor_id: 2, archetype: protected}]}]

  - name: WeaponsMultiplierOfZeroKeepsOffEffectsButNotThePush
    setup: *setup
    frames: [{<<: *only_pushed, spawns: [*one, {actor_id: 2, archetype: golem}]}]

  - name: HitboxsMultiplierOfZeroKeepsOffEffectsButNotThePush
    setup: *setup
    frames: [{<<: *only_pushed, spawns: [*one, {actor_id: 2, archetype: plated}]}]

  - name: FullResistanceKeepsOffEffectsButNotThePush
    setup: *setup
    frames: [{<<: *only_pushed, spawns: [*one, {actor_id: 2, archetype: fireproof}]}]

  - name: HitOnAProtectedTargetEarnsNoAssist
    setup: *setup
    frames:
      - {<<: *only_pushed, spawns: [*one, {actor_id: 2, archetype: golem}]}
      - {ms: 100, commands: [*kill], expect: {cosmetics: {deaths: [{killer_id: 9, assist_ids: []}]}}}

  - name: HitThatArmorTakesWholeRaisesAReactionAndEarnsAnAssist
    tick_rates: [30, 64, 128]
    setup: *setup
    frames:
      - <<: *start
        spawns: [*one, {actor_id: 2, archetype: armored}]
        commands: [*torch]
        expect: {hits: [*push], damages: [], cosmetics: {reactions: [{actor_id: 2, source_id: 1, tag: React.Flinch}]}}
        mirror: {2: {items: {vest: {durability: 40}}, tags: {State.Burning: 1}}}
      - {ms: 1000, commands: [*kill], expect: {cosmetics: {deaths: [{killer_id: 9, assist_ids: [1]}]}}}

  - name: VictimsAllyEarnsNoAssist
    setup: {ruleset: {<<: *rules, friendly_fire: 1}}
    frames:
      - <<: *start
        spawns: [{<<: *one, team: 1}, {actor_id: 2, archetype: ball, team: 1}, {actor_id: 3, archetype: ball, team: 2}]
        commands: [*torch, {actor_id: 2, deal_damage: {amount: 1, source_id: 3}}, *kill]
        expect: {damages: [{source_id: 1, amount: 10}, {}, {}], cosmetics: {deaths: [{assist_ids: [3]}]}}
