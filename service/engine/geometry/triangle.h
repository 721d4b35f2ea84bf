#pragma once

#include <array>
#include <optional>

#include "service/base/vec3.h"

namespace hindsight {

using Triangle = std::array<Vec3, 3>;

// Out of the side from which the corners run counter-clockwise. Twice the area long.
inline Vec3 AreaNormal(const Triangle& t) { return Cross(t[1] - t[0], t[2] - t[0]); }

// Hits either side. It is watertight: a ray through an edge or corner that triangles share hits at
// least one of them (the method is Woop, Benthin and Wald's, 2013). A ray that starts on the
// triangle, or lies in its plane, misses.
std::optional<RayHit> Cast(const Ray& ray, const Triangle& triangle);

// Where a ball that moves along `ray` first touches the triangle. One that starts touching hits at
// distance 0 unless it is moving away.
std::optional<RayHit> Sweep(const Ray& ray, double radius, const Triangle& triangle);

}  // namespace hindsight
