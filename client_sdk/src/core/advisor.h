#pragma once

#include <set>

#include "hindsight/client.h"

namespace hindsight::sdk {

// Watches the start of a match for the mistakes of a first integration, and names each once.
class Advisor {
 public:
  // `log` must outlive it.
  explicit Advisor(const LogHook& log) : log_(log) {}

  void Observe(const v1::Ruleset& ruleset);
  void Observe(const v1::Frame& frame);
  void Observe(const v1::FrameResult& result);

 private:
  enum class Topic { kNoPoses, kFrameClock, kClientClock, kUnits, kSkipped, kOrigins };

  void WarnOnce(Topic topic, const std::string& message);
  void CheckFrameClock(int64_t time_us);
  void CheckUnits();

  const LogHook& log_;
  std::set<Topic> warned_;
  uint64_t frames_ = 0;
  int64_t first_time_us_ = 0;
  uint64_t frames_without_poses_ = 0;
  bool spawned_ = false;
  bool posed_ = false;
  // Each is 0 until it is known.
  double units_per_meter_ = 0;
  double skeleton_size_ = 0;
  int bad_origins_in_a_row_ = 0;
};

}  // namespace hindsight::sdk
