up: [0, 1, 0]
tags: [Hit.Zone.Head]
archetypes:
  # With no max_health, damage is reported and nobody dies.
  - {id: player, rig: player, loadout: [rifle]}
weapons:
  - id: rifle
    damage: 35
    fire_interval_ms: 50
    tag_multipliers: {Hit.Zone.Head: 2}
    hitscan: {range: 200}
