// What the parts of the ruleset compiler share.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "google/protobuf/map.h"
#include "google/protobuf/repeated_field.h"
#include "service/base/assert.h"
#include "service/engine/rules/rules.h"

namespace hindsight {

using Strings = google::protobuf::RepeatedPtrField<std::string>;
using NumberMap = google::protobuf::Map<std::string, double>;

// A spot in a ruleset. Lookups made through it report their failures there and return kNone, so
// compiling carries on and finds the other mistakes too.
class Place {
 public:
  explicit Place(std::vector<RuleProblem>& problems) : problems_(&problems) {}

  Place Field(absl::string_view name) const;
  Place At(int index) const;
  Place At(absl::string_view key) const;

  void Report(std::string message) const;
  void Require(bool holds, absl::string_view message) const {
    if (!holds) Report(std::string(message));
  }

  // `kind` is what the table holds, in the singular.
  Index Find(const NameTable& table, absl::string_view kind, absl::string_view name) const;
  Index FindIfNamed(const NameTable& table, absl::string_view kind, absl::string_view name) const {
    return name.empty() ? kNone : Find(table, kind, name);
  }
  // These leave out what is not found.
  std::vector<Index> FindAll(const NameTable& table, absl::string_view kind,
                             const Strings& names) const;
  Weights FindWeights(const NameTable& table, absl::string_view kind, const NumberMap& map) const;

  // False, with a report, if the name is empty or taken.
  bool Declare(NameTable& table, absl::string_view name) const;

 private:
  Place Extended(std::string path) const;

  std::vector<RuleProblem>* problems_;
  std::string path_;
};

// Names every entry of a list first, so that entries can refer to later ones.
template <typename Row, typename List>
void DeclareAll(const Place& place, const List& list, Catalog<Row>& catalog) {
  for (int i = 0; i < list.size(); ++i) {
    place.At(i).Field("id").Declare(catalog.names, list[i].id());
  }
  catalog.rows.resize(catalog.size());
}

// Fills in each row with compile(place, entry). The rows must have been declared.
template <typename Row, typename List, typename Compile>
void DefineAll(const Place& place, const List& list, Catalog<Row>& catalog, Compile compile) {
  HINDSIGHT_ASSERT(catalog.rows.size() == static_cast<size_t>(catalog.size()));
  for (int i = 0; i < list.size(); ++i) {
    Row row = compile(place.At(i), list[i]);
    const Index index = catalog.names.Find(list[i].id());
    if (index != kNone) catalog.rows[index] = std::move(row);
  }
}

// A map's entries by key, since its own order changes from run to run.
template <typename Map>
std::vector<const typename Map::value_type*> SortedEntries(const Map& map) {
  std::vector<const typename Map::value_type*> entries;
  entries.reserve(map.size());
  for (const auto& entry : map) entries.push_back(&entry);
  std::sort(entries.begin(), entries.end(),
            [](const auto* a, const auto* b) { return a->first < b->first; });
  return entries;
}

// 0 for a value that the field checks refuse.
int64_t Microseconds(double milliseconds);
// Of an effect or an area.
void CheckPeriod(const Place& place, int64_t period_us);

TagList FindTags(const Place& place, const Rules& rules, const Strings& names);
Weights FindTagWeights(const Place& place, const Rules& rules, const NumberMap& map);
Index FindEffect(const Place& place, const Rules& rules, absl::string_view name);
Index FindAttribute(const Place& place, const Rules& rules, absl::string_view name);
Index FindDamageType(const Place& place, const Rules& rules, absl::string_view name);
// These two need the attributes to be compiled.
Index FindVital(const Place& place, const Rules& rules, absl::string_view name);
Weights FindVitalWeights(const Place& place, const Rules& rules, const NumberMap& map);
Curve CompileCurve(const Place& place, const v1::Curve& curve, bool may_be_negative);
Arc CompileArc(double degrees);
Sides CompileSides(v1::Side side);

// The passes, in the order that they run. All ids are declared before the second.
void CheckFields(const Place& place, const google::protobuf::Message& message);
void DeclareItems(const Place& root, Rules& rules);
void CompileAttributes(const Place& root, Rules& rules);
void CompileEffects(const Place& root, Rules& rules);
void CompileItems(const Place& root, Rules& rules);
void CompileAreas(const Place& root, Rules& rules);
void CompileActions(const Place& root, Rules& rules);
void FindCharacters(const Place& root, CharacterFinder find, Rules& rules);
void CompileRigs(const Place& root, Rules& rules);
void CompileActors(const Place& root, Rules& rules);
void ListSourceAttributes(Rules& rules);

}  // namespace hindsight
