// A client's copies of the levels that its matches only name: to hand to a replica that lacks one,
// and to keep with recordings.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "client_sdk/src/core/backend.h"
#include "hindsight/v1/conversation.pb.h"
#include "service/base/mutex.h"

namespace hindsight::sdk {

// One packed level, shared by the matches that are on it. Any thread may call any method.
class LevelCopy {
 public:
  // Null until it has been fetched.
  std::shared_ptr<const std::string> packed() const;
  void Keep(std::string packed);

 private:
  friend class LevelDownload;

  mutable Mutex mutex_;
  std::shared_ptr<const std::string> packed_ ABSL_GUARDED_BY(mutex_);
  bool is_being_fetched_ ABSL_GUARDED_BY(mutex_) = false;
};

// What goes between a serialised resume and a packed level of this size, to make the level its
// `packed_level`. Protobuf merges a message that comes twice.
std::string JointForPackedLevel(size_t packed_bytes);

// Any thread may call it. A copy lives for as long as some match holds it.
class LevelCopies {
 public:
  std::shared_ptr<LevelCopy> For(uint64_t hash);

 private:
  Mutex mutex_;
  std::map<uint64_t, std::weak_ptr<LevelCopy>> copies_ ABSL_GUARDED_BY(mutex_);
};

// Fetches a level over one stream, a piece at a time. Destroying it gives up.
class LevelDownload {
 public:
  // Null if the copy is whole, or another stream is fetching it.
  static std::unique_ptr<LevelDownload> Start(const std::shared_ptr<LevelCopy>& copy);
  LevelDownload(const LevelDownload&) = delete;
  LevelDownload& operator=(const LevelDownload&) = delete;
  ~LevelDownload();

  // The RunMatchRequest to send next. Nothing while the last is unanswered, or it is too soon.
  std::optional<std::string> NextRequest(Clock::time_point now);
  bool awaits_part() const { return awaits_part_; }
  // True once the copy is whole.
  bool Add(const v1::LevelPart& part, Clock::time_point now);

 private:
  explicit LevelDownload(std::shared_ptr<LevelCopy> copy) : copy_(std::move(copy)) {}

  const std::shared_ptr<LevelCopy> copy_;
  std::string bytes_;
  bool awaits_part_ = false;
  Clock::time_point ask_at_;
};

}  // namespace hindsight::sdk
