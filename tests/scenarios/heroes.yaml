# Each mechanic of the sample `heroes`. Bodies stand at rest on a floor at z = 0, and face +X. Most
# have 150 health and 50 shield.
shared:
  game: &game
    setup: {ruleset_name: heroes, level: {blocks: [{box: {center: [0, 0, -1], half_extents: [99, 99, 1]}}]}}
    tick_rates: [30, 64]
  spawns: [&foe {actor_id: 2, archetype: medic, team: 2}, &ally {actor_id: 3, archetype: marksman, team: 1}]
  poses: [&p1 {actor_id: 1}, &p2 {actor_id: 2, position: [4, 0, 0]}, &p3 {actor_id: 3, position: [0, 3, 0]}]
  start: &start {ms: 0, poses: [*p1, *p2, *p3]}
  medic: &medic [{actor_id: 1, archetype: medic, team: 1}, *foe, *ally]
  marksman: &marksman [{actor_id: 1, archetype: marksman, team: 1}, *foe, *ally]
  bomber: &bomber [{actor_id: 1, archetype: bomber, team: 1}, *foe, *ally]
  assassin: &assassin [{actor_id: 1, archetype: assassin, team: 1}, *foe, *ally]
  chest_of_2: &at_2 [4, 0, -0.3]
  chest_of_3: &at_3 [0, 3, -0.3]
  commands:
    - &mend {actor_id: 1, fire: {weapon: beam, direction: *at_3}}
    - &snipe {actor_id: 1, fire: {weapon: sniper, direction: *at_2}}
    - &down {actor_id: 3, deal_damage: {amount: 300, source_id: 2}}
    - &stab {actor_id: 1, activate: {action: stab}}

