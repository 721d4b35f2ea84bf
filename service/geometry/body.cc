#include "service/geometry/body.h"

#include <utility>

namespace hindsight {

Body::Body(int32_t bone_count, std::vector<BodyPart> parts)
    : bone_count_(bone_count),
      parts_(std::move(parts)),
      groups_((parts_.size() + kLanes - 1) / kLanes) {
  for (size_t i = 0; i < groups_.size() * kLanes; ++i) {
    // Spare lanes repeat the last part, so that they read a real bone.
    const BodyPart& part = parts_[std::min(i, parts_.size() - 1)];
    const Capsule capsule = EnclosingCapsule(part.shape);
    PartGroup& group = groups_[i / kLanes];
    const size_t lane = i % kLanes;
    for (int axis = 0; axis < 3; ++axis) {
      group.start[axis][lane] = static_cast<float>(capsule.a[axis]);
      group.span[axis][lane] = static_cast<float>(capsule.b[axis] - capsule.a[axis]);
    }
    group.radius[lane] = static_cast<float>(capsule.radius);
    group.bone[lane] = part.bone;
    part_reach_ = std::max(part_reach_, Reach(capsule));
  }
}

}  // namespace hindsight
