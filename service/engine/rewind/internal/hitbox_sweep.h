// A moving ball against a body that moves and rotates meanwhile.
#pragma once

#include <cstdint>

#include "service/engine/rewind/hits.h"
#include "service/engine/rewind/motion.h"

namespace hindsight {

// Some of one body's motion, within the time of a MovingBall.
struct MovingBody {
  Slot slot;
  const Body& body;
  const Motion& motion;
  int64_t from_us;
  int64_t to_us;
};

// Adds where the ball first touches each hitbox, to within a ten-thousandth of their radii.
void SweepBody(const MovingBall& ball, const MovingBody& target, CastResult& result);

}  // namespace hindsight
