#include "service/engine/rules/names.h"

#include <algorithm>
#include <numeric>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

namespace hindsight {
namespace {

// Insertions, deletions, replacements and swaps of neighbours each count one.
size_t EditDistance(const std::string& a, const std::string& b) {
  std::vector<size_t> two_rows_up(b.size() + 1);
  std::vector<size_t> row_above(b.size() + 1);
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    two_rows_up.swap(row_above);
    row_above.swap(row);
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t replace_cost = a[i - 1] == b[j - 1] ? 0 : 1;
      row[j] = std::min({row_above[j] + 1, row[j - 1] + 1, row_above[j - 1] + replace_cost});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], two_rows_up[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string DidYouMean(absl::string_view unknown, std::span<const std::string> known) {
  if (unknown.empty() || unknown.size() > kLongestQuote) return "";
  const std::string wanted = absl::AsciiStrToLower(unknown);
  // A suggestion may differ by one edit, and by one more for every few letters.
  constexpr size_t kLettersPerEdit = 3;
  const size_t max_distance = 1 + wanted.size() / kLettersPerEdit;
  size_t best_distance = max_distance + 1;
  const std::string* best = nullptr;
  for (const std::string& name : known) {
    if (name.size() > kLongestQuote) continue;
    const std::string folded = absl::AsciiStrToLower(name);
    // "Head" for "Hit.Zone.Head", or "reload" for "reload_ms", is far off by letters alone.
    const bool is_fragment =
        absl::EndsWith(folded, "." + wanted) || absl::StartsWith(folded, wanted + "_");
    const size_t distance = is_fragment ? 1 : EditDistance(wanted, folded);
    if (distance < best_distance && distance < wanted.size()) {
      best_distance = distance;
      best = &name;
    }
  }
  return best != nullptr ? absl::StrCat("; did you mean ", Quoted(*best), "?") : "";
}

size_t NameTable::FoldedHash::operator()(absl::string_view name) const {
  constexpr uint64_t kMultiplier = 131;
  constexpr int kLowerCaseBit = 0x20;
  uint64_t hash = 0;
  for (const char letter : name) {
    hash = hash * kMultiplier + static_cast<uint8_t>(letter | kLowerCaseBit);
  }
  return absl::Hash<uint64_t>()(hash);
}

Index NameTable::Add(absl::string_view name) {
  const bool is_new = indices_.try_emplace(std::string(name), size()).second;
  if (!is_new) return kNone;
  names_.emplace_back(name);
  return size() - 1;
}

Index NameTable::Find(absl::string_view name) const {
  const auto found = indices_.find(name);
  return found == indices_.end() ? kNone : found->second;
}

}  // namespace hindsight
