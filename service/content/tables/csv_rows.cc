#include "service/content/tables/csv_rows.h"

#include <algorithm>
#include <span>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "service/content/tables/csv.h"
#include "service/content/tables/numbers.h"
#include "service/content/tables/sheet_rows.h"
#include "service/content/text.h"

namespace hindsight {
namespace {

bool IsNumber(absl::string_view text) { return NumberStyle(0, '.').Read(text).ok(); }

size_t FilledWidth(const SheetRow& row) {
  size_t width = row.cells.size();
  while (width > 0 && row.cells[width - 1].text.empty()) --width;
  return width;
}

// How many cells a row may have. Some programs pad every row but the header with delimiters, which
// is allowed. An unquoted decimal comma in every row looks similar, but it splits a number into two
// cells of digits and pushes a number into the last column.
size_t PaddedWidth(std::span<const SheetRow> body, size_t header_width, bool may_hide_commas) {
  const auto is_digits = [](const SheetCell& cell) {
    return !cell.text.empty() && std::ranges::all_of(cell.text, absl::ascii_isdigit);
  };
  const auto may_be_split = [&](const SheetRow& row) {
    const auto both = [&](const SheetCell& a, const SheetCell& b) {
      return is_digits(a) && is_digits(b);
    };
    return IsNumber(row.cells[header_width - 1].text) &&
           std::ranges::adjacent_find(row.cells, both) != row.cells.end();
  };
  const size_t width = body.size() > 1 ? body.front().cells.size() : 0;
  const bool padded = width > header_width && std::ranges::all_of(body, [&](const SheetRow& row) {
                        return row.cells.size() == width;
                      });
  return padded && !(may_hide_commas && std::ranges::all_of(body, may_be_split)) ? width
                                                                                 : header_width;
}

class CsvChecker {
 public:
  CsvChecker(std::span<const SheetRow> body, char delimiter) : body_(body), delimiter_(delimiter) {}

  // What is wrong with the row, or empty.
  std::string FaultIn(const SheetRow& row, const RowLayout& layout) {
    const size_t width_needed = std::ranges::max(layout.cells) + 1;
    // The first call is for the first header.
    if (padded_width_ == 0) MeasureBody(row.cells.size(), width_needed);
    const size_t full_width = std::max(padded_width_, layout.header->cells.size());
    for (size_t i = 0; i < row.cells.size(); ++i) {
      if (IsHarmfulQuote(row, i, layout, full_width)) {
        return "a quote in this row is not closed where its cell ends";
      }
      if (HidesRow(row, i, width_needed, full_width)) {
        return "a quote in this row is closed on a later line, which looks like a row of its own; "
               "remove the stray quotes, or if it is all one cell, its line break";
      }
    }
    if (layout.is_skipped) return "";
    // An unquoted delimiter pushes every later cell along, perhaps only an empty one off the end.
    const size_t width = FilledWidth(row);
    const bool ends_in_a_remark = is_rectangular_ && !IsNumber(row.cells[width - 1].text);
    if ((width > FilledWidth(*layout.header) && !ends_in_a_remark) ||
        row.cells.size() > full_width) {
      return "this row has more cells than the header; quote any cell that contains the delimiter";
    }
    if (row.cells.size() < width_needed) {
      return absl::StrCat("this row stops after ", row.cells.size(), " cells, and ", width_needed,
                          " are needed");
    }
    return "";
  }

 private:
  void MeasureBody(size_t header_width, size_t width_needed) {
    padded_width_ =
        PaddedWidth(body_, header_width, delimiter_ == ',' && width_needed < header_width);
    is_rectangular_ = std::ranges::all_of(
        body_, [&](const SheetRow& row) { return row.cells.size() == header_width; });
  }

  // `"Old Betsy" replica` does no harm in a column that is not read, if no cell has moved.
  bool IsHarmfulQuote(const SheetRow& row, size_t index, const RowLayout& layout,
                      size_t full_width) const {
    const SheetCell& cell = row.cells[index];
    if (cell.kind != CellKind::kBrokenQuote) return false;
    if (absl::StrContains(cell.text, '\n')) return true;
    if (layout.is_skipped) return false;
    return std::ranges::count(layout.cells, index) > 0 ||
           (absl::StrContains(cell.text, delimiter_) && row.cells.size() != full_width);
  }

  // Whether the lines of a quoted cell would be rows of one shape, had its quotes been text.
  bool HidesRow(const SheetRow& row, size_t index, size_t width_needed, size_t full_width) const {
    if (!absl::StrContains(row.cells[index].text, '\n')) return false;
    // For each line, which of its cells are numbers.
    std::vector<std::vector<bool>> lines(1);
    for (size_t i = 0; i < index; ++i) lines.back().push_back(IsNumber(row.cells[i].text));
    for (const absl::string_view line : absl::StrSplit(row.cells[index].text, '\n')) {
      for (const absl::string_view cell : absl::StrSplit(line, delimiter_)) {
        lines.back().push_back(IsNumber(cell));
      }
      lines.emplace_back();
    }
    lines.pop_back();
    for (size_t i = index + 1; i < row.cells.size(); ++i) {
      lines.back().push_back(IsNumber(row.cells[i].text));
    }
    const std::vector<bool>& first = lines.front();
    const auto is_row_like_first = [&](const std::vector<bool>& line) {
      if (line.size() < width_needed || line.size() > full_width) return false;
      if (line.size() == full_width && line == first) return true;
      // A delimiter in the stray text shifts what follows it, so the ends are compared too.
      for (size_t i = 0; i < std::min(line.size(), first.size()); ++i) {
        if (line[i] && first[i]) return true;
        if (line[line.size() - 1 - i] && first[first.size() - 1 - i]) return true;
      }
      return false;
    };
    return full_width > 1 && first.size() >= width_needed &&
           std::any_of(lines.begin() + 1, lines.end(), is_row_like_first);
  }

  std::span<const SheetRow> body_;
  char delimiter_;
  size_t padded_width_ = 0;
  // Every row is as wide as the header. That suggests that a spreadsheet wrote it, and so that its
  // cells are quoted properly.
  bool is_rectangular_ = false;
};

}  // namespace

TableRows ReadCsvRows(const std::string& text, const WantedColumns& wanted, const std::string& file,
                      FileProblems& problems) {
  Sheet sheet;
  HeaderMatch header;
  char delimiter = ',';
  for (const char candidate : {',', ';', '\t', '|'}) {
    Sheet rows = ParseCsv(text, candidate);
    const HeaderMatch match = FindHeader(rows, wanted);
    if (match.columns_found <= header.columns_found) continue;
    sheet = std::move(rows);
    header = match;
    delimiter = candidate;
  }
  const auto body = std::span(sheet).subspan(std::min(header.row + 1, sheet.size()));
  CsvChecker checker(body, delimiter);
  TableRows table = PickColumns(
      sheet, wanted, {file}, problems,
      [&](const SheetRow& row, const RowLayout& layout) { return checker.FaultIn(row, layout); });
  table.usual_decimal_mark = delimiter == ',' ? '.' : '\0';
  return table;
}

}  // namespace hindsight
