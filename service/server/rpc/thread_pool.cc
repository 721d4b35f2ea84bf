#include "service/server/rpc/thread_pool.h"

namespace hindsight {

ThreadPool::ThreadPool(unsigned threads, Watchdog* watchdog) {
  constexpr std::chrono::milliseconds kPatience{10};
  for (unsigned i = 0; i < threads; ++i) {
    loops_.emplace_back(watchdog, kPatience, [this](WatchedLoop& loop) { Run(loop); });
  }
}

ThreadPool::~ThreadPool() {
  {
    const MutexLock lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_all();
  loops_.clear();
}

void ThreadPool::Post(std::function<void()> job) {
  {
    const MutexLock lock(mutex_);
    jobs_.push_back(std::move(job));
  }
  wake_.notify_one();
}

std::function<void()> ThreadPool::TakeJob() {
  MutexLock lock(mutex_);
  while (!stopping_ && jobs_.empty()) lock.Wait(wake_);
  if (jobs_.empty()) return nullptr;
  std::function<void()> job = std::move(jobs_.front());
  jobs_.pop_front();
  return job;
}

void ThreadPool::Run(WatchedLoop& loop) {
  LowerThreadPriority();
  while (const std::function<void()> job = TakeJob()) {
    if (!loop.RunJob(job)) return;
  }
}

}  // namespace hindsight
