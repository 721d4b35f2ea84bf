// Whether a miss would have hit at another rewind time. Every answer comes from the engine.
#pragma once

#include "hindsight/v1/inspection.pb.h"
#include "tools/replay/rerun.h"

namespace hindsight {

// Each fills its part of the shot's `reruns`, and needs its verdict and its frame's time.

// For a shot that a limit moved.
void TryAsAsked(RecentPast& past, const CommandPlace& place, v1::InspectedShot& shot);
// Tries the stamps that the limits allow, nearest first, until one lands. `is_instant` attacks are
// cheap, and get finer steps. Returns the Rerun::work that it took.
uint64_t TryOtherStamps(RecentPast& past, const CommandPlace& place, bool is_instant,
                        v1::InspectedShot& shot);

}  // namespace hindsight
