#pragma once

#include "absl/container/inlined_vector.h"
#include "service/engine/geometry/shape.h"
#include "service/engine/geometry/triangle.h"

namespace hindsight {

// What a patch of a few triangles surely hides from an eye.
class Shadow {
 public:
  // Nothing within `margin` of an edge of the shadow counts as hidden.
  Shadow(const Vec3& eye, double margin) : eye_(eye), margin_(margin) {}

  // A triangle that has no corner in common with the patch begins another.
  void Add(const Triangle& triangle);

  // True only if every line from the eye to the capsule meets a triangle on the way.
  bool Hides(const Capsule& capsule) const;

 private:
  // In lengths from the eye. It holds the points whose height along `normal` is over `height`.
  struct HalfSpace {
    Vec3 normal;
    double height = 0;
  };
  struct Face {
    Triangle triangle;
    HalfSpace behind;
  };
  struct Edge {
    Vec3 from;
    Vec3 to;
    HalfSpace inside;
  };
  static constexpr size_t kMaxFaces = 8;

  Vec3 eye_;
  double margin_;
  absl::InlinedVector<Face, kMaxFaces> faces_;
  absl::InlinedVector<Edge, 3 * kMaxFaces> outline_;
};

}  // namespace hindsight
