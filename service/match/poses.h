#pragma once

#include "hindsight/v1/frame.pb.h"
#include "service/state/world.h"

namespace hindsight {

// Adds a frame's poses to the history of the lives that `slots` gives for their ids. Skipped ones
// are listed in `result`, unless that is null.
void IngestPoses(World& world, const v1::Frame& frame, int64_t previous_frame_us,
                 const absl::flat_hash_map<uint32_t, Slot>& slots, v1::FrameResult* result);

}  // namespace hindsight
