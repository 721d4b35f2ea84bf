// What moving bodies do to a projectile that did not fly into them: one that lay still, or one that
// had already flown past the time in question.
#pragma once

#include <cstdint>

#include "service/engine/attacks/touches.h"

namespace hindsight {

// For a resting grenade that has just been brought up from `from_us`. True if an obstacle
// moved into it on the way, and so it has bounced.
bool PushIfMet(FrameContext& context, Projectile& projectile, int64_t from_us);

// The actors that stop a resting grenade, and that have moved into it since `from_us`.
struct Tread {
  FlightStep step;
  HitboxHits hits;
};
std::optional<Tread> FindTread(FrameContext& context, const Projectile& projectile, int64_t from_us,
                               Bodies bodies);

// A body that skips frames is thought to stand still until its next pose. This goes over the flight
// since `since_us` against those that have now been posed. If one met it, the projectile is put
// back to just before then, or bounces. True if it has bounced.
bool RecallIfMetLate(FrameContext& context, Projectile& projectile, int64_t since_us);

}  // namespace hindsight
