#pragma once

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
  using Sink = std::function<void(const std::string& line)>;

  // The default sink is standard error.
  explicit Log(Format format = Format::kText, Sink sink = nullptr);

  void Write(Level level, const std::string& event, Fields fields = {});
  // For events that a client can cause: each kind gets bursts of 100 and then 10 a second. The next
  // line that gets through says how many were dropped.
  void WriteLimited(Level level, const std::string& event, Fields fields = {});

 private:
  static constexpr double kBurstLines = 100;

  // The rate limit of one kind of event.
  struct TokenBucket {
    double lines = kBurstLines;
    std::chrono::steady_clock::time_point refilled = std::chrono::steady_clock::now();
    uint64_t dropped = 0;
  };

  void Emit(Level level, const std::string& event, Fields fields, uint64_t dropped) const;

  const Format format_;
  const Sink sink_;
  Mutex mutex_;
  std::map<std::string, TokenBucket> buckets_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace hindsight
