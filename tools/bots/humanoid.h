// Makes bones, as a game with its own animation would, for the rig in
// deploy/content/rulesets/parts/humanoid.yaml.
#pragma once

#include <array>
#include <cstddef>

namespace hindsight {

inline constexpr int kHumanoidBones = 19;
using HumanoidPose = std::array<float, std::size_t{7} * kHumanoidBones>;

struct Gait {
  // Of the walk cycle.
  double phase_radians = 0;
  // Where the right arm points, from straight ahead toward the left.
  double arm_yaw_radians = 0;
};

// The same on every host, so that bots can play the golden match.
HumanoidPose AnimateHumanoid(const Gait& gait);

}  // namespace hindsight
