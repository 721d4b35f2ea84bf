#pragma once

#include <deque>
#include <functional>
#include <map>

#include "tools/replay/rerun.h"

namespace hindsight {

// Whether a limit that a player would notice has moved it.
inline bool WasClamped(const v1::Rewind& rewind) {
  return rewind.limit() != v1::Rewind::LIMIT_UNSPECIFIED &&
         rewind.limit() != v1::Rewind::LIMIT_MATCH_START;
}

// What a change of timing did to some attacks.
struct Tally {
  uint64_t misses = 0;
  uint64_t misses_that_hit = 0;
  uint64_t hits = 0;
  uint64_t hits_that_miss = 0;
};

// Runs a sample of a match's attacks again, one at a time, under the timings that would mend it.
class Corrections {
 public:
  struct Plan {
    // Added to stamps. With 0, that is not tried.
    int64_t shift_us = 0;
    // Of the whole match, so that the sample is spread over it.
    uint64_t attack_count = 0;
    // Whether to try a player's clamped attacks at the times that they asked for.
    std::function<bool(uint32_t)> lifts_limits;
  };
  // Before the first frame.
  Corrections(const Match& match, Plan plan) : plan_(std::move(plan)), past_(match) {}

  // After each frame, and after the last.
  void Add(const Match& match, const v1::Frame& frame, const v1::FrameResult& result);
  void Finish() { RunDue(/*is_at_end=*/true); }

  const Tally& shifted() const { return shifted_; }
  // By player.
  const std::map<uint32_t, Tally>& lifted() const { return lifted_; }

 private:
  struct Trial {
    CommandPlace place;
    uint32_t player_id = 0;
    int64_t stamp_us = 0;
    bool shifts = false;
    bool lifts = false;
  };

  void RunDue(bool is_at_end);

  const Plan plan_;
  RecentPast past_;
  uint64_t attacks_seen_ = 0;
  std::map<uint32_t, uint64_t> lifts_by_player_;
  std::deque<Trial> trials_;
  Tally shifted_;
  std::map<uint32_t, Tally> lifted_;
};

}  // namespace hindsight
