// Where players aimed, against where their opponents were at times around each stamp.
#pragma once

#include <array>
#include <deque>
#include <map>
#include <vector>

#include "tools/replay/attacks.h"

namespace hindsight {

struct AimedAttack {
  static constexpr int kStepMs = 5;
  static constexpr int kStepsEachWay = 80;
  // By step from the stamp, earliest first: how many metres to one side of the aim an opponent was.
  using Offsets = std::array<float, 2 * kStepsEachWay + 1>;

  uint32_t player_id = 0;
  // The seconds by which a player might lead that opponent, for a projectile. Otherwise 0.
  std::vector<float> lead_seconds;
  std::vector<Offsets> opponents;
};

class AimLog {
 public:
  // After each frame.
  void Add(const Match& match, const v1::Frame& frame, const v1::FrameResult& result);

  // Rays and swings, which need no lead; and projectiles. Each has the match's first few thousand.
  const std::vector<AimedAttack>& direct() const { return direct_; }
  const std::vector<AimedAttack>& led() const { return led_; }

 private:
  // Of one life's root, oldest first.
  using Trail = std::deque<std::pair<int64_t, Vec3>>;

  void FollowRoots(const Match& match);
  void AddAttack(const Match& match, const v1::Command& command, const v1::Verdict& verdict);

  // By serial.
  std::map<uint64_t, Trail> trails_;
  std::vector<AimedAttack> direct_;
  std::vector<AimedAttack> led_;
};

}  // namespace hindsight
