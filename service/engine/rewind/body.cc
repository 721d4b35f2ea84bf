#include "service/engine/rewind/body.h"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "service/base/assert.h"
#include "service/engine/animation/animator.h"
#include "service/engine/rewind/internal/hitbox_layout.h"
#include "service/formats/packed_pose.h"

namespace hindsight {
namespace {

void LayOutJoints(const std::vector<Hitbox>& hitboxes, const Animator& animator,
                  HitboxLayout& layout) {
  const std::vector<Joint>& joints = animator.character().joints();
  std::vector<int32_t> places(joints.size());
  for (int32_t joint = 0; joint < std::ssize(joints); ++joint) {
    if (!animator.IsUsed(joint)) continue;
    const int32_t parent = joints[joint].parent;
    places[joint] = static_cast<int32_t>(layout.joints.size());
    layout.joints.push_back({joint, parent == Joint::kNoParent ? -1 : places[parent],
                             static_cast<float>(animator.ReachBelow(joint))});
  }
  for (uint32_t index = 0; index < hitboxes.size(); ++index) {
    const int32_t bone = hitboxes[index].bone;
    if (bone == kRootBone) {
      layout.hitboxes_on_root.push_back(index);
      continue;
    }
    JointHitboxes& joint = layout.joints[places[animator.JointOf(bone)]];
    joint.own_reach = static_cast<float>(animator.settings().bones[bone].reach);
    joint.hitboxes.push_back(index);
  }
}

HitboxLayout LayOut(const std::vector<Hitbox>& hitboxes, const Animator* animator) {
  HitboxLayout layout;
  if (animator != nullptr) LayOutJoints(hitboxes, *animator, layout);
  layout.capsules.resize(hitboxes.size());
  layout.capsule_lanes.resize((hitboxes.size() + kLanes - 1) / kLanes);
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

    CapsuleLanes& lanes = layout.capsule_lanes[i / kLanes];
    for (int axis = 0; axis < 3; ++axis) {
      lanes.start[axis][i % kLanes] = floats.start[axis];
      lanes.span[axis][i % kLanes] = floats.span[axis];
    }
    lanes.radius[i % kLanes] = floats.radius;
    const double span_squared = LengthSquared(capsule.b - capsule.a);
    lanes.per_span_squared[i % kLanes] =
        span_squared > FLT_MIN ? static_cast<float>(1 / span_squared) : 0;

    HitboxGroup& group = layout.groups[i / kLanes];
    group.reach[i % kLanes] = static_cast<float>(Reach(capsule));
    group.bone_offset[i % kLanes] = floats.bone_offset;
  }
  return layout;
}

}  // namespace

std::vector<double> Body::ReachOfBones(int32_t bone_count, const std::vector<Hitbox>& hitboxes) {
  std::vector<double> reaches(bone_count);
  for (const Hitbox& hitbox : hitboxes) {
    if (hitbox.bone == kRootBone) continue;
    reaches[hitbox.bone] = std::max(reaches[hitbox.bone], Reach(EnclosingCapsule(hitbox.shape)));
  }
  return reaches;
}

Body::Body(int32_t bone_count, std::vector<Hitbox> hitboxes,
           std::shared_ptr<const Animator> animator)
    : bone_count_(bone_count),
      hitboxes_(std::move(hitboxes)),
      animator_(std::move(animator)),
      layout_(std::make_shared<const HitboxLayout>(LayOut(hitboxes_, animator_.get()))) {
  for (const Hitbox& hitbox : hitboxes_) {
    HINDSIGHT_ASSERT(hitbox.bone >= kRootBone && hitbox.bone < bone_count_);
    top_priority_ = std::max(top_priority_, hitbox.priority);
    hitbox_reach_ = std::max(hitbox_reach_, Reach(EnclosingCapsule(hitbox.shape)));
  }
}

}  // namespace hindsight
