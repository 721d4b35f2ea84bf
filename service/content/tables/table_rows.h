// Finds the wanted columns in a table, however it was saved.
#pragma once

#include "hindsight/v1/files.pb.h"
#include "service/content/document.h"
#include "service/content/tables/sheet.h"

namespace hindsight {

struct TableRows {
  struct Cell {
    // Unwrapped. Null where the row lacks it.
    Node::Ptr value;
    CellKind kind = CellKind::kText;
  };
  struct Row {
    int line = 0;
    // One for each wanted column.
    std::vector<Cell> cells;
    // Why it cannot be read, which matters only if no filter leaves it out.
    std::string fault;
  };
  // The file, and the sheet of a workbook.
  Location source;
  std::vector<Row> rows;
  // The decimal mark that this kind of file implies, or 0.
  char usual_decimal_mark = 0;
};

// Headers. "A.B" is the column of that name, or else member B of the struct in column A, and "A[0]"
// is the first item of an array there. The first holds each row's id.
using WantedColumns = std::vector<std::string>;

// `table` gives only the file's encoding and sheet.
TableRows ReadTableRows(const std::string& bytes, const std::string& file, const v1::Table& table,
                        const WantedColumns& wanted, FileProblems& problems);

}  // namespace hindsight
