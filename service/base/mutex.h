// std::mutex, with the annotations that let Clang check which lock guards what. Debian's Abseil
// mutex would do, but it looks for deadlocks at every lock, and ThreadSanitizer cannot see into it.
#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>

#include "absl/base/thread_annotations.h"

namespace hindsight {

class ABSL_LOCKABLE Mutex {
 private:
  friend class MutexLock;
  std::mutex mutex_;
};

// Holds a mutex until the end of the scope.
class ABSL_SCOPED_LOCKABLE MutexLock {
 public:
  explicit MutexLock(Mutex& mutex) ABSL_EXCLUSIVE_LOCK_FUNCTION(mutex) : lock_(mutex.mutex_) {}
  ~MutexLock() ABSL_UNLOCK_FUNCTION() = default;

  // These let go of the mutex while they wait. They may return for no reason, so call them in a
  // loop that tests what it waits for.
  void Wait(std::condition_variable& signal) { signal.wait(lock_); }
  // False once the deadline has passed.
  bool WaitUntil(std::condition_variable& signal, std::chrono::steady_clock::time_point deadline) {
    if (std::chrono::steady_clock::now() >= deadline) return false;
    signal.wait_until(lock_, deadline);
    return true;
  }

 private:
  std::unique_lock<std::mutex> lock_;
};

}  // namespace hindsight
