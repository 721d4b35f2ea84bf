#include "service/content/tables/csv.h"

#include <algorithm>

#include "service/content/tables/notes.h"
#include "service/content/text.h"

namespace hindsight {

Sheet ParseCsv(const std::string& text, char delimiter) {
  Sheet rows;
  SheetRow row{.line = 1};
  std::string cell;
  CellKind kind = CellKind::kText;
  enum class State { kStart, kBare, kQuoted, kClosed };
  State state = State::kStart;
  int line = 1;
  const auto end_cell = [&] {
    row.cells.push_back({std::string(Trimmed(cell)), kind});
    if (IsSpreadsheetError(row.cells.back().text)) row.cells.back().kind = CellKind::kError;
    if (state == State::kQuoted) row.cells.back().text += '\n';
    cell.clear();
    kind = CellKind::kText;
    state = State::kStart;
  };
  const auto end_row = [&] {
    end_cell();
    const auto blank = [](const SheetCell& value) { return value.text.empty(); };
    if (!std::all_of(row.cells.begin(), row.cells.end(), blank)) {
      rows.push_back(std::move(row));
    }
    row = {.line = line};
  };

  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '\n') ++line;
    if (state == State::kQuoted) {
      if (c != '"') {
        cell += c;
      } else if (text[i + 1] == '"') {
        // A doubled quote stands for one.
        cell += c;
        ++i;
      } else {
        state = State::kClosed;
      }
    } else if (c == delimiter) {
      end_cell();
    } else if (c == '\n') {
      end_row();
    } else if (c == '"' && state == State::kStart) {
      state = State::kQuoted;
    } else if (state == State::kBare || (c != ' ' && c != '\t')) {
      if (state == State::kClosed) kind = CellKind::kBrokenQuote;
      cell += c;
      state = State::kBare;
    }
  }
  if (state == State::kQuoted) kind = CellKind::kBrokenQuote;
  end_row();
  return rows;
}

}  // namespace hindsight
