#include "client_sdk/src/remote/journal.h"

namespace hindsight::sdk {
namespace {

size_t CostOf(const Journal::Entry& entry) {
  return entry.bytes->size() + sizeof(entry) + sizeof(std::string);
}

}  // namespace

void Journal::Add(std::string bytes, Clock::time_point submitted) {
  entries_.push_back({std::make_shared<const std::string>(std::move(bytes)), submitted});
  bytes_ += CostOf(entries_.back());
  unanswered_bytes_ += CostOf(entries_.back());
}

void Journal::Answer(uint64_t state_digest) {
  HINDSIGHT_ASSERT(answered_ < end());
  Entry& entry = entries_[answered_ - first_];
  ++answered_;
  entry.state_digest = state_digest;
  unanswered_bytes_ -= CostOf(entry);
}

void Journal::Keep(v1::Checkpoint checkpoint) {
  if (checkpoint.next_frame_index() > answered_ ||
      checkpoint.refill_frame_index() > checkpoint.next_frame_index() ||
      (checkpoint_ && checkpoint.next_frame_index() <= checkpoint_->next_frame_index())) {
    return;
  }
  ForgetBefore(checkpoint.refill_frame_index());
  checkpoint_ = std::move(checkpoint);
}

void Journal::ForgetBefore(uint64_t index) {
  for (; first_ < index; ++first_) {
    bytes_ -= CostOf(entries_.front());
    entries_.pop_front();
  }
}

}  // namespace hindsight::sdk
