#include "service/server/telemetry/log.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

#include "absl/time/clock.h"

namespace hindsight {
namespace {

constexpr size_t kLongestValue = 2000;

constexpr double kLinesPerSecond = 10;

// In double quotes, and plain ASCII, with U+FFFD for bytes that are not UTF-8.
std::string JsonString(absl::string_view text) {
  return nlohmann::json(std::string(text))
      .dump(/*indent=*/-1, ' ', /*ensure_ascii=*/true, nlohmann::json::error_handler_t::replace);
}

bool NeedsNoQuotes(absl::string_view value) {
  const auto is_plain = [](char c) {
    return absl::ascii_isgraph(c) && c != '"' && c != '=' && c != '\\';
  };
  return !value.empty() && std::all_of(value.begin(), value.end(), is_plain);
}

}  // namespace

void Log::Write(Level level, const std::string& event, Fields fields) {
  Emit(level, event, fields, /*dropped=*/0);
}

void Log::WriteLimited(Level level, const std::string& event, Fields fields) {
  uint64_t dropped = 0;
  {
    const MutexLock lock(mutex_);
    TokenBucket& bucket = buckets_[event];
    const auto now = std::chrono::steady_clock::now();
    const std::chrono::duration<double> elapsed = now - bucket.refilled;
    bucket.refilled = now;
    bucket.lines = std::min(bucket.lines + kLinesPerSecond * elapsed.count(), kBurstLines);
    if (bucket.lines < 1) {
      ++bucket.dropped;
      ++dropped_for_rate_;
      return;
    }
    --bucket.lines;
    dropped = bucket.dropped;
    bucket.dropped = 0;
  }
  Emit(level, event, fields, dropped);
}

void Log::Emit(Level level, const std::string& event, Fields fields, uint64_t dropped) {
  constexpr std::array kLevelNames = {"info", "warning", "error"};
  const bool json = format_ == Format::kJson;
  std::string line;
  const auto add = [&](absl::string_view key, absl::string_view value) {
    value = value.substr(0, kLongestValue);
    if (!line.empty()) line += json ? ',' : ' ';
    if (json) {
      absl::StrAppend(&line, JsonString(key), ":", JsonString(value));
    } else {
      absl::StrAppend(&line, key, "=",
                      NeedsNoQuotes(value) ? std::string(value) : JsonString(value));
    }
  };
  add("time", absl::FormatTime("%Y-%m-%dT%H:%M:%E3SZ", absl::Now(), absl::UTCTimeZone()));
  add("level", kLevelNames[static_cast<size_t>(level)]);
  add("event", event);
  for (const auto& [key, value] : fields) add(key, value);
  dropped += untold_.exchange(0);
  if (dropped > 0) add("dropped_before", absl::StrCat(dropped));
  const bool is_taken = sink_(json ? "{" + line + "}\n" : line + "\n");
  if (is_taken) return;
  ++dropped_by_sink_;
  untold_ += dropped + 1;
}

}  // namespace hindsight
