#include "service/server/rpc/match_call.h"

#include <ctime>
#include <utility>

#include "google/protobuf/arena.h"
#include "service/server/rpc/worker.h"

namespace hindsight {
namespace {

// A larger frame may take a millisecond or more, so it goes to the pool at once.
constexpr size_t kHeavyBytes = size_t{256} << 10;
constexpr std::chrono::milliseconds kLongestBacklog{2};
// Heartbeats stop in the end, so that a client gets away from a thread that is stuck.
constexpr std::chrono::milliseconds kFirstHeartbeatAfter{50};
constexpr std::chrono::seconds kLongestFrame{20};
constexpr std::chrono::minutes kLongestSetup{3};
constexpr size_t kLargeCheckpointBytes = size_t{1} << 20;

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

}  // namespace

MatchCall::MatchCall(Worker& worker, grpc::ServerContext& context)
    : Call(worker, worker.shared().metrics.run_match, context) {}

void MatchCall::Tick(Clock::time_point now) {
  if (!open_ || finishing_) return;
  if (is_busy_) return SendHeartbeat(now);
  const bool set_up = is_set_up_;
  const uint32_t seconds =
      set_up ? shared_.options.idle_timeout_seconds : shared_.options.setup_timeout_seconds;
  if (now - last_heard_ > std::chrono::seconds(seconds)) {
    if (!end_status_) AdviseRetry();
    End(set_up
            ? LimitReached("the stream was idle for too many seconds", "idle-timeout-seconds",
                           seconds)
            : LimitReached("no setup came for too many seconds", "setup-timeout-seconds", seconds));
    // A client that has stopped reading would never get the status.
    if (writing_) context_.TryCancel();
  } else if (shared_.draining && !set_up) {
    End(absl::UnavailableError("this server is shutting down"));
  } else if (shared_.draining && !end_status_ && !drain_announced_) {
    drain_announced_ = true;
    RunOnPool([this] { AnnounceDrain(); });
  }
  Pump();
}

void MatchCall::Open() {
  open_ = true;
  last_heard_ = Clock::now();
  if (const absl::Status admitted = Admit(); !admitted.ok()) End(admitted);
  Pump();
}

void MatchCall::OnRead(bool ok) {
  reading_ = false;
  if (ok) {
    series_.received->Increment();
    last_heard_ = Clock::now();
    has_request_ = true;
  } else {
    End(absl::OkStatus());
  }
  Pump();
}

void MatchCall::RunOnPool(std::function<void()> job) {
  is_busy_ = true;
  Offload(shared_.stream_pool, std::move(job), job_done_);
}

void MatchCall::RunOnWorker(std::function<void()> job) {
  is_busy_ = true;
  RunHere(std::move(job), job_done_);
}

void MatchCall::OnJobDone() {
  is_busy_ = false;
  is_set_up_ = meter_.has_value();
  has_request_ |= std::exchange(is_left_for_pool_, false);
  if (!failure_.ok()) End(failure_);
  for (grpc::ByteBuffer& answer : answers_) {
    outbox_.emplace_back();
    outbox_.back().Swap(&answer);
  }
  answers_.clear();
  Pump();
}

void MatchCall::SendHeartbeat(Clock::time_point now) {
  const Clock::duration waited = now - last_heard_;
  const Clock::duration longest = is_set_up_ ? Clock::duration(kLongestFrame) : kLongestSetup;
  if (!wants_heartbeats_ || writing_ || waited < kFirstHeartbeatAfter || waited > longest) return;
  v1::RunMatchResponse response;
  response.mutable_heartbeat();
  outbox_.push_back(Serialize(response));
  Pump();
}

void MatchCall::OnWritten(bool ok) {
  writing_ = false;
  if (!ok) {
    End(absl::CancelledError());
    outbox_.clear();
  }
  Pump();
}

void MatchCall::End(const absl::Status& status) {
  if (!end_status_) end_status_ = status;
}

// No read is begun while answers wait their turn, so a client that stops reading is held back by
// flow control and costs no memory.
void MatchCall::Pump() {
  while (!writing_ && !outbox_.empty()) {
    series_.sent->Increment();
    writing_ = !StartWrite(outbox_.front());
    outbox_.pop_front();
  }
  if (is_busy_) return;
  if (end_status_) {
    if (!writing_ && !finishing_) Finish(*end_status_);
    return;
  }
  if (has_request_) return StartProcessing();
  if (!reading_ && outbox_.empty()) {
    reading_ = true;
    StartRead(inbox_);
  }
  // Only now, so that the result does not wait for it.
  if (owes_checkpoint_) RunOnWorker([this] { AddCheckpoint(); });
}

void MatchCall::Finish(const absl::Status& status) {
  finishing_ = true;
  if (meter_) {
    const std::string frames = absl::StrCat(session_.next_frame_index());
    shared_.log.WriteLimited(Log::Level::kInfo, "match_ended",
                             {{"match_id", session_.match_id()}, {"frames", frames}});
  }
  meter_.reset();
  StartFinish(Conclude(status, session_.match_id()));
}

void MatchCall::StartProcessing() {
  has_request_ = false;
  // One stream may bring its worker more than it can do, while other cores have nothing.
  const bool is_backed_up =
      shared_.worker_count > 1 && last_frame_took_ * worker_.backlog() > kLongestBacklog;
  if (!is_set_up_ || was_heavy_ || is_backed_up || inbox_.Length() > kHeavyBytes) {
    RunOnPool([this] { Process(/*is_on_pool=*/true); });
  } else {
    RunOnWorker([this] { Process(/*is_on_pool=*/false); });
  }
}

void MatchCall::Process(bool is_on_pool) {
  const Clock::time_point start = Clock::now();
  const Clock::duration cpu_at_start = is_on_pool ? ThreadCpuTime() : Clock::duration{};
  google::protobuf::Arena& arena = ResetThreadArena();
  auto& request = NewIn<v1::RunMatchRequest>(arena);
  auto& response = NewIn<v1::RunMatchResponse>(arena);
  failure_ = Parse(inbox_, request);
  if (!failure_.ok()) return session_.RecordEnding(failure_);
  if (!is_on_pool && request.has_frame() && session_.LooksHeavy(request.frame())) {
    was_heavy_ = true;
    is_left_for_pool_ = true;
    return;
  }
  inbox_.Clear();
  if (request.setup().heartbeats() || request.resume().setup().heartbeats()) {
    wants_heartbeats_ = true;
  }

  failure_ = session_.Handle(request, response);
  if (!failure_.ok() || request.has_refill()) return;
  answers_.push_back(Serialize(response));
  if (response.has_ready()) OnSetUp(request);
  if (!response.has_result() || !meter_) return;

  meter_->Count(session_.usage(), response.result());
  meter_->CountPlayers(request.frame(), response.result(), start);
  const Clock::duration took = Clock::now() - start;
  shared_.metrics.frame_seconds.Observe(std::chrono::duration<double>(took).count());
  // The pool's threads have low priority, so wall time there includes waiting. CPU time is used
  // instead, or a match might never return to its worker.
  last_frame_took_ = is_on_pool ? ThreadCpuTime() - cpu_at_start : took;
  was_heavy_ = last_frame_took_ > kLongestJob;
  owes_checkpoint_ = session_.CheckpointIsDue();
  if (owes_checkpoint_ && is_on_pool) AddCheckpoint();
}

void MatchCall::OnSetUp(const v1::RunMatchRequest& request) {
  meter_.emplace(shared_.metrics, session_);
  if (request.has_resume()) shared_.metrics.resumes.Increment();
  shared_.log.WriteLimited(
      Log::Level::kInfo, request.has_resume() ? "match_resumed" : "match_started",
      {{"match_id", session_.match_id()},
       {"ruleset", session_.ruleset_name().empty() ? "inline" : session_.ruleset_name()},
       {"peer", context_.peer()}});
  if (session_.level_origin() == LevelOrigin::kHandedOver) {
    shared_.metrics.level_handovers.Increment();
  }
  if (session_.level_origin() != LevelOrigin::kChanged) return;
  shared_.metrics.level_changes.Increment();
  shared_.log.WriteLimited(
      Log::Level::kWarning, "level_changed",
      {{"match_id", session_.match_id()}, {"level_name", request.resume().setup().level_name()}});
}

void MatchCall::AddCheckpoint() {
  owes_checkpoint_ = false;
  shared_.metrics.checkpoints.Increment();
  v1::RunMatchResponse response;
  session_.TakeCheckpoint(*response.mutable_checkpoint());
  const size_t bytes = response.checkpoint().state().size();
  if (wants_heartbeats_ && bytes > kLargeCheckpointBytes) {
    v1::RunMatchResponse warning;
    warning.mutable_heartbeat()->set_next_message_bytes(bytes);
    answers_.push_back(Serialize(warning));
  }
  answers_.push_back(Serialize(response));
}

// With a fresh checkpoint first, so that there is next to nothing to replay.
void MatchCall::AnnounceDrain() {
  shared_.metrics.drained_matches.Increment();
  if (session_.CanCheckpoint()) AddCheckpoint();
  v1::RunMatchResponse response;
  response.mutable_draining();
  answers_.push_back(Serialize(response));
}

}  // namespace hindsight
