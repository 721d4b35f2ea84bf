# yaml-language-server: $schema=../ruleset.schema.json
# A sword duel, in metres: a greatsword combo, a roll, a guard and stamina. docs/actions.md explains it.
include: [parts/humanoid.yaml]
gravity: [0, 0, -9.81]

# The game sets Stance.TwoHanded with SetTags.
tags: [Action.Attack.Light, Action.Attack.Heavy, Action.Defend.Roll, Action.Defend.Guard, Action.Sprint,
       Action.Heal, Reaction.Flinch, Stance.TwoHanded, State.Exhausted, State.Guarding, State.Sprinting,
       State.Staggered]

fairness:
  # A roll that has reached the server counts, even if the attacker had not seen it yet.
  defense_time: NOW

attributes:
  - {id: MaxStamina, base: 100}
  - id: Stamina
    max_attribute: MaxStamina
    regeneration: {percent_per_second: 33.3, delay_ms: 1000}
    exhaustion: {until_percent: 30, tag: State.Exhausted}  # No sprinting from empty until 30.

archetypes:
  - {id: knight, rig: humanoid, max_health: 100, eye: [0, 0, 1.62], loadout: [greatsword],
     movesets: [footwork]}
  - {id: duelist, rig: humanoid, max_health: 90, eye: [0, 0, 1.62], loadout: [sabre], movesets: [footwork]}

weapons:
  - id: greatsword
    damage: 34
    knockback: 2
    fire_interval_ms: 550  # The least time between swings that the game times itself, with Sweep.
    tag_multipliers: {Hit.Zone.Head: 1.25}
    # A body with no hand_r falls back on the reach and arc.
    melee: {bone: hand_r, blade: {a: [0, 0, 0.1], b: [0, 0, 1.4], radius: 0.05}, reach: 2, arc_degrees: 140}
    movesets: [greatsword_two_handed, greatsword]  # The first that fits the stance and has the move.
  - id: sabre
    extends: greatsword
    damage: 26
    knockback: 1
    fire_interval_ms: 460
    melee: {bone: hand_r, blade: {a: [0, 0, 0.1], b: [0, 0, 1.1], radius: 0.04}, reach: 1.7, arc_degrees: 120}
    movesets: [sabre]

# What each thing costs, whatever the weapon.
actions:
  - {id: light_attack, tags: [Action.Attack.Light], cost: {Stamina: 15},
     blocking_tags: [State.Staggered], cancelled_by_tags: [State.Staggered]}
  - {id: heavy_attack, tags: [Action.Attack.Heavy], cost: {Stamina: 30}, cooldown_ms: 2000,
     blocking_tags: [State.Staggered], cancelled_by_tags: [State.Staggered]}
  - {id: roll, tags: [Action.Defend.Roll], cost: {Stamina: 12}, cooldown_ms: 1500,
     blocking_tags: [State.Staggered]}
  # With no cooldown, raising a guard again and again would parry everything.
  - {id: guard, tags: [Action.Defend.Guard], held: true, cooldown_ms: 600, granted_tags: [State.Guarding],
     blocking_tags: [State.Staggered]}
  - {id: sprint, tags: [Action.Sprint], held: true, concurrent: true, drain_per_second: {Stamina: 20},
     granted_tags: [State.Sprinting], blocking_tags: [State.Guarding],
     cancelled_by_tags: [State.Guarding, State.Staggered]}
  - {id: bandage, tags: [Action.Heal], cooldown_ms: 20000, channelled: true, blocking_tags: [State.Staggered]}

# How each thing plays out. An action listed again is the next step of its combo.
movesets:
  - id: greatsword
    moves:
      - {action: light_attack, cue: greatsword_slash, duration_ms: 800, active: {from_ms: 150, to_ms: 450},
         combo: {from_ms: 550, to_ms: 1100},
         clip: swing, clip_mask: upper_body, clip_fade_ms: 100}
      - {action: light_attack, cue: greatsword_backslash, duration_ms: 800, damage_scale: 1.1,
         active: {from_ms: 150, to_ms: 450}, combo: {from_ms: 550, to_ms: 1100},
         clip: swing, clip_mask: upper_body, clip_fade_ms: 100}
      - {action: light_attack, cue: greatsword_finisher, duration_ms: 1100, damage_scale: 1.5,
         active: {from_ms: 150, to_ms: 450},
         clip: swing, clip_mask: upper_body, clip_fade_ms: 100}
      - {action: heavy_attack, cue: greatsword_cleave, duration_ms: 1300, damage_scale: 1.8,
         active: {from_ms: 200, to_ms: 450},
         clip: swing, clip_mask: upper_body, clip_fade_ms: 100}
      # Halves what comes from the front 120 degrees, for 5 stamina and half the damage.
      - action: guard
        cue: greatsword_guard
        guard: {arc_degrees: 120, damage_scale: 0.5, vital: Stamina, cost: 5, cost_per_damage: 0.5,
                break_effect: guard_broken}
  # A stance lists only the moves that differ.
  - id: greatsword_two_handed
    stance_tags: [Stance.TwoHanded]
    moves:
      - {action: heavy_attack, cue: greatsword_overhead, duration_ms: 1500, damage_scale: 2.4,
         active: {from_ms: 250, to_ms: 450},
         clip: swing, clip_mask: upper_body, clip_fade_ms: 100}
  - id: sabre
    moves:
      - {action: light_attack, cue: sabre_cut, duration_ms: 600, active: {from_ms: 150, to_ms: 450},
         combo: {from_ms: 460, to_ms: 850},
         clip: swing, clip_mask: upper_body, clip_fade_ms: 100}
      - {action: light_attack, cue: sabre_return, duration_ms: 700, damage_scale: 1.25,
         active: {from_ms: 150, to_ms: 450},
         clip: swing, clip_mask: upper_body, clip_fade_ms: 100}
      # A weaker guard, whose first 180 ms parry.
      - action: guard
        cue: sabre_guard
        parry: {window: {to_ms: 180}, arc_degrees: 120, attacker_effect: parried}
        guard: {arc_degrees: 120, damage_scale: 0.7, vital: Stamina, cost: 5, cost_per_damage: 0.7,
                break_effect: guard_broken}
  # These need no weapon.
  - id: footwork
    moves:
      - {action: roll, duration_ms: 700, invulnerable: {from_ms: 100, to_ms: 550}}
      - {action: sprint}
      - {action: bandage, duration_ms: 1500, moments: [{at_ms: 1500, effect: bandaged}]}

effects:
  - {id: guard_broken, duration_ms: 1200, granted_tags: [State.Staggered], max_stacks: 1}
  - {id: parried, duration_ms: 800, granted_tags: [State.Staggered], max_stacks: 1}
  - {id: bandaged, modifiers: [{attribute: Health, add: 35}]}

damage:
  hit_reactions:
    - {tag: Reaction.Flinch, min_damage: 20}
