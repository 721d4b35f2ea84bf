# Rows, definitions and instances; giving, taking, equipping, reserves and consumables.
shared:
  rules: &rules
    tags: [Hit.Head, Hit.Soft, State.Sick]
    rigs: [{id: ball, hitboxes: [{name: ball, tags: [Hit.Head, Hit.Soft], sphere: {radius: 0.5}}]}]
    archetypes:
      - {id: scout, rig: ball, max_health: 500, loadout: [rifle, vest], supplies: {bullet: 4, potion: 2}}
      - {id: mule, rig: ball, max_health: 500}
      - {id: soldier, max_health: 500, loadout: [vest, rifle, carbine], must_equip: true, supplies: {bullet: 1}}
      - {id: tester, any_weapon: true}
    weapons:
      - {id: rifle, damage: 10, magazine: 3, ammo: bullet, tag_multipliers: {Hit.Head: 2, Hit.Soft: 1.5},
         hitscan: {range: 100}, equip_ms: 300}
      - {id: carbine, extends: rifle, tag_multipliers: {hit.head: 4}, equip_ms: 600}
      - {id: toy, extends: carbine, damage: 0}
      - {id: sling, ammo: bullet, hitscan: {range: 100}}
    armors: [{id: vest, absorb: 0.5, durability: 40}]
    consumables: [{id: potion, effect: mend, cooldown_ms: 1000}]
    effects: [{id: mend, modifiers: [{attribute: Health, add: 30}], blocking_tags: [State.Sick]}]
    items:
      - {id: bullet, stack_size: 10}
      - {id: potion, name: Red potion, rarity: common, stack_size: 3}
      - {id: relic, definition: rifle, damage: 20, magazine: 7, pellets: 2, tag_multipliers: {Hit.Soft: 1}}
      - {id: stub, definition: rifle, range: 9}
      - {id: plate, definition: vest, durability: 90}
  setup: &setup {ruleset: *rules}
  mule: &mule {actor_id: 2, archetype: mule}
  start: &start
    ms: 0
    spawns: [{actor_id: 1, archetype: scout}, *mule]
    poses: [{actor_id: 1}, {actor_id: 2, position: [10, 0, 0]}]
  x: &x {direction: [1, 0, 0]}
  rifle: &rifle {actor_id: 1, fire: {<<: *x, weapon: rifle}}
  carbine: &carbine {actor_id: 1, fire: {<<: *x, weapon: carbine}}
  sling: &sling {actor_id: 1, fire: {<<: *x, weapon: sling}}
  reload: &reload {actor_id: 1, reload: {weapon: rifle}}
  drink: &drink {actor_id: 1, use_item: {item: potion}}
  ok: &ok {outcome: ACCEPTED}
