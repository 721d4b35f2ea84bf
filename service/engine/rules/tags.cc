#include "service/engine/rules/tags.h"

namespace hindsight {

bool TagTree::Declare(absl::string_view name) {
  constexpr size_t kLongestTag = 256;
  if (name.empty() || name.size() > kLongestTag || name.front() == '.' || name.back() == '.' ||
      absl::StrContains(name, "..")) {
    return false;
  }
  Index parent = kNone;
  for (size_t end = 1; end <= name.size(); ++end) {
    if (end < name.size() && name[end] != '.') continue;
    const absl::string_view prefix = name.substr(0, end);
    const bool is_new = names_.Add(prefix) != kNone;
    if (is_new) parents_.push_back(parent);
    parent = names_.Find(prefix);
  }
  return true;
}

Index TagTree::FirstHeld(std::span<const Index> tags, const TagList& wanted) const {
  for (const Index tag : wanted) {
    if (AnyIsA(tags, tag)) return tag;
  }
  return kNone;
}

Index TagTree::FirstMissing(std::span<const Index> tags, const TagList& wanted) const {
  for (const Index tag : wanted) {
    if (!AnyIsA(tags, tag)) return tag;
  }
  return kNone;
}

absl::InlinedVector<const WeightedIndex*, 8> SelectByTags(const TagTree& tree,
                                                          const Weights& entries,
                                                          std::span<const Index> tags) {
  absl::InlinedVector<const WeightedIndex*, 8> selected;
  if (entries.empty()) return selected;
  for (Index tag : tags) {
    for (; tag != kNone; tag = tree.parent(tag)) {
      const auto entry = std::partition_point(
          entries.begin(), entries.end(), [&](const WeightedIndex& e) { return e.index < tag; });
      if (entry == entries.end() || entry->index != tag) continue;
      selected.push_back(&*entry);
      break;
    }
  }
  std::sort(selected.begin(), selected.end());
  selected.erase(std::unique(selected.begin(), selected.end()), selected.end());
  return selected;
}

}  // namespace hindsight
