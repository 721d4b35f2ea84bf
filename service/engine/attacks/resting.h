// A grenade at rest: how it rides on what it lies on, and when it falls.
#pragma once

#include <cstdint>

#include "service/engine/state/live_projectiles.h"
#include "service/engine/state/scene.h"

namespace hindsight {

// Brings it up to `until_us`. False if it has begun to fall: what it lay on has gone or tipped
// over, or has carried it against the level, or the crack that held it has opened.
bool AdvanceResting(const Scene& scene, Projectile& projectile, int64_t until_us,
                    WorkBudget& budget);

// Where the spot that it rests on was.
Vec3 RestingPlaceAt(const Scene& scene, const Projectile& projectile, int64_t time_us);

// Starts an arc at the time that it has reached, with the position and velocity that it has.
void StartFalling(Projectile& projectile);

}  // namespace hindsight
