#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace hindsight {

// For work too long to do between other matches' frames. Its threads yield the CPU to those frames.
class ThreadPool {
 public:
  explicit ThreadPool(unsigned threads);
  // Runs what is queued first.
  ~ThreadPool();

  void Post(std::function<void()> job);

 private:
  void Run();

  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<std::function<void()>> jobs_;
  bool stopping_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace hindsight
