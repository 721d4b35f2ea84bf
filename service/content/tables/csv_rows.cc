#include "service/content/tables/csv_rows.h"

#include <algorithm>
#include <span>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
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

enum class CellShape : uint8_t { kBlank, kNumber, kText };
using RowShape = std::vector<CellShape>;

CellShape ShapeOf(absl::string_view text) {
  if (Trimmed(text).empty()) return CellShape::kBlank;
  return IsNumber(absl::StripSuffix(text, "%")) ? CellShape::kNumber : CellShape::kText;
}

enum class Likelihood : uint8_t { kNo, kMaybe, kYes };

// Whether two lines are rows of `width` cells, but for any delimiters in the cell `stray`. The
// first is at least that wide.
Likelihood AreRows(const RowShape& first, const RowShape& other, size_t stray, size_t width) {
  if (other.size() < width) return Likelihood::kNo;
  bool has_number = false;
  for (size_t i = 0; i < width; ++i) {
    if (i == stray) continue;
    const CellShape a = first[i < stray ? i : first.size() - width + i];
    const CellShape b = other[i < stray ? i : other.size() - width + i];
    if (a != b && a != CellShape::kBlank && b != CellShape::kBlank) return Likelihood::kNo;
    if (a == CellShape::kNumber || b == CellShape::kNumber) has_number = true;
  }
  if (has_number) return Likelihood::kYes;
  return first.size() == width && other.size() == width ? Likelihood::kMaybe : Likelihood::kNo;
}

class CsvChecker {
 public:
  CsvChecker(std::span<const SheetRow> body, char delimiter, const std::string& file,
             FileProblems& problems)
      : body_(body), delimiter_(delimiter), file_(file), problems_(problems) {}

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
    }
    if (const Likelihood joins = JoinsRows(row, layout); joins != Likelihood::kNo) {
      constexpr char kJoined[] =
          "a quote in this row is closed on a later line, which looks like a row of its own; "
          "remove the stray quotes, or if it is all one cell, its line break";
      if (joins == Likelihood::kYes) return kJoined;
      problems_.Warn({file_, row.line}, kJoined);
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

  Likelihood JoinsRows(const SheetRow& row, const RowLayout& layout) const {
    // Each try takes as long as the whole row.
    int tries_left = 8;
    Likelihood most = Likelihood::kNo;
    for (size_t i = 0; i < row.cells.size() && tries_left > 0; ++i) {
      const std::string& text = row.cells[i].text;
      if (!absl::StrContains(text, '\n') || !absl::StrContains(text, delimiter_)) continue;
      most = std::max(most, HidesRow(row, i, layout));
      --tries_left;
    }
    return most;
  }

  // Whether a later line of a quoted cell would be a row, had its quotes been text.
  Likelihood HidesRow(const SheetRow& row, size_t index, const RowLayout& layout) const {
    const std::vector<absl::string_view> lines = absl::StrSplit(row.cells[index].text, '\n');
    const auto shape_of_line = [&](size_t line) {
      RowShape shape;
      for (size_t i = 0; line == 0 && i < index; ++i) shape.push_back(ShapeOf(row.cells[i].text));
      for (const absl::string_view cell : absl::StrSplit(lines[line], delimiter_)) {
        shape.push_back(ShapeOf(cell));
      }
      for (size_t i = index + 1; line + 1 == lines.size() && i < row.cells.size(); ++i) {
        shape.push_back(ShapeOf(row.cells[i].text));
      }
      return shape;
    };
    const size_t header_width = FilledWidth(*layout.header);
    const size_t width =
        layout.is_skipped ? header_width : std::min(row.cells.size(), header_width);
    // A note or a header says nothing of what a row looks like.
    const RowShape first =
        layout.is_skipped ? RowShape(width, CellShape::kBlank) : shape_of_line(0);
    Likelihood most = Likelihood::kNo;
    for (size_t line = 1; line < lines.size() && first.size() >= width && width > 1; ++line) {
      most = std::max(most, AreRows(first, shape_of_line(line), index, width));
    }
    return most;
  }

  std::span<const SheetRow> body_;
  char delimiter_;
  const std::string& file_;
  FileProblems& problems_;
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
  CsvChecker checker(body, delimiter, file, problems);
  TableRows table = PickColumns(
      sheet, wanted, {file}, problems,
      [&](const SheetRow& row, const RowLayout& layout) { return checker.FaultIn(row, layout); });
  table.usual_decimal_mark = delimiter == ',' ? '.' : '\0';
  return table;
}

}  // namespace hindsight
