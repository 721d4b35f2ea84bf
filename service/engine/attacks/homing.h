#pragma once

#include "service/engine/state/frame_context.h"

namespace hindsight {

// For a homing projectile in flight that has reached its `steers_us`. True if it has turned.
bool Steer(FrameContext& context, Projectile& projectile);

}  // namespace hindsight
