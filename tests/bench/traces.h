// What a match asks of its history, apart from its rules and level, so that peers can be asked too.
#pragma once

#include <memory>
#include <vector>

#include "service/engine/attacks/blade_sweep.h"
#include "tests/bench/recorded_match.h"
#include "tools/bots/humanoid.h"

namespace hindsight {

struct Traces {
  struct ActorPose {
    Transform root;
    HumanoidPose bones = {};
    // Otherwise it is as it last was, and cannot be hit.
    bool is_alive = false;
  };
  // A ray has no radius, and takes no time.
  struct Shot {
    MovingBall ball;
    uint32_t shooter = 0;
  };
  struct Swing {
    uint32_t attacker = 0;
    Blade blade;
    // The attacker's times, within one tick. Targets are taken `lag_us` earlier.
    int64_t from_us = 0;
    int64_t to_us = 0;
    int64_t lag_us = 0;
    // Those that it has struck already.
    std::vector<uint32_t> victims;
  };
  struct Blast {
    Vec3 center;
    double radius = 0;
    int64_t time_us = 0;
  };
  struct Tick {
    // By actor.
    std::vector<ActorPose> poses;
    std::vector<Shot> rays;
    std::vector<Shot> flight_steps;
    std::vector<Swing> swings;
    std::vector<Blast> blasts;
  };

  // The sample humanoid with capsules for its feet, since not every peer has boxes.
  std::shared_ptr<const Body> body;
  std::vector<Tick> ticks;

  uint32_t actor_count() const { return static_cast<uint32_t>(ticks.front().poses.size()); }
};

// The plan must be by bones.
Traces TracesOf(const MatchPlan& plan);
// Of a RifleRange of 64 actors.
Traces TracesOfRifles(uint32_t rays, int ticks);

}  // namespace hindsight
