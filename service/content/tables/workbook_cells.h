// The XML parts of a workbook that hold its cells.
#pragma once

#include <pugixml.hpp>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "service/content/tables/sheet.h"

namespace hindsight {

// What a workbook's sheets share.
struct WorkbookTables {
  std::vector<std::string> strings;
  // By style: kNumber, kPercent or kDate.
  std::vector<CellKind> number_kinds;
  // The program that saved it asks for every formula to be run, as those that run none do.
  bool is_uncalculated = false;
};

// Each takes the root element of its part, with no namespace prefixes on any name.
std::vector<std::string> ReadSharedStrings(pugi::xml_node root);
std::vector<CellKind> ReadNumberKinds(pugi::xml_node root);
absl::StatusOr<Sheet> ReadWorksheet(pugi::xml_node root, const WorkbookTables& tables);

}  // namespace hindsight
