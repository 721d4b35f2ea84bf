#pragma once

#include "service/engine/geometry/shape.h"

namespace hindsight {

// A wedge about the up axis.
struct Arc {
  // Below -1, so that rounding leaves no gap directly behind.
  static constexpr double kFullCircle = -2;

  double cos_half_angle = kFullCircle;

  // Seen down the up axis. What is straight above or below is inside every arc.
  bool Contains(const Vec3& up, const Vec3& facing, const Vec3& toward) const {
    const Vec3 flat_facing = Across(facing, up);
    const Vec3 flat_toward = Across(toward, up);
    return Dot(flat_facing, flat_toward) >=
           cos_half_angle * Length(flat_facing) * Length(flat_toward);
  }
};

}  // namespace hindsight
