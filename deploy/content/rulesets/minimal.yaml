# yaml-language-server: $schema=../ruleset.schema.json
# The least that works: one rifle, and a head to shoot at.
tags: [Hit.Zone.Head]
rigs:
  - {id: head, hitboxes: [{name: head, tags: [Hit.Zone.Head], sphere: {center: [0, 0, 1.62], radius: 0.12}}]}
archetypes:
  - {id: dummy, rig: head, max_health: 100, eye: [0, 0, 1.62], loadout: [rifle]}
weapons:
  - {id: rifle, damage: 35, tag_multipliers: {Hit.Zone.Head: 2}, hitscan: {range: 200}}
