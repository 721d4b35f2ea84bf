# yaml-language-server: $schema=../ruleset.schema.json
# The weapons, armour and power-ups of Quake III Arena, by the figures in id Software's published
# game code. It is in that game's units, with Z up. docs/cookbook.md says where the two differ.
units_per_meter: 32
gravity: [0, 0, -800]
rounding: FLOOR

tags: [Powerup.Quad, Powerup.Suit, Powerup.Haste, Powerup.Regeneration, Powerup.Invisibility,
       Powerup.Flight, Hazard.Fall, Hazard.Lava, Hazard.Slime, Hazard.Drowning]

rigs:
  - id: box
    eye: [0, 0, 26]
    hitboxes: [{name: body, surface: flesh, box: {center: [0, 0, 4], half_extents: [15, 15, 28]}}]

attributes:
  - {id: MaxArmor, base: 200}
  - {id: Armor, max_attribute: MaxArmor}
  - {id: Refire, base: 1}
  - {id: MoveSpeed, base: 320}  # For the game to read.

archetypes:
  - &player
    id: player
    rig: box
    max_health: 200
    attributes: {Health: 125, Armor: 0}
    effects: [upkeep]
    loadout: [machinegun, gauntlet, shotgun, grenade, rocket, lightning, railgun, plasma, bfg, armor]
    supplies: {bullets: 100, shells: 10, grenades: 10, rockets: 10, charges: 100, slugs: 10, cells: 50,
               bfg_cells: 20}
  - <<: *player
    id: duelist
    must_equip: true
    loadout: [railgun, gauntlet, machinegun, shotgun, grenade, rocket, lightning, plasma, bfg, armor]

# Each comment gives what a box holds, for the game's GiveItem.
items:
  - {id: bullets, stack_size: 200, fills_room: true}    # 50
  - {id: shells, stack_size: 200, fills_room: true}     # 10
  - {id: grenades, stack_size: 200, fills_room: true}   # 5
  - {id: rockets, stack_size: 200, fills_room: true}    # 5
  - {id: charges, stack_size: 200, fills_room: true}    # 60
  - {id: slugs, stack_size: 200, fills_room: true}      # 10
  - {id: cells, stack_size: 200, fills_room: true}      # 30
  - {id: bfg_cells, stack_size: 200, fills_room: true}  # 15

weapon_scaling:
  fire_interval: [Refire]

weapons:
  - id: gauntlet
    damage: 50
    fire_interval_ms: 400
    hitscan: {range: 32}
    # The others inherit these two. A swap takes 200 ms to lower and 250 ms to raise.
    refire_group: hands
    equip_ms: 450

  - id: machinegun
    extends: gauntlet
    ammo: bullets
    damage: 7
    fire_interval_ms: 100
    hitscan: {range: 131072}
    # 200 units at 8192. A random radius, scaled at random again, crowds the centre.
    spread: {half_angle_degrees: 1.4, density: {points: [[0, 3], [0.25, 1.4], [0.5, 0.7], [1, 0]]}}

  - id: shotgun
    extends: gauntlet
    ammo: shells
    damage: 10
    pellets: 11
    fire_interval_ms: 1000
    hitscan: {range: 131072}
    # 700 units at 8192, even over the area.
    spread: {half_angle_degrees: 4.88, density: {points: [[0, 0], [1, 1]]}}

  - id: lightning
    extends: gauntlet
    ammo: charges
    damage: 8
    fire_interval_ms: 50
    hitscan: {range: 768}

  - id: railgun
    extends: gauntlet
    ammo: slugs
    damage: 100
    fire_interval_ms: 1500
    hitscan: {range: 8192}
    penetration: 3  # So it hits four players.

  - id: rocket
    extends: gauntlet
    ammo: rockets
    damage: 100
    fire_interval_ms: 800
    projectile: {speed: 900, lifetime_ms: 15000}
    # It pushes through a point 24 above the root, which is 20 above the middle of the box.
    blast: {damage: 100, outer_radius: 120, lift: 20, when: {hit: [SPLASH]}}

  - id: grenade
    extends: rocket
    ammo: grenades
    projectile:
      speed: 700
      loft: 0.2
      gravity_scale: 1
      fuse_ms: 2500
      bounce: {restitution: 0.65, friction: 0.35, rest_speed: 40}
    contacts: {enemy: STOP, ally: STOP}
    blast: {damage: 100, outer_radius: 150, lift: 20, when: {hit: [SPLASH]}}

  - id: plasma
    extends: rocket
    ammo: cells
    damage: 20
    fire_interval_ms: 100
    projectile: {speed: 2000, lifetime_ms: 10000}
    blast: {damage: 15, outer_radius: 20, lift: 20, when: {hit: [SPLASH]}}

  - id: bfg
    extends: rocket
    ammo: bfg_cells
    fire_interval_ms: 200
    projectile: {speed: 2000, lifetime_ms: 10000}

