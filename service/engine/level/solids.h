// Tests against the solids of a level. Unlike hitboxes, these may stand flush against each other,
// and have actors and grenades resting on them.
#pragma once

#include <optional>

#include "service/engine/geometry/shape.h"
#include "service/engine/level/bvh.h"

namespace hindsight {

// A length that is nothing in play, yet well above the rounding of coordinates near `point`.
inline double Epsilon(const Vec3& point) {
  constexpr double kAbsolute = 1e-8;
  constexpr double kRelative = 1e-13;
  return kAbsolute + MaxAbs(point) * kRelative;
}

Bounds BoundsOfSolid(const Shape& solid);

// A ray that starts inside hits at 0. One that starts on the surface may leave it.
std::optional<RayHit> CastAtSolid(const Ray& ray, const Shape& solid);

// A ball that starts touching is free to move away.
std::optional<RayHit> SweepAtSolid(const Ray& ray, double radius, const Shape& solid);

// How far along the ray it comes out again. Nothing if its line misses.
std::optional<double> ExitFromSolid(const Ray& ray, const Shape& solid);

}  // namespace hindsight
