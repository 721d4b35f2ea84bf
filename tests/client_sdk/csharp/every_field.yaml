# The frame that EveryField.cs sends, in Protobuf's JSON form.
time_us: 99
deaths: [1]
despawns: [2]
spawns: [{actor_id: 3, team: 4, life: 5, level: 6, archetype: гном, saved: {format_version: 1}}]
poses:
  - actor_id: 3
    position: &a {x: 1, y: 2, z: 3}
    rotation: {x: 1, y: 2, z: 3, w: 4}
    bones: [1, 2, 3, 4, 5, 6, 7]
    teleported: true
    carrier_id: 0
    scale: 2
    aim: {pitch_degrees: 7, yaw_degrees: 8}
    hidden: {hitboxes: [hat]}
    animation:
      fade_s: 0.5
      layers:
        - {clip: run, mask: legs, hold: true, time_s: 1, rate: 0}
        - {blend_space: walks, additive: true, weight: 2, direction_degrees: 3, speed: 4, phase: 5}
  - {actor_id: 9}
commands:
  - <<: &timed {id: 18446744073709551615, actor_id: 2, client_time_us: -3, latency: {rtt_us: 4, interp_delay_us: 5},
                drawn_between: {from_us: 6, to_us: 7}}
    fire: {weapon: gun, origin: *a, direction: &b {x: 4, y: 5, z: 6}, damage_scale: 2, half_angle_degrees: 3,
           speed_scale: 4, trigger_held: true, target_id: 8, ignore_actors: [5, 6],
           pellets: [{direction: *a, blocked_at: 7}, {direction: {}}]}
  - {<<: *timed, query: {ray: {origin: *a, direction: *b, range: 7}}}
  - reload: {weapon: gun}
  - equip: {weapon: gun}
  - use_item: {item: potion}
  - activate: {action: roll, direction: *a}
  - activate: {tag: Attack, weapon: axe}
  - stop: {action: roll}
  - sweep: {weapon: axe, swing_id: 1, from_us: 2, damage_scale: 3}
  - explode: {weapon: barrel, center: *a, team: 4}
  - query: {overlap: {center: *a, radius: 4}}
  - query: {line_of_sight: {from: *a, to: *b}}
  - query: {nearest_hostile: {range: 4, in_sight: true}}
  - query: {hitboxes: {actor_id: 4}}
  - {id: 1, actor_id: 2, give_item: {item: gun, count: 3, rounds: 4, durability: 5}}
  - take_item: {item: gun, count: 1, to_actor_id: 2}
  - apply_effect: {effect: burn, source_id: 1}
  - remove_effects: {effect: burn}
  - remove_effects: {tag: Fire}
  - set_tags: {add: [Wet]}
  - set_tags: {remove: [Wet]}
  - set_attributes: {values: {Vigor: 1}, level: 2}
  - heal: {amount: 1, vital: Mana}
  - deal_damage: {amount: 1, damage_type: fall, source_id: 2}
  - reset_round: {}
  - export_actor: {}
  - control_projectiles: {operation: OPERATION_DETONATE, weapon: sticky}
  - control_projectiles: {operation: OPERATION_REMOVE, id: 1}
  - control_projectiles: {operation: OPERATION_REDIRECT, id: 1, weapon: rocket, direction: *a, speed_scale: 2,
                          target_id: 3, take_over: true}
  - set_actions: {grant: [dash]}
  - set_actions: {revoke: [dash]}
