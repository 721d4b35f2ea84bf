#pragma once

#include <deque>
#include <functional>

#include "absl/container/flat_hash_map.h"
#include "client_sdk/src/remote/outgoing.h"
#include "client_sdk/src/remote/transport.h"
#include "service/base/mutex.h"

namespace hindsight::sdk {

// A RunMatches call, which gives each match a lane that is like a call of its own. It ends with its
// last lane. Any thread may call any method.
//
// After a write, requests are held for a moment, so that those of many matches go together.
class SharedStream : public StreamListener, public std::enable_shared_from_this<SharedStream> {
 public:
  // Has Flush called at about that time.
  using FlushAt = std::function<void(Clock::time_point, std::weak_ptr<SharedStream>)>;

  // Set if the replica turns out to have no RunMatches.
  using IsUnknown = std::shared_ptr<std::atomic<bool>>;

  SharedStream(FlushAt flush_at, IsUnknown is_unknown)
      : flush_at_(std::move(flush_at)), is_unknown_(std::move(is_unknown)) {}

  // Call it first, once. It gives the first lane.
  std::unique_ptr<Stream> Connect(Transport& transport, const Endpoint& endpoint,
                                  const std::string& token, std::weak_ptr<StreamListener> listener,
                                  uint64_t stream_id);
  // Null if it has ended, or has `max_lanes` already.
  std::unique_ptr<Stream> OpenLane(std::weak_ptr<StreamListener> listener, uint64_t stream_id,
                                   size_t max_lanes);
  void Flush();

  bool OnResponse(uint64_t stream_id, const std::string& response) override;
  void OnEnd(uint64_t stream_id, const absl::Status& status, bool try_elsewhere) override;
  void OnTick() override {}

 private:
  class LaneHandle;
  struct Recipient {
    std::weak_ptr<StreamListener> listener;
    uint64_t stream_id = 0;
  };
  struct Lane {
    Recipient recipient;
    std::deque<Outgoing> requests;
    size_t credit = 0;
    bool is_open = false;
    bool is_in_line = false;
    // Of writes: so far, and by the last response after which no more was owed.
    uint64_t writes = 0;
    uint64_t writes_answered = 0;
    // The parts so far.
    std::string response;
  };
  // A whole response, and whom it is for.
  struct Arrival {
    Recipient recipient;
    std::string response;
    uint64_t writes = 0;
  };

  void Write(uint32_t number, Outgoing request);
  void Leave(uint32_t number, bool gently);
  void FlushLane(uint32_t number);
  void Deliver(v1::ResponsePiece& piece);
  std::optional<Arrival> TakePiece(v1::ResponsePiece& piece);
  void NoteAnswered(uint32_t number, uint64_t writes);
  void EndLane(uint32_t number, const absl::Status& status, bool try_elsewhere);
  std::vector<uint32_t> CloseToNewLanes();

  std::unique_ptr<Stream> AddLane(Recipient recipient) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void GetInLine(uint32_t number, Lane& lane) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  // False if the lane has no credit for it.
  static bool AddPiece(uint32_t number, Lane& lane, std::string& request);
  void SendReady(std::string request = {}) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void Remove(uint32_t number) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const FlushAt flush_at_;
  const IsUnknown is_unknown_;
  Mutex mutex_;
  // Null once it has ended.
  std::unique_ptr<Stream> call_ ABSL_GUARDED_BY(mutex_);
  absl::flat_hash_map<uint32_t, Lane> lanes_ ABSL_GUARDED_BY(mutex_);
  uint32_t last_number_ ABSL_GUARDED_BY(mutex_) = 0;
  size_t lanes_owed_answers_ ABSL_GUARDED_BY(mutex_) = 0;
  // The lanes that may have something to send, in turn.
  std::deque<uint32_t> line_ ABSL_GUARDED_BY(mutex_);
  Clock::time_point last_sent_ ABSL_GUARDED_BY(mutex_);
  bool is_flush_booked_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace hindsight::sdk
