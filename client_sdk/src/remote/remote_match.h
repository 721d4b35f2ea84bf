#pragma once

#include <condition_variable>
#include <map>

#include "client_sdk/src/remote/bearer_token.h"
#include "client_sdk/src/remote/failover.h"
#include "client_sdk/src/remote/match_recording.h"
#include "client_sdk/src/remote/stream_pool.h"
#include "client_sdk/src/remote/unread_result.h"
#include "service/base/mutex.h"

namespace hindsight::sdk {

// Drives one match's Failover with real streams and a real clock, and holds its results for the
// game.
//
// The game's thread and the transport's share it under one mutex, which is never held across a
// wait.
class RemoteMatch : public StreamListener, public std::enable_shared_from_this<RemoteMatch> {
 public:
  struct Services {
    const v1::ClientOptions& options;
    Transport& transport;
    StreamPool& streams;
    AddressBook& addresses;
    BearerToken& token;
    LevelCopies& levels;
    Recorder* recorder;
  };

  // `first_address` is as in Failover.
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

  void FlushIfWaiting();
  void SpinUntilChanged(Clock::time_point deadline) const;
  // Nothing if none has come by the deadline.
  absl::StatusOr<std::optional<Delivery>> TakeDelivery(Clock::time_point deadline);
  // True if more answers are owed.
  bool HandleResponse(uint64_t stream_id, const std::string& response);
  void WakeWaiter();
  bool HasResultOrError() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    return !deliveries_.empty() || !failover_.status().ok();
  }

  // Call it after each input to the machine.
  void Drive() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void PerformActions() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void Perform(action::Any& next) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const Services services_;
  mutable Mutex mutex_;
  std::condition_variable changed_;
  // Raised with every signal, for a waiter that spins.
  std::atomic<uint64_t> changes_ = 0;

  Failover failover_ ABSL_GUARDED_BY(mutex_);
  std::map<uint64_t, std::unique_ptr<Stream>> streams_ ABSL_GUARDED_BY(mutex_);
  // As in StreamPool::Applicant.
  uint64_t last_serial_ ABSL_GUARDED_BY(mutex_) = 0;
  std::deque<Delivery> deliveries_ ABSL_GUARDED_BY(mutex_);
  size_t delivery_bytes_ ABSL_GUARDED_BY(mutex_) = 0;
  std::vector<Notice> notices_ ABSL_GUARDED_BY(mutex_);
  MatchRecording recording_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace hindsight::sdk
