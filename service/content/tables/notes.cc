#include "service/content/tables/notes.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"

namespace hindsight {
namespace {

// Not a word such as "Ace", which is hexadecimal too.
bool IsColor(absl::string_view digits) {
  const auto has = [&](auto test) { return std::any_of(digits.begin(), digits.end(), test); };
  return (digits.size() == 3 || digits.size() == 6 || digits.size() == 8) &&
         std::all_of(digits.begin(), digits.end(), absl::ascii_isxdigit) &&
         (has(absl::ascii_isdigit) || !has(absl::ascii_islower) || !has(absl::ascii_isupper));
}

}  // namespace

Mark MarkOf(const std::string& text) {
  if (text.starts_with("//")) return Mark::kComment;
  if (!text.starts_with('#') || IsColor(text.substr(1)) || IsSpreadsheetError(text)) {
    return Mark::kUnmarked;
  }
  if (text.size() == 1 || text[1] == '#' || absl::ascii_isspace(text[1])) return Mark::kComment;
  return absl::ascii_isdigit(text[1]) ? Mark::kNumberSign : Mark::kSwitch;
}

bool IsSpreadsheetError(const std::string& text) {
  constexpr std::array kErrors = {"#REF!",  "#N/A",  "#DIV/0!", "#VALUE!", "#NAME?",
                                  "#NULL!", "#NUM!", "#SPILL!", "#CALC!",  "#ERROR!"};
  return text.starts_with('#') && std::ranges::count(kErrors, text) > 0;
}

}  // namespace hindsight
