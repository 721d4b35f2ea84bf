#include "tests/support/hostile_match.h"

#include <algorithm>
#include <array>
#include <limits>

#include "tests/support/random.h"

namespace hindsight {
namespace {

class Saboteur {
 public:
  explicit Saboteur(uint64_t seed) : random_(~seed) {}

  void ChooseLimits(v1::MatchLimits& limits) {
    limits.set_max_actors(OneOf({5U, 40U, 2000U}));
    limits.set_max_frame_commands(OneOf({3U, 100U}));
    limits.set_max_frame_pellets(OneOf({10U, 1000U}));
    limits.set_max_frame_work(OneOf({1U, 60U, 3000U}));
    limits.set_max_projectiles(OneOf({2U, 64U}));
    limits.set_max_history_mib(1);
  }

  void Spoil(v1::Frame& frame, int64_t honest_step_us) {
    const int64_t shift_us = NextTime(honest_step_us) - frame.time_us();
    frame.set_time_us(frame.time_us() + shift_us);
    for (v1::Command& command : *frame.mutable_commands()) {
      if (!command.has_client_time_us()) continue;
      command.set_client_time_us(command.client_time_us() + shift_us);
      if (!command.has_drawn_between()) continue;
      v1::TimeSpan& drawn = *command.mutable_drawn_between();
      drawn.set_from_us(random_.Chance(0.05) ? INT64_MIN : drawn.from_us() + shift_us);
      drawn.set_to_us(random_.Chance(0.05) ? INT64_MAX : drawn.to_us() + shift_us);
    }
    if (!frame.commands().empty() && random_.Chance(0.05)) Flood(frame);
    if (random_.Chance(0.004)) SpawnCrowd(frame);
    for (uint32_t i = 0; i < crowd_; ++i) {
      v1::Pose& pose = *frame.add_poses();
      pose.set_actor_id(kFirstOfCrowd + i);
      pose.mutable_position()->set_x(i + random_.Between(0, 1));
    }
    for (v1::Pose& pose : *frame.mutable_poses()) {
      if (random_.Chance(0.02)) Fling(pose);
      // So that there are chains, rings, and carriers that are not there.
      if (random_.Chance(0.02)) pose.set_carrier_id(random_.Below(12));
    }
    for (v1::Command& command : *frame.mutable_commands()) {
      if (random_.Chance(0.05)) Exaggerate(command);
    }
  }

 private:
  static constexpr uint32_t kFirstOfCrowd = 100;

  template <typename T>
  T OneOf(std::initializer_list<T> choices) {
    return choices.begin()[random_.Below(choices.size())];
  }

  double Extreme() {
    return OneOf({1e4, -1e6, 1e9, -1e9, 1e30, 1e-300, std::numeric_limits<double>::infinity(),
                  std::numeric_limits<double>::quiet_NaN()});
  }

  int64_t NextTime(int64_t honest_step_us) {
    if (slow_frames_left_ == 0 && random_.Chance(0.004)) {
      slow_frames_left_ = 200 + random_.Below(400);
      slow_step_us_ = OneOf<int64_t>({0, 1, 300});
    }
    if (slow_frames_left_ > 0) {
      --slow_frames_left_;
      latest_us_ += slow_step_us_;
    } else if (random_.Chance(0.01)) {
      latest_us_ += OneOf<int64_t>({400'000, 70'000'000, int64_t{1} << 44});
    } else {
      latest_us_ += honest_step_us;
    }
    const int64_t step_back_us = random_.Chance(0.03) ? OneOf<int64_t>({1, 20'000, 1'000'000}) : 0;
    return latest_us_ - step_back_us;
  }

  void Flood(v1::Frame& frame) {
    const v1::Command command = frame.commands(0);
    for (uint32_t copies = random_.Below(300); copies > 0; --copies) {
      *frame.add_commands() = command;
    }
  }

  void SpawnCrowd(v1::Frame& frame) {
    crowd_ = random_.Below(60);
    for (uint32_t i = random_.Below(1000); i > 0; --i) {
      v1::Spawn& spawn = *frame.add_spawns();
      spawn.set_actor_id(kFirstOfCrowd + i % 300);
      spawn.set_archetype("fighter");
    }
  }

  void Fling(v1::Pose& pose) {
    if (pose.bones().empty() || random_.Chance(0.3)) {
      pose.mutable_position()->set_y(Extreme());
    } else {
      const auto index = static_cast<int>(random_.Below(pose.bones_size()));
      pose.set_bones(index, static_cast<float>(Extreme()));
    }
  }

  void Exaggerate(v1::Command& command) {
    if (command.has_fire()) {
      command.mutable_fire()->set_speed_scale(Extreme());
      command.mutable_fire()->set_damage_scale(Extreme());
    } else if (command.query().has_overlap()) {
      command.mutable_query()->mutable_overlap()->set_radius(Extreme());
    } else {
      command.set_client_time_us(
          OneOf({INT64_MIN, INT64_MAX, -(int64_t{1} << 53), int64_t{1} << 53}));
    }
  }

  Random random_;
  int64_t latest_us_ = 0;
  uint32_t slow_frames_left_ = 0;
  int64_t slow_step_us_ = 0;
  uint32_t crowd_ = 0;
};

}  // namespace

v1::SimulateRequest HostileMatch(const RandomMatchPlan& plan) {
  v1::SimulateRequest match = RandomMatch(plan);
  Saboteur saboteur(plan.seed);
  saboteur.ChooseLimits(*match.mutable_setup()->mutable_limits());
  int64_t honest_us = 0;
  for (v1::Frame& frame : *match.mutable_frames()) {
    const int64_t step_us = frame.time_us() - honest_us;
    honest_us = frame.time_us();
    saboteur.Spoil(frame, step_us);
  }
  return match;
}

}  // namespace hindsight
