#pragma once

#include <vector>

#include "service/engine/animation/animator.h"

namespace hindsight {

// Works out one pose at a time, and of that only the groups of joints that are asked for. What it
// gives never depends on what it was asked before.
class Poser {
 public:
  // A joint in the root's space.
  struct Placement {
    // The fourth is its scale, where that is uniform.
    Quad position;
    Quad rotation;
  };
  using Axes = std::array<Vec3, 3>;

  // `animator` must last until the next call.
  void Begin(const Animator& animator, const Recipe& recipe);
  bool Holds(const Animator& animator, const Recipe& recipe) const {
    return animator_ == &animator && recipe_ == recipe;
  }
  // While it stays the same, so does the pose.
  uint64_t poses_begun() const { return poses_begun_; }

  // The joint must be one that the animator uses.
  const Placement& PlacementOf(int32_t joint) {
    const size_t group = static_cast<size_t>(joint) / kJointsPerGroup;
    if (is_posed_[group] == 0) PoseGroup(group);
    return placements_[joint];
  }
  // Without its scale.
  Transform TransformOf(int32_t joint);
  // Where its own axes go, with its scale.
  Axes AxesOf(int32_t joint);

 private:
  struct Source {
    const Clip* clip = nullptr;
    Clip::Cursor cursor;
  };

  JointGroup MixGroup(size_t group) const;
  // Averages the samples from `next` on that belong together, lays them over `beneath`, and moves
  // `next` past them.
  JointGroup MixStage(size_t group, size_t& next, const JointGroup& beneath) const;
  GroupRotation AverageRotations(size_t group, size_t first, size_t end) const;
  void PoseGroup(size_t group);
  void PlaceWithAnyScale(int32_t joint, const Placement& local, const Vec3& scale);
  void BendForAim(int32_t joint, int aim_index);
  void PrepareAim();

  const Animator* animator_ = nullptr;
  Recipe recipe_;
  uint64_t poses_begun_ = 0;
  // By sample.
  std::vector<Source> sources_;
  bool has_uniform_scale_ = true;
  // What each aim joint adds, in the root's space. Empty with no aim.
  std::vector<Quad> aim_steps_;
  // By group.
  std::vector<uint8_t> is_posed_;
  // By joint. The second is used only if some scale is not uniform.
  std::vector<Placement> placements_;
  std::vector<Axes> axes_;
};

}  // namespace hindsight
