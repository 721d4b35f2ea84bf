#include "service/engine/match/warnings.h"

#include <algorithm>
#include <cstdlib>

#include "absl/strings/str_cat.h"
#include "service/engine/state/refusal.h"
#include "service/formats/packed_pose_reader.h"

namespace hindsight {
namespace {

// How much evidence a warning needs. results.proto states these.
constexpr uint64_t kFramesWithoutPose = 30;
constexpr uint32_t kClockStepsJudged = 12;
constexpr uint32_t kImplausibleClockSteps = 8;
constexpr uint64_t kFramesWithoutClock = 30;
constexpr int32_t kFewestBonesThatSpread = 5;
constexpr uint32_t kAttacksInARow = 5;

// Values outside these ranges suggest the wrong unit or the wrong clock.
constexpr int64_t kMaxPlausibleAgeUs = 5'000'000;
constexpr int64_t kMinPlausibleStepUs = 500;
constexpr int64_t kMaxPlausibleStepUs = 2'000'000;
constexpr double kMinPlausibleSkeletonMeters = 0.05;
constexpr double kMaxPlausibleSkeletonMeters = 20;

const char* RemedyFor(v1::Rewind::Limit limit) {
  switch (limit) {
    case v1::Rewind::LIMIT_FUTURE:
      return "send the moment that the client drew, and not its estimate of the present";
    case v1::Rewind::LIMIT_WINDOW:
      return "check that client_time_us is the moment drawn, in microseconds; then send latency, "
             "or raise max_rewind_ms";
    case v1::Rewind::LIMIT_LATENCY:
      return "check that client_time_us is in microseconds; latency must have the whole round trip "
             "and the interpolation delay, in microseconds";
    default:
      return "a player's stamps must not go backwards";
  }
}

class Examiner {
 public:
  Examiner(const Scene& scene, const MatchClock& clock, Symptoms& symptoms, v1::FrameResult& result)
      : scene_(scene), clock_(clock), symptoms_(symptoms), result_(result) {}

  void CheckFrameClock(int64_t step_us) {
    // A pause says nothing about the unit.
    if (symptoms_.clock_steps >= kClockStepsJudged || step_us == 0) return;
    ++symptoms_.clock_steps;
    if (step_us < kMinPlausibleStepUs) ++symptoms_.short_clock_steps;
    if (step_us > kMaxPlausibleStepUs) ++symptoms_.long_clock_steps;
    if (std::max(symptoms_.short_clock_steps, symptoms_.long_clock_steps) <
        kImplausibleClockSteps) {
      return;
    }
    Warn(v1::Warning::KIND_FRAME_CLOCK, "frames are ", step_us,
         " microseconds apart on the match clock; time_us looks like ", LikelyUnit(step_us),
         ", and must be microseconds");
  }

  void CheckForMissingPoses() {
    if (clock_.frame_index % kFramesWithoutPose != 0 || HasWarned(v1::Warning::KIND_NO_POSES)) {
      return;
    }
    // The lowest, since no result may depend on slots.
    std::optional<uint32_t> unposed_id;
    for (const auto& [id, slot] : scene_.actors().slots_by_id()) {
      if (LacksPose(scene_.actors()[slot])) unposed_id = std::min(id, unposed_id.value_or(id));
    }
    if (!unposed_id) return;
    Warn(v1::Warning::KIND_NO_POSES, "actor ", *unposed_id,
         " has been spawned but no poses sent, so it cannot shoot or be hit; send a Pose with each "
         "spawn, and in every frame in which the actor moves");
  }

  void CheckUnits(const v1::Frame& frame) {
    // Looking costs a pass over the poses, which a game that sends no bones would pay for ever.
    constexpr uint64_t kFramesBetweenLooks = 16;
    const bool is_due = clock_.frame_index < kFramesBetweenLooks || !frame.spawns().empty() ||
                        clock_.frame_index % kFramesBetweenLooks == 0;
    if (symptoms_.has_judged_bones || !is_due) return;
    for (const v1::Pose& pose : frame.poses()) {
      if (!pose.bones().empty()) JudgeBonesOf(pose.actor_id());
    }
    packed::Reader reader(frame.packed_poses());
    while (const std::optional<packed::Pose> pose = reader.Next()) {
      if (!pose->bones.empty()) JudgeBonesOf(pose->actor_id);
    }
  }

  void CheckCommand(const v1::Command& command, const v1::Verdict& verdict) {
    if (command.has_fire()) CheckForMissingClock();
    if (!verdict.has_rewind()) return;
    const int64_t age_us = clock_.now_us - verdict.rewind().asked_us();
    if (command.has_client_time_us() && std::abs(age_us) > kMaxPlausibleAgeUs) {
      Warn(v1::Warning::KIND_CLIENT_CLOCK, "command ", command.id(), " is stamped ",
           Seconds(std::abs(age_us)), " seconds ", age_us > 0 ? "before" : "after",
           " its frame; client_time_us must be in microseconds on the same clock as the frame's "
           "time_us, and not the client's own clock");
    } else if (command.has_fire() || command.has_activate() || command.has_sweep()) {
      CheckClamp(command, verdict.rewind());
    }
    if (command.has_fire()) CheckOrigin(verdict);
  }

