#pragma once

#include "hindsight/v1/frame.pb.h"
#include "service/engine/rules/rules.h"

namespace hindsight {

// Plays the sample character's clips as a game would: it sends layers only when they have changed.
class BotAnimation {
 public:
  // Whether the rig has all that this plays.
  static bool CanPlay(const RigRules& rig);

  explicit BotAnimation(bool holds_gun) : holds_gun_(holds_gun) {}

  // `velocity` is in metres a second, in the root's space.
  void Update(const Vec3& velocity, v1::Pose& pose);

 private:
  bool holds_gun_;
  // Nothing before the life's first pose.
  std::optional<Vec3> sent_velocity_;
};

}  // namespace hindsight
