#include "service/engine/match/match.h"

#include <algorithm>

#include "service/base/status_macros.h"
#include "service/engine/attacks/melee.h"
#include "service/engine/attacks/projectiles.h"
#include "service/engine/match/changes.h"
#include "service/engine/match/commands.h"
#include "service/engine/match/lives.h"
#include "service/engine/match/memory.h"
#include "service/engine/match/run_timers.h"
#include "service/engine/match/state_digest.h"

namespace hindsight {

namespace {

void RunCommands(FrameContext& context, const v1::Frame& frame) {
  for (const v1::Command& command : frame.commands()) {
    if (!context.budget.Charge(kCommandCost)) return;
    const uint64_t first_projectile = context.projectiles.next_id();
    const size_t first_swing = context.swings.size();
    RunCommand(context, command);
    // Whatever the command set going catches up with the present before the next one.
    RunTimers(context);
    AdvanceProjectiles(context, first_projectile);
    AdvanceSwings(context, first_swing);
  }
}

}  // namespace

Match::Match(MatchConfig config)
    : config_(std::move(config)), history_(MemoryLimitBytes(config_)) {}

absl::Status Match::Step(const v1::Frame& frame, v1::FrameResult& result, TraceObserver* observer) {
  HINDSIGHT_ASSERT(result.ByteSizeLong() == 0);
  if (failure_.ok()) failure_ = CheckFrame(frame);
  RETURN_IF_ERROR(failure_);
  AdvanceClock(frame.time_us());
  actors_.ClearHurt();
  pool_use_before_ = projectiles_.pool_use();

  FrameContext context{.config = config_,
                       .rules = rules(),
                       .scene = scene_,
                       .clock = clock(),
                       .actors = actors_,
                       .projectiles = projectiles_,
                       .swings = state_.swings,
                       .results = {rules(), result, observer}};
  ApplyLives(context, history_, frame);
  IngestPoses(context, frame);
  RunTimers(context);
  AdvanceProjectiles(context, 0);
  AdvanceSwings(context, 0);
  RunCommands(context, frame);
  failure_ = context.budget.status();
  RETURN_IF_ERROR(failure_);

  if (config_.resumable) {
    state_.digest = NextStateDigest(state_, actors_.changed(), result);
    result.set_state_digest(state_.digest);
  }
  ReportChanges(context, pool_use_before_);
  result.set_frame_index(state_.next_frame_index);
  result.set_time_us(state_.now_us);
  ++state_.next_frame_index;
  next_refill_index_ = state_.next_frame_index;
  return absl::OkStatus();
}

absl::Status Match::CheckFrame(const v1::Frame& frame) const {
  if (refills_needed() > 0) {
    return absl::InvalidArgumentError(
        absl::StrCat("a frame came while the resume still needed ", refills_needed(), " refills"));
  }
  if (!IsValidTime(frame.time_us())) {
    return absl::InvalidArgumentError(absl::StrCat("the time of frame ", state_.next_frame_index,
                                                   ", ", frame.time_us(), " us, is beyond 2^53"));
  }
  if (state_.next_frame_index > 0 && frame.time_us() < state_.now_us) {
    return absl::InvalidArgumentError(
        absl::StrCat("the time of frame ", state_.next_frame_index, ", ", frame.time_us(),
                     " us, is before the last one's, ", state_.now_us, " us"));
  }
  const uint32_t max_commands = config_.limits.max_frame_commands();
  if (static_cast<uint32_t>(frame.commands_size()) > max_commands) {
    return LimitReached(absl::StrCat("one frame has ", frame.commands_size(), " commands"),
                        "max-frame-commands", max_commands);
  }
  return absl::OkStatus();
}

void Match::AdvanceClock(int64_t time_us) {
  if (state_.next_frame_index == 0) {
    state_.start_us = time_us;
    state_.now_us = time_us;
  } else if (time_us == state_.now_us) {
    return;
  }
  state_.previous_us = state_.now_us;
  state_.now_us = time_us;
  if (config_.resumable) MarkFrame();
}

void Match::MarkFrame() {
  marks_.push_back({state_.next_frame_index, state_.now_us, state_.previous_us});
  while (marks_[first_mark_].time_us <= clock().horizon_us) ++first_mark_;
  if (2 * first_mark_ < marks_.size()) return;
  marks_.erase(marks_.begin(), marks_.begin() + first_mark_);
  first_mark_ = 0;
}

IngestRules Match::IngestRulesAfter(int64_t previous_frame_us) const {
  return {clock().horizon_us, previous_frame_us, rules().fairness.max_pose_gap_us};
}

void Match::IngestPoses(FrameContext& context, const v1::Frame& frame) {
  const auto report = [&](uint32_t actor_id, absl::string_view cause) {
    if (!context.budget.Charge(kProblemCost)) return;
    context.results.AddProblem(v1::Problem::KIND_POSE, actor_id,
                               absl::StrCat("pose skipped: ", cause));
  };
  const PoseIngest ingest{
      rules(), actors_, actors_.slots_by_id(), IngestRulesAfter(state_.previous_us),
      report,  history_};
  const bool fits = ingest.Run(frame);
  if (!fits || memory_bytes() > MemoryLimitBytes(config_)) {
    context.budget.Exceed(OutOfMemory(config_));
  }
}

size_t Match::memory_bytes() const {
  return MemoryBytes(rules(), actors_, history_) +
         (marks_.size() - first_mark_) * sizeof(FrameMark);
}

void Match::Validate() const {
  actors_.Validate();
  history_.Validate();
}

Snapshot Match::TakeSnapshot() const {
  HINDSIGHT_ASSERT(config_.resumable && first_mark_ < marks_.size());
  return {.state = state_,
          .refill_frame_index = marks_[first_mark_].index,
          .before_refill_us = marks_[first_mark_].previous_us,
          .anchors = TakeAnchors(state_, history_, clock().horizon_us)};
}

absl::Status Match::Restore(Snapshot snapshot) {
  HINDSIGHT_ASSERT(state_.next_frame_index == 0);
  RETURN_IF_ERROR(CheckSnapshot(config_, snapshot));
  state_ = std::move(snapshot.state);
  actors_.Reindex();
  projectiles_.Recount();
  for (const Actor& actor : actors_.all()) {
    if (actor.is_free()) continue;
    history_.Open(actors_.SlotOf(actor), &ArchetypeOf(rules(), actor).rig->body);
    unborn_.push_back(actors_.SlotOf(actor));
  }
  std::sort(unborn_.begin(), unborn_.end(),
            [&](Slot a, Slot b) { return actors_[a].serial > actors_[b].serial; });
  next_refill_index_ = snapshot.refill_frame_index;
  refill_time_us_ = snapshot.before_refill_us;
  return RestoreAnchors(config_, state_, snapshot.anchors, history_);
}

absl::Status Match::Refill(const v1::Frame& frame) {
  RETURN_IF_ERROR(failure_);
  const int64_t time_us = frame.time_us();
  const int64_t earliest_us = refills_needed() == 1 ? state_.now_us : clock().horizon_us + 1;
  if (refills_needed() == 0 || time_us < std::max(earliest_us, refill_time_us_) ||
      time_us > state_.now_us) {
    return absl::InvalidArgumentError(absl::StrCat("a refill with the time ", time_us,
                                                   " us is not one that the checkpoint asked for"));
  }
  if (marks_.empty() || time_us != refill_time_us_) {
    marks_.push_back({next_refill_index_, time_us, refill_time_us_});
    refill_time_us_ = time_us;
  }
  FollowLivesInRefill(frame);

  // Bad poses were reported when the frame was first played.
  const auto ignore = [](uint32_t /*actor_id*/, absl::string_view /*cause*/) {};
  const PoseIngest ingest{rules(),       actors_,
                          refill_slots_, IngestRulesAfter(marks_.back().previous_us),
                          ignore,        history_};
  const bool fits = ingest.Run(frame);
  if (!fits) failure_ = OutOfMemory(config_);
  ++next_refill_index_;
  if (refills_needed() == 0) refill_slots_ = {};
  return failure_;
}

// Gives each id the life that it had in that frame.
void Match::FollowLivesInRefill(const v1::Frame& frame) {
  while (!unborn_.empty() && actors_[unborn_.back()].spawn_frame <= next_refill_index_) {
    refill_slots_[actors_[unborn_.back()].id] = unborn_.back();
    unborn_.pop_back();
  }
  for (const uint32_t id : frame.despawns()) {
    const auto life = refill_slots_.find(id);
    if (life != refill_slots_.end() && actors_[life->second].gone_frame <= next_refill_index_) {
      refill_slots_.erase(life);
    }
  }
}

}  // namespace hindsight
