# yaml-language-server: $schema=../ruleset.schema.json
# A hero shooter, in metres: six heroes who are downed before they die. docs/cookbook.md explains
# each mechanic.
include: [parts/humanoid.yaml]
gravity: [0, 0, -9.81]

tags: [Hero, State.Downed, State.Falling, State.Scoped, State.UltimateReady, Trait.Vampire, Debuff.Burn,
       Damage.Fire, Action.Attack]

attributes:
  - id: Health
    healing_attribute: Healing
    thresholds:
      - {at: 0, required_tags: [Hero], blocking_tags: [State.Downed], effects: [downed, bleeding, last_gasp, falling]}
  - {id: Healing, base: 1}
  - {id: MaxShield}
  - {id: Shield, max_attribute: MaxShield, regeneration: {percent_per_second: 25, delay_ms: 3000}}
  - {id: MaxUltimate, base: 100}
  - id: Ultimate
    max_attribute: MaxUltimate
    thresholds: [{at_percent: 100, rising: true, tag: State.UltimateReady}]

rigs:
  - id: barrier
    hitboxes: [{name: field, box: {center: [0, 0, 1.25], half_extents: [0.05, 2, 1.25]}}]

archetypes:
  - &hero
    id: medic
    rig: humanoid
    eye: [0, 0, 1.62]
    tags: [Hero]
    max_health: 150
    attributes: {MaxShield: 50, Ultimate: 0}
    loadout: [beam, defibrillator]
  - {<<: *hero, id: guardian, max_health: 250, attributes: {MaxShield: 100, Ultimate: 0}, loadout: [flamethrower]}
  - {<<: *hero, id: marksman, loadout: [sniper], movesets: [scope]}
  - {<<: *hero, id: bomber, loadout: [sticky, molotov]}
  - {<<: *hero, id: rocketeer, loadout: [missile]}
  - {<<: *hero, id: assassin, tags: [Hero, Trait.Vampire], loadout: [dagger, smoke]}
  # The game spawns it, on the guardian's team.
  - id: barrier
    rig: barrier
    max_health: 600
    obstacle: true
    blocks: {shots: ENEMIES, grenades: ENEMIES, blasts: ENEMIES}

weapons:
  # Heals 60 a second, or deals 30.
  - id: beam
    blocking_tags: [State.Downed]
    hitscan: {range: 15}
    fire_interval_ms: 100
    outcomes:
      - {heal: 6, when: {victim: [ALLY]}}
      - {damage: 3, when: {victim: [ENEMY]}}

  - id: defibrillator
    blocking_tags: [State.Downed]
    hitscan: {range: 4}
    fire_interval_ms: 2000
    outcomes: [{effect: revived, when: {victim: [ALLY], victim_tags: [State.Downed]}}]

  # Each flame slows as it flies, and so reaches just over 7 m.
  - id: flamethrower
    blocking_tags: [State.Downed]
    damage: 8
    damage_type: Damage.Fire
    fire_interval_ms: 100
    projectile: {speed: 30, drag: 4, radius: 0.3, lifetime_ms: 750}
    contacts: {enemy: PIERCE, ally: PASS}
    outcomes: [{effect: burn}]

  # Triple damage after 1.5 s in the scope.
  - id: sniper
    blocking_tags: [State.Downed]
    damage: 40
    tag_multipliers: {Hit.Zone.Head: 2}
    hitscan: {range: 200}
    fire_interval_ms: 1000
    held_action: scope
    scaling:
      damage: [{by: TIME_HELD, curve: {points: [[0, 1], [1500, 3]]}}]

  # They wait for the game's ControlProjectiles.
  - id: sticky
    blocking_tags: [State.Downed]
    fire_interval_ms: 600
    projectile: {speed: 25, radius: 0.1, gravity_scale: 1, lifetime_ms: 20000, pool: stickies}
    contacts: {level: STICK, enemy: STICK, obstacle: STICK, ally: PASS}
    blast: {damage: 90, inner_radius: 0.5, outer_radius: 3.5, knockback: 6}

  - id: molotov
    blocking_tags: [State.Downed]
    fire_interval_ms: 5000
    projectile: {speed: 16, radius: 0.05, gravity_scale: 1, loft: 0.1, lifetime_ms: 3000}
    outcomes: [{area: fire}]

  - id: missile
    blocking_tags: [State.Downed]
    damage: 80
    fire_interval_ms: 1200
    projectile:
      speed: 20
      radius: 0.1
      lifetime_ms: 5000
      homing: {turn_degrees_per_second: 90, range: 40, half_angle_degrees: 30}
    blast: {damage: 50, outer_radius: 3, when: {hit: [SPLASH]}}

  - id: dagger
    blocking_tags: [State.Downed]
    damage: 45
    melee: {reach: 2.2, arc_degrees: 90}
    movesets: [dagger]
    outcomes: [{name: backstab, multiply: 4, when: {from_behind_degrees: 120}}]

  - id: smoke
    blocking_tags: [State.Downed]
    fire_interval_ms: 8000
    projectile: {speed: 12, radius: 0.05, gravity_scale: 1, fuse_ms: 1500, bounce: {restitution: 0.3, friction: 0.5}}
    outcomes: [{area: smoke}]

areas:
  - id: fire
    radius: 3
    drop: 5
    lifetime_ms: 5000
    period_ms: 250
    damage_type: Damage.Fire
    outcomes: [{damage: 6}]
    pool: fires
  - {id: smoke, radius: 3, lifetime_ms: 6000, blocks_sight: ENEMIES}

pools:
  - {id: stickies, size: 64, max_per_owner: 6}
  - {id: fires, size: 16, max_per_owner: 2}

actions:
  - {id: scope, held: true, granted_tags: [State.Scoped], blocking_tags: [State.Downed],
     cancelled_by_tags: [State.Downed]}
  - {id: stab, tags: [Action.Attack], cancelled_by_tags: [State.Downed]}

movesets:
  - {id: scope, moves: [{action: scope}]}
  - {id: dagger, moves: [{action: stab, duration_ms: 500, active: {from_ms: 100, to_ms: 200}}]}

effects:
  - {id: burn, tags: [Debuff.Burn], duration_ms: 2000, period_ms: 500, damage: 4, damage_type: Damage.Fire,
     max_stacks: 1}

  # A downed hero has 50 health, which lasts ten seconds, and can be neither healed nor shielded.
  - id: downed
    infinite: true
    granted_tags: [State.Downed]
    removes_tags: [Debuff]
    modifiers: [{attribute: Healing, override: 0}, {attribute: MaxShield, override: 0}]
  - {id: bleeding, tags: [State.Downed], infinite: true, period_ms: 1000, modifiers: [{attribute: Health, add: -5}]}
  - {id: last_gasp, modifiers: [{attribute: Health, override: 50}]}
  # So that the first of a row of sticky bombs does not down a hero for the next to kill.
  - {id: falling, duration_ms: 300, granted_tags: [State.Falling]}
  - {id: revived, removes_tags: [State.Downed], modifiers: [{attribute: Health, override: 75}]}

damage_types:
  - {id: Damage.Fire}

damage:
  shields: [Shield]
  target_tag_multipliers: {State.Falling: 0}
  outcomes:
    - {name: lifesteal, heal: {of_damage: 0.3}, to: SOURCE, when: {source_tags: [Trait.Vampire]}}
    - {name: ultimate, heal: {of_damage: 0.1}, vital: Ultimate, to: SOURCE}
    - {name: self_damage, multiply: 0.5, when: {victim: [SELF]}}
