#include "client_sdk/src/core/advisor.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "service/base/time.h"
#include "service/formats/packed_pose.h"

namespace hindsight::sdk {
namespace {

// How much evidence a warning needs.
constexpr uint64_t kFramesToJudgeBy = 30;
constexpr int kFewestBonesToJudgeBy = 5;
constexpr int kBadOriginsToJudgeBy = 5;

// Values outside these ranges suggest the wrong unit or the wrong clock.
constexpr double kMaxPlausibleAgeUs = 5e6;
constexpr double kMinPlausibleStepUs = 500;
constexpr double kMaxPlausibleStepUs = 2e6;
constexpr double kMinPlausibleSkeletonMeters = 0.05;
constexpr double kMaxPlausibleSkeletonMeters = 20;

// The unit that a game is probably using, given an implausible step between its frames.
const char* LikelyTimeUnit(double step_us) {
  if (step_us < 1) return "seconds";
  if (step_us < kMinPlausibleStepUs) return "milliseconds";
  return "nanoseconds";
}

}  // namespace

void Advisor::WarnOnce(Topic topic, const std::string& message) {
  if (warned_.insert(topic).second) log_(Severity::kWarning, message);
}

void Advisor::Observe(const v1::Ruleset& ruleset) {
  units_per_meter_ = ruleset.has_units_per_meter() ? ruleset.units_per_meter() : 1;
  CheckUnits();
}

void Advisor::Observe(const v1::Frame& frame) {
  CheckFrameClock(frame.time_us());
  if (!frame.spawns().empty()) spawned_ = true;
  if (!frame.poses().empty() || !frame.packed_poses().empty()) posed_ = true;
  if (spawned_ && !posed_) ++frames_without_poses_;
  if (frames_without_poses_ == kFramesToJudgeBy) {
    WarnOnce(
        Topic::kNoPoses,
        "actors have been spawned but no poses sent, so nobody can shoot or be hit; add a Pose for "
        "each moving actor to every frame");
  }
  if (skeleton_size_ > 0) return;
  const auto skeletal =
      std::find_if(frame.poses().begin(), frame.poses().end(), [](const v1::Pose& pose) {
        return pose.bones_size() >= packed::kFloatsPerBone * kFewestBonesToJudgeBy;
      });
  if (skeletal == frame.poses().end()) return;
  const auto& bones = skeletal->bones();
  for (int i = 0; i + packed::kFloatsPerBone <= bones.size(); i += packed::kFloatsPerBone) {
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
  if (step_us >= kMinPlausibleStepUs && step_us <= kMaxPlausibleStepUs) return;
  WarnOnce(Topic::kFrameClock,
           absl::StrCat("frames are ", step_us,
                        " microseconds apart on the match clock; time_us looks like ",
                        LikelyTimeUnit(step_us), ", and must be microseconds"));
}

void Advisor::CheckUnits() {
  if (units_per_meter_ == 0 || skeleton_size_ == 0) return;
  const double meters = skeleton_size_ / units_per_meter_;
  if (meters >= kMinPlausibleSkeletonMeters && meters <= kMaxPlausibleSkeletonMeters) return;
  WarnOnce(Topic::kUnits,
           absl::StrCat("a bone is ", meters,
                        " metres from its root, going by the ruleset's units_per_meter of ",
                        units_per_meter_,
                        "; check that poses and rules use the same units, and that "
                        "bones are relative to the root and not the world"));
}

void Advisor::Observe(const v1::FrameResult& result) {
  for (const v1::Problem& problem : result.problems()) {
    // A game may well report a death that the service has already seen.
    if (problem.kind() == v1::Problem::KIND_DEATH) continue;
    const std::string actor =
        problem.actor_id() != 0 ? absl::StrCat("actor ", problem.actor_id(), ": ") : "";
    WarnOnce(Topic::kSkipped,
             absl::StrCat(actor, problem.detail(), " (FrameResult.problems lists any more)"));
    break;
  }
  for (const v1::Verdict& verdict : result.verdicts()) {
    const auto age_us = static_cast<double>(result.time_us() - verdict.rewind().asked_us());
    if (verdict.has_rewind() && std::abs(age_us) > kMaxPlausibleAgeUs) {
      WarnOnce(Topic::kClientClock,
               absl::StrCat("command ", verdict.command_id(), " is stamped ",
                            std::abs(age_us) / kUsPerSecond, " seconds ",
                            age_us > 0 ? "before" : "after",
                            " its frame; client_time_us must be in microseconds on the same "
                            "clock as the frame's time_us"));
    }
    if (verdict.outcome() == v1::OUTCOME_ACCEPTED && verdict.has_rewind()) {
      bad_origins_in_a_row_ = 0;
    }
    if (verdict.outcome() != v1::OUTCOME_BAD_ORIGIN) continue;
    ++bad_origins_in_a_row_;
    if (bad_origins_in_a_row_ == kBadOriginsToJudgeBy) {
      WarnOnce(Topic::kOrigins,
               absl::StrCat("shots keep being refused: ", verdict.detail(),
                            "; check the archetype's eye and the ruleset's units_per_meter"));
    }
  }
}

}  // namespace hindsight::sdk
