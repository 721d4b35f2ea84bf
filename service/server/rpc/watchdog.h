// Keeps one long job from holding up a thread that others are waiting for.
//
// Nobody can know beforehand what a frame will cost, and handing each to another thread would cost
// more than most frames do. So a loop runs its jobs itself, and a watchdog looks on. If one
// overruns, it keeps its thread, at a low priority, and a new thread takes the loop over.
#pragma once

#include <sys/types.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <future>
#include <optional>
#include <thread>
#include <vector>

#include "absl/functional/function_ref.h"
#include "service/base/mutex.h"

namespace hindsight {

class WatchedLoop;

// One thread, for any number of loops. It sleeps while they have no jobs.
class Watchdog {
 public:
  using Clock = std::chrono::steady_clock;

  Watchdog() : thread_([this] { Run(); }) {}
  // Its loops must have been destroyed.
  ~Watchdog();

 private:
  friend class WatchedLoop;

  void Add(WatchedLoop& loop);
  void Remove(WatchedLoop& loop);
  void Wake();
  void Run();
  // Relieves those that have overrun. Returns when the next job under way would, if there is one.
  std::optional<Clock::time_point> Look(Clock::time_point now)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  std::atomic<bool> is_asleep_ = false;
  Mutex mutex_;
  std::condition_variable wake_;
  std::vector<WatchedLoop*> loops_ ABSL_GUARDED_BY(mutex_);
  bool is_stopping_ ABSL_GUARDED_BY(mutex_) = false;
  std::thread thread_;
};

// A loop that runs on one thread at a time.
class WatchedLoop {
 public:
  using Clock = Watchdog::Clock;
  using Body = std::function<void(WatchedLoop&)>;

  // Starts `body`, and starts it again on a new thread after each overrun. With a null `watchdog`,
  // jobs take as long as they like.
  WatchedLoop(Watchdog* watchdog, Clock::duration patience, Body body);
  WatchedLoop(const WatchedLoop&) = delete;
  WatchedLoop& operator=(const WatchedLoop&) = delete;
  // Waits until the body has returned, on every thread.
  ~WatchedLoop();

  // For the body to call. False if the job overran: the loop's state then belongs to another
  // thread, and the body must return without touching it.
  [[nodiscard]] bool RunJob(absl::FunctionRef<void()> job);

 private:
  friend class Watchdog;
  static constexpr Clock::time_point kIdle = Clock::time_point::max();

  void RunBody();
  // Unless the job that began then has ended.
  void Relieve(Clock::time_point began);
  // Nothing once every thread has been taken.
  std::optional<std::future<void>> TakeThread();

  Watchdog* const watchdog_;
  const Clock::duration patience_;
  const Body body_;
  // When the job under way began. Whoever changes it back to kIdle has the loop.
  std::atomic<Clock::time_point> job_began_ = kIdle;
  std::atomic<pid_t> thread_id_ = 0;
  Mutex mutex_;
  std::vector<std::future<void>> threads_ ABSL_GUARDED_BY(mutex_);
};

// Lets the calling thread yield the CPU to the workers.
void LowerThreadPriority();

}  // namespace hindsight
