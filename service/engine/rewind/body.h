#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "service/engine/geometry/shape.h"

namespace hindsight {

inline constexpr int32_t kRootBone = -1;

// A shape on a bone.
struct Hitbox {
  int32_t bone = kRootBone;
  // In the bone's space.
  Shape shape;
  // Of the hitboxes of one body that a ray enters, the highest counts.
  int32_t priority = 0;
};

class Animator;
struct HitboxLayout;

// The solid side of a rig. It never changes, and every actor with that rig shares it.
class Body {
 public:
  // Each hitbox must be on the root, or on a bone below `bone_count`. An animator must have those
  // bones, with the reaches that ReachOfBones gives.
  Body(int32_t bone_count, std::vector<Hitbox> hitboxes,
       std::shared_ptr<const Animator> animator = nullptr);

  // For each bone, how far its hitboxes reach from it.
  static std::vector<double> ReachOfBones(int32_t bone_count, const std::vector<Hitbox>& hitboxes);

  int32_t bone_count() const { return bone_count_; }
  const std::vector<Hitbox>& hitboxes() const { return hitboxes_; }
  // No hitbox reaches further than this from its bone.
  double hitbox_reach() const { return hitbox_reach_; }
  int32_t top_priority() const { return top_priority_; }
  // Null unless it has a character.
  const Animator* animator() const { return animator_.get(); }
  // For the kernels.
  const HitboxLayout& layout() const { return *layout_; }

 private:
  int32_t bone_count_;
  std::vector<Hitbox> hitboxes_;
  std::shared_ptr<const Animator> animator_;
  std::shared_ptr<const HitboxLayout> layout_;
  double hitbox_reach_ = 0;
  int32_t top_priority_ = INT32_MIN;
};

}  // namespace hindsight
