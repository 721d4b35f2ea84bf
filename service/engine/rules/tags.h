#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "service/engine/rules/names.h"

namespace hindsight {

using TagList = std::vector<Index>;

// The declared tags, as a tree: "A.B.C" lies under "A.B", which lies under "A".
class TagTree {
 public:
  // Declares its parents too. False if the name is empty, too long or has an empty segment.
  bool Declare(absl::string_view name);

  const NameTable& names() const { return names_; }
  Index parent(Index tag) const { return parents_[tag]; }

  // Whether `tag` is `ancestor` or lies under it.
  bool IsA(Index tag, Index ancestor) const {
    while (tag > ancestor) tag = parents_[tag];  // a parent is always declared first
    return tag == ancestor && tag != kNone;
  }
  bool AnyIsA(std::span<const Index> tags, Index ancestor) const {
    return std::any_of(tags.begin(), tags.end(), [&](Index tag) { return IsA(tag, ancestor); });
  }
  // The first of `wanted` that `tags` has, or lacks. kNone if there is none.
  Index FirstHeld(std::span<const Index> tags, const TagList& wanted) const;
  Index FirstMissing(std::span<const Index> tags, const TagList& wanted) const;

 private:
  NameTable names_;
  std::vector<Index> parents_;
};

struct WeightedIndex {
  Index index = kNone;
  double value = 0;
};

// In order of index, whatever order the map that they came from was in.
using Weights = std::vector<WeightedIndex>;

// Each tag selects its most specific entry. Returns the distinct ones, in order.
absl::InlinedVector<const WeightedIndex*, 8> SelectByTags(const TagTree& tree,
                                                          const Weights& entries,
                                                          std::span<const Index> tags);

}  // namespace hindsight
