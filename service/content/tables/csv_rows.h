#pragma once

#include "service/content/tables/table_rows.h"

namespace hindsight {

// Finds the delimiter, and refuses the rows that a stray quote or delimiter may have shifted.
TableRows ReadCsvRows(const std::string& text, const WantedColumns& wanted, const std::string& file,
                      FileProblems& problems);

}  // namespace hindsight
