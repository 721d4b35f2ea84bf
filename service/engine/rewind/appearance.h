#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <vector>

#include "service/engine/animation/playback.h"
#include "service/engine/rewind/hits.h"

namespace hindsight {

inline constexpr double kMinBodyScale = 1e-3;
inline constexpr double kMaxBodyScale = 1e3;

inline bool IsValidAim(const AimAngles& aim) {
  constexpr float kMaxDegrees = 180;
  return std::abs(aim.pitch) <= kMaxDegrees && std::abs(aim.yaw) <= kMaxDegrees;
}

// What a body keeps from pose to pose, and seldom changes. Checkpoints hold every member.
struct Appearance {
  double scale = 1;
  // Hitboxes, in rising order.
  std::vector<uint32_t> hidden;
  // Otherwise it is posed by bones.
  bool is_animated = false;
  Playback playback;

  friend bool operator==(const Appearance&, const Appearance&) = default;
};

// What is unset stays as it was.
struct AppearanceChange {
  std::optional<double> scale;
  std::optional<std::vector<uint32_t>> hidden;
  std::optional<AnimationRequest> animation;
};

// Knows the clips that moves play. Those come from commands, and so are no part of any pose.
class MoveSource {
 public:
  static constexpr size_t kMaxMovesPlaying = 4;

  virtual ~MoveSource() = default;
  // Each clip must be among the `move_clips` of the slot's animator.
  virtual void SampleMoves(Slot slot, int64_t time_us, Recipe& recipe) const = 0;
};

}  // namespace hindsight
