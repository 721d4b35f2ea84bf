#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <initializer_list>
#include <map>
#include <string>
#include <utility>

#include "absl/strings/string_view.h"
#include "service/base/mutex.h"

namespace hindsight {

// One line an event, as key=value text or as JSON. Values are escaped and cut short, so a client's
// text can neither forge a line nor fill a disk. Any thread may write.
class Log {
 public:
  enum class Format { kText, kJson };
  enum class Level { kInfo, kWarning, kError };
  using Fields = std::initializer_list<std::pair<absl::string_view, absl::string_view>>;
  // False if it had to drop the line.
  using Sink = std::function<bool(const std::string& line)>;

  Log(Format format, Sink sink) : format_(format), sink_(std::move(sink)) {}

  void Write(Level level, const std::string& event, Fields fields = {});
  // For events that a client can cause: each kind gets bursts of 100 and then 10 a second. The next
  // line that gets through says how many were dropped.
  void WriteLimited(Level level, const std::string& event, Fields fields = {});

  // The lines lost so far: to that limit, and by the sink.
  uint64_t dropped_for_rate() const { return dropped_for_rate_; }
  uint64_t dropped_by_sink() const { return dropped_by_sink_; }

 private:
  static constexpr double kBurstLines = 100;

  // The rate limit of one kind of event.
  struct TokenBucket {
    double lines = kBurstLines;
    std::chrono::steady_clock::time_point refilled = std::chrono::steady_clock::now();
    uint64_t dropped = 0;
  };

  void Emit(Level level, const std::string& event, Fields fields, uint64_t dropped);

  const Format format_;
  const Sink sink_;
  std::atomic<uint64_t> dropped_for_rate_ = 0;
  std::atomic<uint64_t> dropped_by_sink_ = 0;
  // Those of the latter that no line has told of yet.
  std::atomic<uint64_t> untold_ = 0;
  Mutex mutex_;
  std::map<std::string, TokenBucket> buckets_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace hindsight
