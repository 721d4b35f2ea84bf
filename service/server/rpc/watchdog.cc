#include "service/server/rpc/watchdog.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>

#include "service/base/assert.h"

namespace hindsight {
namespace {

// No loop's patience may be shorter, or it is overshot.
constexpr std::chrono::milliseconds kLookInterval{2};
// Waking it costs a job a system call, so it stays awake through the gaps between ticks.
constexpr std::chrono::seconds kQuietBeforeSleep{1};

constexpr int kBackgroundNiceness = 5;
constexpr int kOverrunNiceness = 10;

// On Linux, niceness belongs to the thread. It is set from the caller's own.
void MakeNicer(pid_t thread_id, int added) {
  setpriority(PRIO_PROCESS, thread_id, getpriority(PRIO_PROCESS, gettid()) + added);
}

}  // namespace

void LowerThreadPriority() { MakeNicer(gettid(), kBackgroundNiceness); }

Watchdog::~Watchdog() {
  {
    const MutexLock lock(mutex_);
    HINDSIGHT_ASSERT(loops_.empty());
    is_stopping_ = true;
  }
  wake_.notify_one();
  thread_.join();
}

void Watchdog::Add(WatchedLoop& loop) {
  const MutexLock lock(mutex_);
  loops_.push_back(&loop);
}

void Watchdog::Remove(WatchedLoop& loop) {
  const MutexLock lock(mutex_);
  std::erase(loops_, &loop);
}

void Watchdog::Wake() {
  if (!is_asleep_) return;
  const MutexLock lock(mutex_);
  is_asleep_ = false;
  wake_.notify_one();
}

std::optional<Watchdog::Clock::time_point> Watchdog::Look(Clock::time_point now) {
  std::optional<Clock::time_point> next;
  for (WatchedLoop* loop : loops_) {
    const Clock::time_point began = loop->job_began_;
    if (began == WatchedLoop::kIdle) continue;
    Clock::time_point due = began + loop->patience_;
    if (due <= now) {
      loop->Relieve(began);
      due = now + kLookInterval;
    }
    next = std::min(due, next.value_or(due));
  }
  return next;
}

void Watchdog::Run() {
  MutexLock lock(mutex_);
  Clock::time_point last_busy = Clock::now();
  while (!is_stopping_) {
    const Clock::time_point now = Clock::now();
    // Set before the look, so that a job which the look misses will see it.
    is_asleep_ = now - last_busy > kQuietBeforeSleep;
    const std::optional<Clock::time_point> due = Look(now);
    if (due) {
      is_asleep_ = false;
      last_busy = now;
    }
    if (is_asleep_) {
      lock.Wait(wake_);
      last_busy = Clock::now();
    } else {
      lock.WaitUntil(wake_, std::min(now + kLookInterval, due.value_or(Clock::time_point::max())));
    }
  }
}

WatchedLoop::WatchedLoop(Watchdog* watchdog, Clock::duration patience, Body body)
    : watchdog_(watchdog), patience_(patience), body_(std::move(body)) {
  HINDSIGHT_ASSERT(watchdog == nullptr || patience >= kLookInterval);
  if (watchdog_ != nullptr) watchdog_->Add(*this);
  const MutexLock lock(mutex_);
  threads_.push_back(std::async(std::launch::async, [this] { RunBody(); }));
}

WatchedLoop::~WatchedLoop() {
  while (const std::optional<std::future<void>> thread = TakeThread()) thread->wait();
  if (watchdog_ != nullptr) watchdog_->Remove(*this);
}

std::optional<std::future<void>> WatchedLoop::TakeThread() {
  const MutexLock lock(mutex_);
  if (threads_.empty()) return std::nullopt;
  std::future<void> thread = std::move(threads_.back());
  threads_.pop_back();
  return thread;
}

// A future would swallow an exception, and leave a server that looks well and serves nobody.
void WatchedLoop::RunBody() {
  thread_id_ = gettid();
  try {
    body_(*this);
  } catch (...) {
    std::terminate();
  }
}

bool WatchedLoop::RunJob(absl::FunctionRef<void()> job) {
  Clock::time_point began = Clock::now();
  job_began_ = began;
  if (watchdog_ != nullptr) watchdog_->Wake();
  job();
  return job_began_.compare_exchange_strong(began, kIdle);
}

void WatchedLoop::Relieve(Clock::time_point began) {
  const MutexLock lock(mutex_);
  std::erase_if(threads_, [](const std::future<void>& thread) {
    return thread.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  });
  // The thread comes first, since the loop must not be taken unless there is one to run it.
  std::promise<bool> is_taken;
  const auto take_over = [this, verdict = is_taken.get_future().share()] {
    if (verdict.get()) RunBody();
  };
  try {
    threads_.push_back(std::async(std::launch::async, take_over));
  } catch (const std::system_error&) {
    return;
  }
  const bool has_overrun = job_began_.compare_exchange_strong(began, kIdle);
  if (has_overrun) MakeNicer(thread_id_, kOverrunNiceness);
  is_taken.set_value(has_overrun);
}

}  // namespace hindsight
