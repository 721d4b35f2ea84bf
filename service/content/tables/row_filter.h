// Judges cells by what they hold, for a table's `where` and a column's `none`.
#pragma once

#include "absl/status/status.h"
#include "service/content/tables/columns.h"
#include "service/content/tables/numbers.h"

namespace hindsight {

// An error for a date, a spreadsheet's error, or a formula with no value.
absl::Status CheckCell(const TableRows::Cell& cell);

// As text in any case, or as a number in the table's `style`. `*` is any cell that is not empty.
bool IsAnyOf(const TableRows::Cell& cell,
             const google::protobuf::RepeatedPtrField<std::string>& choices,
             const NumberStyle& style);

// Leaves the rows that pass every filter. `style` need not have seen any cells.
void FilterRows(const std::vector<ColumnFilter>& filters, NumberStyle style,
                const Location& declared_at, TableRows& table, FileProblems& problems);

}  // namespace hindsight
