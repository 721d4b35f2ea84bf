#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "absl/container/flat_hash_map.h"
#include "service/server/rpc/call.h"

namespace hindsight {

// How long one match may keep a worker from the others.
inline constexpr std::chrono::milliseconds kLongestJob{2};

// One completion queue, served by one thread at a time. A match stays on its worker, and so needs
// no lock.
class Worker {
 public:
  Worker(Shared& shared, std::unique_ptr<grpc::ServerCompletionQueue> queue)
      : shared_(shared), queue_(std::move(queue)) {}
  // The server must have been shut down, which ends every call.
  ~Worker();

  void Start();

  Shared& shared() const { return shared_; }
  grpc::ServerCompletionQueue& queue() const { return *queue_; }
  void Adopt(std::unique_ptr<Call> call);
  // As Call::RunHere. At most once for each event.
  void RunNext(std::function<void()> job, Call::Event& after);
  // Dispatches an event that is expected, after those that were deferred before it. It costs far
  // less than the completion queue, but only the worker's own thread may call it.
  void Defer(const Call::Event& event, bool ok) { deferred_.push_back({&event, ok}); }
  size_t backlog() const { return deferred_.size(); }

 private:
  struct Job {
    std::function<void()> run;
    Call::Event* after;
  };

  struct Completion {
    const Call::Event* event;
    bool ok;
  };

  // Nothing if none has come by the next tick.
  std::optional<Completion> NextEvent(Clock::time_point now, bool may_sleep);
  void Run(WatchedLoop& loop);
  // And then the jobs that it asks for. False if another thread has taken over.
  bool Dispatch(WatchedLoop& loop, const Call::Event& event, bool ok);

  Shared& shared_;
  std::unique_ptr<grpc::ServerCompletionQueue> queue_;
  absl::flat_hash_map<Call*, std::unique_ptr<Call>> calls_;
  std::optional<Job> next_job_;
  std::deque<Completion> deferred_;
  // While both have events, the queue and the backlog take turns.
  bool is_turn_of_backlog_ = true;
  Clock::time_point turn_ends_;
  Clock::time_point next_tick_;
  std::optional<WatchedLoop> loop_;
};

}  // namespace hindsight
