// Reads the parts of a pose that name things in its rig.
#pragma once

#include "hindsight/v1/frame.pb.h"
#include "service/engine/rewind/appearance.h"
#include "service/engine/rules/rules.h"

namespace hindsight {

inline bool ChangesAppearance(const v1::Pose& pose) {
  return pose.has_animation() || pose.has_scale() || pose.has_hidden();
}

// An error says why the pose must be skipped.
absl::Status ReadAppearanceChange(const RigRules& rig, const v1::Pose& pose,
                                  AppearanceChange& change);

}  // namespace hindsight
