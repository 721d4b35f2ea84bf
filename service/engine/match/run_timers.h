#pragma once

#include "service/engine/state/world.h"

namespace hindsight {

// Fires every timer that is due by the frame's time, each at its own time.
void RunTimers(World& world);

// Fires those of one actor that fell due before the frame's time. A life that ends in this frame is
// still owed them, or its totals would depend on the tick rate.
void RunEarlierTimers(World& world, Actor& actor);

}  // namespace hindsight
