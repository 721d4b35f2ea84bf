// A ray's whole way through history: from boxes, to parts near it, to the exact test.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "service/engine/rewind/broad_phase.h"
#include "service/engine/rewind/track.h"

namespace hindsight {

using SlotFilter = absl::FunctionRef<bool(Slot)>;

struct RayQuery {
  const Ray& ray;
  double range;
  int64_t time_us;
  SlotFilter accept;
  bool stops_at_first;
};

struct PartHit {
  Slot slot = 0;
  uint32_t part = 0;
  double distance = 0;
  Vec3 normal;
};

// Adds to `hits`, and returns how many bodies it looked at: at least those whose boxes the ray
// enters before it stops. `gap` is that of the query's time.
using RayKernel = size_t (*)(const RayQuery& query, const FrameGap& gap,
                             const BroadPhase& broad_phase, const Track* tracks,
                             std::vector<PartHit>& hits);

RayKernel BestRayKernel();

}  // namespace hindsight
