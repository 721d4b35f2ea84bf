#include "service/engine/rewind/body.h"

#include <algorithm>
#include <cmath>

#include "service/base/assert.h"
#include "service/engine/rewind/internal/hitbox_layout.h"
#include "service/formats/packed_pose.h"

namespace hindsight {
namespace {

HitboxLayout LayOut(const std::vector<Hitbox>& hitboxes) {
  HitboxLayout layout;
  layout.capsules.resize(hitboxes.size());
  layout.groups.resize((hitboxes.size() + kLanes - 1) / kLanes);
  for (HitboxGroup& group : layout.groups) std::fill_n(group.reach, kLanes, NAN);

  for (size_t i = 0; i < hitboxes.size(); ++i) {
    const Capsule capsule = EnclosingCapsule(hitboxes[i].shape);
    HitboxCapsule& floats = layout.capsules[i];
    for (int axis = 0; axis < 3; ++axis) {
      floats.start[axis] = static_cast<float>(capsule.a[axis]);
      floats.span[axis] = static_cast<float>(capsule.b[axis] - capsule.a[axis]);
    }
    floats.radius = static_cast<float>(capsule.radius);
    floats.bone_offset = (hitboxes[i].bone - kRootBone) * packed::kFloatsPerBone;

    HitboxGroup& group = layout.groups[i / kLanes];
    group.reach[i % kLanes] = static_cast<float>(Reach(capsule));
    group.bone_offset[i % kLanes] = floats.bone_offset;
  }
  return layout;
}

}  // namespace

Body::Body(int32_t bone_count, std::vector<Hitbox> hitboxes)
    : bone_count_(bone_count),
      hitboxes_(std::move(hitboxes)),
      layout_(std::make_shared<const HitboxLayout>(LayOut(hitboxes_))) {
  for (const Hitbox& hitbox : hitboxes_) {
    HINDSIGHT_ASSERT(hitbox.bone >= kRootBone && hitbox.bone < bone_count_);
    top_priority_ = std::max(top_priority_, hitbox.priority);
    hitbox_reach_ = std::max(hitbox_reach_, Reach(EnclosingCapsule(hitbox.shape)));
  }
}

}  // namespace hindsight
