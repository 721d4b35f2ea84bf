// A moving ball against one part of a body that moves and turns meanwhile.
#pragma once

#include <cstdint>
#include <optional>

#include "service/engine/rewind/posed_body.h"

namespace hindsight {

// A ball that goes straight, at a steady pace, while a body makes some of one move.
struct Passing {
  Vec3 start;
  Vec3 end;
  double radius = 0;
  const PosedBody& before;
  const PosedBody& after;
};

// Where the ball first touches the part, to within a ten-thousandth of their radii. The distance is
// the share of its way, from 0 to 1, and one that starts touching has no normal. `splits` counts
// the extra work that turning took.
std::optional<RayHit> SweepPart(const Passing& passing, uint32_t part, uint64_t& splits);

}  // namespace hindsight
