#pragma once

#include <vector>

#include "tools/import/skinned_model.h"

namespace hindsight {

// Some of a mesh's surface.
struct Patch {
  void Add(const Patch& other);
  Vec3 center() const { return area > 0 ? moment / area : Vec3{}; }
  // Along one of the axes, in either direction.
  double Least(const Vec3& axis) const { return std::min(Dot(low, axis), Dot(high, axis)); }
  double Most(const Vec3& axis) const { return std::max(Dot(low, axis), Dot(high, axis)); }
  // From a point to the box around it.
  double DistanceTo(const Vec3& point) const { return Distance(point, Max(low, Min(high, point))); }

  double area = 0;
  Vec3 moment;
  Vec3 low = Splat(kMaxCoordinate);
  Vec3 high = Splat(-kMaxCoordinate);
};

// Where a model's joints and skin are at rest, in the root's space.
struct RestShape {
  static absl::StatusOr<RestShape> Of(const SkinnedModel& model);

  int32_t joint_count() const { return static_cast<int32_t>(parents.size()); }
  bool IsAtOrBelow(int32_t joint, int32_t ancestor) const;
  double size() const { return MaxAbs(whole.high - whole.low); }

  // By joint.
  std::vector<int32_t> parents;
  std::vector<Transform> bones;
  // The skin that it moves most, and that with the skin of all below it.
  std::vector<Patch> own;
  std::vector<Patch> below;
  Patch whole;
};

}  // namespace hindsight
