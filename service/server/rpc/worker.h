#pragma once

#include <memory>
#include <thread>

#include "absl/container/flat_hash_map.h"
#include "service/server/rpc/call.h"

namespace hindsight {

// One thread with one completion queue. A match stays on its worker, and so needs no lock.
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

 private:
  void Run();

  Shared& shared_;
  std::unique_ptr<grpc::ServerCompletionQueue> queue_;
  absl::flat_hash_map<Call*, std::unique_ptr<Call>> calls_;
  std::thread thread_;
};

}  // namespace hindsight
