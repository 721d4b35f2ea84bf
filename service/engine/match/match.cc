#include "service/engine/match/match.h"

#include "absl/container/inlined_vector.h"
#include "service/base/status_macros.h"
#include "service/engine/attacks/melee.h"
#include "service/engine/attacks/projectiles.h"
#include "service/engine/match/changes.h"
#include "service/engine/match/commands.h"
#include "service/engine/match/lives.h"
#include "service/engine/match/run_timers.h"

namespace hindsight {
namespace {

// With many matches on a core, each frame finds its actors gone from the cache. Asking for them all
// at once costs one trip to memory, and not one each.
constexpr int kCommandsAtOnce = 16;

void PrefetchCommanders(World& world, const v1::Frame& frame, int first) {
  absl::InlinedVector<const Actor*, kCommandsAtOnce> actors;
  for (int i = first; i < std::min(frame.commands_size(), first + kCommandsAtOnce); ++i) {
    if (const Actor* actor = world.Find(frame.commands(i).actor_id())) {
      Prefetch(actors.emplace_back(actor), sizeof(Actor));
    }
  }
  for (const Actor* actor : actors) actor->PrefetchLists();
}

}  // namespace

absl::Status Match::Step(const v1::Frame& frame, v1::FrameResult& result, TraceObserver* observer,
                         std::span<const ActorPose> first_poses) {
  if (world_.failure.ok()) world_.failure = CheckFrame(frame);
  RETURN_IF_ERROR(world_.failure);
  AdvanceClock(frame.time_us());
  world_.BeginFrame(&result, observer);
  result.set_frame_index(world_.state.next_frame_index);
  result.set_time_us(frame.time_us());
  pool_use_before_ = world_.pool_use;

  ForgetLeavers(world_);
  ApplyLives(world_, frame);
  IngestPoses(world_, frame, first_poses, world_.state.previous_us, world_.slots_by_id, &result);
  if (memory_bytes() > size_t{world_.config.limits.max_history_mib()} << 20) FailForMemory(world_);
  RunTimers(world_);
  AdvanceProjectiles(world_, 0);
  AdvanceSwings(world_, 0);
  RunCommands(frame);
  RETURN_IF_ERROR(world_.failure);

  if (world_.config.resumable) UpdateDigest(world_);
  ReportChanges(world_, pool_use_before_);
  next_refill_index_ = ++world_.state.next_frame_index;
  return absl::OkStatus();
}

absl::Status Match::CheckFrame(const v1::Frame& frame) const {
  const MatchState& state = world_.state;
  if (refills_needed() > 0) {
    return absl::InvalidArgumentError(
        absl::StrCat("a frame came while the resume still needed ", refills_needed(), " refills"));
  }
  if (!IsValidTime(frame.time_us())) {
    return absl::InvalidArgumentError(absl::StrCat("the time of frame ", state.next_frame_index,
                                                   ", ", frame.time_us(), " us, is beyond 2^53"));
  }
  if (state.next_frame_index > 0 && frame.time_us() < state.now_us) {
    return absl::InvalidArgumentError(
        absl::StrCat("the time of frame ", state.next_frame_index, ", ", frame.time_us(),
                     " us, is before the last one's, ", state.now_us, " us"));
  }
  const uint32_t most = world_.config.limits.max_frame_commands();
  if (static_cast<uint32_t>(frame.commands_size()) > most) {
    return LimitReached(absl::StrCat("one frame has ", frame.commands_size(), " commands"),
                        "max-frame-commands", most);
  }
  return absl::OkStatus();
}

void Match::AdvanceClock(int64_t time_us) {
  MatchState& state = world_.state;
  if (state.next_frame_index == 0) {
    state.start_us = state.now_us = time_us;
  } else if (time_us == state.now_us) {
    return;
  }
  state.previous_us = std::exchange(state.now_us, time_us);
  if (!world_.config.resumable) return;
  marks_.push_back({state.next_frame_index, time_us, state.previous_us});
  while (marks_[first_mark_].time_us <= world_.HorizonUs()) ++first_mark_;
  if (2 * first_mark_ >= marks_.size()) {
    marks_.erase(marks_.begin(), marks_.begin() + std::exchange(first_mark_, 0));
  }
}

void Match::RunCommands(const v1::Frame& frame) {
  world_.result->mutable_verdicts()->Reserve(frame.commands_size());
  for (int i = 0; i < frame.commands_size(); ++i) {
    if (i % kCommandsAtOnce == 0) PrefetchCommanders(world_, frame, i);
    const v1::Command& command = frame.commands(i);
    if (!world_.Spend(1)) return;
    const uint64_t first_projectile = world_.state.next_projectile_id;
    const size_t first_swing = world_.state.swings.size();
    RunCommand(world_, command, *world_.result->add_verdicts());
    // Whatever the command set going catches up with the present before the next one.
    RunTimers(world_);
    if (world_.state.next_projectile_id != first_projectile) {
      AdvanceProjectiles(world_, first_projectile);
    }
    if (world_.state.swings.size() > first_swing) AdvanceSwings(world_, first_swing);
  }
}

size_t Match::memory_bytes() const {
  return MemoryBytes(world_) + (marks_.size() - first_mark_) * sizeof(FrameMark);
}

SnapshotView Match::TakeSnapshot() const {
  return {.state = world_.state,
          .refill_frame_index = marks_[first_mark_].index,
          .before_refill_us = marks_[first_mark_].previous_us,
          .anchors = TakeAnchors(world_)};
}

absl::Status Match::Restore(Snapshot snapshot) {
  RETURN_IF_ERROR(CheckSnapshot(world_.config, snapshot));
  world_.state = std::move(snapshot.state);
  world_.Reindex();
  RETURN_IF_ERROR(RestoreAnchors(world_, snapshot.anchors));
  next_refill_index_ = snapshot.refill_frame_index;
  refill_time_us_ = snapshot.before_refill_us;
  const std::vector<Actor>& actors = world_.state.actors;
  for (const Actor& actor : actors) {
    if (actor.serial != 0) unborn_.push_back(world_.SlotOf(actor));
  }
  std::sort(unborn_.begin(), unborn_.end(),
            [&](Slot a, Slot b) { return actors[a].serial > actors[b].serial; });
  return absl::OkStatus();
}

absl::Status Match::Refill(const v1::Frame& frame) {
  const int64_t time_us = frame.time_us();
  const int64_t earliest_us = refills_needed() == 1 ? world_.state.now_us : world_.HorizonUs() + 1;
  if (refills_needed() == 0 || time_us < std::max(earliest_us, refill_time_us_) ||
      time_us > world_.state.now_us) {
    return absl::InvalidArgumentError(absl::StrCat("a refill with the time ", time_us,
                                                   " us is not one that the checkpoint asked for"));
  }
  if (marks_.empty() || time_us != refill_time_us_) {
    marks_.push_back({next_refill_index_, time_us, std::exchange(refill_time_us_, time_us)});
  }
  // Gives each id the life that it had in that frame.
  const std::vector<Actor>& actors = world_.state.actors;
  for (; !unborn_.empty() && actors[unborn_.back()].spawn_frame <= next_refill_index_;
       unborn_.pop_back()) {
    refill_slots_[actors[unborn_.back()].id] = unborn_.back();
  }
  for (const uint32_t id : frame.despawns()) {
    const auto life = refill_slots_.find(id);
    if (life != refill_slots_.end() && actors[life->second].gone_frame <= next_refill_index_) {
      refill_slots_.erase(life);
    }
  }
  IngestPoses(world_, frame, {}, marks_.back().previous_us, refill_slots_, nullptr);
  ++next_refill_index_;
  if (refills_needed() == 0) refill_slots_ = {};
  return world_.failure;
}

}  // namespace hindsight
