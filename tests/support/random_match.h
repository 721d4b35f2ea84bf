#pragma once

#include <vector>

#include "hindsight/v1/conversation.pb.h"

namespace hindsight {

struct RandomMatchPlan {
  uint64_t seed = 1;
  int frames = 500;
  uint32_t fighters = 6;
};

// A brawl under tests/data/everything.yaml with every kind of command, uneven ticks, skipped poses,
// teleports and respawns. The floor is a mesh at z = 0, and the yard is walled in.
v1::SimulateRequest RandomMatch(const RandomMatchPlan& plan);

// The same brawl, with fighters that play clips, aim, change size, lose hitboxes and go limp.
v1::SimulateRequest AnimatedMatch(const RandomMatchPlan& plan);

// With state digests, as the SDK would get them.
std::vector<v1::FrameResult> PlayUnbroken(v1::SimulateRequest match);

}  // namespace hindsight
