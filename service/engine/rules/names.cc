#include "service/engine/rules/names.h"

#include <algorithm>
#include <numeric>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"

namespace hindsight {
namespace {

constexpr size_t kLongestQuote = 128;

// Insertions, deletions, replacements and swaps of neighbours each count one.
size_t EditDistance(const std::string& a, const std::string& b) {
  std::vector<size_t> older(b.size() + 1);
  std::vector<size_t> last(b.size() + 1);
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    older.swap(last);
    last.swap(row);
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] =
          std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (a[i - 1] != b[j - 1] ? 1 : 0)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string Quoted(absl::string_view text) {
  size_t length = std::min(text.size(), kLongestQuote);
  // Cutting inside a character would make a protobuf string invalid.
  while (length > 0 && length < text.size() && (text[length] & 0xC0) == 0x80) --length;
  return absl::StrCat("\"", absl::Utf8SafeCEscape(text.substr(0, length)),
                      length < text.size() ? "...\"" : "\"");
}

std::string DidYouMean(absl::string_view unknown, std::span<const std::string> known) {
  if (unknown.empty() || unknown.size() > kLongestQuote) return "";
  const std::string wanted = absl::AsciiStrToLower(unknown);
  size_t best_distance = wanted.size() / 3 + 2;
  const std::string* best = nullptr;
  for (const std::string& name : known) {
    if (name.size() > kLongestQuote) continue;
    const std::string folded = absl::AsciiStrToLower(name);
    // "Head" for "Hit.Zone.Head", or "reload" for "reload_ms", is far off by letters alone.
    const bool part =
        absl::EndsWith(folded, "." + wanted) || absl::StartsWith(folded, wanted + "_");
    const size_t distance = part ? 1 : EditDistance(wanted, folded);
    if (distance < best_distance && distance < wanted.size()) {
      best_distance = distance;
      best = &name;
    }
  }
  return best != nullptr ? absl::StrCat("; did you mean ", Quoted(*best), "?") : "";
}

size_t NameTable::FoldedHash::operator()(absl::string_view name) const {
  uint64_t hash = 0;
  for (const char letter : name) hash = hash * 131 + static_cast<uint8_t>(letter | 0x20);
  return absl::Hash<uint64_t>()(hash);
}

Index NameTable::Add(absl::string_view name) {
  if (!indices_.try_emplace(std::string(name), size()).second) return kNone;
  names_.emplace_back(name);
  return size() - 1;
}

Index NameTable::Find(absl::string_view name) const {
  const auto found = indices_.find(name);
  return found == indices_.end() ? kNone : found->second;
}

}  // namespace hindsight
