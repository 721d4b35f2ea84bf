#pragma once

#include <span>

#include "hindsight/v1/frame.pb.h"
#include "service/engine/rewind/history.h"
#include "service/engine/state/actors.h"

namespace hindsight {

// Adds frames' poses to a history.
struct PoseIngest {
  // Takes the packed ones, then the rest. `time_us` stands for the frame's own, which may be held.
  void Run(const v1::Frame& frame, int64_t time_us) const;

  const Rules& rules;
  const Actors& actors;
  // The life that each id has in the frame.
  const Actors::SlotsById& slots;
  IngestRules frame_rules;
  // Hears why a pose is skipped.
  absl::FunctionRef<void(uint32_t actor_id, absl::string_view cause)> on_skip;
  // Hears of each pose that is kept and names a carrier.
  absl::FunctionRef<void(uint32_t actor_id, uint32_t carrier_id)> on_ride;

  History& history;
};

}  // namespace hindsight
