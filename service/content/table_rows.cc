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

struct ColumnMatch {
  size_t index = 0;
  // The dotted path to the wanted value inside that column's struct.
  std::string members;
  // Another column has the same header.
  bool duplicated = false;
};

std::optional<ColumnMatch> FindColumn(const std::vector<std::string>& header,
                                      const std::string& wanted, bool is_id) {
  for (const size_t length : {wanted.size(), std::min(wanted.find('.'), wanted.size())}) {
    const std::string name = LooseName(wanted.substr(0, length));
    const auto matches = [&](const std::string& cell) {
      return !name.empty() && LooseName(cell) == name;
    };
    const auto found = std::find_if(header.begin(), header.end(), matches);
    if (found == header.end()) continue;
    return ColumnMatch{static_cast<size_t>(found - header.begin()), wanted.substr(length),
                       std::any_of(found + 1, header.end(), matches)};
  }
  // Unreal heads the row names with `---` or with nothing.
  const auto named = std::find_if(header.begin(), header.end(),
                                  [](const std::string& cell) { return !LooseName(cell).empty(); });
  const std::string name = LooseName(wanted);
  if ((name.empty() || (is_id && name == "name")) && named != header.begin()) {
    return ColumnMatch{static_cast<size_t>(named - header.begin()) - 1};
  }
  return std::nullopt;
}

struct Sheet {
  std::vector<CsvRow> rows;
  char delimiter = ',';
  size_t header = 0;
  int64_t columns_found = -1;
};

// Picks the delimiter and header row that find the most wanted columns.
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
  // A note with an unclosed quote has swallowed the rows after it, so it must not be skipped.
  const bool runs_on = row.broken_quote &&
                       std::any_of(row.cells.begin(), row.cells.end(), [](const std::string& cell) {
                         return absl::StrContains(cell, '\n');
                       });
  return !runs_on && (first.starts_with("# ") || first.starts_with("//"));
}

// What is wrong with the row, or empty. In a `rectangular` table every row is as wide as the
// header. That suggests a spreadsheet wrote it, and so that its cells are quoted properly.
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

// How many cells a row may have. Some programs pad every row but the header with delimiters, which
// is allowed. An unquoted decimal comma in every row looks similar, but it splits a number into two
// cells of digits and pushes a number into the last column.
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
  std::vector<ColumnMatch> columns;
  size_t width_needed = 0;
  for (const std::string& name : wanted) {
    const std::optional<ColumnMatch> match = FindColumn(header.cells, name, name == wanted.front());
    if (!match) {
      problems.Add({file, header.line}, absl::StrCat("no column is headed ", Quoted(name),
                                                     DidYouMean(name, header.cells)));
    } else if (match->duplicated) {
      problems.Add({file, header.line}, absl::StrCat("two columns are headed ", Quoted(name)));
    } else {
      columns.push_back(*match);
      width_needed = std::max(width_needed, match->index + 1);
    }
  }
  if (columns.size() < wanted.size()) return {};

  TableRows table{.usual_decimal_mark = sheet.delimiter == ',' ? '.' : '\0'};
  const auto body = std::span(sheet.rows).subspan(sheet.header + 1);
  CsvRow widened = header;
  const bool may_hide_commas = sheet.delimiter == ',' && width_needed < header.cells.size();
  widened.cells.resize(PaddedWidth(body, header.cells.size(), may_hide_commas));
  const bool rectangular = std::all_of(body.begin(), body.end(), [&](const CsvRow& row) {
    return row.cells.size() == header.cells.size();
  });
  const size_t id_index = columns.front().index;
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
    for (const ColumnMatch& match : columns) {
      out.cells.push_back(
          Descend(Unwrap(Node::Scalar(row.cells[match.index], row.line)), match.members));
    }
  }
  return table;
}

// JSON is parsed as YAML, which reads a comment or a decimal comma as an unquoted key. That would
// pass for an unwanted column and be ignored, so it is reported here.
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
      if (count > 1) {
        problems.Add({file, row.line}, absl::StrCat("this row has ", Quoted(column), " twice"));
      }
      if (count == 0) {
        lacking.push_back(row.value.get());
      } else {
        for (const Node::Member& cell : cells) other_columns.insert(LooseName(cell.key));
      }
    }
    // ReadTableRows reports a column that no row has.
    if (lacking.size() == rows.size()) continue;
    for (const Node* row : lacking) {
      for (const Node::Member& cell : row->members) {
        const std::string guess =
            other_columns.contains(LooseName(cell.key)) ? "" : DidYouMean(cell.key, {&column, 1});
        if (!guess.empty()) {
          problems.Add({file, cell.line}, absl::StrCat("this row has ", Quoted(cell.key), guess));
        }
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
