#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <thread>
#include <vector>

#include "service/base/mutex.h"

namespace hindsight {

// For work too long to do between other matches' frames. Its threads yield the CPU to those frames.
class ThreadPool {
 public:
  explicit ThreadPool(unsigned threads);
  // Runs what is queued first.
  ~ThreadPool();

  void Post(std::function<void()> job);

 private:
  // Null once the pool is stopping and has none left.
  std::function<void()> TakeJob();
  void Run();

  Mutex mutex_;
  std::condition_variable wake_;
  std::deque<std::function<void()>> jobs_ ABSL_GUARDED_BY(mutex_);
  bool stopping_ ABSL_GUARDED_BY(mutex_) = false;
  std::vector<std::thread> threads_;
};

}  // namespace hindsight
