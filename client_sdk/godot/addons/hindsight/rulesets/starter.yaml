# The rules that a HindsightMatch starts with. Copy this into a folder of your own that is called
# `rulesets`, and choose the copy as the match's Rules File.
up: [0, 1, 0]
gravity: [0, -9.8, 0]
tags: [Hit.Zone.Head, Hit.Zone.Limb]
archetypes:
  # The rig comes from the scene: it is the hitboxes of the HindsightActor with this archetype.
  - {id: player, rig: player, max_health: 100, loadout: [rifle]}
weapons:
  - id: rifle
    damage: 35
    fire_interval_ms: 100
    tag_multipliers: {Hit.Zone.Head: 2, Hit.Zone.Limb: 0.8}
    hitscan: {range: 200}
