# Every mistake fails the setup with its place and its cause, and one message lists them all.
shared:
  gun: &gun {id: gun, hitscan: {range: 10}}
  invalid: &invalid {code: INVALID_ARGUMENT}
scenarios:
  - name: MisspeltTagSuggestsTheRightOne
    setup: {ruleset: {tags: [Hit.Zone.Head], weapons: [{<<: *gun, tag_multipliers: {Hit.Zone.Haed: 2}}]}}
    fails:
      <<: *invalid
      mentions: ["weapons[0].tag_multipliers[Hit.Zone.Haed]", not declared, 'did you mean "Hit.Zone.Head"']

  - name: NamesMustBeWellFormedAndUniqueWhateverTheirCase
    setup: {ruleset: {tags: [A..B], weapons: [*gun, {<<: *gun, id: GUN}], archetypes: [{max_health: 1}]}}
    fails:
      <<: *invalid
      mentions:
        - 'tags[0]: "A..B" is not a tag'
        - 'weapons[1].id: "GUN" is declared twice'
        - "archetypes[0].id: a name is needed"

  - name: HitboxNeedsAShapeASizeAndARealBone
    setup:
      ruleset:
        rigs:
          - id: body
            bones: [spine]
            hitboxes: [{}, {sphere: {}}, {box: {half_extents: [1, 0, 1]}}, {bone: spin, sphere: {radius: 1}}]
    fails:
      <<: *invalid
      mentions:
        - "rigs[0].hitboxes[0]: a hitbox needs a shape"
        - "hitboxes[1].sphere.radius: must be above 0"
        - "hitboxes[2].box.half_extents"
        - 'hitboxes[3].bone: the bone "spin" is not declared; did you mean "spine"'

  - name: ArchetypeMayNameOnlyWhatExistsAndFits
    setup:
      ruleset:
        weapons: [*gun]
        archetypes:
          - {id: a, rig: body, loadout: [gnu], effects: [aura]}
          - {id: b, supplies: {gun: 2}}
          - {id: c, derived_health: true}
    fails:
      <<: *invalid
      mentions:
        - 'archetypes[0].rig: the rig "body"'
        - 'archetypes[0].loadout[0]: the item "gnu"'
        - 'archetypes[0].effects[0]: the effect "aura"'
        - 'archetypes[1]: it spawns with 2 of "gun", whose stack_size is 1'
        - "archetypes[2].derived_health: the MaxHealth attribute has no formula"

  - name: NumbersMustBeFiniteAndInRange
    setup:
      ruleset:
        weapons: [{<<: *gun, damage: -1, reload_ms: NaN, armor_penetration: 1.5}]
        fairness: {max_rewind_ms: Infinity}
    fails:
      <<: *invalid
      mentions:
        - "weapons[0].damage: -1 is outside"
        - "weapons[0].reload_ms: nan"
        - "weapons[0].armor_penetration: 1.5 is outside 0 to 1"
        - "fairness.max_rewind_ms: inf"

  - name: WeaponNeedsADeliveryThatMakesSense
    setup:
      ruleset:
        weapons:
          - {id: a}
          - {id: b, hitscan: {}}
          - {id: c, projectile: {speed: 5}}
          - {<<: *gun, id: d, blast: {inner_radius: 3, outer_radius: 2}}
          - {<<: *gun, id: e, fire_mode: BURST}
          - {<<: *gun, id: f, burst_rounds: 3}
    fails:
      <<: *invalid
      mentions:
        - "weapons[0]: a weapon needs a delivery"
        - "weapons[1].hitscan.range: must be above 0"
        - "weapons[2].projectile: a projectile needs a positive lifetime_ms"
        - "weapons[3].blast: outer_radius"
        - "weapons[4].burst_rounds: a burst needs at least 2"
        - "weapons[5]: burst_rounds and burst_delay_ms need FIRE_MODE_BURST"

  - name: CurvesMustBeInOrderAndSpreadMustBeUsable
    setup:
      ruleset:
        weapons:
          - {<<: *gun, falloff: {curve: {points: [[5, 1], [4, 1]]}}}
          - {<<: *gun, id: b, spread: {density: {points: [[0, 0], [1, 0]]}}}
          - {<<: *gun, id: c, spread: {bloom_degrees: 1}}
    fails:
      <<: *invalid
      mentions:
        - "weapons[0].falloff.curve.points[1]: points must be in order of x"
        - "weapons[1].spread.density: the density must be above 0 somewhere"
        - "weapons[2].spread: bloom needs a recovery"

  - name: ItemTiersMustJoinUp
    setup:
      ruleset:
        weapons: [{<<: *gun, magazine: 5}, {id: a, extends: b}, {id: b, extends: a}, {id: c, extends: gunn}]
        armors: [{id: vest, absorb: 0.5}]
        items: [{id: gun, stack_size: 2}, {id: gold, definition: gum}, {id: vest, damage: 5}]
    fails:
      <<: *invalid
      mentions:
        - "weapons[1].extends: definitions extend each other in a circle"
        - 'weapons[3].extends: the definition "gunn" is not declared; did you mean "gun"'
        - "armors[0]: armour that wears needs a durability"
        - "items[0].stack_size: armour and weapons with a magazine do not stack"
        - 'items[1]: no weapon, armour or consumable has the id "gum"'
        - "items[2]: only a weapon has these numbers"

  - name: AttributesCannotDeriveInACircleOrFromAVital
    setup:
      ruleset:
        attributes:
          - {id: A, derived_from: {B: 1}}
          - {id: B, derived_from: {A: 1}}
          - {id: Rage, derived_from: {Health: 1}}
          - {id: Luck, min: 2, max: 1}
          - {id: Wit, regeneration: {percent_per_second: 1}}
    fails:
      <<: *invalid
      mentions:
        - "attributes[0].derived_from: these attributes derive from each other in a circle"
        - "attributes[2].derived_from[Health]: nothing can derive from a vital"
        - "attributes[3]: min is above max"
        - "attributes[4]: only a vital regenerates"

  - name: EffectThatCouldDoNothingIsAMistake
    setup:
      ruleset:
        tags: [State.Wet]
        effects:
          - {id: a, granted_tags: [State.Wet]}
          - {id: b, duration_ms: 5, damage: 1}
          - {id: c, infinite: true, modifiers: [{attribute: Health, add: 5}]}
          - {id: d, modifiers: [{attribute: Health}]}
          - {id: e, damage: 1, damage_type: Fire}
        damage: {defense_attribute: Defence}
    fails:
      <<: *invalid
      mentions:
        - "effects[0]: a period, stacks, granted tags and immunity need a duration_ms"
        - "effects[1].damage: a lasting effect needs a period_ms"
        - "effects[2].modifiers[0]: a lasting effect or an item cannot hold a vital"
        - "effects[3].modifiers[0]: one of add, multiply and override"
        - 'effects[4].damage_type: the damage type "Fire"'
        - 'damage.defense_attribute: the attribute "Defence"'

  - name: NewerFormatIsRefused
    setup: {ruleset: {format_version: 2}}
    fails: {<<: *invalid, mentions: ["format_version: this release reads formats up to 1"]}

  - name: LevelWithAnIndexOutOfRangeIsRefused
    setup: {ruleset: {}, level: {meshes: [{vertices: [0, 0, 0, 1, 0, 0, 0, 1, 0], indices: [0, 1, 3]}]}}
    fails: {<<: *invalid, mentions: ["meshes[0]"]}

  - name: WhatCouldNeverTakeEffectIsRefused
    setup:
      ruleset:
        effects: [{id: mend, modifiers: [{attribute: Health, add: 5}]}]
        archetypes: [{id: knight, max_health: 9, effects: [mend]}]
        actions: [{id: shout, concurrent: true}]
        movesets: [{id: all, moves: [{action: shout, duration_ms: 9, combo: {}}, {action: shout, duration_ms: 9}]}]
    fails:
      <<: *invalid
      mentions: ['archetypes[0].effects: "mend" changes a vital', "moves[1]: this step can never be reached: a concurrent"]
