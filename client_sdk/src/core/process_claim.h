#pragma once

#include <unistd.h>

#include <atomic>

#include "absl/status/status.h"

namespace hindsight::sdk {

// Which process has started some threads. A child of fork has their memory and their locks, but not
// the threads, so whatever relies on them must neither be used nor destroyed there.
class ProcessClaim {
 public:
  // Call it before the threads start. It does nothing if they have been claimed already.
  void Take() {
    pid_t nobody = 0;
    owner_.compare_exchange_strong(nobody, getpid());
  }
  bool is_inherited() const {
    const pid_t owner = owner_;
    return owner != 0 && owner != getpid();
  }

 private:
  std::atomic<pid_t> owner_ = 0;
};

inline absl::Status ForkedTooLate() {
  return absl::FailedPreconditionError(
      "this process was forked after Hindsight had opened a match, and threads do not survive a "
      "fork; open matches only after forking");
}

}  // namespace hindsight::sdk
