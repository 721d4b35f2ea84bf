# Armour that covers zones, takes a share and wears out, with the rules of two well-known games written as data.
shared:
  rules: &rules
    tags: [Hit.Head, Hit.Torso.Chest, Hit.Leg, Damage.Drown]
    rigs:
      - id: body
        hitboxes:
          - {name: chest, tags: [Hit.Torso.Chest], sphere: {radius: 0.25}}
          - {name: head, tags: [Hit.Head], sphere: {center: [0, 0, 0.75], radius: 0.25}}
          - {name: leg, tags: [Hit.Leg], sphere: {center: [0, 0, -0.75], radius: 0.25}}
    archetypes: [{id: body, rig: body, max_health: 200, any_weapon: true}]
    damage_types: [{id: Damage.Drown, ignores_armor: true}]
    weapons: [{id: gun, damage: 40, hitscan: {range: 100}}]
  counter_strike: &counter_strike
    ruleset:
      <<: *rules
      rounding: FLOOR
      armors:
        - {id: kevlar, covers: [Hit.Head, Hit.Torso], absorb: 1, wear: 0.5, wear_rounding: FLOOR, durability: 100}
      weapons:
        - {id: gun, damage: 36, armor_penetration: 0.775, tag_multipliers: {Hit.Head: 4, Hit.Leg: 0.75},
           hitscan: {range: 100}}
  quake: &quake
    ruleset:
      <<: *rules
      attributes: [{id: MaxArmor, base: 200}, {id: Armor, max_attribute: MaxArmor}]
      archetypes: [{id: body, rig: body, max_health: 200, any_weapon: true, loadout: [suit], attributes: {Armor: 0}}]
      armors: [{id: suit, absorb: 0.66, absorb_rounding: CEIL, vital: Armor}]
      effects: [{id: yellow_armor, modifiers: [{attribute: Armor, add: 50}]}]
  layers: &layers
    ruleset:
      <<: *rules
      armors:
        - {id: plate, covers: [Hit.Torso], absorb: 0.5, durability: 100}
        - {id: padding, extends: plate, absorb: 0.25, wear: 2, covers_zoneless: true}
      weapons:
        - {id: gun, damage: 40, hitscan: {range: 100}}
        - {id: bomb, hitscan: {range: 1}, blast: {damage: 40, inner_radius: 2, outer_radius: 2}}
  start: &start
    ms: 0
    spawns: [{actor_id: 1, archetype: body}, {actor_id: 2, archetype: body}]
    poses: [{actor_id: 1}, {actor_id: 2, position: [10, 0, 0]}]
  fire: &fire {weapon: gun, direction: [1, 0, 0]}
  chest: &chest {actor_id: 1, fire: *fire}
  kevlar: &kevlar {actor_id: 2, give_item: {item: kevlar}}
  pickup: &pickup {actor_id: 2, apply_effect: {effect: yellow_armor}}
  plate: &plate {actor_id: 2, give_item: {item: plate}}
  padding: &padding {actor_id: 2, give_item: {item: padding}}
scenarios:
  - name: CounterStrikeRifleTakes27HealthAnd4Armor
    setup: *counter_strike
    frames:
      - <<: *start
        commands: [*kevlar, *chest]
        # 36 x 0.775 = 27.9 gets through, and half of the other 8.1 is worn away.
        expect: {hits: [{damage: 27, factors: [{name: base}, {name: kevlar, value: 8.1}, {name: rounding}]}]}
        mirror: {2: {attributes: {Health: 173}, items: {kevlar: {durability: 96}}}}
      - ms: 20
        commands: [{actor_id: 1, fire: {<<: *fire, origin: [0, 0, 0.75]}}]
        expect: {damages: [{amount: 111}]}  # 144 x 0.775 = 111.6, and 32.4 / 2 = 16.2
        mirror: {2: {items: {kevlar: {durability: 80}}}}

  - name: CounterStrikeLegsAreUncovered
    setup: *counter_strike
    frames:
      - <<: *start
        commands: [*kevlar, {actor_id: 1, fire: {<<: *fire, origin: [0, 0, -0.75]}}]
        expect: {hits: [{damage: 27, factors: [{name: base}, {name: Hit.Leg}]}]}
        mirror: {2: {items: {kevlar: {durability: 100}}}}

  - name: CounterStrikeArmorAbsorbsOnlyWhatItsLastPointsBuy
    setup: *counter_strike
    frames:
      - <<: *start
        commands: [{actor_id: 2, give_item: {item: kevlar, durability: 3}}, *chest, *chest]
        expect: {damages: [{amount: 30}, {amount: 36}]}  # 3 points absorb 6.
        mirror: {2: {items: {kevlar: {count: 1, durability: 0}}}}

  - name: QuakeArmorAbsorbsTwoThirdsRoundedUpWhileItLasts
    setup: *quake
    frames:
      - <<: *start
        commands: [*pickup, *chest]  # ceil(26.4) = 27
        mirror: {2: {attributes: {Health: 187, Armor: 23}}}
      - ms: 20
        commands: [*chest, *chest]
        expect: {damages: [{amount: 17}, {amount: 40}]}
        mirror: {2: {attributes: {Health: 130, Armor: 0}}}

  - name: QuakeArmorIsCappedAndCoversAllButDrowning
    setup: *quake
    frames:
      - <<: *start
        commands: [*pickup, *pickup, *pickup, *pickup, *pickup]
        mirror: {2: {attributes: {Armor: 200}}}
      - ms: 20
        commands:
          - {actor_id: 2, deal_damage: {amount: 100}}  # Exactly 66, not 67.
          - {actor_id: 2, deal_damage: {amount: 1}}
          - {actor_id: 2, deal_damage: {amount: 10, damage_type: Damage.Drown}}
        expect: {hits: [{damage: 34}, {damage: 0}, {damage: 10}]}
        mirror: {2: {attributes: {Health: 156, Armor: 133}}}

  - name: LayersApplyInTheRulesetsOrderNotTheOrderGiven
    setup: *layers
    frames:
      - <<: *start
        commands: [*padding, *plate, *chest]
        expect: {hits: [{damage: 15, factors: [{}, {name: plate, value: 20}, {name: padding, value: 5}]}]}
        mirror: {2: {items: {plate: {durability: 80}, padding: {durability: 90}}}}

  - name: BlastMeetsOnlyArmorThatCoversZonelessDamage
    setup: *layers
    frames:
      - <<: *start
        commands: [*plate, *padding, {actor_id: 1, explode: {weapon: bomb, center: [9, 0, 0]}}]
        expect: {damages: [{amount: 30}]}
        mirror: {2: {items: {plate: {durability: 100}, padding: {durability: 80}}}}

  - name: HarmlessFriendlyFireWearsNoArmor
    setup: *layers
    frames:
      - <<: *start
        spawns: [{actor_id: 1, archetype: body, team: 1}, {actor_id: 2, archetype: body, team: 1}]
        commands: [*plate, *chest]
        mirror: {2: {items: {plate: {durability: 100}}}}

  - name: RowActsInThePlaceOfItsDefinition
    setup:
      ruleset:
        <<: *rules
        armors: [{id: shield, absorb: 1, durability: 20}, {id: plate, absorb: 0.5, durability: 100}]
        items: [{id: blue_shield, definition: shield}]
    frames:
      - <<: *start
        commands: [*plate, {actor_id: 2, give_item: {item: blue_shield}}, *chest]
        expect: {hits: [{damage: 10, factors: [{name: base}, {name: blue_shield, value: 20}, {name: plate, value: 10}]}]}
