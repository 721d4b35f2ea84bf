// A definition is a weapon, armour or consumable. It may extend another of its kind.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "service/engine/rules/checker.h"

namespace hindsight {

// A grenade is its own ammunition. So is a variant of it: throwing a `sticky_grenade` spends a
// `sticky_grenade`.
void Rename(const std::string& id, v1::Weapon& weapon);

template <typename Definition>
struct Resolved {
  // With the inherited fields filled in.
  Definition definition;
  // Positions in the list: its own, then its parent's, and so on.
  std::vector<int> ancestry;
};

// One of the three lists of definitions.
template <typename Definition>
class Definitions {
 public:
  Definitions(Place place, const google::protobuf::RepeatedPtrField<Definition>& list);

  bool Has(absl::string_view id) const { return names_.Find(id) != kNone; }
  // Nothing if it is not in this list, or if its chain of `extends` is broken, which is reported.
  std::optional<Resolved<Definition>> Resolve(absl::string_view id) const;

  const Place& place() const { return place_; }

 private:
  Place place_;
  const google::protobuf::RepeatedPtrField<Definition>& list_;
  NameTable names_;
  std::vector<int> positions_;
};

inline const std::string& DefinitionIdOf(const v1::Item& row) {
  return row.definition().empty() ? row.id() : row.definition();
}

}  // namespace hindsight
