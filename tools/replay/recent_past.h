#pragma once

#include <deque>
#include <memory>

#include "service/engine/match/match.h"

namespace hindsight {

// The last several seconds of a replay: its frames, and copies of the match from which any of them
// can be played again.
class RecentPast {
 public:
  // A frame can be played again, with all that followed it, until it is this old.
  static constexpr int64_t kLookaheadUs = 6'000'000;
  static constexpr uint64_t kLookaheadFrames = 1536;
  // Poses are kept from this long before that.
  static constexpr int64_t kLookbackUs = 2'000'000;

  // `match` may not have played a frame yet.
  explicit RecentPast(const Match& match);

  // Whether the frame that `match` has just played is the next. After a gap or a change of level it
  // is not, and this must be replaced.
  bool IsFollowedBy(const Match& match) const;
  void Add(const Match& match, const v1::Frame& frame);

  // Whether it has as many frames after this one as it ever will.
  bool HasAllAfter(uint64_t frame_index) const;

  // These four give null for what it does not have.
  const v1::Frame* FrameAt(uint64_t frame_index) const;
  // The match as that frame found it. It is valid until the next call of a method that is not
  // const.
  const Match* Before(uint64_t frame_index);
  // One whose history has the poses of this time. It is valid for as long.
  const Match* Remembering(int64_t time_us);
  // The latest copy that is yet to play the frame, and whose history starts before the time.
  const Match* CopyBefore(uint64_t frame_index, int64_t time_us) const;

 private:
  uint64_t next_index() const { return first_index_ + frames_.size(); }
  void ForgetTheOldest();

  // Oldest first. Each one's history reaches back to the one before.
  std::deque<std::unique_ptr<Match>> copies_;
  // From the one that the first copy is to play.
  std::deque<v1::Frame> frames_;
  uint64_t first_index_ = 0;
  int64_t now_us_ = kNeverUs;
  // Requests mostly come in order, so this saves playing from a copy for each.
  std::unique_ptr<Match> cursor_;
};

}  // namespace hindsight
