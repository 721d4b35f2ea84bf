#pragma once

#include <chrono>
#include <functional>
#include <vector>

#include "hindsight/client.h"
#include "tools/bots/bot_match.h"

namespace hindsight {

// A histogram with logarithmic buckets: percentiles to 1%, in memory that does not grow with a run.
class Latencies {
 public:
  void Add(std::chrono::nanoseconds latency);
  uint64_t count() const { return count_; }
  double PercentileMs(double percent) const;

 private:
  std::vector<uint64_t> buckets_;
  uint64_t count_ = 0;
};

struct LoadTotals {
  double seconds = 0;
  uint64_t frames_sent = 0;
  // Frames that were sent over a tick ago and have no answer yet.
  uint64_t frames_overdue = 0;
  uint64_t commands = 0;
  uint64_t refusals = 0;
  uint64_t hits = 0;
  uint64_t resumes = 0;
  // From when a frame was due, not from when it went, so that a stall counts against every frame
  // that it delayed.
  Latencies round_trips;
  Latencies submit_costs;
};

struct LoadPlan {
  v1::MatchSetup setup;
  uint32_t matches = 1;
  BotMatch::Options bots;
  double seconds = 10;
  // Each may be unset. The first is called about once a second.
  std::function<void(const LoadTotals&)> on_progress;
  std::function<void(const BotMatch&, const v1::FrameResult&)> on_result;
};

// Plays bot matches in real time, staggered across the tick, and never waits for one result before
// sending the next frame. It fails if any match does.
absl::StatusOr<LoadTotals> RunOpenLoop(const sdk::Client& client, const LoadPlan& plan);

}  // namespace hindsight
