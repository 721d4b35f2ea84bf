// A ray's whole way through history: from boxes, to hitboxes near it, to the exact test.
#pragma once

#include <cstdint>

#include "service/engine/rewind/hits.h"
#include "service/engine/rewind/internal/broad_phase.h"
#include "service/engine/rewind/internal/track.h"

namespace hindsight {

struct RayQuery {
  const Ray& ray;
  double range;
  int64_t time_us;
  SlotFilter accept;
  bool stops_at_first;
};

// Adds to `hits`, and returns how many bodies it looked at: at least those whose boxes the ray
// enters before it stops, with their PosedBody::extra_bodies. `gap` is that of the query's time.
using RayKernel = size_t (*)(const RayQuery& query, const FrameGap& gap,
                             const BroadPhase& broad_phase, const Track* tracks, HitboxHits& hits);

RayKernel BestRayKernel();

}  // namespace hindsight
