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
#include "service/engine/match/warnings.h"
#include "service/engine/state/limits.h"
#include "service/engine/state/source.h"

namespace hindsight {

namespace {

// Clocks that are corrected, or summed in floats, step back by less. A restart goes further.
constexpr int64_t kMaxStepBackUs = 1'000'000;

// In a pause or slow motion, the rewind window holds ever more frames. History is thinned each time
// that this many have gathered, which also spares the client from keeping them for a failover.
constexpr uint64_t kMaxRefillFrames = 256;

}  // namespace

Match::Match(MatchConfig config) : config_(std::move(config)) {}

absl::Status Match::Step(const v1::Frame& frame, v1::FrameResult& result, TraceObserver* observer) {
  HINDSIGHT_ASSERT(result.ByteSizeLong() == 0);
  if (failure_.ok()) failure_ = CheckFrame(frame);
  RETURN_IF_ERROR(failure_);
  const int64_t settled_us = state_.now_us;
  AdvanceClock(frame.time_us());
  actors_.ClearHurt();

  FrameContext context{.config = config_,
                       .rules = rules(),
                       .scene = scene_,
                       .clock = clock(),
                       .actors = actors_,
                       .projectiles = projectiles_,
                       .areas = areas_,
                       .swings = state_.swings,
                       .results = {rules(), result, observer}};
  areas_.Forget(context.clock.horizon_us);
  NotePoolUse(context, pool_use_before_);
  if (frame.time_us() < state_.now_us) {
    context.results.AddProblem(
        v1::Problem::KIND_TIME, 0,
        absl::StrCat("the frame's time is ", state_.now_us - frame.time_us(),
                     " us before the match's, and is held at ", state_.now_us, " us"));
  }
  ApplyLives(context, history_, frame);
  IngestPoses(context, frame, settled_us);
  ThinHistory(context);
  RunTimers(context);
  context.budget.BeginStage();
  RecallProjectilesMetLate(context);
  AdvanceProjectiles(context, 0);
  context.budget.BeginStage();
  AdvanceSwings(context, 0);
  CatchUpAreas(context);
  context.budget.BeginStage();
  RunCommands(context, frame);
  context.shortfalls.Report(config_.limits.max_frame_work(), context.results);
  const int64_t step_us = state_.next_frame_index == 0 ? 0 : state_.now_us - settled_us;
  AddWarnings(scene_, context.clock, step_us, frame, state_.symptoms, result);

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
  if (state_.next_frame_index > 0 && frame.time_us() < state_.now_us - kMaxStepBackUs) {
    return absl::InvalidArgumentError(
        absl::StrCat("the time of frame ", state_.next_frame_index, ", ", frame.time_us(),
                     " us, is over a second before the match's, ", state_.now_us,
                     " us; a clock that restarts needs a new match"));
  }
  return absl::OkStatus();
}

void Match::AdvanceClock(int64_t time_us) {
  if (state_.next_frame_index == 0) {
    state_.start_us = time_us;
    state_.now_us = time_us;
  } else if (time_us <= state_.now_us) {
    return;
  }
  state_.previous_us = state_.now_us;
  state_.now_us = time_us;
  if (state_.now_us - state_.previous_us > kLongestTickUs && !IsCatchingUp(state_)) {
    state_.hitch_from_us = state_.previous_us;
    state_.hitch_to_us = state_.now_us;
  }
  marks_.push_back({state_.next_frame_index, state_.now_us, state_.previous_us});
  ForgetAnchoredFrames();
}

void Match::ForgetAnchoredFrames() {
  const int64_t anchored_us = AnchoredUntilUs(rules(), state_);
  std::erase_if(marks_, [&](const FrameMark& mark) { return mark.time_us <= anchored_us; });
}

IngestRules Match::IngestRulesAfter(int64_t previous_frame_us) const {
  return {clock().horizon_us, previous_frame_us, rules().fairness.max_pose_gap_us};
}

void Match::IngestPoses(FrameContext& context, const v1::Frame& frame, int64_t settled_us) {
  const auto report = [&](uint32_t actor_id, absl::string_view cause) {
    context.results.AddProblem(v1::Problem::KIND_POSE, actor_id,
                               absl::StrCat("pose skipped: ", cause));
  };
  const auto board = [&](uint32_t actor_id, uint32_t carrier_id) {
    Actor* carrier = actors_.Find(carrier_id);
    if (carrier != nullptr && carrier_id != actor_id) {
      carrier->is_carrier = true;
      return;
    }
    context.results.AddProblem(
        v1::Problem::KIND_CARRIER, actor_id,
        absl::StrCat("it rides nothing: its carrier, actor ", carrier_id,
                     carrier != nullptr ? ", is itself" : ", has not been spawned, or has left"));
  };
  IngestRules ingest_rules = IngestRulesAfter(state_.previous_us);
  // Only a projectile goes back over time that it has been through.
  if (!projectiles_.all().empty()) ingest_rules.settled_us = settled_us;
  const PoseIngest ingest{rules(), actors_, actors_.slots_by_id(), ingest_rules, report,
                          board,   history_};
  ingest.Run(frame, state_.now_us);
}

void Match::ThinHistory(FrameContext& context) {
  const int64_t horizon_us = context.clock.horizon_us;
  const bool is_slow_motion =
      !marks_.empty() && state_.next_frame_index - marks_.front().index >= kMaxRefillFrames;
  bool was_over_limit = is_slow_motion && memory_.ThinSlowMotion(horizon_us);
  was_over_limit |= memory_.Fit(horizon_us);
  if (was_over_limit) {
    context.results.AddProblem(
        v1::Problem::KIND_HISTORY, 0,
        DescribeLimit("the poses in the rewind window took too many MiB, and have been thinned",
                      "max-history-mib", config_.limits.max_history_mib()));
  }
  if (!is_slow_motion && !was_over_limit) return;
  ++thinnings_;
  state_.thinned_us = state_.now_us;
  ForgetAnchoredFrames();
}

void Match::Validate() const {
  actors_.Validate();
  history_.Validate();
}

void Match::AdoptState(MatchState state) {
  state_ = std::move(state);
  actors_.Reindex();
  projectiles_.Recount();
  areas_.Reindex();
}

std::unique_ptr<Match> Match::Fork(std::shared_ptr<const Rules> other_rules) const {
  HINDSIGHT_ASSERT(refills_needed() == 0 && other_rules->rigs.rows == rules().rigs.rows);
  MatchConfig config = config_;
  config.rules = std::move(other_rules);
  auto fork = std::make_unique<Match>(std::move(config));
  fork->AdoptState(state_);
  fork->history_.CopyFrom(history_);
  fork->failure_ = failure_;
  fork->marks_ = marks_;
  fork->next_refill_index_ = next_refill_index_;
  return fork;
}

Snapshot Match::TakeSnapshot() const {
  HINDSIGHT_ASSERT(config_.resumable && state_.next_frame_index > 0);
  const FrameMark first_refill =
      marks_.empty() ? FrameMark{state_.next_frame_index, state_.now_us, state_.now_us}
                     : marks_.front();
  return {.state = state_,
          .refill_frame_index = first_refill.index,
          .before_refill_us = first_refill.previous_us,
          .anchors = TakeAnchors(rules(), state_, history_)};
}

absl::Status Match::Restore(Snapshot snapshot) {
  HINDSIGHT_ASSERT(state_.next_frame_index == 0);
  RETURN_IF_ERROR(CheckSnapshot(config_, snapshot));
  AdoptState(std::move(snapshot.state));
  for (Projectile& projectile : projectiles_.all()) {
    if (projectile.source.is_fixed) continue;
    projectile.source = SourceOf(rules(), actors_.Find(projectile.credit), state_.now_us);
  }
  for (const Actor& actor : actors_.all()) {
    if (actor.is_free()) continue;
    history_.Open(actors_.SlotOf(actor), &ArchetypeOf(rules(), actor).rig->body);
    if (actor.gone_frame >= snapshot.refill_frame_index) unborn_.push_back(actors_.SlotOf(actor));
  }
  std::sort(unborn_.begin(), unborn_.end(),
            [&](Slot a, Slot b) { return actors_[a].serial > actors_[b].serial; });
  next_refill_index_ = snapshot.refill_frame_index;
  refill_time_us_ = snapshot.before_refill_us;
  return RestoreAnchors(config_, state_, std::move(snapshot.anchors), history_);
}

absl::Status Match::Refill(const v1::Frame& frame) {
  RETURN_IF_ERROR(failure_);
  const int64_t time_us = std::max(frame.time_us(), refill_time_us_);
  const int64_t earliest_us =
      refills_needed() == 1 ? state_.now_us : AnchoredUntilUs(rules(), state_) + 1;
  if (refills_needed() == 0 || frame.time_us() < refill_time_us_ - kMaxStepBackUs ||
      time_us < earliest_us || time_us > state_.now_us) {
    return absl::InvalidArgumentError(absl::StrCat("a refill with the time ", frame.time_us(),
                                                   " us is not one that the checkpoint asked for"));
  }
  if (marks_.empty() || time_us != refill_time_us_) {
    marks_.push_back({next_refill_index_, time_us, refill_time_us_});
    refill_time_us_ = time_us;
  }
  FollowLivesInRefill(frame);

  // Bad poses were reported, and carriers marked, when the frame was first played.
  const auto ignore = [](uint32_t /*actor_id*/, const auto& /*detail*/) {};
  const PoseIngest ingest{
      rules(), actors_, refill_slots_, IngestRulesAfter(marks_.back().previous_us),
      ignore,  ignore,  history_};
  ingest.Run(frame, time_us);
  // These poses fitted when they were first played, give or take the room that rings grow by.
  if (history_.bytes() > 2 * memory_.limit_bytes()) {
    failure_ =
        absl::InvalidArgumentError("the refills hold more poses than the match can have had");
  }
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
