// The numbers of a row of `items`, which replace those of its definition.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "service/engine/rules/checker.h"
#include "service/engine/rules/field_path.h"

namespace hindsight {

struct RowNumber {
  // Where the row has it, such as `range`.
  std::string in_row;
  // Where the definition has it, such as hitscan.range.
  FieldPath in_definition;
  double value = 0;
};

// Each puts the row's numbers into the definition, and returns those that fitted. The others are
// reported at `place`, which is the row's.
std::vector<RowNumber> ApplyRow(const Place& place, const v1::Item& row, v1::Weapon& weapon);
std::vector<RowNumber> ApplyRow(const Place& place, const v1::Item& row, v1::Armor& armor);
std::vector<RowNumber> ApplyRow(const Place& place, const v1::Item& row,
                                v1::Consumable& consumable);

// Nothing if the message does not set it.
std::optional<double> NumberAt(const google::protobuf::Message& message, const FieldPath& path);

}  // namespace hindsight
