#include "service/content/csv.h"

#include <algorithm>

#include "service/content/text.h"

namespace hindsight {

std::vector<CsvRow> ParseCsv(const std::string& text, char delimiter) {
  std::vector<CsvRow> rows;
  CsvRow row{.line = 1};
  std::string cell;
  enum class State { kStart, kBare, kQuoted, kClosed };
  State state = State::kStart;
  int line = 1;
  const auto end_cell = [&] {
    row.cells.emplace_back(Trimmed(cell));
    cell.clear();
    state = State::kStart;
  };
  const auto end_row = [&] {
    end_cell();
    const auto blank = [](const std::string& value) { return value.empty(); };
    if (row.broken_quote || !std::all_of(row.cells.begin(), row.cells.end(), blank)) {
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
      if (state == State::kClosed) row.broken_quote = true;
      cell += c;
      state = State::kBare;
    }
  }
  if (state == State::kQuoted) row.broken_quote = true;
  end_row();
  return rows;
}

}  // namespace hindsight
