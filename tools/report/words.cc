#include "tools/report/words.h"

#include <cmath>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"

namespace hindsight {
namespace {

std::string ToTenths(double value) { return absl::StrFormat("%.15g", std::round(value * 10) / 10); }

}  // namespace

std::string LengthInWords(double meters) {
  if (std::round(meters * 1000) < 10) {
    return absl::StrFormat("%.0f mm", std::max(meters * 1000, 1.0));
  }
  if (std::round(meters * 100) < 100) return absl::StrFormat("%.0f cm", meters * 100);
  return ToTenths(meters) + " m";
}

std::string MillisecondsIn(int64_t span_us) {
  return ToTenths(std::abs(static_cast<double>(span_us)) / 1000);
}

std::string Counted(uint64_t count, absl::string_view noun) {
  return absl::StrCat(count, " ", noun, count == 1 ? "" : "s");
}

std::optional<double> ParseClock(absl::string_view text) {
  constexpr size_t kMaxParts = 3;
  const std::vector<std::string> parts =
      absl::StrSplit(absl::StrReplaceAll(text, {{",", "."}}), ':');
  if (parts.size() > kMaxParts) return std::nullopt;
  double seconds = 0;
  for (const std::string& part : parts) {
    double value = 0;
    if (!absl::SimpleAtod(part, &value) || std::isnan(value)) return std::nullopt;
    if (parts.size() > 1 && std::signbit(value)) return std::nullopt;
    seconds = seconds * 60 + value;
  }
  return seconds;
}

}  // namespace hindsight
