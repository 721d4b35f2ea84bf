#pragma once

#include "absl/strings/str_cat.h"
#include "hindsight/v1/conversation.pb.h"
#include "tests/support/fixtures.h"

namespace hindsight {

// Nothing about the last frame's size or time tells that it is costly: it is one command, after a
// frame that cost next to nothing. Its blast has to look at 200 hitboxes of 1,500 covered actors.
inline v1::SimulateRequest MatchWithACostlyFrame() {
  auto match = FromYaml<v1::SimulateRequest>(R"(setup:
    level: {blocks: [{box: {center: [5, 0, 0], half_extents: [1, 900, 900]}}]}
    ruleset:
      rigs: [{id: r}]
      archetypes: [{id: a, rig: r}]
      weapons: [{id: bomb, hitscan: {range: 1}, blast: {damage: 1, outer_radius: 100}}])");
  v1::Rig& rig = *match.mutable_setup()->mutable_ruleset()->mutable_rigs(0);
  while (rig.hitboxes_size() < 200) rig.add_hitboxes()->mutable_sphere()->set_radius(1);
  v1::Frame& first = *match.add_frames();
  for (uint32_t id = 1; id <= 1500; ++id) {
    first.MergeFrom(FromYaml<v1::Frame>(
        absl::StrCat("{spawns: [{archetype: a, actor_id: ", id,
                     "}], poses: [{position: [10, 0, 0], actor_id: ", id, "}]}")));
  }
  for (int i = 0; i < 3; ++i) match.add_frames();
  *match.add_frames() =
      FromYaml<v1::Frame>("commands: [{explode: {weapon: bomb, center: [0, 0, 0]}}]");
  return match;
}

}  // namespace hindsight
