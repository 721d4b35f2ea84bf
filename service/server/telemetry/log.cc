#include "service/server/telemetry/log.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdio>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/time/clock.h"

namespace hindsight {
namespace {

constexpr size_t kLongestValue = 2000;

// Takes one character off the front.
uint32_t TakeCodePoint(absl::string_view& text) {
  constexpr uint32_t kReplacement = 0xFFFD;
  const auto lead = static_cast<uint8_t>(text.front());
  const int length = std::countl_one(lead);
  text.remove_prefix(1);
  if (length == 0) return lead;
  if (length == 1 || length > 4) return kReplacement;
  uint32_t point = lead & (0x7F >> length);
  for (int i = 1; i < length; ++i, text.remove_prefix(1)) {
    if (text.empty() || (text.front() & 0xC0) != 0x80) return kReplacement;
    point = point << 6 | (text.front() & 0x3F);
  }
  return point < 0x80 || point > 0x10FFFF || point >> 11 == 0x1B ? kReplacement : point;
}

void WriteToStandardError(const std::string& line) {
  std::fwrite(line.data(), 1, line.size(), stderr);
}

}  // namespace

std::string JsonString(absl::string_view text) {
  std::string out = "\"";
  while (!text.empty()) {
    const uint32_t point = TakeCodePoint(text);
    if (point == '"' || point == '\\' || point == '\n') {
      out += {'\\', point == '\n' ? 'n' : static_cast<char>(point)};
    } else if (point >= 0x20 && point < 0x7F) {
      out += static_cast<char>(point);
    } else if (point < 0x10000) {
      absl::StrAppendFormat(&out, "\\u%04x", point);
    } else {
      absl::StrAppendFormat(&out, "\\u%04x\\u%04x", 0xD7C0 + (point >> 10),
                            0xDC00 + (point & 0x3FF));
    }
  }
  return out + '"';
}

Log::Log(Format format, Sink sink)
    : format_(format), sink_(sink ? std::move(sink) : WriteToStandardError) {}

void Log::Write(Level level, const std::string& event, Fields fields) {
  Emit(level, event, fields, 0);
}

void Log::WriteLimited(Level level, const std::string& event, Fields fields) {
  uint64_t dropped = 0;
  {
    const std::lock_guard lock(mutex_);
    Allowance& allowance = allowances_[event];
    const auto now = std::chrono::steady_clock::now();
    const std::chrono::duration<double> passed = now - std::exchange(allowance.counted, now);
    allowance.lines = std::min(allowance.lines + 10 * passed.count(), Allowance().lines);
    if (allowance.lines < 1) {
      ++allowance.dropped;
      return;
    }
    --allowance.lines;
    dropped = std::exchange(allowance.dropped, 0);
  }
  Emit(level, event, fields, dropped);
}

void Log::Emit(Level level, const std::string& event, Fields fields, uint64_t dropped) const {
  constexpr std::array kLevelNames = {"info", "warning", "error"};
  const bool json = format_ == Format::kJson;
  std::string line;
  const auto add = [&](absl::string_view key, absl::string_view value) {
    value = value.substr(0, kLongestValue);
    const bool bare =
        !json && !value.empty() && std::all_of(value.begin(), value.end(), [](char c) {
          return absl::ascii_isgraph(c) && c != '"' && c != '=' && c != '\\';
        });
    absl::StrAppend(&line,
                    line.empty() ? ""
                    : json       ? ","
                                 : " ",
                    json ? JsonString(key) : std::string(key), json ? ":" : "=",
                    bare ? std::string(value) : JsonString(value));
  };
  add("time", absl::FormatTime("%Y-%m-%dT%H:%M:%E3SZ", absl::Now(), absl::UTCTimeZone()));
  add("level", kLevelNames[static_cast<size_t>(level)]);
  add("event", event);
  for (const auto& [key, value] : fields) add(key, value);
  if (dropped > 0) add("dropped_before", absl::StrCat(dropped));
  sink_(json ? "{" + line + "}\n" : line + "\n");
}

}  // namespace hindsight
