#pragma once

#include <array>
#include <span>

#include "service/base/vec3.h"

namespace hindsight {

// A node's place in a mesh file. Unlike a Transform, it may scale, shear and mirror.
struct Affine {
  // Where each unit axis goes.
  std::array<Vec3, 3> axes = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  Vec3 position;

  Vec3 Direction(const Vec3& v) const { return axes[0] * v.x + axes[1] * v.y + axes[2] * v.z; }
  Vec3 ToParent(const Vec3& point) const { return Direction(point) + position; }
  bool is_mirror() const { return Dot(Cross(axes[0], axes[1]), axes[2]) < 0; }
};

inline Affine operator*(const Affine& parent, const Affine& child) {
  return {{parent.Direction(child.axes[0]), parent.Direction(child.axes[1]),
           parent.Direction(child.axes[2])},
          parent.ToParent(child.position)};
}

// From the 16 numbers of a matrix, column by column.
template <typename Number>
Affine AffineOfColumns(const Number* m) {
  return {{{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}}}, {m[12], m[13], m[14]}};
}

// Of a list with three numbers for each.
inline Vec3 PointAt(std::span<const float> numbers, size_t index) {
  return {numbers[3 * index], numbers[3 * index + 1], numbers[3 * index + 2]};
}

}  // namespace hindsight
