#pragma once

#include <optional>
#include <vector>

#include "tools/import/joint_names.h"
#include "tools/import/rest_shape.h"

namespace hindsight {

// What each joint of a character is. Names say it where they can, and the skeleton's shape where
// they cannot.
struct Anatomy {
  static Anatomy Of(const SkinnedModel& model, const RestShape& shape);

  // The part of the nearest joint, from this one up, that is neither unknown nor a helper.
  BodyPart PartAround(const RestShape& shape, int32_t joint) const;

  // By joint.
  std::vector<JointMeaning> meanings;
  // By joint: whether it is the head or is below it.
  std::vector<bool> is_of_head;
  std::optional<int32_t> head;
  // From just above the legs towards the head. It is empty only if there is no head.
  std::vector<int32_t> spine;
  // The first of those, and any arm that does not hang from it.
  std::vector<int32_t> upper_body;
  // Each is along one of the root's axes.
  Vec3 up;
  Vec3 forward;
};

}  // namespace hindsight
