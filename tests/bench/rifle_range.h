#pragma once

#include <memory>
#include <vector>

#include "hindsight/v1/frame.pb.h"
#include "service/engine/level/level.h"
#include "service/engine/rules/rules.h"
#include "tools/bots/humanoid.h"

namespace hindsight {

// Animated 19-hitbox actors running in circles at 64 Hz, and rays aimed near them at sub-tick times
// up to 200 ms old. It repeats every second, and the field grows with the actors so that their
// density is fixed.
class RifleRange {
 public:
  static constexpr int kTicks = 64;
  static constexpr int64_t kTickUs = 15'625;

  struct Options {
    uint32_t actors = 64;
    uint32_t rays = 16;
    bool with_level = false;
  };
  struct ActorPose {
    Transform root;
    HumanoidPose bones;
  };
  struct Shot {
    Ray ray;
    int64_t age_us = 0;
  };

  explicit RifleRange(const Options& options);

  const Options& options() const { return options_; }
  const std::shared_ptr<const Rules>& rules() const { return rules_; }
  const std::shared_ptr<const Level>& level() const { return level_; }
  // All capsules and spheres, since Embree's curves have no box.
  const Body& body() const { return rules_->rigs[0]->body; }

  const std::vector<ActorPose>& PosesAt(int64_t tick) const { return poses_[tick % kTicks]; }
  const std::vector<Shot>& ShotsAt(int64_t tick) const { return shots_[tick % kTicks]; }

  // The same for the whole engine. The first has the spawns.
  v1::Frame FrameAt(int64_t tick) const;

 private:
  Options options_;
  double half_field_;
  std::shared_ptr<const Rules> rules_;
  std::shared_ptr<const Level> level_;
  std::vector<std::vector<ActorPose>> poses_;
  std::vector<std::vector<Shot>> shots_;
};

}  // namespace hindsight
