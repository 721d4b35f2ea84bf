// What a name says about a joint, in the conventions of Mixamo, Unreal, Rigify, Godot and others.
#pragma once

#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace hindsight {

enum class BodyPart : uint8_t {
  kUnknown,
  kHips,
  kSpine,
  kChest,
  kNeck,
  kHead,
  kEye,
  kShoulder,
  kUpperArm,
  kForearm,
  kHand,
  kFinger,
  kThigh,
  kShin,
  kFoot,
  kToe,
  // A tail or a wing.
  kAppendage,
  // A twist, corrective or control joint, which is part of whatever it is on.
  kHelper,
};

enum class BodySide : uint8_t { kMiddle, kLeft, kRight };

struct JointMeaning {
  BodyPart part = BodyPart::kUnknown;
  BodySide side = BodySide::kMiddle;
};

JointMeaning MeaningOfName(absl::string_view name);

// In lower case, without any namespace: "mixamorig:LeftUpLeg2" has left, up, leg and 2.
std::vector<std::string> WordsOf(absl::string_view name);

inline bool IsOfTrunk(BodyPart part) { return part >= BodyPart::kHips && part <= BodyPart::kChest; }
inline bool IsOfArm(BodyPart part) {
  return part >= BodyPart::kUpperArm && part <= BodyPart::kFinger;
}
inline bool IsOfLeg(BodyPart part) { return part >= BodyPart::kThigh && part <= BodyPart::kToe; }

// For a hitbox, such as upper_arm_l. Empty if the part has no usual name.
std::string PlainNameOf(const JointMeaning& meaning);

}  // namespace hindsight
