#pragma once

#include <string>
#include <vector>

namespace hindsight {

struct CsvRow {
  // Where it starts. A quoted cell may carry it over more lines.
  int line = 0;
  // Trimmed.
  std::vector<std::string> cells;
  // A quote in it is never closed, or has text after it.
  bool broken_quote = false;
};

// `text` has \n for its line ends. Rows with nothing in them are left out.
std::vector<CsvRow> ParseCsv(const std::string& text, char delimiter);

}  // namespace hindsight