 private:
  static const char* LikelyUnit(int64_t step_us) {
    if (step_us == 1) return "seconds";
    return step_us < kMinPlausibleStepUs ? "milliseconds" : "nanoseconds";
  }

  // A lobby may wait at 0, but nobody fires in it.
  void CheckForMissingClock() {
    const bool has_moved = symptoms_.clock_steps > 0 || clock_.now_us != 0;
    if (has_moved || clock_.frame_index < kFramesWithoutClock) return;
    Warn(v1::Warning::KIND_FRAME_CLOCK, "time_us has been 0 for ", clock_.frame_index,
         " frames; give each frame its time on the match clock, in microseconds");
  }

  bool LacksPose(const Actor& actor) const {
    const Body& body = ArchetypeOf(scene_.rules(), actor).rig->body;
    const bool has_body = !body.hitboxes().empty() || body.bone_count() > 0;
    return has_body && actor.alive() &&
           clock_.frame_index - actor.spawn_frame >= kFramesWithoutPose &&
           !scene_.PoseAt(actor, clock_.now_us);
  }

  void JudgeBonesOf(uint32_t actor_id) {
    const Actor* actor = scene_.actors().Find(actor_id);
    if (symptoms_.has_judged_bones || actor == nullptr) return;
    const ArchetypeRules& archetype = ArchetypeOf(scene_.rules(), *actor);
    const std::optional<PosedBody> pose = scene_.PoseAt(*actor, clock_.now_us);
    if (archetype.obstacle || !pose) return;
    const int32_t bone_count = archetype.rig->body.bone_count();
    double reach = 0;
    for (int32_t bone = 0; bone < bone_count; ++bone) {
      reach = std::max(reach, Length(pose->BoneInRoot(bone).position));
    }
    const double units_per_meter = scene_.rules().units_per_meter;
    const double meters = reach * pose->scale() / units_per_meter;
    const bool is_small = meters < kMinPlausibleSkeletonMeters;
    // A few bones may well lie at the root, and any number before the game has animated them.
    if (reach == 0 || (is_small && bone_count < kFewestBonesThatSpread)) return;
    symptoms_.has_judged_bones = true;
    if (!is_small && meters <= kMaxPlausibleSkeletonMeters) return;
    Warn(v1::Warning::KIND_UNITS, "a bone is ", meters,
         " metres from its root, going by the ruleset's units_per_meter of ", units_per_meter,
         "; check that poses and rules use the same units, and that bones are relative to the root "
         "and not the world");
  }

  void CheckClamp(const v1::Command& command, const v1::Rewind& rewind) {
    const bool is_stamped = command.has_client_time_us() || command.has_latency();
    if (!is_stamped || rewind.limit() == v1::Rewind::LIMIT_MATCH_START) return;
    if (rewind.limit() == v1::Rewind::LIMIT_UNSPECIFIED) {
      symptoms_.clamped_in_a_row = 0;
      return;
    }
    ++symptoms_.clamped_in_a_row;
    if (symptoms_.clamped_in_a_row != kAttacksInARow) return;
    const int64_t age_us = clock_.now_us - rewind.asked_us();
    Warn(v1::Warning::KIND_CLAMPED, "attacks keep being clamped: command ", command.id(),
         " is stamped ", Milliseconds(std::abs(age_us)), age_us > 0 ? " before" : " after",
         " its frame, and ", v1::Rewind::Limit_Name(rewind.limit()), " gave it a rewind of ",
         Milliseconds(clock_.now_us - rewind.used_us()), "; ", RemedyFor(rewind.limit()));
  }

  void CheckOrigin(const v1::Verdict& verdict) {
    if (verdict.outcome() == v1::OUTCOME_ACCEPTED) symptoms_.bad_origins_in_a_row = 0;
    if (verdict.outcome() != v1::OUTCOME_BAD_ORIGIN) return;
    ++symptoms_.bad_origins_in_a_row;
    if (symptoms_.bad_origins_in_a_row != kAttacksInARow) return;
    Warn(v1::Warning::KIND_ORIGINS, "shots keep being refused: ", verdict.detail(),
         "; check the archetype's eye and the ruleset's units_per_meter");
  }

  bool HasWarned(v1::Warning::Kind kind) const {
    return (symptoms_.warned_kinds & (1U << kind)) != 0;
  }

  template <typename... Words>
  void Warn(v1::Warning::Kind kind, const Words&... words) {
    if (HasWarned(kind)) return;
    symptoms_.warned_kinds |= 1U << kind;
    v1::Warning& warning = *result_.add_warnings();
    warning.set_kind(kind);
    warning.set_detail(absl::StrCat(words...));
  }

  const Scene& scene_;
  const MatchClock& clock_;
  Symptoms& symptoms_;
  v1::FrameResult& result_;
};

}  // namespace

void AddWarnings(const Scene& scene, const MatchClock& clock, int64_t step_us,
                 const v1::Frame& frame, Symptoms& symptoms, v1::FrameResult& result) {
  HINDSIGHT_ASSERT(result.verdicts_size() == frame.commands_size());
  Examiner examiner(scene, clock, symptoms, result);
  examiner.CheckFrameClock(step_us);
  examiner.CheckForMissingPoses();
  examiner.CheckUnits(frame);
  for (int i = 0; i < frame.commands_size(); ++i) {
    examiner.CheckCommand(frame.commands(i), result.verdicts(i));
  }
}

}  // namespace hindsight
