// A grid of cells, from a CSV file or a workbook.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace hindsight {

enum class CellKind : uint8_t {
  kText,
  // In CSV: it starts with a quote, and has text after the one that closes it, or none closes it.
  kBrokenQuote,
  // Such as #REF!.
  kError,
  // The rest are a workbook's. A number has a decimal point in every locale.
  kNumber,
  // A number that is shown a hundred times larger.
  kPercent,
  kDate,
  kFormulaWithNoValue,
};

struct SheetCell {
  // Trimmed.
  std::string text;
  CellKind kind = CellKind::kText;
};

struct SheetRow {
  // Where it starts. In CSV, a quoted cell may carry it over more lines.
  int line = 0;
  std::vector<SheetCell> cells;
};

// Without the rows that have nothing in them.
using Sheet = std::vector<SheetRow>;

}  // namespace hindsight
