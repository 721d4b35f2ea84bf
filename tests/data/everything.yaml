# One of each feature, for the random matches that the golden, invariant, failover and fuzz tests play.
gravity: [0, 0, -9.81]
friendly_fire: 0.5
fairness: {trade_window_ms: 80}
tags: [Zone.Head, Zone.Chest, Zone.Limb.Arm, Zone.Limb.Leg, Fire, State.Aiming, State.Stunned, State.Shielded,
       State.Tired, State.Vampire, State.Wounded, Debuff.Burn, Act.Attack]
rigs:
  - id: body
    bones: [torso, arm]
    hitboxes:
      - {name: head, bone: torso, sphere: {center: [0, 0, 0.7], radius: 0.15}, tags: [Zone.Head], priority: 1}
      - {name: chest, bone: torso, capsule: {b: [0, 0, 0.4], radius: 0.25}, tags: [Zone.Chest], surface: flesh}
      - {name: arm, bone: arm, capsule: {b: [0.5, 0, 0], radius: 0.06}, tags: [Zone.Limb.Arm], surface: flesh}
      - {name: legs, box: {center: [0, 0, 0.4], half_extents: [0.15, 0.25, 0.4]}, tags: [Zone.Limb.Leg]}
  - {id: door, hitboxes: [{name: door, box: {center: [0, 0, 1], half_extents: [0.05, 1, 1]}, surface: wood}]}
  - id: cart
    hitboxes:
      - {name: bed, box: {center: [0, 0, 0.15], half_extents: [1.5, 1, 0.05]}}
      - {name: screen, box: {center: [1.5, 0, 0.7], half_extents: [0.02, 1, 0.5]}, surface: cloth}
attributes:
  - {id: Vigor, base: 8}
  - {id: MaxHealth, base: 80, per_level: 10, derived_from: {Vigor: 2.5}}
  - {id: MaxStamina, base: 100}
  - id: Stamina
    max_attribute: MaxStamina
    regeneration: {percent_per_second: 20, delay_ms: 500}
    exhaustion: {until_percent: 30, tag: State.Tired}
  - {id: Luck, base: 0.2}
  - {id: FireResistance, base: 0.25}
  - {id: Pace, base: 1}
  - {id: MaxBubble, base: 10}
  - {id: Bubble, max_attribute: MaxBubble, regeneration: {percent_per_second: 50, delay_ms: 700}}
  - id: Health
    healing_attribute: Pace
    regeneration: {percent_per_second: 1}
    thresholds: [{at_percent: 30, tag: State.Wounded, effects: [vigor]}]
damage_types: [{id: Fire, resistance_attribute: FireResistance, ignores_armor: true}]
damage:
  critical_chance_attribute: Luck
  block_chance_attribute: Luck
  target_tag_multipliers: {State.Shielded: 0.5}
  hit_reactions: [{tag: State.Stunned, min_damage: 45, duration_ms: 300}]
  shields: [Bubble]
  outcomes:
    - {name: lifesteal, heal: {of_damage: 0.2}, to: SOURCE, when: {source_tags: [State.Vampire]}}
    - {name: thorns, damage: {of_raw_damage: 0.3}, to: SOURCE, when: {victim_tags: [State.Shielded]}}
    - {name: backstab, multiply: 1.5, when: {from_behind_degrees: 90, hit: [DIRECT]}}
weapon_scaling: {fire_interval: [Pace], speed: [Pace]}
effects:
  - {id: burn, tags: [Debuff.Burn], duration_ms: 2000, period_ms: 330, damage: 3, damage_type: Fire, max_stacks: 3}
  - {id: shield, duration_ms: 1500, granted_tags: [State.Shielded], immunity_tags: [Debuff], removes_tags: [Debuff]}
  - {id: vigor, duration_ms: 900, granted_tags: [State.Vampire], max_stacks: 1, refresh: EXTEND,
     modifiers: [{attribute: Vigor, multiply: 1.5}, {attribute: Pace, multiply: 0.8}]}
  - {id: mend, modifiers: [{attribute: Health, add: 25, stop_at: 100}]}
surfaces: [{id: flesh, cost: 4, damage_scale: 0.6}, {id: wood, cost: 1, cost_per_length: 10},
           {id: cloth, damage_scale: 0.9}]
pools: [{id: grenades, size: 4, max_per_owner: 2}, {id: fires, size: 3, max_per_owner: 1}]
areas:
  - {id: fire, radius: 1.5, drop: 3, lifetime_ms: 900, period_ms: 150, blocks_sight: ENEMIES, pool: fires,
     outcomes: [{damage: 3}, {effect: burn, chance: 0.2}]}
  - {id: mine, radius: 1, lifetime_ms: 3000, period_ms: 40, trigger: {weapon: grenade, arm_ms: 300}}
items:
  - {id: bullets, stack_size: 1000, fills_room: true}
  - {id: vest, modifiers: [{attribute: MaxBubble, add: 5}]}
  - {id: grenade, stack_size: 20}
  - {id: potion, stack_size: 5}
