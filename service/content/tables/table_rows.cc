#include "service/content/tables/table_rows.h"

#include "absl/strings/match.h"
#include "service/content/tables/csv_rows.h"
#include "service/content/tables/json_rows.h"
#include "service/content/tables/sheet_rows.h"
#include "service/content/tables/workbook.h"
#include "service/content/text.h"

namespace hindsight {
namespace {

TableRows ReadWorkbookRows(const std::string& bytes, const std::string& file,
                           const std::string& sheet_name, const WantedColumns& wanted,
                           FileProblems& problems) {
  const absl::StatusOr<NamedSheet> sheet = ReadWorkbookSheet(bytes, sheet_name);
  if (!sheet.ok()) {
    problems.Add({file}, sheet.status().message());
    return {};
  }
  TableRows table = PickColumns(sheet->rows, wanted, {file, 0, sheet->name}, problems,
                                [](const SheetRow&, const RowLayout&) { return std::string(); });
  table.usual_decimal_mark = '.';
  return table;
}

TableRows ReadTextRows(const std::string& text, const std::string& file,
                       const WantedColumns& wanted, FileProblems& problems) {
  const absl::string_view body = Trimmed(text);
  const auto named = [&](absl::string_view extension) {
    return absl::EndsWithIgnoreCase(file, extension);
  };
  const bool looks_like_json =
      (absl::StartsWith(body, "[") && absl::EndsWith(body, "]")) || absl::StartsWith(body, "{");
  const bool is_json = named(".json") || (looks_like_json && !named(".csv") && !named(".tsv"));
  if (!is_json) return ReadCsvRows(text, wanted, file, problems);
  const Node::Ptr root = ParseDocument(text, file, problems);
  return root ? ReadJsonRows(*root, wanted, file, problems) : TableRows{};
}

}  // namespace

TableRows ReadTableRows(const std::string& bytes, const std::string& file, const v1::Table& table,
                        const WantedColumns& wanted, FileProblems& problems) {
  TableRows rows;
  if (IsWorkbook(bytes)) {
    rows = ReadWorkbookRows(bytes, file, table.sheet(), wanted, problems);
  } else if (const auto text = DecodeText(bytes, table.encoding()); !text.ok()) {
    problems.Add({file}, text.status().message());
  } else {
    if (!table.sheet().empty()) problems.Warn({file}, "`sheet` does nothing: this is no workbook");
    rows = ReadTextRows(*text, file, wanted, problems);
  }
  for (size_t i = 0; i < wanted.size() && !rows.rows.empty(); ++i) {
    if (std::none_of(rows.rows.begin(), rows.rows.end(),
                     [&](const TableRows::Row& row) { return row.cells[i].value != nullptr; })) {
      problems.Add(rows.source, absl::StrCat("no row has ", Quoted(wanted[i])));
    }
  }
  return rows;
}

}  // namespace hindsight
