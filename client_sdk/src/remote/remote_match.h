#pragma once

#include <condition_variable>

#include "client_sdk/src/remote/bearer_token.h"
#include "client_sdk/src/remote/journal.h"
#include "client_sdk/src/remote/level_copy.h"
#include "client_sdk/src/remote/level_plan.h"
#include "client_sdk/src/remote/match_recording.h"
#include "client_sdk/src/remote/transport.h"
#include "client_sdk/src/remote/unread_result.h"
#include "service/base/mutex.h"

namespace hindsight::sdk {

// One match, which fails over between replicas by the rules in docs/failover.md.
//
// The game's thread and the transport's share it under one mutex, which is never held across a
// wait.
class RemoteMatch : public StreamListener, public std::enable_shared_from_this<RemoteMatch> {
 public:
  struct Services {
    const v1::ClientOptions& options;
    Transport& transport;
    AddressBook& addresses;
    BearerToken& token;
    LevelCopies& levels;
    Recorder* recorder;
  };

  // `first_address` indexes the addresses, modulo their count, to spread matches over them.
  RemoteMatch(const Services& services, v1::MatchSetup setup, size_t first_address);

  void Open();
  // After this it uses none of its services.
  void Close();

  // These have the contracts of Link's methods.
  absl::Status Send(const v1::Frame& frame, Clock::time_point submitted);
  absl::StatusOr<bool> Receive(v1::FrameResult& result, Clock::duration& round_trip,
                               Clock::time_point deadline);
  absl::StatusOr<v1::MatchReady> WaitReady(Clock::time_point deadline);
  absl::Status status() const;
  v1::MatchStats stats() const;
  std::vector<Notice> TakeNotices();

  bool OnResponse(uint64_t stream_id, const std::string& response) override;
  void OnEnd(uint64_t stream_id, const absl::Status& status, bool try_elsewhere) override;
  void OnTick() override;

 private:
  struct Delivery {
    UnreadResult result;
    Clock::duration round_trip;

    size_t bytes() const { return sizeof(Delivery) + result.size(); }
  };

  // The match's time on one stream.
  struct Leg {
    std::unique_ptr<Stream> stream;
    uint64_t id = 0;
    std::string address;
    LevelPlan::Step level_step = LevelPlan::Step::kAsk;
    size_t bytes_written = 0;
    std::optional<v1::MatchReady> ready;
    bool is_draining = false;
    uint64_t next_result = 0;
    // Once its results have come this far, it can take over with no pause.
    uint64_t caught_up_at = 0;
    Clock::time_point last_heard;
    Clock::duration silence_limit = {};
    // On top of that, for a large message that has been announced.
    Clock::duration time_for_next_message = {};
    std::unique_ptr<LevelDownload> download;
  };

  // The search for a replica to take the match. It begins afresh with each new result, unless that
  // comes from a replica that is draining.
  struct Search {
    int attempts = 0;
    int silent_attempts = 0;
    int refused_tokens = 0;
    LevelPlan level;
  };

  void SpinUntilChanged(Clock::time_point deadline) const;
  // Nothing if none has come by the deadline.
  absl::StatusOr<std::optional<Delivery>> TakeDelivery(Clock::time_point deadline);
  // True if more answers are owed.
  bool HandleResponse(uint64_t stream_id, const std::string& response);

