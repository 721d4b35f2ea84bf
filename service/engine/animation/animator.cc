// Mixing in joint space can put a limb where no one clip has it, so a box around the clips' own
// poses would not hold. But a mix of translations stays in the box around them, and no rotation
// changes a length. So bounds follow the skeleton's trunk down, adding up those boxes, as far as
// the first joint that turns or branches. That is usually the hips. All below it is within the
// longest chain of joints from there.
#include "service/engine/animation/animator.h"

#include "service/base/assert.h"

namespace hindsight {
namespace {

// Many times what rounding to floats can cost along a chain of joints, as a share of its length.
constexpr double kPoseMargin = 2e-3;
constexpr double kUnused = -1;
// Each is looked at whenever an animation changes.
constexpr size_t kLongestTrunk = 8;

}  // namespace

Animator::Animator(Settings settings) : settings_(std::move(settings)) {
  HINDSIGHT_ASSERT(settings_.aim_joints.size() <= kMaxAimJoints);
  const std::vector<Joint>& joints = character().joints();
  reach_below_.assign(joints.size(), kUnused);
  for (const Bone& bone : settings_.bones) reach_below_[bone.joint] = bone.reach;
  for (auto joint = static_cast<int32_t>(joints.size()); joint-- > 0;) {
    if (!IsUsed(joint)) continue;
    ++used_joint_count_;
    const int32_t parent = joints[joint].parent;
    double& above = parent == Joint::kNoParent ? reach_with_no_trunk_ : reach_below_[parent];
    above = std::max(above, character().LongestStepTo(joint) + reach_below_[joint]);
    reach_below_[joint] *= 1 + kPoseMargin;
  }

  aim_indices_.assign(joints.size(), -1);
  for (size_t i = 0; i < settings_.aim_joints.size(); ++i) {
    aim_indices_[settings_.aim_joints[i]] = static_cast<int8_t>(i);
  }
  for (const std::vector<bool>& mask : settings_.masks) {
    for (size_t joint = 0; joint < joints.size(); ++joint) {
      if (joint % kJointsPerGroup == 0) mask_lanes_.push_back(QuadBits{});
      mask_lanes_.back()[joint % kJointsPerGroup] = mask[joint] ? -1 : 0;
    }
  }
  FindTrunk();
}

void Animator::FindTrunk() {
  const std::vector<Joint>& joints = character().joints();
  std::vector<size_t> bones_below(joints.size());
  for (const Bone& bone : settings_.bones) ++bones_below[bone.joint];
  for (size_t joint = joints.size(); joint-- > 0;) {
    const int32_t parent = joints[joint].parent;
    if (parent != Joint::kNoParent) bones_below[parent] += bones_below[joint];
  }
  for (int32_t joint = 0; joint < std::ssize(joints) && trunk_.size() < kLongestTrunk; ++joint) {
    if (!IsUsed(joint) || bones_below[joint] < settings_.bones.size()) continue;
    JointRange range = character().rest().RangeOf(joint);
    for (const int32_t clip : settings_.move_clips) {
      range.Include(character().clips()[clip].RangeOf(joint));
    }
    range.turns = range.turns || AimIndexOf(joint) >= 0;
    trunk_.emplace_back(joint, range);
  }
}

AnimatedBounds Animator::BoundsOf(const Playback& playback) const {
  const std::vector<Clip>& clips = character().clips();
  double stretch = 0;
  for (const Layer& layer : playback.layers) {
    if (layer.is_additive) {
      stretch += layer.weight * character().StretchOf(layer.clip) * (1 + kPoseMargin);
    }
  }
  Vec3 center;
  Vec3 half_extents;
  double radius = reach_with_no_trunk_;
  // Those of the trunk so far, which has not left its rest pose.
  std::array<Vec3, 3> axes = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  const auto to_root = [&](const Vec3& v) { return axes[0] * v.x + axes[1] * v.y + axes[2] * v.z; };
  for (auto [index, range] : trunk_) {
    for (const Layer& layer : playback.layers) range.Include(clips[layer.clip].RangeOf(index));
    center = center + to_root((range.low + range.high) / 2);
    const Vec3 half = (range.high - range.low) / 2;
    half_extents =
        half_extents + Abs(axes[0]) * half.x + Abs(axes[1]) * half.y + Abs(axes[2]) * half.z;
    radius = ReachBelow(index);
    if (range.turns) break;
    const Joint& joint = character().joints()[index];
    const auto own_axis = [&](int axis) {
      return to_root(Rotate(joint.rotation, AlongAxis(axis, joint.scale[axis])));
    };
    axes = {own_axis(0), own_axis(1), own_axis(2)};
  }
  const double margin = kPoseMargin * (Length(center) + Length(half_extents) + radius);
  return {center - half_extents, center + half_extents, radius + stretch + margin, stretch};
}

}  // namespace hindsight
