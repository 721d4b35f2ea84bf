#include "tools/replay/recent_past.h"

namespace hindsight {
namespace {

// Copies are taken at least this often, even while the clock stands still.
constexpr uint64_t kMaxFramesBetweenCopies = 64;

}  // namespace

RecentPast::RecentPast(const Match& match) : first_index_(match.clock().frame_index) {
  if (match.refills_needed() == 0) copies_.push_back(match.Fork());
}

bool RecentPast::IsFollowedBy(const Match& match) const {
  return !copies_.empty() && match.clock().frame_index == next_index() + 1 &&
         match.config().level == copies_.back()->config().level;
}

void RecentPast::Add(const Match& match, const v1::Frame& frame) {
  HINDSIGHT_ASSERT(IsFollowedBy(match));
  frames_.push_back(frame);
  const MatchClock clock = match.clock();
  const MatchClock copied = copies_.back()->clock();
  now_us_ = clock.now_us;
  // After the next frame, the history will go back only to here.
  const int64_t next_horizon_us = clock.now_us - match.rules().fairness.longest_rewind_us();
  if (copied.frame_index == 0 || next_horizon_us > copied.now_us ||
      clock.frame_index - copied.frame_index >= kMaxFramesBetweenCopies) {
    copies_.push_back(match.Fork());
  }
  ForgetTheOldest();
}

void RecentPast::ForgetTheOldest() {
  // By the frame before the newest, so that a long step loses nothing that is still awaited.
  const int64_t previous_us =
      frames_[frames_.size() - std::min<size_t>(frames_.size(), 2)].time_us();
  while (copies_.size() > 1) {
    const MatchClock second = copies_[1]->clock();
    const bool is_old = second.now_us < previous_us - kLookaheadUs - kLookbackUs;
    if (!is_old && next_index() - second.frame_index < 2 * kLookaheadFrames) return;
    copies_.pop_front();
    for (; first_index_ < second.frame_index; ++first_index_) frames_.pop_front();
  }
}

bool RecentPast::HasAllAfter(uint64_t frame_index) const {
  const v1::Frame* frame = FrameAt(frame_index);
  return frame == nullptr || now_us_ - frame->time_us() >= kLookaheadUs ||
         next_index() - frame_index >= kLookaheadFrames;
}

const v1::Frame* RecentPast::FrameAt(uint64_t frame_index) const {
  if (frame_index < first_index_ || frame_index >= next_index()) return nullptr;
  return &frames_[frame_index - first_index_];
}

const Match* RecentPast::CopyBefore(uint64_t frame_index, int64_t time_us) const {
  for (auto copy = copies_.rbegin(); copy != copies_.rend(); ++copy) {
    const MatchClock clock = (*copy)->clock();
    const bool reaches_back = clock.frame_index == 0 || clock.horizon_us < time_us;
    if (clock.frame_index <= frame_index && reaches_back) return copy->get();
  }
  return nullptr;
}

const Match* RecentPast::Before(uint64_t frame_index) {
  const Match* copy = CopyBefore(frame_index, kForeverUs);
  if (copy == nullptr || frame_index > next_index()) return nullptr;
  const uint64_t reached = cursor_ ? cursor_->clock().frame_index : UINT64_MAX;
  if (reached < copy->clock().frame_index || reached > frame_index) cursor_ = copy->Fork();
  while (cursor_->clock().frame_index < frame_index) {
    v1::FrameResult result;
    const absl::Status played = cursor_->Step(*FrameAt(cursor_->clock().frame_index), result);
    HINDSIGHT_CHECK(played.ok());
  }
  return cursor_.get();
}

const Match* RecentPast::Remembering(int64_t time_us) {
  for (const std::unique_ptr<Match>& copy : copies_) {
    const MatchClock clock = copy->clock();
    if (clock.frame_index == 0 || clock.now_us < time_us) continue;
    return clock.horizon_us < time_us ? copy.get() : nullptr;
  }
  return time_us <= now_us_ ? Before(next_index()) : nullptr;
}

}  // namespace hindsight
