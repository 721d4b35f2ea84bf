#pragma once

#include <vector>

#include "tools/import/anatomy.h"

namespace hindsight {

// Which joints get a hitbox, and whose hitbox covers the skin of the others.
struct Folding {
  static constexpr size_t kMaxHitboxes = 64;

  static Folding Of(const SkinnedModel& model, const RestShape& shape, const Anatomy& anatomy);

  // The joint of each hitbox, in the skeleton's order.
  std::vector<int32_t> hitbox_joints;
  // Each is a place in that list.
  std::vector<uint8_t> hitbox_of_joint;
  std::vector<uint8_t> hitbox_of_triangle;
};

}  // namespace hindsight
