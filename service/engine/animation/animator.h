#pragma once

#include <memory>
#include <span>
#include <vector>

#include "service/engine/animation/blend_space.h"
#include "service/engine/animation/character.h"
#include "service/engine/animation/playback.h"

namespace hindsight {

// A rounded box in the root's space: all within `radius` of the box from `low` to `high`.
struct AnimatedBounds {
  Vec3 low;
  Vec3 high;
  double radius = 0;
  // How much further additive layers can put any joint from any joint above it.
  double stretch = 0;
};

// A character, as one rig uses it. It never changes.
class Animator {
 public:
  struct Bone {
    int32_t joint = 0;
    // No hitbox on it reaches further than this.
    double reach = 0;
  };
  struct Settings {
    std::shared_ptr<const Character> character;
    std::vector<Bone> bones;
    // For each, by joint.
    std::vector<std::vector<bool>> masks;
    std::vector<BlendSpace> blend_spaces;
    // Each below the last.
    std::vector<int32_t> aim_joints;
    // Of length 1, and at right angles. Pitching up is a right-handed rotation about the second.
    Vec3 yaw_axis{0, 0, 1};
    Vec3 pitch_axis{0, -1, 0};
    // Those that moves may play at any time. Every bound allows for them.
    std::vector<int32_t> move_clips;
  };
  static constexpr size_t kMaxAimJoints = 16;

  explicit Animator(Settings settings);

  const Settings& settings() const { return settings_; }
  const Character& character() const { return *settings_.character; }
  int32_t JointOf(int32_t bone) const { return settings_.bones[bone].joint; }

  // Whether it is a bone, or is above one.
  bool IsUsed(int32_t joint) const { return reach_below_[joint] >= 0; }
  size_t used_joint_count() const { return used_joint_count_; }
  // No bone or hitbox at or below a used joint is further from it than this, and the stretch.
  double ReachBelow(int32_t joint) const { return reach_below_[joint]; }
  // Its place in `aim_joints`, or -1.
  int AimIndexOf(int32_t joint) const { return aim_indices_[joint]; }
  QuadBits MaskOfGroup(int32_t mask, size_t group) const {
    return mask_lanes_[mask * character().group_count() + group];
  }

  // They hold every bone and its hitboxes at any time, under any weights, aim and moves.
  AnimatedBounds BoundsOf(const Playback& playback) const;

 private:
  void FindTrunk();

  Settings settings_;
  // By joint.
  std::vector<double> reach_below_;
  std::vector<int8_t> aim_indices_;
  size_t used_joint_count_ = 0;
  std::vector<QuadBits> mask_lanes_;
  // The joints that every bone is at or below, from the top, and what moves can do to each.
  std::vector<std::pair<int32_t, JointRange>> trunk_;
  // From the root's origin.
  double reach_with_no_trunk_ = 0;
};

}  // namespace hindsight
