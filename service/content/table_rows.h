// Finds the wanted columns in a CSV or JSON table, however it was saved.
#pragma once

#include "service/content/document.h"

namespace hindsight {

struct TableRows {
  struct Row {
    int line = 0;
    // One for each wanted column, unwrapped. Null where a JSON row lacks it.
    std::vector<Node::Ptr> cells;
  };
  std::vector<Row> rows;
  // The decimal mark that this kind of file implies, or 0.
  char usual_decimal_mark = 0;
};

// A wanted "A.B" is the column of that name, or else member B of the struct in column A. The first
// wanted column holds each row's id.
TableRows ReadTableRows(const std::string& text, const std::vector<std::string>& wanted,
                        const std::string& file, FileProblems& problems);

}  // namespace hindsight
