#pragma once

#include "service/engine/state/frame_context.h"

namespace hindsight {

// The tick or the end of the area that is due first. One must be due by the frame's time.
void FireAreaTimer(FrameContext& context);

// Ends them all.
void ClearAreas(FrameContext& context);

}  // namespace hindsight
