#include "client_sdk/src/core/advisor.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"

namespace hindsight::sdk {
namespace {

constexpr uint64_t kFramesToJudgeBy = 30;
constexpr int kFewestBonesToJudgeBy = 5;
constexpr int kBadOriginsToJudgeBy = 5;
constexpr double kFarOffUs = 5e6;

}  // namespace

void Advisor::Say(Topic topic, const std::string& message) {
  if (said_.insert(topic).second) log_(Severity::kWarning, message);
}

void Advisor::Saw(const v1::Ruleset& ruleset) {
  units_per_meter_ = ruleset.has_units_per_meter() ? ruleset.units_per_meter() : 1;
  CheckUnits();
}

void Advisor::Saw(const v1::Frame& frame) {
  CheckFrameClock(frame.time_us());
  spawned_ |= !frame.spawns().empty();
  posed_ |= !frame.poses().empty() || !frame.packed_poses().empty();
  if (spawned_ && !posed_) ++frames_without_poses_;
  if (frames_without_poses_ == kFramesToJudgeBy) {
    Say(Topic::kNoPoses,
        "actors have been spawned but no poses sent, so nobody can shoot or be hit; add a Pose for "
        "each moving actor to every frame");
  }
  if (skeleton_size_ > 0) return;
  const auto skeletal = std::find_if(
      frame.poses().begin(), frame.poses().end(),
      [](const v1::Pose& pose) { return pose.bones_size() >= 7 * kFewestBonesToJudgeBy; });
  if (skeletal == frame.poses().end()) return;
  const auto& bones = skeletal->bones();
  for (int i = 0; i + 6 < bones.size(); i += 7) {
    skeleton_size_ =
        std::max<double>(skeleton_size_, std::hypot(bones[i], bones[i + 1], bones[i + 2]));
  }
  CheckUnits();
}

void Advisor::CheckFrameClock(int64_t time_us) {
  if (frames_ == 0) first_time_us_ = time_us;
  const uint64_t frames_before = frames_;
  ++frames_;
  if (frames_before != kFramesToJudgeBy) return;
  const double step_us =
      (static_cast<double>(time_us) - static_cast<double>(first_time_us_)) / kFramesToJudgeBy;
  if (step_us >= 500 && step_us <= 2e6) return;
  Say(Topic::kFrameClock,
      absl::StrCat("frames are ", step_us,
                   " microseconds apart on the match clock; time_us looks like ",
                   step_us < 1     ? "seconds"
                   : step_us < 500 ? "milliseconds"
                                   : "nanoseconds",
                   ", and must be microseconds"));
}

void Advisor::CheckUnits() {
  if (units_per_meter_ == 0 || skeleton_size_ == 0) return;
  const double meters = skeleton_size_ / units_per_meter_;
  if (meters >= 0.05 && meters <= 20) return;
  Say(Topic::kUnits,
      absl::StrCat("a bone is ", meters,
                   " metres from its root, going by the ruleset's units_per_meter of ",
                   units_per_meter_,
                   "; check that poses and rules use the same units, and that "
                   "bones are relative to the root and not the world"));
}

void Advisor::Saw(const v1::FrameResult& result) {
  for (const v1::Problem& problem : result.problems()) {
    // A game may well report a death that the service has already seen.
    if (problem.kind() == v1::Problem::KIND_DEATH) continue;
    Say(Topic::kSkipped, absl::StrCat("actor ", problem.actor_id(), ": ", problem.detail(),
                                      " (FrameResult.problems lists any more)"));
    break;
  }
  for (const v1::Verdict& verdict : result.verdicts()) {
    const auto age_us = static_cast<double>(result.time_us() - verdict.rewind().asked_us());
    if (verdict.has_rewind() && std::abs(age_us) > kFarOffUs) {
      Say(Topic::kClientClock,
          absl::StrCat("command ", verdict.command_id(), " is stamped ", std::abs(age_us) / 1e6,
                       " seconds ", age_us > 0 ? "before" : "after",
                       " its frame; client_time_us must be in microseconds on the same "
                       "clock as the frame's time_us"));
    }
    if (verdict.outcome() == v1::OUTCOME_ACCEPTED && verdict.has_rewind())
      bad_origins_in_a_row_ = 0;
    if (verdict.outcome() != v1::OUTCOME_BAD_ORIGIN) continue;
    ++bad_origins_in_a_row_;
    if (bad_origins_in_a_row_ == kBadOriginsToJudgeBy) {
      Say(Topic::kOrigins,
          absl::StrCat("shots keep being refused: ", verdict.detail(),
                       "; check the archetype's eye and the ruleset's units_per_meter"));
    }
  }
}

}  // namespace hindsight::sdk
