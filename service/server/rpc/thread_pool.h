#pragma once

#include <condition_variable>
#include <deque>
#include <functional>

#include "service/base/mutex.h"
#include "service/server/rpc/watchdog.h"

namespace hindsight {

// For work too long to do between other matches' frames. Its threads yield the CPU to those frames.
class ThreadPool {
 public:
  // With a watchdog, a job that runs long stops counting towards `threads`, so a few of those hold
  // up no others. It must outlive the pool.
  explicit ThreadPool(unsigned threads, Watchdog* watchdog = nullptr);
  // Runs what is queued first.
  ~ThreadPool();

  void Post(std::function<void()> job);

 private:
  // Null once the pool is stopping and has none left.
  std::function<void()> TakeJob();
  void Run(WatchedLoop& loop);

  Mutex mutex_;
  std::condition_variable wake_;
  std::deque<std::function<void()>> jobs_ ABSL_GUARDED_BY(mutex_);
  bool stopping_ ABSL_GUARDED_BY(mutex_) = false;
  std::deque<WatchedLoop> loops_;
};

}  // namespace hindsight
