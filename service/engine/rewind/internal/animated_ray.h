#pragma once

#include "service/engine/animation/poser.h"
#include "service/engine/rewind/body.h"

namespace hindsight {

// A line in a body's own space, before its scale.
struct LineInRoot {
  // Its point nearest to the root, so that floats will do.
  Quad point;
  Quad direction;
  // As in AnimatedBounds.
  float stretch = 0;
};

using HitboxIndices = absl::InlinedVector<uint32_t, 16>;

// The hitboxes that the line may touch. It poses only the joints that could bring one that near.
HitboxIndices HitboxesNear(const Body& body, const LineInRoot& line, Poser& poser);

}  // namespace hindsight
