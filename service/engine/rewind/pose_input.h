// What goes into History.
#pragma once

#include <cstdint>
#include <span>
#include <variant>

#include <optional>
#include "service/base/time.h"
#include "service/base/transform.h"
#include "service/engine/rewind/appearance.h"

namespace hindsight {

// The bones or the animation stay as they were. Before either has come, a body with an animator is
// at rest, and any other's bones are the identity.
struct LastBones {};

// Seven floats for each bone.
struct FloatBones {
  std::span<const float> values;
};

// As in formats/packed_pose.h.
struct PackedBones {
  std::span<const uint8_t> values;
  // The length that positions count in. Above 0.
  float step = 0;
};

using BoneInput = std::variant<LastBones, FloatBones, PackedBones>;

// On the wire, an empty list of bones stands for the last ones.
template <typename Bones>
BoneInput OrLastBones(const Bones& bones) {
  if (bones.values.empty()) return LastBones{};
  return bones;
}

// A pose as it arrives. Its bones are borrowed from the caller.
struct PoseInput {
  int64_t time_us = 0;
  Transform root;
  BoneInput bones;
  bool teleported = false;
  // What it rides, or 0. History only keeps the number. If unset, it stays as it was.
  std::optional<uint32_t> carrier_id;
  // If unset, it stays as it was.
  std::optional<AimAngles> aim;
  // Null for none. An animation needs a body with an animator, and LastBones.
  const AppearanceChange* change = nullptr;
};

// About the frame that a pose arrives in.
struct IngestRules {
  // Nothing will ask about a time before this.
  int64_t horizon_us = kNeverUs;
  int64_t previous_frame_us = kNeverUs;
  // A body with no pose for longer than this stood still until the previous frame.
  int64_t max_gap_us = 0;
  // A pose that changes where its body was before this time is listed by History::late_slots.
  int64_t settled_us = kNeverUs;
};

// Which poses History may drop.
struct Thinning {
  // As in IngestRules. The last pose by this time is kept, and none before it.
  int64_t horizon_us = kNeverUs;
  // A later pose goes if the two that are then left around it are no further apart than this.
  int64_t step_us = 0;
  // So many of each body's newest poses stay, whatever their times. At least 1.
  uint32_t newest_kept = 1;
};

enum class PoseFault { kOk, kBadRoot, kWrongBoneCount, kBadBones, kTooManyClips };

}  // namespace hindsight
