// Reads .xlsx files, which are zip archives of XML parts (ECMA-376).
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "service/content/tables/sheet.h"

namespace hindsight {

struct NamedSheet {
  std::string name;
  Sheet rows;
};

// With no name, the only sheet that has anything in it.
absl::StatusOr<NamedSheet> ReadWorkbookSheet(const std::string& bytes, const std::string& name);

}  // namespace hindsight
