#include "service/engine/geometry/body.h"

#include <utility>

#include "service/formats/packed_pose.h"

namespace hindsight {

Body::Body(int32_t bone_count, std::vector<BodyPart> parts)
    : bone_count_(bone_count),
      parts_(std::move(parts)),
      groups_((parts_.size() + kLanes - 1) / kLanes),
      capsules_(parts_.size()) {
  for (PartGroup& group : groups_) std::fill_n(group.reach, kLanes, NAN);
  for (size_t i = 0; i < parts_.size(); ++i) {
    const Capsule capsule = EnclosingCapsule(parts_[i].shape);
    PartCapsule& floats = capsules_[i];
    for (int axis = 0; axis < 3; ++axis) {
      floats.start[axis] = static_cast<float>(capsule.a[axis]);
      floats.span[axis] = static_cast<float>(capsule.b[axis] - capsule.a[axis]);
    }
    floats.radius = static_cast<float>(capsule.radius);
    floats.bone_offset = (parts_[i].bone - kRootBone) * packed::kFloatsPerBone;
    PartGroup& group = groups_[i / kLanes];
    group.reach[i % kLanes] = static_cast<float>(Reach(capsule));
    group.bone_offset[i % kLanes] = floats.bone_offset;
    top_priority_ = std::max(top_priority_, parts_[i].priority);
    part_reach_ = std::max(part_reach_, Reach(capsule));
  }
}

}  // namespace hindsight
