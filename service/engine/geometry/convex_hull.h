#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "service/base/vec3.h"

namespace hindsight {

// The time taken grows with the square of the number of distinct points.
inline constexpr size_t kMaxHullPoints = 4096;

// The triangles of the smallest convex shape around some finite points, as indices into them,
// facing outwards. Points in one plane give a sheet with two sides, and points in one line give
// nothing. Every CPU gives the same triangles, whatever order the points are in.
std::vector<std::array<uint32_t, 3>> ConvexHull(std::span<const Vec3> points);

}  // namespace hindsight
