#include "service/content/table_rows.h"

#include <optional>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "service/content/cells.h"
#include "service/content/csv.h"
#include "service/content/numbers.h"
#include "service/content/text.h"
#include "service/engine/rules/names.h"

namespace hindsight {
namespace {

// A header is looked for this far down, past any titles and notes.
constexpr size_t kMaxTitleRows = 50;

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
                                      const std::string& wanted, bool names_rows) {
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
  if ((name.empty() || (names_rows && name == "name")) && named != header.begin()) {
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
    for (size_t i = 0; i < std::min(sheet.rows.size(), kMaxTitleRows); ++i) {
      const int64_t found =
          std::count_if(wanted.begin(), wanted.end(), [&](const std::string& name) {
            return FindColumn(sheet.rows[i].cells, name, name == wanted.front()).has_value();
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

bool IsNote(const CsvRow& row) {
  const std::string& first = row.cells.front();
  // One with an open quote has taken in the rows after it.
  const bool runs_on = row.broken_quote &&
                       std::any_of(row.cells.begin(), row.cells.end(), [](const std::string& cell) {
                         return absl::StrContains(cell, '\n');
                       });
  return !runs_on && (first.starts_with("# ") || first.starts_with("//"));
}

// Empty if nothing is wrong. A spreadsheet writes a `rectangular` table, and quotes its cells
// properly.
std::string FaultIn(const CsvRow& row, const CsvRow& header, size_t width_needed,
                    bool rectangular) {
  if (row.broken_quote) return "a quote in this row is not closed where its cell ends";
  // An unquoted delimiter pushes every later cell along, perhaps only an empty one off the end.
  const size_t width = FilledWidth(row);
  const bool ends_in_a_remark =
      rectangular && width > 0 && !NumberStyle(0, '.').Read(row.cells[width - 1]).ok();
  if ((width > FilledWidth(header) && !ends_in_a_remark) ||
      row.cells.size() > header.cells.size()) {
    return "this row has more cells than the header; quote any cell that contains the delimiter";
  }
  if (row.cells.size() < width_needed) {
    return absl::StrCat("this row stops after ", row.cells.size(), " cells, and ", width_needed,
                        " are needed");
  }
  return "";
}

// Some writers end every row but the header with delimiters. So does one that leaves a decimal
// comma unquoted in each row, but that pushes a number into the last column.
size_t PaddedWidth(std::span<const CsvRow> body, size_t header_width, bool may_hide_commas) {
  const auto all = [&](auto test) { return std::all_of(body.begin(), body.end(), test); };
  const auto is_digits = [](const std::string& cell) {
    return !cell.empty() && std::all_of(cell.begin(), cell.end(), absl::ascii_isdigit);
  };
  const auto may_be_split = [&](const CsvRow& row) {
    const auto both = [&](const std::string& a, const std::string& b) {
      return is_digits(a) && is_digits(b);
    };
    return NumberStyle(0, '.').Read(row.cells[header_width - 1]).ok() &&
           std::adjacent_find(row.cells.begin(), row.cells.end(), both) != row.cells.end();
  };
  const size_t width = body.size() > 1 ? body.front().cells.size() : 0;
  const bool padded =
      width > header_width && all([&](const CsvRow& row) { return row.cells.size() == width; });
  return padded && !(may_hide_commas && all(may_be_split)) ? width : header_width;
}

TableRows ReadCsvRows(const std::string& text, const std::vector<std::string>& wanted,
                      const std::string& file, FileProblems& problems) {
  const Sheet sheet = BestSheet(text, wanted);
  if (sheet.rows.empty()) {
    problems.Add({file}, "the table is empty");
    return {};
  }
  const CsvRow& header = sheet.rows[sheet.header];
  const auto is_name = [](const std::string& cell) { return LooseName(cell) == "name"; };
  if (is_name(wanted.front()) && header.cells.front() == "---" &&
      std::any_of(header.cells.begin(), header.cells.end(), is_name)) {
    problems.Add({file, header.line},
                 "\"Name\" could be the row names or the column so headed; map \"---\" to id, or "
                 "rename that column");
    return {};
  }
  std::vector<ColumnPlace> places;
  size_t width_needed = 0;
  for (const std::string& name : wanted) {
    const std::optional<ColumnPlace> place = FindColumn(header.cells, name, name == wanted.front());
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
  const auto body = std::span(sheet.rows).subspan(sheet.header + 1);
  CsvRow widened = header;
  const bool may_hide_commas = sheet.delimiter == ',' && width_needed < header.cells.size();
  widened.cells.resize(PaddedWidth(body, header.cells.size(), may_hide_commas));
  const bool rectangular = std::all_of(body.begin(), body.end(), [&](const CsvRow& row) {
    return row.cells.size() == header.cells.size();
  });
  const size_t id_index = places.front().index;
  for (const CsvRow& row : body) {
    if (IsNote(row) && id_index > 0 && row.cells.size() >= width_needed &&
        !row.cells[id_index].empty()) {
      problems.Add({file, row.line},
                   "this row starts like a note, and has an id; remove one or the other");
    }
    if (row.cells == header.cells || IsNote(row)) continue;
    if (const std::string fault = FaultIn(row, widened, width_needed, rectangular);
        !fault.empty()) {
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

// It was parsed as YAML, where a comment or a decimal comma would pass as some other column's name.
void CheckIsJson(const Node& node, const std::string& file, FileProblems& problems) {
  for (const Node::Ptr& item : node.items) CheckIsJson(*item, file, problems);
  for (const Node::Member& member : node.members) {
    if (member.bare_key) {
      problems.Add({file, member.line},
                   absl::StrCat(Quoted(member.key),
                                " is not a quoted name; JSON has no comments or decimal commas"));
    }
    CheckIsJson(*member.value, file, problems);
  }
}

// Other keys are ignored, so one that is given twice, or misspelt in a few rows, would go unseen.
void CheckKeys(const std::vector<Node::Member>& rows, const std::vector<std::string>& wanted,
               const std::string& file, FileProblems& problems) {
  for (const std::string& column : wanted) {
    const std::string name = LooseName(column);
    absl::flat_hash_set<std::string> other_columns;
    for (const std::string& other : wanted) other_columns.insert(LooseName(other));
    std::vector<const Node*> lacking;
    for (const Node::Member& row : rows) {
      const std::vector<Node::Member>& cells = row.value->members;
      const auto count = std::count_if(cells.begin(), cells.end(), [&](const Node::Member& cell) {
        return LooseName(cell.key) == name;
      });
      if (count > 1)
        problems.Add({file, row.line}, absl::StrCat("this row has ", Quoted(column), " twice"));
      if (count == 0) lacking.push_back(row.value.get());
      for (size_t i = 0; i < cells.size() && count > 0; ++i)
        other_columns.insert(LooseName(cells[i].key));
    }
    for (size_t i = 0; i < lacking.size() && lacking.size() < rows.size(); ++i) {
      for (const Node::Member& cell : lacking[i]->members) {
        const std::string guess =
            other_columns.contains(LooseName(cell.key)) ? "" : DidYouMean(cell.key, {&column, 1});
        if (!guess.empty())
          problems.Add({file, cell.line}, absl::StrCat("this row has ", Quoted(cell.key), guess));
      }
    }
  }
}

TableRows ReadJsonRows(const Node& root, const std::vector<std::string>& wanted,
                       const std::string& file, FileProblems& problems) {
  // Either a list of rows, or rows by name.
  std::vector<Node::Member> rows = root.members;
  for (const Node::Ptr& item : root.items) rows.push_back({"", item->line, item});
  std::erase_if(rows, [](const Node::Member& row) { return row.key == "$schema"; });
  CheckIsJson(root, file, problems);
  CheckKeys(rows, wanted, file, problems);
  TableRows table{.usual_decimal_mark = '.'};
  for (const auto& [name, line, row, bare_name] : rows) {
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
  const auto named = [&](absl::string_view extension) {
    return absl::EndsWithIgnoreCase(file, extension);
  };
  const bool looks_like_json =
      (absl::StartsWith(body, "[") && absl::EndsWith(body, "]")) || absl::StartsWith(body, "{");
  const bool is_json = named(".json") || (looks_like_json && !named(".csv") && !named(".tsv"));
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
