// How a grenade rebounds, comes to rest, and rides on what it rests on.
#pragma once

#include "service/engine/attacks/pellets.h"

namespace hindsight {

// An arc is flown as chords this long, counted from its start and so the same at any tick rate. In
// Earth's gravity a chord is never 0.13 mm off the parabola.
inline constexpr int64_t kFlightStepUs = 10'000;

// For a grenade that is already touching an obstacle, as when a door has closed on it during a
// bounce off the floor. The surface's normal, if its centre is not well inside, and it is going
// further in.
std::optional<Vec3> NormalIfPressing(const Scene& scene, const PelletPath& path,
                                     const HitboxHit& touch);

// Starts a new arc from an impact on `path`, or comes to rest there.
void Bounce(const Scene& scene, Projectile& projectile, const ProjectileRules& kind,
            const PelletPath& path, const PelletStop& impact, int64_t time_us);

// Brings a resting projectile up to `until_us`. False if it has begun to fall: what it lay on has
// gone or tipped over, or has carried it against the level.
bool AdvanceResting(const Scene& scene, Projectile& projectile, const ProjectileRules& kind,
                    int64_t until_us);

}  // namespace hindsight
