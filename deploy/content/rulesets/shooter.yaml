# yaml-language-server: $schema=../ruleset.schema.json
# A team shooter, in metres: four guns, a grenade, a vest and a medkit. docs/rules.md explains it.
include: [parts/humanoid.yaml]
gravity: [0, 0, -9.81]

# The game sets Aiming and Moving with SetTags.
tags: [State.Aiming, State.Moving, State.Healing, Reaction.Flinch, Damage.Bullet, Damage.Explosion,
       Damage.Fall]

# The numbers that get rebalanced every week live in a sheet. Each row joins the weapon with its id.
tables:
  - file: parts/shooter_items.csv
    into: items
    columns:
      Name: id
      DisplayName: name
      Rarity: rarity
      BaseDamage: damage
      RoundsPerMinute: {field: fire_interval_ms, unit: PER_MINUTE}
      MagSize: magazine
      ReloadSeconds: {field: reload_ms, unit: SECONDS}
      Pellets: pellets
      RangeMeters: {field: range, unit: METERS}
      HeadMultiplier: tag_multipliers.Hit.Zone.Head

# Rows can be written here too. Ammunition is a row and nothing more.
items:
  - {id: rifle_rounds, name: Rifle rounds, stack_size: 300}
  - {id: shells, name: Shotgun shells, stack_size: 60}
  - {id: sniper_rounds, name: Marksman rounds, stack_size: 40}
  - {id: grenade, name: Fragmentation grenade, stack_size: 3}
  - {id: medkit, name: Medkit, stack_size: 3}

archetypes:
  - id: rifleman
    rig: humanoid
    max_health: 100
    eye: [0, 0, 1.62]
    loadout: [rifle, vest]
    supplies: {rifle_rounds: 180, grenade: 2, medkit: 1}
  - id: breacher
    rig: humanoid
    max_health: 100
    eye: [0, 0, 1.62]
    loadout: [shotgun, vest, helmet]
    supplies: {shells: 36, grenade: 3, medkit: 1}
  - id: marksman
    rig: humanoid
    max_health: 100
    eye: [0, 0, 1.62]
    loadout: [sniper, carbine]
    supplies: {sniper_rounds: 30, rifle_rounds: 72, medkit: 2}

weapons:
  - id: rifle
    hitscan: {}  # The sheet gives the range.
    damage_type: Damage.Bullet
    ammo: rifle_rounds
    equip_ms: 500
    tag_multipliers: {Hit.Zone.Limb: 0.75}  # Arms and legs both, as they are under this tag.
    falloff: {curve: {points: [[15, 1], [60, 0.6]]}}  # Full damage to 15 m, 60% from 60 m.
    spread:
      half_angle_degrees: 0.1
      bloom_degrees: 0.15  # Each round widens the next one's cone...
      max_bloom_degrees: 1.5
      recovery_delay_ms: 150  # ...until the trigger has rested this long.
      recovery_degrees_per_second: 5
      tag_scales: {State.Aiming: 0.5, State.Moving: 2}
    recoil: {pitch_degrees: 0.6, yaw_degrees: 0.2, recovery_degrees_per_second: 8}

  # A new weapon is an old one with its differences, and a row in the sheet.
  - id: carbine
    extends: rifle
    fire_mode: BURST
    burst_rounds: 3
    burst_delay_ms: 250

  - id: shotgun
    hitscan: {}
    damage_type: Damage.Bullet
    ammo: shells
    fire_mode: SINGLE
    equip_ms: 600
    knockback: 0.4  # For each pellet.
    tag_multipliers: {Hit.Zone.Limb: 0.75}
    falloff: {curve: {points: [[8, 1], [30, 0.3]]}}
    spread:
      half_angle_degrees: 3
      density: {points: [[0, 0], [1, 1]]}  # Even over the cone's area.
    recoil: {pitch_degrees: 4, recovery_degrees_per_second: 10}

  - id: sniper
    hitscan: {}
    damage_type: Damage.Bullet
    ammo: sniper_rounds
    fire_mode: SINGLE
    equip_ms: 900
    penetration: 30  # Spent on `surfaces`: two bodies, 70 cm of wood or 10 cm of concrete.
    armor_penetration: 0.6
    tag_multipliers: {Hit.Zone.Limb: 0.75}
    spread: {half_angle_degrees: 0.3, tag_scales: {State.Aiming: 0, State.Moving: 8}}
    recoil: {pitch_degrees: 5, recovery_degrees_per_second: 6}

  - id: grenade
    ammo: grenade  # Each throw spends one of the stack.
    damage_type: Damage.Explosion
    fire_interval_ms: 1000
    projectile:
      speed: 14
      radius: 0.05
      gravity_scale: 1
      inherit_velocity: 1
      fuse_ms: 2500
      bounce: {restitution: 0.35, friction: 0.4}
      pool: grenades
    blast: {damage: 120, inner_radius: 1.5, outer_radius: 6, knockback: 8}

pools:
  - {id: grenades, size: 32, max_per_owner: 2}

surfaces:
  - {id: flesh, cost: 15, damage_scale: 0.6}
  - {id: wood, cost: 2, cost_per_length: 40, damage_scale: 0.8}
  - {id: concrete, cost: 10, cost_per_length: 200, damage_scale: 0.5}

armors:
  - id: vest
    covers: [Hit.Zone.Chest, Hit.Zone.Stomach]
    covers_zoneless: true  # Blasts.
    absorb: 0.3
    durability: 50
  - {id: helmet, extends: vest, covers: [Hit.Zone.Head], covers_zoneless: false, durability: 25}

consumables:
  - {id: medkit, effect: mending, cooldown_ms: 5000}

effects:
  # 50 health over two seconds.
  - id: mending
    duration_ms: 2000
    period_ms: 200
    modifiers: [{attribute: Health, add: 5}]
    granted_tags: [State.Healing]

damage_types:
  - {id: Damage.Bullet}
  - {id: Damage.Explosion}
  - {id: Damage.Fall, ignores_armor: true}  # For the game's own DealDamage.

damage:
  hit_reactions:
    - {tag: Reaction.Flinch, min_damage: 20}  # With no duration it is only a cue for clients.
