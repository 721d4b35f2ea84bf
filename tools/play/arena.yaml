# The game's rules, in metres, with Y up. `hindsight import` writes parts/hero.yaml from the character.
include: [parts/hero.yaml]
gravity: [0, -14, 0]

archetypes:
  - {id: fighter, rig: hero, max_health: 100, loadout: [rifle, shotgun, grenade]}
  # With no health of its own, it never dies.
  - {id: runner, rig: hero}

weapons:
  - id: rifle
    cue: rifle
    damage: 20
    tag_multipliers: {Hit.Zone.Head: 2.5}
    fire_interval_ms: 110
    hitscan: {range: 100}
    spread: {half_angle_degrees: 0.05}
  - id: shotgun
    cue: shotgun
    damage: 12
    pellets: 10
    tag_multipliers: {Hit.Zone.Head: 1.5}
    fire_interval_ms: 800
    hitscan: {range: 40}
    spread: {half_angle_degrees: 3.5, density: {points: [[0, 0], [1, 1]]}}
    falloff: {curve: {points: [[7, 1], [25, 0.3]]}}
  - id: grenade
    cue: grenade
    fire_interval_ms: 1500
    projectile: {speed: 16, radius: 0.09, gravity_scale: 1, fuse_ms: 1800, bounce: {restitution: 0.4, friction: 0.4}}
    blast: {damage: 130, inner_radius: 1.5, outer_radius: 6}
