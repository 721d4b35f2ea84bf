#pragma once

#include <grpcpp/alarm.h>
#include <grpcpp/grpcpp.h>

#include <chrono>
#include <functional>

#include "service/server/rpc/shared.h"

namespace hindsight {

class Worker;
using Clock = std::chrono::steady_clock;

// One RPC, or one lane of one. All its events arrive on its worker's thread, which deletes it once
// none is pending.
class Call {
 public:
  // A completion queue's tag.
  struct Event {
    Call* call;
    std::function<void(bool ok)> handle;
  };

  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  virtual ~Call();

  // About ten times a second.
  virtual void Tick(Clock::time_point /*now*/) {}
  // False once the call is over.
  bool Dispatch(const Event& event, bool ok);
  // From any thread: has the worker dispatch an event that is expected.
  void Post(Event& event);

 protected:
  // `context` must last for as long as it has events to come.
  Call(Worker& worker, MethodSeries& series, grpc::ServerContext& context);

  // The tag for an operation that is about to start.
  void* Expect(Event& event);
  // Undoes Expect, for an event that will never come.
  void Forget(const Event& /*event*/) { --pending_; }
  // Runs `job` on the pool, then `after` back here.
  void Offload(ThreadPool& pool, std::function<void()> job, Event& after);

  // The same on the worker's own thread, as soon as this event has been handled. If `job` overruns,
  // other events can come meanwhile, just as if it were on a pool. It is not for Tick.
  void RunHere(std::function<void()> job, Event& after);
  // Checks the token and the drain.
  absl::Status Begin();
  // The same, and takes a slot under --max-matches.
  absl::Status Admit();
  // Marks the refusal as this server's alone, so that a client may try another.
  virtual void AdviseRetry() { context_.AddTrailingMetadata("hindsight-retry", "elsewhere"); }
  absl::Status Parse(grpc::ByteBuffer& bytes, google::protobuf::Message& message) const;
  // Logs and counts a failure, and releases the call's slot under --max-matches.
  grpc::Status Conclude(const absl::Status& status, const std::string& match_id);
  // Counts a success, once gRPC has said whether the client stayed to hear of it.
  void OnFinished(bool delivered);

  Worker& worker_;
  Shared& shared_;
  MethodSeries& series_;
  grpc::ServerContext& context_;

 private:
  void ReleaseSlot();

  grpc::Alarm alarm_;
  Clock::time_point started_;
  int pending_ = 0;
  bool admitted_ = false;
  bool succeeded_ = false;
};

grpc::ByteBuffer Serialize(const google::protobuf::Message& message);

// These wait for the next call of their method.
void AcceptStream(Worker& worker);
void AcceptSharedStream(Worker& worker);
void AcceptSimulate(Worker& worker);

}  // namespace hindsight