scenarios:
  - name: BeamHealsAnAllyAndHurtsAnEnemy
    <<: *game
    frames:
      - {<<: *start, spawns: *medic, commands: [{actor_id: 3, deal_damage: {amount: 70}}, *mend], mirror: {3: {attributes: {Health: 136}}}}
      - {ms: 100, commands: [{actor_id: 1, fire: {weapon: beam, direction: *at_2}}], expect: {damages: [{target_id: 2, amount: 3}]}}

  - name: BarrierShieldsItsTeamAndNotTheOther
    <<: *game
    frames:
      - ms: 0
        spawns: [{actor_id: 1, archetype: marksman, team: 1}, *foe, {actor_id: 4, archetype: barrier, team: 1}]
        poses: [*p1, *p2, {actor_id: 4, position: [2, 0, 0]}]
        commands: [*snipe, {actor_id: 2, fire: {weapon: beam, direction: [-4, 0, -0.3]}}]
        expect: {damages: [{target_id: 2, amount: 40}, {target_id: 4, health_left: 597}]}

  - name: ShieldComesBackThreeSecondsAfterTheLastHit
    <<: *game
    frames:
      - {<<: *start, spawns: *marksman, commands: [*snipe], expect: {damages: [{amount: 40, shielded: 40, health_left: 150}]}}
      - {ms: 2000, commands: [*snipe], expect: {damages: [{shielded: 10, health_left: 120}]}}
      - {ms: 5000, mirror: {2: {attributes: {Shield: 0}}}}
      - {ms: 7000, mirror: {2: {attributes: {Shield: 25}}}}

  - name: SniperChargesInItsScopeAndFillsTheUltimate
    <<: *game
    frames:
      - {<<: *start, spawns: *marksman, commands: [{actor_id: 1, activate: {action: scope}}]}
      - {ms: 750, commands: [*snipe], expect: {damages: [{amount: 80}]}, mirror: {1: {attributes: {Ultimate: 8}}}}
      - {ms: 2250, commands: [{actor_id: 1, fire: {weapon: sniper, direction: [4, 0, 0.08]}}], expect: {damages: [{amount: 240}]}}

  - name: FlamePiercesAndBurnsButFallsShortOfNineMetres
    <<: *game
    frames:
      - ms: 0
        spawns: [{actor_id: 1, archetype: guardian, team: 1}, *foe, {<<: *foe, actor_id: 3}, {<<: *foe, actor_id: 4}]
        poses: [*p1, *p2, {actor_id: 3, position: [6.5, 0, 0]}, {actor_id: 4, position: [9, 0, 0]}]
        commands: [{actor_id: 1, fire: {weapon: flamethrower, direction: [1, 0, -0.05]}}]
      # 8, and four ticks of 4.
      - {ms: 2800, mirror: {2: {attributes: {Shield: 26}}, 3: {attributes: {Shield: 26}}, 4: {attributes: {Shield: 50}}}}

  - name: StickyBombGoesWithItsVictimUntilItIsDetonated
    <<: *game
    frames:
      - {<<: *start, spawns: *bomber, commands: [{actor_id: 1, fire: {weapon: sticky, direction: *at_2}}]}
      - {ms: 500, expect: {damages: [], cosmetics: {flights: [{kind: REST, carrier_id: 2}]}}}
      - {ms: 600, poses: [{actor_id: 2, position: [30, 0, 0]}]}
      - {ms: 5000, commands: [{actor_id: 1, control_projectiles: {operation: DETONATE, weapon: sticky}}], expect: {damages: [{target_id: 2, amount: 90}]}}

  - name: MissileFindsATargetTwentyDegreesOffItsAim
    <<: *game
    frames:
      - ms: 0
        spawns: [{actor_id: 1, archetype: rocketeer, team: 1}, *foe]
        poses: [*p1, {actor_id: 2, position: [20, 7, 0]}]
        commands: [{actor_id: 1, fire: {weapon: missile, direction: [1, 0, 0]}}]
      - {ms: 1500, expect: {damages: [{target_id: 2, amount: 80}]}}

  - name: MolotovBurnsFor120InFiveSeconds
    <<: *game
    frames:
      - {<<: *start, spawns: *bomber, commands: [{actor_id: 1, fire: {weapon: molotov, direction: [4, 0, -0.3]}}]}
      - {ms: 6000, mirror: {1: {attributes: {Shield: 50}}, 2: {attributes: {Shield: 0, Health: 80}}}}

  - name: SmokeHidesItsTeamForSixSeconds
    <<: *game
    frames:
      - {<<: *start, spawns: *assassin, commands: [{actor_id: 1, fire: {weapon: smoke, direction: [0, 0, -1]}}]}
      - ms: 1500
        commands:
          - &seek {actor_id: 2, query: {nearest_hostile: {range: 4.5, in_sight: true}}}
          - {<<: *seek, actor_id: 1}
        expect: {verdicts: [{query: {found: []}}, {query: {found: [{actor_id: 2}]}}]}
      - {ms: 7500, commands: [*seek], expect: {verdicts: [{query: {found: [{actor_id: 1}]}}]}}

  - name: BackstabQuadruplesAndLifestealReturnsAShare
    <<: *game
    frames:
      - <<: *start
        spawns: *assassin
        poses: [*p1, {actor_id: 2, position: [1.5, 0, 0], rotation: [0, 0, 1, 0]}, *p3]
        commands: [{actor_id: 1, deal_damage: {amount: 150}}, *stab]
      - {ms: 600, poses: [{actor_id: 2, position: [1.5, 0, 0]}], commands: [*stab], expect: {damages: [{amount: 45}]}, mirror: {1: {attributes: {Health: 63.5}}}}
      - {ms: 1200, expect: {damages: [{amount: 180}]}, mirror: {1: {attributes: {Health: 117.5}}}}

  - name: DownedHeroCannotFightOrBeHealedAndBleedsOutInTenSeconds
    <<: *game
    frames:
      - <<: *start
        spawns: *medic
        commands: [*down, *mend, {actor_id: 3, fire: {weapon: sniper, direction: [1, 0, 0]}}]
        expect: {verdicts: [{}, {outcome: ACCEPTED}, {outcome: BLOCKED_BY_TAG}], damages: [{fatal: false, health_left: 50}]}
        mirror: {3: {attributes: {Health: 50}, tags: {State.Downed: 1}}}
      - {ms: 9999, mirror: {3: {attributes: {Health: 5, Shield: 0}}}}
      - {ms: 10000, expect: {cosmetics: {deaths: [{actor_id: 3, killer_id: 2}]}}}

  - name: HeroCannotBeKilledWhileFallingDown
    <<: *game
    frames:
      - {<<: *start, spawns: *medic, commands: [*down, *down], expect: {damages: [{fatal: false}]}}
      - {ms: 300, commands: [*down], expect: {damages: [{fatal: true}]}}

  - name: DefibrillatorRevivesOnlyTheDowned
    <<: *game
    frames:
      - {<<: *start, spawns: *medic, commands: [&shock {actor_id: 1, fire: {weapon: defibrillator, direction: *at_3}}], mirror: {3: {attributes: {Health: 150}}}}
      - {ms: 100, commands: [*down]}
      - {ms: 4000, commands: [*shock], mirror: {3: {attributes: {Health: 75}, tags: {State.Downed: 0}}}}
      - {ms: 12000, mirror: {3: {attributes: {Health: 75, Shield: 50}}}}
