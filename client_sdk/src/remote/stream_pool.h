#pragma once

#include <map>
#include <thread>

#include "client_sdk/src/remote/shared_stream.h"

namespace hindsight::sdk {

// Decides which of a client's matches share a stream, by the rules of
// docs/failover.md#sharing-a-stream. Any thread may call it. It must outlive every lane.
class StreamPool {
 public:
  // What the pool needs to know of a match.
  struct Applicant {
    std::weak_ptr<StreamListener> listener;
    uint64_t stream_id = 0;
    // Its frame may have broken a replica.
    bool is_suspect = false;
    // Of the last shared stream that it was given, or 0. Connect brings it up to date.
    uint64_t& last_serial;
  };

  StreamPool(Transport& transport, uint32_t matches_per_stream)
      : transport_(transport), matches_per_stream_(matches_per_stream) {}
  ~StreamPool();

  std::unique_ptr<Stream> Connect(const Endpoint& endpoint, const std::string& token,
                                  const Applicant& match);

 private:
  // The newest shared stream to one address.
  struct Newest {
    std::weak_ptr<SharedStream> stream;
    SharedStream::IsUnknown is_unknown;
    std::string token;
    uint64_t serial = 0;
    Clock::time_point opened;
    uint32_t moves = 0;
  };

  void FlushAt(Clock::time_point due, std::weak_ptr<SharedStream> stream);
  // Nothing once the pool is stopping.
  std::optional<std::weak_ptr<SharedStream>> AwaitFlush();

  Transport& transport_;
  const uint32_t matches_per_stream_;

  Mutex mutex_;
  // By address and name.
  std::map<std::pair<std::string, std::string>, Newest> newest_ ABSL_GUARDED_BY(mutex_);
  uint64_t last_serial_ ABSL_GUARDED_BY(mutex_) = 0;

  // A stream holds its own mutex when it takes this one.
  Mutex flush_mutex_;
  std::condition_variable flush_booked_;
  std::multimap<Clock::time_point, std::weak_ptr<SharedStream>> flushes_
      ABSL_GUARDED_BY(flush_mutex_);
  bool is_stopping_ ABSL_GUARDED_BY(flush_mutex_) = false;
  // It starts when a request is first held.
  std::thread flusher_;
};

}  // namespace hindsight::sdk
