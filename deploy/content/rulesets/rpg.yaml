# yaml-language-server: $schema=../ruleset.schema.json
# An action RPG, in metres: a mage, a warrior and an archer. docs/effects.md explains it.
include: [parts/humanoid.yaml]
gravity: [0, 0, -9.81]

tags: [Action.Attack.Cast, Action.Attack.Melee, Action.Defend, Damage.Fire, Damage.Physical,
       Debuff.Burn, Debuff.Slow, Reaction.Flinch, Reaction.Stagger, State.Burning, State.Casting,
       State.Shielded]

attributes:
  # Primary: each archetype gives its own.
  - {id: Vigor, base: 8}
  - {id: Intellect, base: 5}
  - {id: Agility, base: 5}
  # Secondary: they follow the primary ones and the level.
  - {id: MaxHealth, base: 80, per_level: 10, derived_from: {Vigor: 2.5}}
  - {id: MaxMana, base: 40, per_level: 5, derived_from: {Intellect: 3}}
  - {id: CriticalChance, derived_from: {Agility: 0.01}, max: 0.5}
  - {id: BlockChance, max: 0.6}
  - {id: Defense, derived_from: {Vigor: 0.2}}
  - {id: FireResistance, min: -1, max: 0.75}
  - {id: PhysicalResistance, min: -1, max: 0.75}
  - {id: MoveSpeed, base: 4.5, min: 0}  # Only the game reads this one.
  # A vital. Health needs no declaring.
  - {id: Mana, max_attribute: MaxMana, regeneration: {percent_per_second: 12, delay_ms: 500}}

archetypes:
  - id: mage
    rig: humanoid
    eye: [0, 0, 1.62]
    derived_health: true
    attributes: {Vigor: 6, FireResistance: 0.25}
    attributes_by_level: {Intellect: {points: [[1, 15], [20, 53]]}}
    loadout: [staff]
    supplies: {mana_potion: 2}
  - id: warrior
    rig: humanoid
    eye: [0, 0, 1.62]
    derived_health: true
    attributes: {BlockChance: 0.2, PhysicalResistance: 0.2}
    attributes_by_level: {Vigor: {points: [[1, 16], [20, 54]]}}
    loadout: [axe]
    supplies: {health_potion: 2}
  - id: archer
    rig: humanoid
    eye: [0, 0, 1.62]
    derived_health: true
    attributes: {FireResistance: -0.25}  # Takes a quarter more.
    attributes_by_level: {Agility: {points: [[1, 15], [20, 45]]}}
    loadout: [bow]
    supplies: {arrows: 99, health_potion: 1}

items:
  - {id: arrows, stack_size: 99}
  - {id: health_potion, name: Health potion, stack_size: 5}
  - {id: mana_potion, name: Mana potion, stack_size: 5}

weapons:
  # The staff is here for its moveset, which launches the firebolt.
  - {id: staff, damage: 8, damage_type: Damage.Physical, melee: {reach: 1.8, arc_degrees: 90},
     fire_interval_ms: 600, movesets: [staff]}
  - id: firebolt
    damage: 32
    damage_type: Damage.Fire
    projectile: {speed: 35, radius: 0.15, lifetime_ms: 2000, pool: spells}
    on_hit: [{effect: burn, chance: 0.5}]
  - id: axe
    damage: 42
    damage_type: Damage.Physical
    knockback: 3
    fire_interval_ms: 750  # The least time between swings that the game times itself, with Sweep.
    # A body with no hand_r falls back on the reach and arc.
    melee: {bone: hand_r, blade: {b: [0, 0, 0.9], radius: 0.1}, reach: 1.8, arc_degrees: 120}
    movesets: [axe]
  - id: bow
    damage: 26
    damage_type: Damage.Physical
    ammo: arrows
    fire_interval_ms: 800
    blocking_tags: [Reaction.Stagger]
    tag_multipliers: {Hit.Zone.Head: 1.5}
    target_tag_multipliers: {State.Burning: 1.25}  # Rewards following the mage's target.
    projectile: {speed: 60, gravity_scale: 0.3, lifetime_ms: 2000}
    on_hit: [{effect: hamstrung, chance: 0.25}]

pools:
  - {id: spells, size: 64, max_per_owner: 4}

actions:
  - id: cast_firebolt
    tags: [Action.Attack.Cast]
    cost: {Mana: 12}
    cooldown_ms: 900
    granted_tags: [State.Casting]
    blocking_tags: [Reaction.Stagger]
    channelled: true  # Damage before the launch wastes the mana.
  - {id: ward, tags: [Action.Defend], cost: {Mana: 30}, cooldown_ms: 15000, blocking_tags: [Reaction.Stagger]}
  - {id: cleave, tags: [Action.Attack.Melee], blocking_tags: [Reaction.Stagger],
     cancelled_by_tags: [Reaction.Stagger]}

movesets:
  - id: staff
    moves:
      - {action: cast_firebolt, duration_ms: 600, moments: [{at_ms: 250, launch: firebolt}]}
      - {action: ward, duration_ms: 400, moments: [{at_ms: 200, effect: shield}]}
  - id: axe
    moves:
      - {action: cleave, duration_ms: 750, active: {from_ms: 150, to_ms: 450},
         clip: swing, clip_mask: upper_body, clip_fade_ms: 100}

consumables:
  - {id: health_potion, effect: restore_health, cooldown_ms: 8000}
  - {id: mana_potion, effect: restore_mana, cooldown_ms: 8000}

effects:
  # 5 a second for 5 s, credited to the caster. Another bolt restarts it.
  - {id: burn, tags: [Debuff.Burn], duration_ms: 5000, period_ms: 1000, damage: 5,
     damage_type: Damage.Fire, granted_tags: [State.Burning], max_stacks: 1}
  - {id: hamstrung, tags: [Debuff.Slow], duration_ms: 3000, max_stacks: 2,
     modifiers: [{attribute: MoveSpeed, multiply: 0.8}]}
  # Puts out a burn and keeps new ones off. `damage`, below, gives its tag a meaning.
  - {id: shield, duration_ms: 5000, granted_tags: [State.Shielded], removes_tags: [Debuff.Burn],
     immunity_tags: [Debuff.Burn], max_stacks: 1}
  - {id: restore_health, modifiers: [{attribute: Health, add: 40}], removes_tags: [Debuff]}
  - {id: restore_mana, modifiers: [{attribute: Mana, add: 50}]}

damage_types:
  - {id: Damage.Fire, resistance_attribute: FireResistance}
  - {id: Damage.Physical, resistance_attribute: PhysicalResistance}

damage:
  target_tag_multipliers: {State.Shielded: 0.5}
  critical_chance_attribute: CriticalChance
  critical_multiplier: 1.75
  block_chance_attribute: BlockChance
  defense_attribute: Defense
  # The first that fits is raised, so the heaviest comes first.
  hit_reactions:
    - {tag: Reaction.Stagger, min_damage: 35, duration_ms: 400}
    - {tag: Reaction.Flinch, min_damage: 10}

rounding: NEAREST
