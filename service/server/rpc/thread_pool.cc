#include "service/server/rpc/thread_pool.h"

#include <sys/resource.h>
#include <unistd.h>

namespace hindsight {

ThreadPool::ThreadPool(unsigned threads) {
  for (unsigned i = 0; i < threads; ++i) threads_.emplace_back([this] { Run(); });
}

ThreadPool::~ThreadPool() {
  {
    const MutexLock lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_all();
  for (std::thread& thread : threads_) thread.join();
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

void ThreadPool::Run() {
  // On Linux, niceness belongs to the thread.
  constexpr int kAddedNiceness = 5;
  setpriority(PRIO_PROCESS, gettid(), getpriority(PRIO_PROCESS, gettid()) + kAddedNiceness);
  while (const std::function<void()> job = TakeJob()) job();
}

}  // namespace hindsight
