#pragma once

#include <memory>
#include <string>

#include "absl/functional/function_ref.h"
#include "hindsight/v1/conversation.pb.h"
#include "service/content/content_cache.h"
#include "service/engine/state/limits.h"
#include "service/formats/recorder.h"
#include "service/session/match_level.h"

namespace hindsight {

class Match;
class TraceObserver;

// What all the sessions of one process share. It must outlive them.
struct SessionHost {
  ContentCache* content = nullptr;
  v1::MatchLimits limits = DefaultMatchLimits();
  // Primitives.
  uint32_t max_inline_level = 2'000'000;
  uint32_t max_simulate_frames = 250'000;
  uint32_t max_message_mib = 128;
  // Null: nothing is recorded.
  Recorder* recorder = nullptr;
};

// What a match holds between two frames.
struct MatchUsage {
  size_t actors = 0;
  size_t projectiles = 0;
  size_t memory_bytes = 0;
  // Of its history, since the session began.
  uint64_t thinnings = 0;
  // By pool. Valid until the next frame.
  std::span<const uint32_t> pool_use;
};

// One conversation, with no transport: a setup or a resume, then frames. After an error it is over.
class Session {
 public:
  explicit Session(const SessionHost& host);
  ~Session();

  // Leaves `response` empty for a request that gets none.
  absl::Status Handle(const v1::RunMatchRequest& request, v1::RunMatchResponse& response);

  absl::Status Open(const v1::MatchSetup& setup, v1::MatchReady& ready);
  absl::Status Resume(const v1::Resume& resume, v1::MatchReady& ready);
  absl::Status Refill(const v1::Frame& frame);
  absl::Status Step(const v1::Frame& frame, v1::FrameResult& result,
                    TraceObserver* observer = nullptr);

  // For an error that the session did not see itself, such as a message that cannot be parsed.
  void RecordEnding(const absl::Status& cause, const v1::Frame* frame = nullptr);

  // Whether the client asked for checkpoints, and there is something new to put in one.
  bool CanCheckpoint() const { return frames_since_checkpoint_ > 0 && checkpoint_interval_us_ > 0; }
  bool CheckpointIsDue() const;
  // CanCheckpoint must be true.
  void TakeCheckpoint(v1::Checkpoint& checkpoint);

  bool is_open() const { return match_ != nullptr; }
  // These need it to be open.
  const Rules& rules() const;
  uint64_t next_frame_index() const;
  MatchUsage usage() const;
  // Whether the frame looks as if it may take a millisecond or more.
  bool LooksHeavy(const v1::Frame& frame) const;
  // For tools that look inside a match. A server has no need to.
  const Match& match() const;

  const std::string& match_id() const { return match_id_; }
  LevelOrigin level_origin() const { return level_origin_; }
  // As the content folder spells it. Empty for an inline ruleset.
  const std::string& ruleset_name() const { return ruleset_name_; }

 private:
  absl::Status Begin(const v1::MatchSetup& setup, const v1::Resume* resume, v1::MatchReady& ready);
  absl::StatusOr<std::shared_ptr<const Rules>> ChooseRules(const v1::MatchSetup& setup);
  absl::Status SendLevel(const v1::LevelRequest& request, v1::LevelPart& part) const;
  void StartRecording(const v1::MatchSetup& setup, const v1::Resume* resume);

  const SessionHost& host_;
  std::string match_id_;
  std::string ruleset_name_;
  LevelOrigin level_origin_ = LevelOrigin::kAsAsked;
  std::unique_ptr<Match> match_;
  std::unique_ptr<Recorder::Recording> recording_;
  // Of any one shot.
  uint64_t max_pellets_ = 1;
  int64_t checkpoint_interval_us_ = 0;
  int64_t checkpoint_us_ = 0;
  uint32_t frames_since_checkpoint_ = 0;
};

// Runs a whole match. `on_frame` sees each result as it is made, and can end the run with an error.
absl::Status Simulate(
    const SessionHost& host, const v1::SimulateRequest& request, v1::SimulateResponse& response,
    absl::FunctionRef<absl::Status(const Session&, const v1::FrameResult&)> on_frame);

}  // namespace hindsight
