#include "service/server/rpc/worker.h"

namespace hindsight {

Worker::~Worker() {
  if (thread_.joinable()) thread_.join();
  queue_->Shutdown();
  void* tag = nullptr;
  bool ok = false;
  while (queue_->Next(&tag, &ok)) {
  }
}

void Worker::Start() {
  AcceptStream(*this);
  AcceptSimulate(*this);
  thread_ = std::thread([this] { Run(); });
}

void Worker::Adopt(std::unique_ptr<Call> call) {
  Call* const key = call.get();
  calls_[key] = std::move(call);
}

void Worker::Run() {
  constexpr std::chrono::milliseconds kTick{100};
  const std::chrono::microseconds spin(shared_.options.spin_us);
  Clock::time_point now = Clock::now();
  Clock::time_point next_tick = now + kTick;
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
      const auto& event = *static_cast<Call::Event*>(tag);
      const bool is_live = event.call->Dispatch(event, ok);
      if (!is_live) calls_.erase(event.call);
    }
    now = Clock::now();
    if (has_event) spin_until = now + spin;
    if (now < next_tick) continue;
    next_tick = now + kTick;
    for (const auto& [key, call] : calls_) call->Tick(now);
  }
}

}  // namespace hindsight
