#pragma once

#include "hindsight/v1/frame.pb.h"
#include "hindsight/v1/results.pb.h"
#include "service/engine/state/scene.h"

namespace hindsight {

// Looks over a frame that has been played for the mistakes of a first integration, and names each
// once in a match. `step_us` is how far this frame moved the clock. `result` must have its
// verdicts.
void AddWarnings(const Scene& scene, const MatchClock& clock, int64_t step_us,
                 const v1::Frame& frame, Symptoms& symptoms, v1::FrameResult& result);

}  // namespace hindsight
