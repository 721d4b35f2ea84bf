#pragma once

#include "service/content/tables/table_rows.h"

namespace hindsight {

TableRows ReadJsonRows(const Node& root, const WantedColumns& wanted, const std::string& file,
                       FileProblems& problems);

}  // namespace hindsight
