#include "service/content/tables/row_filter.h"

#include <algorithm>

#include "absl/strings/strip.h"
#include "service/content/tables/cells.h"
#include "service/content/text.h"

namespace hindsight {
namespace {

using Cell = TableRows::Cell;

bool CellIs(const Cell& cell, const std::string& choice, const NumberStyle& style) {
  if (cell.value && !cell.value->items.empty()) {
    return std::ranges::any_of(cell.value->items, [&](const Node::Ptr& item) {
      return CellIs({item, CellKind::kNumber}, choice, style);
    });
  }
  const std::string text = cell.value ? cell.value->text : "";
  if (choice == "*") return !IsBlank(cell.value) && text != "None" && cell.kind != CellKind::kError;
  const NumberStyle with_point('.', '.');
  const absl::StatusOr<double> number =
      (cell.kind == CellKind::kText ? style : with_point).Read(absl::StripSuffix(text, "%"));
  const absl::StatusOr<double> wanted = with_point.Read(absl::StripSuffix(choice, "%"));
  if (number.ok() && wanted.ok()) return *number == *wanted;
  return FoldedCase(text) == FoldedCase(Trimmed(choice)) && IsBlank(cell.value) == choice.empty();
}

// An error if the cell cannot be judged.
absl::StatusOr<bool> Passes(const Cell& cell, const v1::Table::Filter& filter,
                            const NumberStyle& style) {
  if (IsAnyOf(cell, filter.none_of(), style)) return false;
  if (IsAnyOf(cell, filter.any_of(), style)) return true;
  if (cell.kind == CellKind::kError || cell.kind == CellKind::kFormulaWithNoValue) {
    return CheckCell(cell);
  }
  return filter.any_of().empty();
}

}  // namespace

absl::Status CheckCell(const Cell& cell) {
  const std::string text = cell.value ? cell.value->text : "";
  switch (cell.kind) {
    case CellKind::kDate:
      return absl::InvalidArgumentError(
          "the cell is a date or a time, which a spreadsheet may have made of a number such as "
          "1.5; "
          "format it as a number, and type it again");
    case CellKind::kError:
      return absl::InvalidArgumentError("the cell has the error " + Quoted(text));
    case CellKind::kFormulaWithNoValue:
      return absl::InvalidArgumentError(absl::StrCat(
          "the formula ", Quoted(text),
          " was saved with no value; open the workbook in a spreadsheet, and save it"));
    default:
      return absl::OkStatus();
  }
}

bool IsAnyOf(const Cell& cell, const google::protobuf::RepeatedPtrField<std::string>& choices,
             const NumberStyle& style) {
  return std::any_of(choices.begin(), choices.end(),
                     [&](const std::string& choice) { return CellIs(cell, choice, style); });
}

void FilterRows(const std::vector<ColumnFilter>& filters, NumberStyle style,
                const Location& declared_at, TableRows& table, FileProblems& problems) {
  if (filters.empty()) return;
  for (const TableRows::Row& row : table.rows) {
    for (const Cell& cell : row.cells) {
      if (cell.value && cell.kind == CellKind::kText) style.Observe(cell.value->text);
    }
  }
  for (const ColumnFilter& filter : filters) {
    for (const std::string& choice : filter.settings.any_of()) {
      const auto has_it = [&](const TableRows::Row& row) {
        return CellIs(row.cells[filter.cell], choice, style);
      };
      if (std::ranges::any_of(table.rows, has_it)) continue;
      problems.Warn(declared_at, InColumn(filter.header, "no row has " + Quoted(choice)));
    }
  }
  std::vector<TableRows::Row> kept;
  for (TableRows::Row& row : table.rows) {
    bool is_kept = true;
    for (const ColumnFilter& filter : filters) {
      const Cell& cell = row.cells[filter.cell];
      // A row that cannot be judged stays, to be refused.
      if (!cell.value && !row.fault.empty()) continue;
      const absl::StatusOr<bool> passes = Passes(cell, filter.settings, style);
      if (!passes.ok()) row.fault = InColumn(filter.header, passes.status().message());
      if (!passes.value_or(true)) is_kept = false;
    }
    if (is_kept) kept.push_back(std::move(row));
  }
  table.rows = std::move(kept);
}

}  // namespace hindsight
