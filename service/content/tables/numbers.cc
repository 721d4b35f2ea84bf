#include "service/content/tables/numbers.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "service/content/text.h"
#include "service/engine/rules/names.h"

namespace hindsight {
namespace {

constexpr size_t kDigitsPerGroup = 3;

bool AllDigits(absl::string_view text) {
  return std::all_of(text.begin(), text.end(), absl::ascii_isdigit);
}

// Parses the cell with `decimal` as its decimal mark, and the other mark as a thousands separator.
std::optional<double> ReadAs(absl::string_view cell, char decimal) {
  const char group = decimal == '.' ? ',' : '.';
  const std::string mark(1, group);
  std::string text = absl::StrReplaceAll(Trimmed(cell), {{"\u2212", "-"},
                                                         {" ", mark},
                                                         {"\u00A0", mark},
                                                         {"\u202F", mark},
                                                         {"'", mark},
                                                         {"\u2019", mark}});
  const size_t start = text.starts_with('-') || text.starts_with('+') ? 1 : 0;
  const size_t end = std::min(text.find_first_of(std::string{decimal, 'e', 'E'}), text.size());
  const std::vector<std::string> groups = absl::StrSplit(text.substr(start, end - start), group);
  for (size_t i = 0; i < groups.size(); ++i) {
    const std::string& digits = groups[i];
    bool fits = true;
    if (i > 0) {
      fits = digits.size() == kDigitsPerGroup;
    } else if (groups.size() > 1) {
      fits = !digits.empty() && digits.size() <= kDigitsPerGroup && digits[0] != '0';
    }
    if (!fits || !AllDigits(digits)) return std::nullopt;
  }
  if (text.find(group, end) != std::string::npos) return std::nullopt;
  std::erase(text, group);
  std::replace(text.begin(), text.end(), ',', '.');
  double value = 0;
  if (!absl::SimpleAtod(text, &value) || !std::isfinite(value)) return std::nullopt;
  return value;
}

}  // namespace

void NumberStyle::Observe(absl::string_view cell) {
  const bool with_point = ReadAs(cell, '.').has_value();
  const bool with_comma = ReadAs(cell, ',').has_value();
  if (with_point && !with_comma) saw_point_ = true;
  if (with_comma && !with_point) saw_comma_ = true;
}

absl::StatusOr<double> NumberStyle::Read(absl::string_view cell) const {
  const std::optional<double> with_point = declared_ != ',' ? ReadAs(cell, '.') : std::nullopt;
  const std::optional<double> with_comma = declared_ != '.' ? ReadAs(cell, ',') : std::nullopt;
  if (with_point && with_comma && *with_point != *with_comma) {
    if (saw_point_ != saw_comma_) return saw_point_ ? *with_point : *with_comma;
    if (!saw_point_ && usual_ == '.' && !absl::StrContains(cell, ',')) return *with_point;
    return absl::InvalidArgumentError(absl::StrCat(Quoted(cell), " could be ", *with_point, " or ",
                                                   *with_comma, "; set the table's decimal_mark"));
  }
  if (with_point) return *with_point;
  if (with_comma) return *with_comma;
  return absl::InvalidArgumentError(absl::StrCat(
      Quoted(cell), " is not a number", declared_ != 0 ? " with the table's decimal_mark" : ""));
}

}  // namespace hindsight
