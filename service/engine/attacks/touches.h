// The bodies that one step of a projectile's flight meets.
#pragma once

#include <cstdint>

#include "service/engine/attacks/flight_views.h"

namespace hindsight {

enum class Bodies { kAll, kPosedLate };

// One hit for each body, or hitbox of an obstacle, that the step touches. A hit on a hitbox of high
// priority may lie past the path's end.
HitboxHits FindTouches(const FlightViews& views, const Projectile& projectile,
                       const FlightStep& step, Bodies bodies, WorkBudget& budget);

}  // namespace hindsight
