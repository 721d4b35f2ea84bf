#pragma once

#include <cstdint>

#include "absl/container/inlined_vector.h"

namespace hindsight {

inline constexpr int32_t kWholeBody = -1;

// In degrees, as in animation.proto.
struct AimAngles {
  float pitch = 0;
  float yaw = 0;

  friend bool operator==(const AimAngles&, const AimAngles&) = default;
};

// A clip at one time, on its way into a pose.
struct ClipSample {
  enum class Role : uint8_t { kLayer, kMove, kAdditive };

  int32_t clip = 0;
  int32_t mask = kWholeBody;
  Role role = Role::kLayer;
  // Above 0.
  float weight = 1;
  double time_s = 0;

  friend bool operator==(const ClipSample&, const ClipSample&) = default;
};

// All that decides a pose of some rig. Samples that follow one another with the same role and mask
// are averaged, and then laid over what came before. Additive ones are taken singly.
struct Recipe {
  absl::InlinedVector<ClipSample, 8> samples;
  AimAngles aim;

  friend bool operator==(const Recipe&, const Recipe&) = default;
};

}  // namespace hindsight