  // remote_match.cc: what comes on a stream.
  Leg* LegWithId(uint64_t id) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void OnResult(Leg& leg, UnreadResult result) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void OnOtherResponse(Leg& leg, const std::string& bytes) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void WriteFrame(Leg& leg, uint64_t index) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  // remote_match_moves.cc: getting from one stream to the next.
  // Starts an attempt, takes one over, or fetches the level, as far as each is due.
  void Advance() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void Connect() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  v1::RunMatchRequest OpeningFor(LevelPlan::Step step) const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void TakeOver() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void NoteResume(const v1::MatchReady& ready) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void AdoptLevel(const v1::MatchReady& ready) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void KeepSmallLevel(const v1::MatchReady& ready) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void OnHeartbeat(Leg& leg, const v1::Heartbeat& heartbeat) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  bool IsSilent(const Leg& leg, Clock::time_point now) const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  LevelPlan::Copy StateOfLevelCopy() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void FetchLevelIfWanted() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void OnAttemptEnded(const absl::Status& status, bool try_elsewhere)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  // Gives up a stream. `suspect`: the frame that it was working on may be the cause.
  void Leave(Leg& leg, const std::string& why, bool suspect) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  void Fail(absl::StatusCode code, absl::string_view why) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void AddNotice(Severity severity, std::string message) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  uint64_t FramesResolved() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    return unreadable_frame_.value_or(journal_.answered());
  }
  bool HasResultOrError() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    return !deliveries_.empty() || !status_.ok();
  }
  bool AwaitsAnswer() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    return !ready_ || journal_.answered() < journal_.end();
  }
  bool OwesAnswer(const Leg& leg) const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    return !leg.ready || leg.next_result < journal_.end() ||
           (leg.download && leg.download->awaits_part());
  }

  const Services services_;
  // Whether the game itself set the level's hash.
  const bool is_level_pinned_;
  mutable Mutex mutex_;
  std::condition_variable changed_;
  // Raised with every signal, for a waiter that spins.
  std::atomic<uint64_t> changes_ = 0;

  // Once ready, with the rules, level and limits pinned.
  v1::MatchSetup setup_ ABSL_GUARDED_BY(mutex_);
  std::string ruleset_name_ ABSL_GUARDED_BY(mutex_);
  std::optional<v1::MatchReady> ready_ ABSL_GUARDED_BY(mutex_);
  Journal journal_ ABSL_GUARDED_BY(mutex_);
  std::deque<Delivery> deliveries_ ABSL_GUARDED_BY(mutex_);
  size_t delivery_bytes_ ABSL_GUARDED_BY(mutex_) = 0;
  std::optional<uint64_t> unreadable_frame_ ABSL_GUARDED_BY(mutex_);
  std::vector<Notice> notices_ ABSL_GUARDED_BY(mutex_);
  MatchRecording recording_ ABSL_GUARDED_BY(mutex_);
  // Null unless the setup names its level.
  std::shared_ptr<LevelCopy> level_copy_ ABSL_GUARDED_BY(mutex_);
  // Earlier frames were answered under another level, so their digests prove nothing.
  uint64_t first_comparable_frame_ ABSL_GUARDED_BY(mutex_) = 0;
  v1::MatchStats stats_ ABSL_GUARDED_BY(mutex_);
  absl::Status status_ ABSL_GUARDED_BY(mutex_);

  // The stream whose results are delivered, which is ready, and an attempt to replace it. A match
  // has both while its replica drains. Either may be null.
  std::unique_ptr<Leg> current_ ABSL_GUARDED_BY(mutex_);
  std::unique_ptr<Leg> attempt_ ABSL_GUARDED_BY(mutex_);
  uint64_t last_stream_id_ ABSL_GUARDED_BY(mutex_) = 0;

  size_t next_address_ ABSL_GUARDED_BY(mutex_);
  int address_count_ ABSL_GUARDED_BY(mutex_) = 1;
  Search search_ ABSL_GUARDED_BY(mutex_);
  // By the first frame that has no result.
  int replicas_broken_ ABSL_GUARDED_BY(mutex_) = 0;
  std::string last_error_ ABSL_GUARDED_BY(mutex_) = "there was no reply";
  Clock::time_point awaiting_since_ ABSL_GUARDED_BY(mutex_);
  // How far that has been moved on, since the last new result.
  Clock::duration forgiven_for_heartbeats_ ABSL_GUARDED_BY(mutex_) = {};
  Clock::time_point retry_at_ ABSL_GUARDED_BY(mutex_);

  Clock::time_point last_tick_ ABSL_GUARDED_BY(mutex_) = Clock::now();
};

}  // namespace hindsight::sdk
