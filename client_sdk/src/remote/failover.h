#pragma once

#include <vector>

#include "client_sdk/src/remote/failover_actions.h"
#include "client_sdk/src/remote/journal.h"
#include "client_sdk/src/remote/level_copy.h"
#include "client_sdk/src/remote/level_plan.h"

namespace hindsight::sdk {

// The rules of docs/failover.md for one match, as a state machine. It has no socket, clock or
// thread: each input comes with its time, and what should happen is added to actions().
// client_sdk/failover_traces.yaml holds its cases, which every SDK must pass.
//
// After each input, a driver performs and clears the actions. Then, if WantsAddresses, it calls
// OnAddresses, and performs those too.
class Failover {
 public:
  // Results that have been delivered and that the game has still to read.
  struct Unread {
    size_t count = 0;
    size_t bytes = 0;
  };

  // `options` must be complete. It and `levels` are used until Close. `first_address` indexes the
  // addresses, modulo their count, to spread matches over them.
  Failover(const v1::ClientOptions& options, LevelCopies& levels, v1::MatchSetup setup,
           size_t first_address, Clock::time_point now);

  // `request` is a RunMatchRequest with the frame. It is not taken if this gives an error.
  absl::Status Submit(std::string request, Clock::time_point submitted, Unread unread,
                      Clock::time_point now);
  // These three are as in StreamListener.
  void OnResponse(uint64_t stream_id, const std::string& response, Clock::time_point now);
  void OnEnd(uint64_t stream_id, const absl::Status& status, bool try_elsewhere,
             Clock::time_point now);
  void OnTick(Clock::time_point now);
  // WantsAddresses must be true. Without any, it goes on wanting them.
  void OnAddresses(const absl::StatusOr<std::vector<Endpoint>>& endpoints);
  // Fetches the level that the last BeginRecording only named.
  void WantLevel();
  // Fails the match, for a delivered result that turns out not to be valid.
  void OnUnreadableResult(uint64_t frame_index);
  void Close();

  std::vector<action::Any>& actions() { return actions_; }
  bool WantsAddresses() const;
  // Whether the first frame that has no result may have broken a replica.
  bool is_suspect() const { return replicas_broken_ > 0; }
  // False if whatever else comes on that stream can wait.
  bool ExpectsMoreOn(uint64_t stream_id);

  // OK until the match fails or is closed.
  const absl::Status& status() const { return status_; }
  // The first, without its level.
  const std::optional<v1::MatchReady>& ready() const { return ready_; }
  // Why the last stream was left.
  const std::string& last_error() const { return last_error_; }
  // Without unread results and round trips.
  v1::MatchStats stats() const;
  // Once ready, with the rules, level and limits pinned.
  const v1::MatchSetup& setup() const { return setup_; }
  const std::string& ruleset_name() const { return ruleset_name_; }
  const Journal& journal() const { return journal_; }

 private:
  // The match's time on one stream.
  struct Leg {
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

  // failover.cc: what comes on a stream.
  Leg* LegWithId(uint64_t id);
  void OnResult(Leg& leg, UnreadResult result);
  void OnOtherResponse(Leg& leg, const std::string& bytes);
  void WriteFrame(Leg& leg, uint64_t index);
  // The leg may be null.
  void Drop(std::unique_ptr<Leg>& leg, bool gently = false);

  // failover_moves.cc: getting from one stream to the next.
  // Takes an attempt over, or fetches the level, as far as each is due.
  void Advance();
  v1::RunMatchRequest OpeningFor(LevelPlan::Step step) const;
  void TakeOver();
  void NoteResume(const v1::MatchReady& ready);
  void AdoptLevel(const v1::MatchReady& ready);
  void KeepSmallLevel(const v1::MatchReady& ready);
  void OnHeartbeat(Leg& leg, const v1::Heartbeat& heartbeat);
  bool IsSilent(const Leg& leg) const;
  LevelPlan::Copy StateOfLevelCopy() const;
  void FetchLevelIfWanted();
  void OnAttemptEnded(const absl::Status& status, bool try_elsewhere);
  // Gives up a stream. `suspect`: the frame that it was working on may be the cause.
  void Leave(Leg& leg, const std::string& why, bool suspect);

  void Fail(absl::StatusCode code, absl::string_view why);
  void AddNotice(Severity severity, std::string message) {
    actions_.emplace_back(Notice{severity, std::move(message)});
  }
  uint64_t FramesResolved() const { return unreadable_frame_.value_or(journal_.answered()); }
  bool AwaitsAnswer() const { return !ready_ || journal_.answered() < journal_.end(); }
  bool OwesAnswer(const Leg& leg) const {
    return !leg.ready || leg.next_result < journal_.end() ||
           (leg.download && leg.download->awaits_part());
  }

  const v1::ClientOptions& options_;
  LevelCopies& levels_;
  // Whether the game itself set the level's hash.
  const bool is_level_pinned_;
  std::vector<action::Any> actions_;
  // Of the latest input.
  Clock::time_point now_;
  Clock::time_point last_tick_;

  v1::MatchSetup setup_;
  std::string ruleset_name_;
  std::optional<v1::MatchReady> ready_;
  Journal journal_;
  std::optional<uint64_t> unreadable_frame_;
  // Null unless the setup names its level.
  std::shared_ptr<LevelCopy> level_copy_;
  bool wants_level_ = false;
  // Earlier frames were answered under another level, so their digests prove nothing.
  uint64_t first_comparable_frame_ = 0;
  v1::MatchStats stats_;
  absl::Status status_;

  // The stream whose results are delivered, which is ready, and an attempt to replace it. A match
  // has both while its replica drains. Either may be null.
  std::unique_ptr<Leg> current_;
  std::unique_ptr<Leg> attempt_;
  uint64_t last_stream_id_ = 0;

  size_t next_address_;
  int address_count_ = 1;
  Search search_;
  // By the first frame that has no result.
  int replicas_broken_ = 0;
  std::string last_error_ = "there was no reply";
  Clock::time_point awaiting_since_;
  // How far that has been moved on, since the last new result.
  Clock::duration forgiven_for_heartbeats_ = {};
  Clock::time_point retry_at_;
};

}  // namespace hindsight::sdk
