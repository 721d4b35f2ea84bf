#pragma once

namespace hindsight {

// A doll and two weapons, whose names a spreadsheet or a page would misread if they went unescaped.
inline constexpr char kRangeRules[] = R"(
  tags: [Zone.Head]
  rigs: [{id: doll, hitboxes: [{name: head, sphere: {radius: 0.1}, tags: [Zone.Head]},
                               {name: body, sphere: {center: [0, 0, -1], radius: 0.1}}]}]
  archetypes: [{id: doll, rig: doll, max_health: 100, any_weapon: true}]
  weapons:
    - {id: "=gun", damage: 30, hitscan: {range: 100}, tag_multipliers: {Zone.Head: 2}, fire_interval_ms: 100,
       magazine: 3, reload_ms: 1000, falloff: {curve: {points: [[10, 1], [30, 0.5]]}}}
    - {id: "<bow>", damage: 50, projectile: {speed: 100, lifetime_ms: 900}, fire_interval_ms: 500})";

}  // namespace hindsight
