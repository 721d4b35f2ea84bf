#include "service/server/rpc/worker.h"

#include <utility>

namespace hindsight {
namespace {

constexpr std::chrono::milliseconds kWorkerTick{100};
constexpr std::chrono::microseconds kTurn{500};

}  // namespace

Worker::~Worker() {
  loop_.reset();
  queue_->Shutdown();
  void* tag = nullptr;
  bool ok = false;
  while (queue_->Next(&tag, &ok)) {
  }
}

void Worker::Start() {
  AcceptStream(*this);
  AcceptSharedStream(*this);
  AcceptSimulate(*this);
  loop_.emplace(&shared_.watchdog, kLongestJob, [this](WatchedLoop& loop) { Run(loop); });
}

void Worker::Adopt(std::unique_ptr<Call> call) {
  Call* const key = call.get();
  calls_[key] = std::move(call);
}

void Worker::RunNext(std::function<void()> job, Call::Event& after) {
  HINDSIGHT_ASSERT(!next_job_);
  next_job_ = {std::move(job), &after};
}

bool Worker::Dispatch(WatchedLoop& loop, const Call::Event& event, bool ok) {
  Call* const call = event.call;
  bool is_live = call->Dispatch(event, ok);
  while (next_job_) {
    const Job job = *std::exchange(next_job_, std::nullopt);
    if (!loop.RunJob(job.run)) {
      shared_.metrics.overruns.Increment();
      call->Post(*job.after);
      return false;
    }
    is_live = call->Dispatch(*job.after, /*ok=*/true);
  }
  if (!is_live) calls_.erase(call);
  return true;
}

std::optional<Worker::Completion> Worker::NextEvent(Clock::time_point now, bool may_sleep) {
  if (now > turn_ends_ && !deferred_.empty()) {
    is_turn_of_backlog_ = !is_turn_of_backlog_;
    turn_ends_ = now + kTurn;
  }
  if (deferred_.empty() || !is_turn_of_backlog_) {
    const gpr_timespec deadline =
        may_sleep && deferred_.empty()
            ? gpr_time_add(gpr_now(GPR_CLOCK_MONOTONIC),
                           gpr_time_from_millis(kWorkerTick.count(), GPR_TIMESPAN))
            : gpr_inf_past(GPR_CLOCK_MONOTONIC);
    void* tag = nullptr;
    bool ok = false;
    const bool has_event =
        queue_->AsyncNext(&tag, &ok, deadline) == grpc::CompletionQueue::GOT_EVENT;
    if (deferred_.empty() || !has_event) {
      is_turn_of_backlog_ = true;
      turn_ends_ = Clock::now() + kTurn;
    }
    if (has_event) return Completion{static_cast<Call::Event*>(tag), ok};
  }
  if (deferred_.empty()) return std::nullopt;
  const Completion first = deferred_.front();
  deferred_.pop_front();
  return first;
}

void Worker::Run(WatchedLoop& loop) {
  const std::chrono::microseconds spin(shared_.options.spin_us);
  Clock::time_point now = Clock::now();

  Clock::time_point spin_until = now;
  // Until shutdown there is always a call waiting to be accepted.
  while (!calls_.empty()) {
    const std::optional<Completion> next = NextEvent(now, /*may_sleep=*/now >= spin_until);
    if (next) {
      const bool is_still_mine = Dispatch(loop, *next->event, next->ok);
      if (!is_still_mine) return;
    }
    now = Clock::now();
    if (next) spin_until = now + spin;
    if (now < next_tick_) continue;
    next_tick_ = now + kWorkerTick;
    for (const auto& [key, call] : calls_) call->Tick(now);
    HINDSIGHT_ASSERT(!next_job_);
  }
}

}  // namespace hindsight
