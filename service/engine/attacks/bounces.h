// How a projectile rebounds, comes to rest or sticks.
#pragma once

#include "service/engine/attacks/flight_path.h"

namespace hindsight {

// At this many bounces with no rest, a grenade stops for a while, whatever is around it.
inline constexpr uint32_t kMaxBounces = 256;

// For a grenade that is already touching an obstacle, as when a door has closed on it during a
// bounce off the floor. The surface's normal, if its centre is not well inside, and it is going
// further in.
std::optional<Vec3> NormalIfPressing(const Scene& scene, const PelletPath& path,
                                     const HitboxHit& touch);

// A grenade as it meets a surface, all in the scene's space.
struct Collision {
  PelletPath path;
  PelletStop impact;
  int64_t time_us = 0;
  Vec3 velocity;
};

// Starts a new arc from there, or comes to rest.
void Bounce(const Scene& scene, Projectile& projectile, const Collision& collision,
            WorkBudget& budget);

void Stick(const Scene& scene, Projectile& projectile, const Collision& collision);

// For an obstacle that turns out to have swept the start of the grenade's arc at `met_us`, before
// the arc began. The arc starts again, from before that obstacle and clear of it.
void CarryToStartOfArc(const Scene& scene, Projectile& projectile, const HitboxHit& hit,
                       int64_t met_us);

}  // namespace hindsight
