#pragma once

#include <condition_variable>

#include "client_sdk/src/remote/journal.h"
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
    Recorder* recorder;
  };

  // `first_address` indexes the addresses, modulo their count, to spread matches over them.
  RemoteMatch(const Services& services, v1::MatchSetup setup, size_t first_address)
      : services_(services), setup_(std::move(setup)), next_address_(first_address) {}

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

  void SpinUntilChanged(Clock::time_point deadline) const;
  // Nothing if none has come by the deadline.
  absl::StatusOr<std::optional<Delivery>> TakeDelivery(Clock::time_point deadline);
  // True if more answers are owed.
  bool HandleResponse(uint64_t stream_id, const std::string& response);

  void Connect() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void OnReady(v1::MatchReady& ready) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void OnResult(UnreadResult result) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void OnOtherResponse(const std::string& bytes) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  // Leaves the stream for another. `suspect`: the frame that it was working on may be the cause.
  void FailOver(const std::string& why, bool suspect) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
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

  const Services services_;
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
  std::unique_ptr<Recorder::Recording> recording_ ABSL_GUARDED_BY(mutex_);
  v1::MatchStats stats_ ABSL_GUARDED_BY(mutex_);
  absl::Status status_ ABSL_GUARDED_BY(mutex_);

  // The stream in use, if any.
  std::unique_ptr<Stream> stream_ ABSL_GUARDED_BY(mutex_);
  uint64_t stream_id_ ABSL_GUARDED_BY(mutex_) = 0;
  bool stream_ready_ ABSL_GUARDED_BY(mutex_) = false;
  bool stream_draining_ ABSL_GUARDED_BY(mutex_) = false;
  uint64_t next_result_ ABSL_GUARDED_BY(mutex_) = 0;
  Clock::time_point last_heard_ ABSL_GUARDED_BY(mutex_);
  Clock::duration silence_limit_ ABSL_GUARDED_BY(mutex_) = {};

  // Since the last new result.
  size_t next_address_ ABSL_GUARDED_BY(mutex_);
  int attempts_ ABSL_GUARDED_BY(mutex_) = 0;
  int replicas_broken_ ABSL_GUARDED_BY(mutex_) = 0;
  std::string last_error_ ABSL_GUARDED_BY(mutex_) = "there was no reply";
  Clock::time_point awaiting_since_ ABSL_GUARDED_BY(mutex_);
  Clock::time_point retry_at_ ABSL_GUARDED_BY(mutex_);

  Clock::time_point last_tick_ ABSL_GUARDED_BY(mutex_) = Clock::now();
};

}  // namespace hindsight::sdk
