// The bodies that one step of a projectile's flight meets.
#pragma once

#include <cstdint>

#include "service/engine/attacks/pellets.h"

namespace hindsight {

// One hit for each body that the path touches after `flown` and by `to_us`. A hit on a hitbox of
// high priority may lie past the path's end.
HitboxHits FindTouches(const Scene& scene, const Projectile& projectile, const PelletPath& path,
                       double flown, int64_t to_us, WorkBudget& budget);

}  // namespace hindsight
