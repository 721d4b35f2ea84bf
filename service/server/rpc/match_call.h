#pragma once

#include <atomic>
#include <deque>
#include <optional>
#include <vector>

#include "service/server/rpc/call.h"
#include "service/server/telemetry/match_meter.h"

namespace hindsight {

// The server's side of one match's conversation, whatever carries it.
class MatchCall : public Call {
 public:
  void Tick(Clock::time_point now) override;

 protected:
  MatchCall(Worker& worker, grpc::ServerContext& context);

  // Once the client is there.
  void Open();
  // The first cause stands. Answers that are owed still go out.
  void End(const absl::Status& status);
  void Pump();

  // Each of these three expects its event below. At most one of each is under way.
  virtual void StartRead(grpc::ByteBuffer& request) = 0;
  // True if it is ready for another at once, and then there is no event.
  virtual bool StartWrite(grpc::ByteBuffer& response) = 0;
  virtual void StartFinish(const grpc::Status& status) = 0;

  Event read_{this, [this](bool ok) { OnRead(ok); }};
  Event written_{this, [this](bool ok) { OnWritten(ok); }};
  Event finished_{this, [this](bool ok) { OnFinished(ok); }};

 private:
  void OnRead(bool ok);
  void OnWritten(bool ok);
  void OnJobDone();
  void RunOnPool(std::function<void()> job);
  void RunOnWorker(std::function<void()> job);
  void SendHeartbeat(Clock::time_point now);
  void Finish(const absl::Status& status);
  void StartProcessing();

  // The jobs, and what they call. This one handles the inbox.
  void Process(bool is_on_pool);
  void OnSetUp(const v1::RunMatchRequest& request);
  void AddCheckpoint();
  void AnnounceDrain();

  Event job_done_{this, [this](bool) { OnJobDone(); }};

  // The worker's alone.
  std::deque<grpc::ByteBuffer> outbox_;
  std::optional<absl::Status> end_status_;
  Clock::time_point last_heard_;
  bool open_ = false;
  bool reading_ = false;
  bool writing_ = false;
  bool has_request_ = false;
  bool is_busy_ = false;
  bool is_set_up_ = false;
  bool finishing_ = false;
  bool drain_announced_ = false;

  std::atomic<bool> wants_heartbeats_ = false;

  // The job's while `is_busy_`, and otherwise the worker's. No read fills `inbox_` during Process.
  Session session_{shared_.options.host};
  std::optional<MatchMeter> meter_;
  grpc::ByteBuffer inbox_;
  std::vector<grpc::ByteBuffer> answers_;
  absl::Status failure_;

  Clock::duration last_frame_took_ = {};
  bool was_heavy_ = false;
  bool is_left_for_pool_ = false;
  bool owes_checkpoint_ = false;
};

}  // namespace hindsight
