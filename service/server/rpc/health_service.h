#pragma once

#include <grpcpp/grpcpp.h>

#include <atomic>
#include <deque>
#include <memory>
#include <thread>
#include <vector>

#include "grpc/health/v1/health.grpc.pb.h"

namespace hindsight {

// The standard health service, for any number of listeners.
//
// gRPC's own starts threads that wait on every socket of the process, so that most frames would be
// read on one thread and resolved on another. This one polls its queues at intervals.
class HealthService {
 public:
  explicit HealthService(const std::atomic<bool>& draining) : draining_(draining) {}
  // The servers must have been shut down.
  ~HealthService();

  // Call this before BuildAndStart. If that succeeds, pass the index that this returns to Open.
  size_t AddTo(grpc::ServerBuilder& builder, bool has_other_queues);
  void Open(size_t listener);
  void Start();

 private:
  using Status = grpc::health::v1::HealthCheckResponse::ServingStatus;
  struct Listener {
    grpc::health::v1::Health::AsyncService service;
    std::unique_ptr<grpc::ServerCompletionQueue> queue;
  };
  struct Watcher;

  Status StatusOf(const std::string& service) const;
  void AcceptCheck(Listener& listener);
  void AcceptWatch(Listener& listener);
  void NotifyWatchers();
  void* NewTag(std::function<void(bool ok)> handle);
  void Run();

  const std::atomic<bool>& draining_;
  std::deque<Listener> listeners_;
  std::vector<std::shared_ptr<Watcher>> watchers_;
  size_t pending_ = 0;
  std::thread thread_;
};

}  // namespace hindsight
