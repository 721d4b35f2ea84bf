#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "hindsight/v1/frame.pb.h"
#include "service/engine/match/memory.h"
#include "service/engine/match/poses.h"
#include "service/engine/match/snapshot.h"
#include "service/engine/match/version.h"
#include "service/engine/state/frame_context.h"
#include "service/engine/state/move_clips.h"

namespace hindsight {

// A match is a function of its config and its frames: it has no clock, thread, socket or file. One
// thread at a time may use it, and that thread must be in the default floating-point mode.
class Match {
 public:
  explicit Match(MatchConfig config);
  Match(const Match&) = delete;
  Match& operator=(const Match&) = delete;

  // A copy that goes on by itself, for trying other input. No refill may be needed.
  std::unique_ptr<Match> Fork() const { return Fork(config_.rules); }
  // `other_rules` must be a copy of this match's, with only its fairness changed.
  std::unique_ptr<Match> Fork(std::shared_ptr<const Rules> other_rules) const;

  // Fills `result`, which must be empty. An error is a frame that breaks the protocol, and
  // ends the match: every later call gives it again.
  absl::Status Step(const v1::Frame& frame, v1::FrameResult& result,
                    TraceObserver* observer = nullptr);

  // The config must be resumable, and there must have been a frame.
  Snapshot TakeSnapshot() const;
  // On a new match. The snapshot may come from anywhere, and is checked. Then give Refill each
  // frame that it asks for.
  absl::Status Restore(Snapshot snapshot);
  absl::Status Refill(const v1::Frame& frame);
  uint64_t refills_needed() const { return state_.next_frame_index - next_refill_index_; }

  // As the last frame left them.
  const MatchConfig& config() const { return config_; }
  const Rules& rules() const { return *config_.rules; }
  MatchClock clock() const { return ClockOf(rules(), state_); }
  const Actors& actors() const { return actors_; }
  const LiveProjectiles& projectiles() const { return projectiles_; }
  const Scene& scene() const { return scene_; }
  size_t memory_bytes() const { return memory_.bytes(); }
  // How often this object has thinned the history.
  uint64_t thinnings() const { return thinnings_; }

  // Aborts if an invariant of the actors or their history is broken. It reads every pose.
  void Validate() const;

 private:
  struct FrameMark {
    uint64_t index;
    int64_t time_us;
    int64_t previous_us;
  };

  void AdoptState(MatchState state);
  absl::Status CheckFrame(const v1::Frame& frame) const;
  void AdvanceClock(int64_t time_us);
  void ForgetAnchoredFrames();
  // `settled_us` is the time that earlier frames had reached.
  void IngestPoses(FrameContext& context, const v1::Frame& frame, int64_t settled_us);
  void ThinHistory(FrameContext& context);
  IngestRules IngestRulesAfter(int64_t previous_frame_us) const;
  void FollowLivesInRefill(const v1::Frame& frame);

  const MatchConfig config_;
  MatchState state_;
  Actors actors_{rules(), state_};
  LiveProjectiles projectiles_{rules(), state_};
  LiveAreas areas_{rules(), state_};
  const MoveClips move_clips_{rules(), actors_};
  History history_{&move_clips_};
  MatchMemory memory_{config_, actors_, history_};
  const Scene scene_{rules(), config_.level.get(), actors_, areas_, history_};
  absl::Status failure_;

  // The first frame at each time, from the one that a refill would start at. It is no deque, since
  // one allocates as it goes round, and kMaxRefillFrames keeps it short.
  std::vector<FrameMark> marks_;
  uint64_t thinnings_ = 0;
  std::vector<uint32_t> pool_use_before_;

  uint64_t next_refill_index_ = 0;
  int64_t refill_time_us_ = 0;
  // While refilling: the lives not yet spawned, the latest first, and the life that each id has.
  std::vector<Slot> unborn_;
  Actors::SlotsById refill_slots_;
};

}  // namespace hindsight
