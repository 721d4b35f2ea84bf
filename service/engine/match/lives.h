#pragma once

#include "hindsight/v1/frame.pb.h"
#include "service/engine/rewind/history.h"
#include "service/engine/state/frame_context.h"

namespace hindsight {

// A frame's deaths, despawns and spawns. First it forgets the lives that no rewind can reach.
void ApplyLives(FrameContext& context, History& history, const v1::Frame& frame);

}  // namespace hindsight
