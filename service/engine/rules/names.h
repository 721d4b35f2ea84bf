#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "absl/strings/string_view.h"
#include "service/base/quoted.h"

namespace hindsight {

// A position in one of the compiled tables.
using Index = int32_t;
inline constexpr Index kNone = -1;

// `; did you mean "x"?` if one of `known` is near enough, or else nothing.
std::string DidYouMean(absl::string_view unknown, std::span<const std::string> known);

// Numbers names in the order they are added, and finds them without regard to ASCII case.
class NameTable {
 public:
  // kNone if the name is there already.
  Index Add(absl::string_view name);
  Index Find(absl::string_view name) const;

  const std::string& operator[](Index index) const { return names_[index]; }
  Index size() const { return static_cast<Index>(names_.size()); }
  std::span<const std::string> all() const { return names_; }

 private:
  struct FoldedHash {
    using is_transparent = void;
    size_t operator()(absl::string_view name) const;
  };
  struct FoldedEqual {
    using is_transparent = void;
    bool operator()(absl::string_view a, absl::string_view b) const {
      return a == b || absl::EqualsIgnoreCase(a, b);
    }
  };

  std::vector<std::string> names_;
  absl::flat_hash_map<std::string, Index, FoldedHash, FoldedEqual> indices_;
};

// Things of one kind, by name and by index.
template <typename Row>
struct Catalog {
  NameTable names;
  std::vector<Row> rows;

  const Row& operator[](Index index) const { return rows[index]; }
  Index size() const { return names.size(); }
};

}  // namespace hindsight
