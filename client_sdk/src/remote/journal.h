#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>

#include "client_sdk/src/core/backend.h"
#include "service/base/assert.h"

namespace hindsight::sdk {

// All that is needed to resume a match on another replica: the newest checkpoint, the earlier
// frames that refill its history, and the frames since.
class Journal {
 public:
  struct Entry {
    // A RunMatchRequest with the frame. Shared, since a write may still be reading it.
    std::shared_ptr<const std::string> bytes;
    Clock::time_point submitted;
    // Of its result, once that has come.
    uint64_t state_digest = 0;
  };

  void Add(std::string bytes, Clock::time_point submitted);
  const Entry& at(uint64_t index) const {
    HINDSIGHT_ASSERT(index >= first() && index < end());
    return entries_[index - first_];
  }

  // The first result for the frame at answered().
  void Answer(uint64_t state_digest);
  // Stores the checkpoint, and drops the frames that a resume no longer needs. A checkpoint that is
  // stale or inconsistent is ignored.
  void Keep(v1::Checkpoint checkpoint);
  // Gives up the means to resume, until a checkpoint that needs none of these frames.
  void ForgetAnswered() { ForgetBefore(answered_); }

  bool CanResume() const { return first_ <= (checkpoint_ ? checkpoint_->refill_frame_index() : 0); }
  const std::optional<v1::Checkpoint>& checkpoint() const { return checkpoint_; }
  uint64_t first() const { return first_; }
  uint64_t answered() const { return answered_; }
  uint64_t end() const { return first_ + entries_.size(); }
  size_t bytes() const { return bytes_ + (checkpoint_ ? checkpoint_->state().size() : 0); }
  size_t unanswered_bytes() const { return unanswered_bytes_; }

 private:
  void ForgetBefore(uint64_t index);

  std::deque<Entry> entries_;
  std::optional<v1::Checkpoint> checkpoint_;
  uint64_t first_ = 0;
  uint64_t answered_ = 0;
  size_t bytes_ = 0;
  size_t unanswered_bytes_ = 0;
};

}  // namespace hindsight::sdk