scenarios:
  - name: DefinitionExtendsAnotherAndMapsMergeByKey
    setup: *setup
    frames:
      - <<: *start
        spawns: [{actor_id: 1, archetype: tester}, *mule]
        commands: [*rifle, *carbine, {actor_id: 1, fire: {<<: *x, weapon: toy}}]
        expect: {hits: [{damage: 30}, {weapon: carbine, damage: 60}, {weapon: toy, damage: 0}]}  # 10 x 4 x 1.5

  - name: RowReplacesTheNumbersOfTheDefinitionThatItShares
    setup: *setup
    frames:
      - <<: *start
        commands:
          - {actor_id: 1, give_item: {item: relic}}
          - {actor_id: 1, give_item: {item: stub}}
          - {actor_id: 1, give_item: {item: plate}}
          - {actor_id: 1, fire: {<<: *x, weapon: relic}}
          - {actor_id: 1, fire: {<<: *x, weapon: stub}}
          - *rifle
        expect: {damages: [{weapon: relic, amount: 80}, {weapon: rifle, amount: 30}]}  # 2 pellets x 20 x 2 x 1
        mirror: {1: {items: {relic: {rounds: 6}, stub: {rounds: 2}, plate: {durability: 90}, vest: {durability: 40}}}}

  - name: PassedItemKeepsItsRoundsAndDurability
    setup: *setup
    frames:
      - <<: *start
        commands:
          - *rifle
          - {actor_id: 1, deal_damage: {amount: 30}}
          - {actor_id: 1, take_item: {item: rifle, to_actor_id: 2}}
          - {actor_id: 1, take_item: {item: vest, to_actor_id: 2}}
          - *rifle
          - {actor_id: 2, fire: {<<: *x, weapon: rifle}}
        expect:
          verdicts:
            - *ok
            - *ok
            - {taken: {item: rifle, count: 1, rounds: 2}}
            - {taken: {item: vest, durability: 25}}
            - {outcome: UNKNOWN_WEAPON}
            - {<<: *ok, ammo_left: 1}
        mirror:
          1: {items: {rifle: {count: 0}, vest: {count: 0}}, equipped: ""}
          2: {items: {rifle: {count: 1, rounds: 1}, vest: {durability: 25}}}

  - name: TheDeadCanBeLootedButReceiveNothing
    setup: *setup
    frames:
      - *start
      - ms: 20
        deaths: [1]
        commands:
          - {actor_id: 1, take_item: {item: bullet, count: 1}}
          - {actor_id: 1, take_item: {item: bullet, to_actor_id: 2}}
          - {actor_id: 2, take_item: {item: bullet, to_actor_id: 1}}
          - {actor_id: 1, give_item: {item: bullet}}
        expect: {verdicts: [{taken: {count: 1}}, {taken: {count: 3}}, {outcome: ACTOR_DEAD}, {outcome: ACTOR_DEAD}]}
        mirror: {1: {items: {bullet: {count: 0}}}, 2: {items: {bullet: {count: 3}}}}

  - name: RefusedGiftsAndTakingsMoveNothing
    setup: *setup
    frames:
      - <<: *start
        commands:
          - {actor_id: 2, give_item: {item: bullet, count: 10}}
          - {actor_id: 1, give_item: {item: bullet, count: 7}}
          - {actor_id: 1, give_item: {item: rifle}}
          - {actor_id: 1, give_item: {item: bulet}}
          - {actor_id: 1, give_item: {item: bullet, count: 0}}
          - {actor_id: 2, give_item: {item: rifle, rounds: 4}}
          - {actor_id: 1, take_item: {item: bullet, count: 5}}
          - {actor_id: 1, take_item: {item: sling}}
          - {actor_id: 1, take_item: {item: bullet, to_actor_id: 2}}
          - {actor_id: 1, take_item: {item: bullet, to_actor_id: 9}}
          - {actor_id: 1, take_item: {item: bullet, to_actor_id: 1}}
        expect:
          verdicts:
            - *ok
            - {outcome: INVENTORY_FULL}
            - {outcome: INVENTORY_FULL}
            - {outcome: UNKNOWN_ITEM, detail: 'did you mean "bullet"'}
            - {outcome: MALFORMED}
            - {outcome: MALFORMED, detail: rounds}
            - {outcome: NOT_ENOUGH_ITEMS}
            - {outcome: NOT_ENOUGH_ITEMS}
            - {outcome: INVENTORY_FULL}
            - {outcome: UNKNOWN_ACTOR}
            - {outcome: MALFORMED}
        mirror: {1: {items: {bullet: {count: 4}}}, 2: {items: {bullet: {count: 10}}}}

  - name: OnlyTheEquippedWeaponWorksAndOnlyAfterItsSwap
    tick_rates: [30, 64, 128]
    setup: *setup
    frames:
      - <<: *start
        spawns: [{actor_id: 1, archetype: soldier}, *mule]
        commands: [*rifle, *carbine, {actor_id: 1, equip: {weapon: vest}}, {actor_id: 1, equip: {weapon: sling}}]
        expect: {verdicts: [*ok, {outcome: NOT_EQUIPPED}, {outcome: UNKNOWN_WEAPON}, {outcome: UNKNOWN_WEAPON}]}
        mirror: {1: {equipped: rifle}}
      - {ms: 100, commands: [&draw {actor_id: 1, equip: {weapon: carbine}}], mirror: {1: {equipped: carbine}}}
      - ms: 649  # 100 + 600, less the tolerance
        commands: [*carbine, *rifle, *reload]
        expect: {verdicts: [{outcome: SWAPPING}, {outcome: NOT_EQUIPPED}, {outcome: NOT_EQUIPPED}]}
      - {ms: 650, commands: [*draw, *carbine]}

  - name: ReloadDrawsOnlyWhatItNeedsOrWhatIsLeft
    setup: *setup
    frames:
      - <<: *start
        commands: [*rifle, *rifle, *reload]
        mirror: {1: {items: {rifle: {rounds: 3}, bullet: {count: 2}}}}
      - ms: 100
        commands: [*rifle, *rifle, *rifle, *reload, *reload]
        expect: {verdicts: [*ok, *ok, *ok, {<<: *ok, ammo_left: 2}, {outcome: NO_RESERVE, detail: bullet}]}
        mirror: {1: {items: {rifle: {rounds: 2}, bullet: {count: 0}}}}

  - name: WeaponWithNoMagazineFiresFromTheReserve
    setup: *setup
    frames:
      - <<: *start
        commands:
          - {actor_id: 1, give_item: {item: sling}}
          - {actor_id: 1, take_item: {item: bullet, count: 3}}
          - *sling
          - *sling
        expect: {verdicts: [*ok, *ok, {<<: *ok, ammo_left: 0}, {outcome: OUT_OF_AMMO}]}

  - name: PotionsHealOneAtATimeUntilTheStackIsGone
    tick_rates: [30, 64, 128]
    setup: *setup
    frames:
      - <<: *start
        commands: [{actor_id: 1, set_attributes: {values: {Health: 450}}}, *drink]
        mirror: {1: {attributes: {Health: 480}, items: {potion: {count: 1}}}}
      - {ms: 949, commands: [*drink], expect: {verdicts: [{outcome: ON_COOLDOWN}]}}
      - ms: 950
        commands: [*drink, *drink]
        expect: {verdicts: [*ok, {outcome: NOT_ENOUGH_ITEMS}]}
        mirror: {1: {attributes: {Health: 500}, items: {potion: {count: 0}}}}

  - name: RefusedUseSpendsNothing
    setup: *setup
    frames:
      - <<: *start
        commands:
          - {actor_id: 1, use_item: {item: elixir}}
          - {actor_id: 1, use_item: {item: vest}}
          - {actor_id: 1, set_tags: {add: [State.Sick]}}
          - *drink
        expect: {verdicts: [{outcome: UNKNOWN_ITEM}, {outcome: WRONG_KIND}, *ok, {outcome: BLOCKED_BY_TAG}]}
        mirror: {1: {items: {potion: {count: 2}}}}

  - name: VariantOfAWeaponThatIsItsOwnAmmoSpendsItself
    setup:
      ruleset:
        archetypes: [{id: thrower, loadout: [lob], supplies: {knife: 5, gold_knife: 3, dagger: 2}}]
        weapons:
          - {id: knife, ammo: knife, hitscan: {range: 9}}
          - {id: dagger, extends: knife}
          - {id: lob, extends: knife, ammo: knife}
        items: [{id: knife, stack_size: 5}, {id: dagger, stack_size: 5}, {id: gold_knife, definition: knife, stack_size: 5}]
    frames:
      - ms: 0
        spawns: [{actor_id: 1, archetype: thrower}]
        poses: [{actor_id: 1}]
        commands:
          - {actor_id: 1, fire: {<<: *x, weapon: gold_knife}}
          - {actor_id: 1, fire: {<<: *x, weapon: dagger}}
          - {actor_id: 1, fire: {<<: *x, weapon: lob}}
        mirror: {1: {items: {gold_knife: {count: 2}, dagger: {count: 1}, knife: {count: 4}}}}

  - name: RemovalIsReportedThoughTheRoundIsResetInTheSameFrame
    setup: *setup
    frames:
      - *start
      - ms: 10
        commands: [{actor_id: 1, take_item: {item: potion}}, {reset_round: {}}]
        mirror: {1: {items: {potion: {count: 0}}}}

  - name: ConsumablesCooldownStaysWithItsUser
    setup:
      ruleset:
        archetypes: [{id: scout, loadout: [potion]}, {id: mule}]
        consumables: [{id: potion, effect: mend, cooldown_ms: 9000}]
        effects: [{id: mend}]
    frames:
      - <<: *start
        commands:
          - *drink
          - {actor_id: 1, give_item: {item: potion}}
          - {actor_id: 1, take_item: {item: potion, to_actor_id: 2}}
          - {actor_id: 2, use_item: {item: potion}}
        mirror: {2: {items: {potion: {count: 0}}}}