surfaces:
  - {id: flesh, cost: 1}

armors:
  - {id: armor, absorb: 0.66, absorb_rounding: CEIL, vital: Armor}

consumables:
  - {id: medkit, effect: medkit}

# For the game's DealDamage.
damage_types:
  - {id: Hazard.Fall}
  - {id: Hazard.Lava}
  - {id: Hazard.Slime}
  - {id: Hazard.Drowning, ignores_armor: true}

damage:
  rounds_early: true
  min_damage: 1
  source_tag_multipliers: {Powerup.Quad: 3}
  outcomes:
    # Allies are pushed too, and so is a player in the suit, by the whole of it.
    - name: knockback
      push: {of_raw_damage: 5, max: 1000}
      when: {victim: [SELF, ALLY, ENEMY], hit: [DIRECT, BLAST]}
    - {name: suit, multiply: 0, when: {victim_tags: [Powerup.Suit], hit: [BLAST]}}
    - {name: suit, multiply: 0.5, when: {victim_tags: [Powerup.Suit], hit: [DIRECT, GAME]}}
    - {name: self_damage, multiply: 0.5, when: {victim: [SELF]}}

effects:
  # Once a second, health and armour count down to 100, or health regenerates.
  - id: upkeep
    infinite: true
    period_ms: 1000
    modifiers:
      - {attribute: Armor, add: -1, stop_at: 100}
      - {attribute: Health, add: -1, stop_at: 100, blocking_tags: [Powerup.Regeneration]}
      # 5 from 100 on. This comes first, so that only one of the two applies.
      - attribute: Health
        add: 5
        required_tags: [Powerup.Regeneration]
        scaled_by: [{attribute: Health, curve: {points: [[0, 0], [100, 1]], interpolation: STEP}}]
      # 15 below 100.
      - attribute: Health
        add: 15
        stop_at: 110
        required_tags: [Powerup.Regeneration]
        scaled_by: [{attribute: Health, curve: {points: [[0, 1], [100, 0]], interpolation: STEP}}]

  # A pick-up that would do nothing is refused with NO_ROOM, and stays on the floor.
  - {id: shard, needs_room: true, modifiers: [{attribute: Armor, add: 5}]}
  - {id: yellow_armor, needs_room: true, modifiers: [{attribute: Armor, add: 50}]}
  - {id: red_armor, needs_room: true, modifiers: [{attribute: Armor, add: 100}]}
  - {id: health_5, needs_room: true, modifiers: [{attribute: Health, add: 5}]}
  - {id: health_25, needs_room: true, modifiers: [{attribute: Health, add: 25, stop_at: 100}]}
  - {id: health_50, needs_room: true, modifiers: [{attribute: Health, add: 50, stop_at: 100}]}
  - {id: mega, needs_room: true, modifiers: [{attribute: Health, add: 100}]}
  - {id: medkit, needs_room: true, modifiers: [{attribute: Health, add: 125, stop_at: 125}]}

  # A second one adds its time.
  - &powerup {id: quad, granted_tags: [Powerup.Quad], duration_ms: 30000, max_stacks: 1, refresh: EXTEND}
  - {<<: *powerup, id: suit, granted_tags: [Powerup.Suit], immunity_tags: [Hazard]}
  - {<<: *powerup, id: regen, granted_tags: [Powerup.Regeneration]}
  - {<<: *powerup, id: invisibility, granted_tags: [Powerup.Invisibility]}
  - {<<: *powerup, id: flight, granted_tags: [Powerup.Flight], duration_ms: 60000}
  - <<: *powerup
    id: haste
    granted_tags: [Powerup.Haste]
    modifiers:
      - {attribute: Refire, multiply: 0.76923}  # 1 / 1.3
      - {attribute: MoveSpeed, multiply: 1.3}
