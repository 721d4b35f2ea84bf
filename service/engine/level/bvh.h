#pragma once

#include <cstdint>
#include <vector>

#include "absl/functional/function_ref.h"
#include "service/base/vec3.h"
#include "service/engine/level/bvh_node.h"

namespace hindsight {

struct Bounds {
  Vec3 low;
  Vec3 high;
};

inline Bounds Union(const Bounds& a, const Bounds& b) {
  return {Min(a.low, b.low), Max(a.high, b.high)};
}

// A bounding volume hierarchy, used only to find candidates. Its boxes are padded floats, and the
// caller decides every hit in doubles, so no result depends on the tree. Candidates come once each
// in no fixed order, and there may be extra ones. Any number of threads may query at once.
//
// It is not Embree's because a game engine often has an Embree of its own, whose symbols would
// take the place of ours.
class Bvh {
 public:
  explicit Bvh(const std::vector<Bounds>& items);

  // Around every item.
  const Bounds& bounds() const { return bounds_; }

  // `visit` returns how far along the ray still matters.
  void AlongRay(const Ray& ray, double range, absl::FunctionRef<double(uint32_t)> visit) const;
  void InSphere(const Vec3& center, double radius, absl::FunctionRef<void(uint32_t)> visit) const;

 private:
  // The first is the root.
  std::vector<BvhNode> nodes_;
  Bounds bounds_;
  // The floats are measured from here, so a level far from the origin loses nothing.
  Vec3 center_;
  Vec3 half_extents_;
  // Several times what rounding to floats can move a box or a ray by.
  double padding_ = 0;
};

}  // namespace hindsight
