// Finds the header, the notes and the wanted columns in a grid of cells.
#pragma once

#include "absl/functional/function_ref.h"
#include "service/content/tables/table_rows.h"

namespace hindsight {

struct HeaderMatch {
  // An index of the sheet's rows.
  size_t row = 0;
  int64_t columns_found = -1;
};

// The first of the rows near the top that head the most wanted columns.
HeaderMatch FindHeader(const Sheet& sheet, const WantedColumns& wanted);

// How a row is about to be read.
struct RowLayout {
  const SheetRow* header = nullptr;
  // For each wanted column, the index of its cell.
  std::vector<size_t> cells;
  // It is a note or a header, so none of it is wanted.
  bool is_skipped = false;
};

// `fault_in` says what is wrong with a row as a whole, or is empty.
TableRows PickColumns(const Sheet& sheet, const WantedColumns& wanted, const Location& source,
                      FileProblems& problems,
                      absl::FunctionRef<std::string(const SheetRow&, const RowLayout&)> fault_in);

}  // namespace hindsight
