#include "service/server/rpc/worker.h"
#include <utility>

namespace hindsight {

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

void Worker::Run(WatchedLoop& loop) {
  constexpr std::chrono::milliseconds kTick{100};
  const std::chrono::microseconds spin(shared_.options.spin_us);
  Clock::time_point now = Clock::now();

  Clock::time_point spin_until = now;
  // Until shutdown there is always a call waiting to be accepted.
  while (!calls_.empty()) {
    const gpr_timespec deadline =
        now < spin_until ? gpr_inf_past(GPR_CLOCK_MONOTONIC)
                         : gpr_time_add(gpr_now(GPR_CLOCK_MONOTONIC),
                                        gpr_time_from_millis(kTick.count(), GPR_TIMESPAN));
    void* tag = nullptr;
    bool ok = false;
    const bool has_event =
        queue_->AsyncNext(&tag, &ok, deadline) == grpc::CompletionQueue::GOT_EVENT;
    if (has_event) {
      const bool is_still_mine = Dispatch(loop, *static_cast<Call::Event*>(tag), ok);
      if (!is_still_mine) return;
    }
    now = Clock::now();
    if (has_event) spin_until = now + spin;
    if (now < next_tick_) continue;
    next_tick_ = now + kTick;
    for (const auto& [key, call] : calls_) call->Tick(now);
    HINDSIGHT_ASSERT(!next_job_);
  }
}

}  // namespace hindsight
