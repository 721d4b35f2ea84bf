#pragma once

#include <optional>
#include <span>

#include "hindsight/v1/inspection.pb.h"
#include "service/engine/match/match.h"

namespace hindsight {

struct NearMiss {
  v1::InspectedShot::NearMiss details;
  Slot slot = 0;
  // The trace that came nearest.
  const Trace* trace = nullptr;
};

// The opponent's hitbox that came nearest to any of one attack's traces, if one came within a few
// metres. The traces must be of the frame just played.
std::optional<NearMiss> FindNearMiss(const Match& match, std::span<const Trace> traces);

}  // namespace hindsight
