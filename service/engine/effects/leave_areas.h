// How areas begin and end. attacks/areas.h has their ticks.
#pragma once

#include "service/engine/state/frame_context.h"

namespace hindsight {

// It ends an older one if it needs the room.
void LeaveArea(FrameContext& context, Index area, const Credit& credit, const Source& source,
               const Vec3& point, int64_t time_us);

void EndArea(FrameContext& context, AreaState& area, int64_t time_us);

}  // namespace hindsight
