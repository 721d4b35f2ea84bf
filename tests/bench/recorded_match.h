// The benchmark's workloads: bot matches of the sample rulesets as they ship, at 64 Hz.
#pragma once

#include <string>
#include <vector>

#include "hindsight/v1/frame.pb.h"
#include "service/engine/state/config.h"
#include "service/engine/state/trace.h"

namespace hindsight {

inline constexpr int kTicksPerSecond = 64;
inline constexpr int64_t kTickUs = 1'000'000 / kTicksPerSecond;
// By then history is full, and the bots have met. Nothing before is timed.
inline constexpr int kWarmTicks = 2 * kTicksPerSecond;

inline constexpr const char* kRulesets[] = {"shooter", "deathmatch", "heroes", "rpg", "duel"};

// How many play, and where.
struct Crowd {
  const char* name;
  uint32_t bots;
  // Otherwise they play in the sample arena, however many they are.
  bool field_grows;
};
// With 64, the field is the sample arena too.
inline constexpr Crowd kTen = {"10", 10, true};
inline constexpr Crowd kSixtyFour = {"64", 64, true};
inline constexpr Crowd kSixHundredForty = {"640", 640, true};
inline constexpr Crowd kDenseCrowd = {"crowd", 640, false};

struct MatchPlan {
  std::string ruleset;
  Crowd crowd;
  bool by_bones = false;
  int ticks = 0;
  uint64_t seed = 1;
};

struct RecordedMatch {
  MatchConfig config;
  // Encoded, as a server gets them.
  std::vector<std::string> frames;
  // These three are means, of the frames after the warm ones.
  double frame_bytes = 0;
  double result_bytes = 0;
  double engine_us = 0;
};

class MatchWatcher : public TraceObserver {
 public:
  // Before it is played.
  virtual void OnFrame(const v1::Frame& frame) = 0;
};

RecordedMatch Record(const MatchPlan& plan, MatchWatcher* watcher = nullptr);

// Plays it again, and gives what `engine_us` would be.
double TimeReplay(const RecordedMatch& recorded);

}  // namespace hindsight
