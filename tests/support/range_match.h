#pragma once

#include "hindsight/v1/conversation.pb.h"
#include "tests/support/fixtures.h"

namespace hindsight {

// On the level "range", actor 1 shoots actor 2 in every frame, along the x axis from 0 to 10.
inline v1::SimulateRequest RangeMatch(int frames) {
  auto match = FromYaml<v1::SimulateRequest>(R"(setup:
    level_name: range
    ruleset:
      rigs: [{id: ball, hitboxes: [{sphere: {radius: 1}}]}]
      archetypes: [{id: ball, rig: ball, max_health: 1000000, loadout: [gun]}]
      weapons: [{id: gun, damage: 1, hitscan: {range: 100}}])");
  const auto shot =
      FromYaml<v1::Frame>(R"({poses: [{actor_id: 1}, {actor_id: 2, position: [10, 0, 0]}],
    commands: [{actor_id: 1, fire: {weapon: gun, direction: [1, 0, 0]}}]})");
  for (int i = 0; i < frames; ++i) {
    *match.add_frames() = shot;
    match.mutable_frames(i)->set_time_us(i * int64_t{50'000});
  }
  match.mutable_frames(0)->MergeFrom(FromYaml<v1::Frame>(
      "spawns: [{actor_id: 1, archetype: ball}, {actor_id: 2, archetype: ball}]"));
  return match;
}

}  // namespace hindsight
