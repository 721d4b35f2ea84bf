// The server's side of one RunMatch stream.
#include <ctime>
#include <deque>
#include <optional>

#include "google/protobuf/arena.h"
#include "service/server/rpc/worker.h"
#include "service/server/telemetry/match_meter.h"

namespace hindsight {
namespace {

// A frame past either limit may take a millisecond or more. It runs on the pool, so that it does
// not delay the worker's other matches.
constexpr size_t kHeavyBytes = size_t{256} << 10;
constexpr std::chrono::milliseconds kHeavyTime{2};

constexpr size_t kArenaBlockBytes = size_t{512} << 10;

Clock::duration ThreadCpuTime() {
  timespec time = {};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

// Emptied for each message. It keeps its first block, so a usual frame allocates nothing.
google::protobuf::Arena& ResetThreadArena() {
  thread_local std::vector<char> block(kArenaBlockBytes);
  thread_local google::protobuf::Arena arena(block.data(), block.size());
  arena.Reset();
  return arena;
}

template <typename Message>
Message& NewIn(google::protobuf::Arena& arena) {
  return *static_cast<Message*>(Message::default_instance().New(&arena));
}

class StreamCall : public Call {
 public:
  explicit StreamCall(Worker& worker) : Call(worker, worker.shared().metrics.run_match) {
    shared_.service.RequestRunMatch(&context_, &stream_, &worker.queue(), &worker.queue(),
                                    Expect(accepted_));
  }

  void Tick(Clock::time_point now) override {
    if (!open_ || on_pool_ || finishing_) return;
    const bool set_up = meter_.has_value();
    const uint32_t seconds =
        set_up ? shared_.options.idle_timeout_seconds : shared_.options.setup_timeout_seconds;
    if (now - last_heard_ > std::chrono::seconds(seconds)) {
      if (!end_status_) AdviseRetry();
      End(set_up ? LimitReached("the stream was idle for too many seconds", "idle-timeout-seconds",
                                seconds)
                 : LimitReached("no setup came for too many seconds", "setup-timeout-seconds",
                                seconds));
      // A client that has stopped reading would never get the status.
      if (writing_) context_.TryCancel();
    } else if (shared_.draining && !set_up) {
      End(absl::UnavailableError("this server is shutting down"));
    } else if (shared_.draining && !end_status_ && !drain_announced_) {
      AnnounceDrain();
    }
    Pump();
  }

 private:
  void OnAccepted(bool ok) {
    if (!ok) return;
    AcceptStream(worker_);
    open_ = true;
    last_heard_ = Clock::now();
    if (const absl::Status admitted = Admit(); !admitted.ok()) End(admitted);
    Pump();
  }

  void OnRead(bool ok) {
    reading_ = false;
    if (!ok) End(absl::OkStatus());
    if (!end_status_) {
      series_.received->Increment();
      last_heard_ = Clock::now();
      const bool is_heavy = !meter_ || was_heavy_ || inbox_.Length() > kHeavyBytes;
      if (is_heavy) return ProcessOnPool();
      const bool is_done = Process(/*may_be_heavy=*/false);
      if (!is_done) return ProcessOnPool();
    }
    OnProcessed();
  }

  void ProcessOnPool() {
    on_pool_ = true;
    const auto job = [this] { Process(/*may_be_heavy=*/true); };
    Offload(shared_.stream_pool, job, processed_);
  }

  void OnProcessed() {
    on_pool_ = false;
    if (!failure_.ok()) End(failure_);
    for (grpc::ByteBuffer& answer : answers_) {
      outbox_.emplace_back();
      outbox_.back().Swap(&answer);
    }
    answers_.clear();
    Pump();
    // Only now, so that the result does not wait for it.
    if (!end_status_ && owes_checkpoint_) {
      owes_checkpoint_ = false;
      outbox_.push_back(Checkpoint());
      Pump();
    }
  }

  void OnWritten(bool ok) {
    writing_ = false;
    if (!ok) {
      End(absl::CancelledError());
      outbox_.clear();
    }
    Pump();
  }

  void End(const absl::Status& status) {
    if (!end_status_) end_status_ = status;
  }

  // No read is begun while answers wait their turn, so a client that stops reading is held back by
  // flow control and costs no memory.
  void Pump() {
    if (!writing_ && !outbox_.empty()) {
      writing_ = true;
      series_.sent->Increment();
      stream_.Write(outbox_.front(), Expect(written_));
      outbox_.pop_front();
    }
    if (on_pool_) return;
    if (!end_status_ && !reading_ && outbox_.empty()) {
      reading_ = true;
      stream_.Read(&inbox_, Expect(read_));
    } else if (end_status_ && !writing_ && !finishing_) {
      finishing_ = true;
      if (meter_) {
        const std::string frames = absl::StrCat(session_.next_frame_index());
        shared_.log.WriteLimited(Log::Level::kInfo, "match_ended",
                                 {{"match_id", session_.match_id()}, {"frames", frames}});
      }
      meter_.reset();
      stream_.Finish(Conclude(*end_status_, session_.match_id()), Expect(finished_));
    }
  }

  // Handles the inbox, on either thread. False if it is heavy and has been left for the pool.
  bool Process(bool may_be_heavy) {
    const Clock::time_point start = Clock::now();
    const Clock::duration cpu_at_start = may_be_heavy ? ThreadCpuTime() : Clock::duration{};
    google::protobuf::Arena& arena = ResetThreadArena();
    auto& request = NewIn<v1::RunMatchRequest>(arena);
    auto& response = NewIn<v1::RunMatchResponse>(arena);
    failure_ = Parse(inbox_, request);
    if (failure_.ok() && !may_be_heavy && request.has_frame() &&
        session_.LooksHeavy(request.frame())) {
      return false;
    }
    if (failure_.ok()) failure_ = session_.Handle(request, response);
    inbox_.Clear();
    if (!failure_.ok() || request.has_refill()) return true;
    answers_.push_back(Serialize(response));
    if (response.has_ready()) {
      OnSetUp(request);
    } else if (meter_) {
      meter_->Count(session_.usage(), response.result());
      const Clock::duration took = Clock::now() - start;
      shared_.metrics.frame_seconds.Observe(std::chrono::duration<double>(took).count());
      // The pool's threads have low priority, so wall time there includes waiting. CPU time is used
      // instead, or a match might never return to its worker.
      const Clock::duration cost = may_be_heavy ? ThreadCpuTime() - cpu_at_start : took;
      was_heavy_ = cost > kHeavyTime;
      if (session_.CheckpointIsDue()) {
        if (may_be_heavy) answers_.push_back(Checkpoint());
        owes_checkpoint_ = !may_be_heavy;
      }
    }
    return true;
  }

  void OnSetUp(const v1::RunMatchRequest& request) {
    meter_.emplace(shared_.metrics, session_);
    if (request.has_resume()) shared_.metrics.resumes.Increment();
    shared_.log.WriteLimited(
        Log::Level::kInfo, request.has_resume() ? "match_resumed" : "match_started",
        {{"match_id", session_.match_id()},
         {"ruleset", session_.ruleset_name().empty() ? "inline" : session_.ruleset_name()},
         {"peer", context_.peer()}});
  }

  grpc::ByteBuffer Checkpoint() {
    shared_.metrics.checkpoints.Increment();
    v1::RunMatchResponse response;
    session_.TakeCheckpoint(*response.mutable_checkpoint());
    return Serialize(response);
  }

  // With a fresh checkpoint first, so that there is next to nothing to replay.
  void AnnounceDrain() {
    drain_announced_ = true;
    shared_.metrics.drained_matches.Increment();
    if (session_.CanCheckpoint()) outbox_.push_back(Checkpoint());
    v1::RunMatchResponse response;
    response.mutable_draining();
    outbox_.push_back(Serialize(response));
  }

  grpc::ServerAsyncReaderWriter<grpc::ByteBuffer, grpc::ByteBuffer> stream_{&context_};
  Event accepted_{this, [this](bool ok) { OnAccepted(ok); }};
  Event read_{this, [this](bool ok) { OnRead(ok); }};
  Event processed_{this, [this](bool) { OnProcessed(); }};
  Event written_{this, [this](bool ok) { OnWritten(ok); }};
  Event finished_{this, [this](bool ok) { OnFinished(ok); }};

  // The worker's alone.
  std::deque<grpc::ByteBuffer> outbox_;
  std::optional<absl::Status> end_status_;
  Clock::time_point last_heard_;
  bool open_ = false;
  bool reading_ = false;
  bool writing_ = false;
  bool on_pool_ = false;
  bool finishing_ = false;
  bool drain_announced_ = false;

  // The pool's while `on_pool_`, and otherwise the worker's.
  Session session_{shared_.options.host};
  std::optional<MatchMeter> meter_;
  grpc::ByteBuffer inbox_;
  std::vector<grpc::ByteBuffer> answers_;
  absl::Status failure_;

  bool was_heavy_ = false;
  bool owes_checkpoint_ = false;
};

}  // namespace

void AcceptStream(Worker& worker) { worker.Adopt(std::make_unique<StreamCall>(worker)); }

}  // namespace hindsight
