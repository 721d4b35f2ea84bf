// The bodies that one step of a projectile's flight meets.
#pragma once

#include "service/engine/attacks/pellets.h"

namespace hindsight {

// Fills the scratch's path_hits, with one hit for each body that the path touches after `flown` and
// by `to_us`. A hit on a part of high priority may lie past the path's end.
void FindTouches(World& world, const Projectile& projectile, const ProjectileRules& kind,
                 const PelletPath& path, double flown, int64_t to_us);

}  // namespace hindsight
