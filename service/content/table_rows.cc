#include "service/content/table_rows.h"

#include <optional>

#include "absl/strings/str_split.h"
#include "service/content/cells.h"
#include "service/content/csv.h"
#include "service/content/text.h"
#include "service/rules/names.h"

namespace hindsight {
namespace {

// A header is looked for this far down, past any titles and notes.
constexpr size_t kMostTitleRows = 50;

Node::Ptr Descend(Node::Ptr node, absl::string_view members) {
  for (const absl::string_view member : absl::StrSplit(members, '.', absl::SkipEmpty())) {
    if (node) node = LooseMember(*node, member);
  }
  return node;
}

struct ColumnPlace {
  size_t index = 0;
  // The way down to it, inside that column's struct.
  std::string members;
  bool repeated = false;
};

std::optional<ColumnPlace> FindColumn(const std::vector<std::string>& header,
                                      const std::string& wanted) {
  for (const size_t length : {wanted.size(), std::min(wanted.find('.'), wanted.size())}) {
    const std::string name = LooseName(wanted.substr(0, length));
    const auto matches = [&](const std::string& cell) {
      return !name.empty() && LooseName(cell) == name;
    };
    const auto found = std::find_if(header.begin(), header.end(), matches);
    if (found == header.end()) continue;
    return ColumnPlace{static_cast<size_t>(found - header.begin()), wanted.substr(length),
                       std::any_of(found + 1, header.end(), matches)};
  }
  // Unreal heads the row names with `---` or with nothing.
  const auto named = std::find_if(header.begin(), header.end(),
                                  [](const std::string& cell) { return !LooseName(cell).empty(); });
  const std::string name = LooseName(wanted);
  if ((name.empty() || name == "name") && named != header.begin()) {
    return ColumnPlace{static_cast<size_t>(named - header.begin()) - 1};
  }
  return std::nullopt;
}

struct Sheet {
  std::vector<CsvRow> rows;
  char delimiter = ',';
  size_t header = 0;
  int64_t columns_found = -1;
};

// The delimiter and header row are the ones under which the most of the wanted columns appear.
Sheet BestSheet(const std::string& text, const std::vector<std::string>& wanted) {
  Sheet best;
  for (const char delimiter : {',', ';', '\t', '|'}) {
    Sheet sheet{ParseCsv(text, delimiter), delimiter};
    for (size_t i = 0; i < std::min(sheet.rows.size(), kMostTitleRows); ++i) {
      const int64_t found =
          std::count_if(wanted.begin(), wanted.end(), [&](const std::string& name) {
            return FindColumn(sheet.rows[i].cells, name).has_value();
          });
      if (found <= sheet.columns_found) continue;
      sheet.columns_found = found;
      sheet.header = i;
    }
    if (sheet.columns_found > best.columns_found) best = std::move(sheet);
  }
  return best;
}

size_t FilledWidth(const CsvRow& row) {
  size_t width = row.cells.size();
  while (width > 0 && row.cells[width - 1].empty()) --width;
  return width;
}

// Empty if nothing is wrong.
std::string FaultIn(const CsvRow& row, const CsvRow& header, size_t width_needed) {
  if (row.broken_quote) return "a quote in this row is not closed where its cell ends";
  // An unquoted delimiter pushes every later cell along, perhaps only an empty one off the end.
  if (FilledWidth(row) > FilledWidth(header) || row.cells.size() == header.cells.size() + 1) {
    return "this row has more cells than the header; quote any cell that contains the delimiter";
  }
  if (row.cells.size() < width_needed) {
    return absl::StrCat("this row stops after ", row.cells.size(), " cells, and ", width_needed,
                        " are needed");
  }
  return "";
}

TableRows ReadCsvRows(const std::string& text, const std::vector<std::string>& wanted,
                      const std::string& file, FileProblems& problems) {
  const Sheet sheet = BestSheet(text, wanted);
  if (sheet.rows.empty()) {
    problems.Add({file}, "the table is empty");
    return {};
  }
  const CsvRow& header = sheet.rows[sheet.header];
  std::vector<ColumnPlace> places;
  size_t width_needed = 0;
  for (const std::string& name : wanted) {
    const std::optional<ColumnPlace> place = FindColumn(header.cells, name);
    if (place && !place->repeated) {
      width_needed = std::max(width_needed, places.emplace_back(*place).index + 1);
      continue;
    }
    problems.Add({file, header.line}, place ? absl::StrCat("two columns are headed ", Quoted(name))
                                            : absl::StrCat("no column is headed ", Quoted(name),
                                                           DidYouMean(name, header.cells)));
  }
  if (places.size() < wanted.size()) return {};

  TableRows table{.usual_decimal_mark = sheet.delimiter == ',' ? '.' : '\0'};
  // Some writers end every row but the header with a delimiter.
  const auto body = std::span(sheet.rows).subspan(sheet.header + 1);
  CsvRow widened = header;
  if (body.size() > 1 && std::all_of(body.begin(), body.end(), [&](const CsvRow& row) {
        return row.cells.size() == header.cells.size() + 1 && row.cells.back().empty();
      })) {
    widened.cells.emplace_back();
  }
  for (const CsvRow& row : body) {
    const std::string& first = row.cells.front();
    if (row.cells == header.cells || first.starts_with("# ") || first.starts_with("//")) continue;
    if (const std::string fault = FaultIn(row, widened, width_needed); !fault.empty()) {
      problems.Add({file, row.line}, fault);
      continue;
    }
    TableRows::Row& out = table.rows.emplace_back(TableRows::Row{row.line});
    for (const ColumnPlace& place : places) {
      out.cells.push_back(
          Descend(Unwrap(Node::Scalar(row.cells[place.index], row.line)), place.members));
    }
  }
  return table;
}

TableRows ReadJsonRows(const Node& root, const std::vector<std::string>& wanted,
                       const std::string& file, FileProblems& problems) {
  // Either a list of rows, or rows by name.
  std::vector<Node::Member> rows = root.members;
  for (const Node::Ptr& item : root.items) rows.push_back({"", item->line, item});
  TableRows table{.usual_decimal_mark = '.'};
  for (const auto& [name, line, row] : rows) {
    if (row->kind != Node::Kind::kMap) {
      problems.Add({file, line}, "each row of a JSON table must be an object");
      continue;
    }
    Node fields = *row;
    for (Node::Member& member : fields.members) member.value = Unwrap(member.value);
    if (!name.empty()) fields.members.push_back({"Name", line, Node::Scalar(name, line)});
    const auto whole = std::make_shared<const Node>(std::move(fields));
    TableRows::Row& out = table.rows.emplace_back(TableRows::Row{line});
    for (const std::string& column : wanted) {
      const Node::Ptr direct = LooseMember(*whole, LooseName(column).empty() ? "Name" : column);
      out.cells.push_back(direct ? direct : Descend(whole, column));
    }
  }
  return table;
}

}  // namespace

TableRows ReadTableRows(const std::string& text, const std::vector<std::string>& wanted,
                        const std::string& file, FileProblems& problems) {
  const absl::string_view body = Trimmed(text);
  const bool is_json = (absl::StartsWith(body, "[") && absl::EndsWith(body, "]")) ||
                       absl::StartsWith(body, "{") || absl::EndsWithIgnoreCase(file, ".json");
  TableRows table;
  if (!is_json) {
    table = ReadCsvRows(text, wanted, file, problems);
  } else if (const Node::Ptr root = ParseDocument(text, file, problems)) {
    table = ReadJsonRows(*root, wanted, file, problems);
  }
  for (size_t i = 0; i < wanted.size() && !table.rows.empty(); ++i) {
    if (std::none_of(table.rows.begin(), table.rows.end(),
                     [&](const TableRows::Row& row) { return row.cells[i] != nullptr; })) {
      problems.Add({file}, absl::StrCat("no row has ", Quoted(wanted[i])));
    }
  }
  return table;
}

}  // namespace hindsight
