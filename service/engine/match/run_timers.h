#pragma once

#include "service/engine/state/frame_context.h"

namespace hindsight {

// Fires every timer that is due by the frame's time, each at its own time.
void RunTimers(FrameContext& context);

// For areas that projectiles and blades have just left, which may have begun in the past.
void CatchUpAreas(FrameContext& context);

// Fires those of one actor that fell due before the frame's time. A life that ends in this frame is
// still owed them, or its totals would depend on the tick rate.
void RunEarlierTimers(FrameContext& context, Actor& actor);

}  // namespace hindsight