armors: [{id: vest, covers: [Zone.Chest], absorb: 0.4, durability: 30}]
consumables: [{id: potion, effect: mend, cooldown_ms: 1000}]
weapons:
  - id: rifle
    damage: 22
    hitscan: {range: 60}
    tag_multipliers: {Zone.Head: 2, Zone.Limb: 0.75}
    falloff: {exponential: {factor: 0.9, per_distance: 10}}
    spread: {half_angle_degrees: 0.5, bloom_degrees: 0.3, recovery_degrees_per_second: 2, tag_scales: {State.Aiming: 0.5}}
    fire_interval_ms: 100
    magazine: 6
    reload_ms: 600
    ammo: bullets
    penetration: 6
    recoil: {pitch_degrees: 1, yaw_degrees: 0.2, recovery_degrees_per_second: 4}
    blocking_tags: [State.Stunned]
  - id: shotgun
    extends: rifle
    damage: 6
    pellets: 8
    hitscan: {range: 7}
    knockback: 1
    spread: {half_angle_degrees: 5, density: {points: [[0, 0], [1, 1]], interpolation: SMOOTH}}
  - id: bolt
    damage: 15
    damage_type: Fire
    projectile: {speed: 25, radius: 0.1, gravity_scale: 0.2, lifetime_ms: 1500}
    on_hit: [{effect: burn, chance: 0.6}]
  - id: grenade
    ammo: grenade
    projectile:
      {speed: 9, radius: 0.05, gravity_scale: 1, fuse_ms: 2500, inherit_velocity: 1, pool: grenades,
       bounce: {restitution: 0.4, friction: 0.2}}
    blast: {damage: 60, inner_radius: 1, outer_radius: 4, knockback: 5}
  - {id: sword, damage: 30, fire_interval_ms: 400, melee: {bone: arm, blade: {b: [1.5, 0, 0], radius: 0.04}},
     movesets: [sword], refire_group: hands}
  - id: beam
    hitscan: {range: 20}
    fire_interval_ms: 100
    refire_group: hands
    held_action: guard
    critical: {chance: 0.3, per_shot: true}
    scaling: {damage: [{by: TIME_HELD, curve: {points: [[0, 1], [500, 3]]}}]}
    contacts: {level: {response: BOUNCE, times: 2}, enemy: {response: PIERCE, times: 1}, obstacle: {response: BOUNCE, times: 1}}
    outcomes: [{heal: 9}, {damage: 9, when: {victim: [ENEMY]}}, {push: 1, to: SOURCE, when: {victim: [ENEMY]}}]
  - id: sticky
    damage: 5
    projectile: {speed: 15, radius: 0.05, gravity_scale: 0.5, drag: 0.5, lifetime_ms: 1500}
    contacts: {level: STICK, enemy: STICK, ally: BOUNCE, obstacle: {response: STICK, times: 1}}
    blast: {damage: 20, outer_radius: 2, lift: 0.5, knockback: 2}
    outcomes: [{area: mine, chance: 0.3}]
  - id: missile
    damage: 10
    projectile: {speed: 8, radius: 0.05, lifetime_ms: 2000, homing: {turn_degrees_per_second: 200, range: 6}}
    contacts: {level: {response: BOUNCE, times: 2}}
    outcomes: [{area: fire}]
  - id: contact_grenade
    damage: 20
    projectile: {speed: 5, radius: 0.05, gravity_scale: 1, fuse_ms: 2000, bounce: {restitution: 0.2, friction: 0.7}}
    contacts: {enemy: STOP}
actions:
  - {id: slash, tags: [Act.Attack], cost: {Stamina: 15}, cancelled_by_tags: [State.Stunned]}
  - {id: cast, tags: [Act.Attack], cooldown_ms: 700, channelled: true}
  - {id: roll, cost: {Stamina: 12}}
  - {id: guard, held: true}
  - {id: sprint, held: true, concurrent: true, drain_per_second: {Stamina: 60}}
movesets:
  - id: sword
    moves:
      - {action: slash, duration_ms: 400, active: {from_ms: 50, to_ms: 300}, combo: {from_ms: 300, to_ms: 700}}
      - {action: slash, duration_ms: 400, active: {from_ms: 50, to_ms: 300}, damage_scale: 1.5}
  - id: body
    moves:
      - {action: cast, duration_ms: 300, moments: [{at_ms: 200, launch: bolt}]}
      - {action: roll, duration_ms: 500, invulnerable: {from_ms: 50, to_ms: 400}}
      - action: guard
        guard: {arc_degrees: 180, damage_scale: 0.5, vital: Stamina, cost: 20}
        parry: {window: {to_ms: 150}}
      - {action: sprint}
archetypes:
  - id: fighter
    rig: body
    derived_health: true
    eye_bone: torso
    eye: [0, 0, 0.7]
    loadout: [sword, rifle, shotgun, vest, beam, sticky, missile, contact_grenade]
    supplies: {bullets: 30, grenade: 4, potion: 2}
    movesets: [body]
  - {id: door, rig: door, obstacle: true}
  - {id: cart, rig: cart, obstacle: true}
  - {id: barrier, rig: door, obstacle: true, blocks: {shots: ENEMIES, blasts: ALLIES, grenades: EVERYONE}}
