#include "service/content/tables/json_rows.h"

#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "service/content/tables/cells.h"
#include "service/content/tables/notes.h"
#include "service/content/text.h"

namespace hindsight {
namespace {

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
void CheckKeys(const std::vector<Node::Member>& rows, const WantedColumns& wanted,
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

// Some of Unreal's tools put the rows inside an object that says what they are.
bool IsWrapper(const Node& node) {
  return node.Find("Rows") != nullptr && node.Find("RowStruct") != nullptr;
}

// Members that `defaults` has and `map` lacks are added, in nested maps too.
Node WithDefaults(Node map, const Node& defaults) {
  for (const Node::Member& fallback : defaults.members) {
    const auto own = std::ranges::find(map.members, fallback.key, &Node::Member::key);
    if (own == map.members.end()) {
      map.members.push_back(fallback);
    } else if (own->value->kind == Node::Kind::kMap) {
      own->value = std::make_shared<const Node>(WithDefaults(*own->value, *fallback.value));
    }
  }
  return map;
}

}  // namespace

TableRows ReadJsonRows(const Node& root, const WantedColumns& wanted, const std::string& file,
                       FileProblems& problems) {
  const Node& all = IsWrapper(root) ? *root.Find("Rows") : root;
  const Node* defaults = IsWrapper(root) ? root.Find("Defaults") : nullptr;
  // Either a list of rows, or rows by name.
  std::vector<Node::Member> rows = all.members;
  for (const Node::Ptr& item : all.items) rows.push_back({"", item->line, item});
  std::erase_if(rows, [](const Node::Member& row) { return row.key == "$schema"; });
  CheckIsJson(root, file, problems);
  CheckKeys(rows, wanted, file, problems);
  TableRows table{.source = {file}, .usual_decimal_mark = '.'};
  for (const auto& [name, line, row, bare_name] : rows) {
    if (row->kind != Node::Kind::kMap) {
      problems.Add({file, line}, "each row of a JSON table must be an object");
      continue;
    }
    Node fields = defaults != nullptr ? WithDefaults(*row, *defaults) : *row;
    for (Node::Member& member : fields.members) member.value = Unwrap(member.value);
    if (!name.empty()) fields.members.push_back({"Name", line, Node::Scalar(name, line)});
    const auto whole = std::make_shared<const Node>(std::move(fields));
    TableRows::Row& out = table.rows.emplace_back(TableRows::Row{line});
    for (const std::string& column : wanted) {
      const Node::Ptr direct = LooseMember(*whole, LooseName(column).empty() ? "Name" : column);
      const absl::StatusOr<Node::Ptr> value = direct ? direct : Descend(whole, column);
      if (!value.ok()) out.fault = InColumn(column, value.status().message());
      const bool is_number = value.ok() && *value && (*value)->bare;
      out.cells.push_back(
          {value.value_or(nullptr), is_number ? CellKind::kNumber : CellKind::kText});
    }
    const Node::Ptr& id = out.cells.front().value;
    const Mark mark = MarkOf(id ? id->text : "");
    if (mark == Mark::kNumberSign) problems.Warn({file, line}, kNumberSignWarning);
    if (mark == Mark::kSwitch) problems.Warn({file, line}, kSwitchWarning);
    if (mark >= Mark::kSwitch) table.rows.pop_back();
  }
  return table;
}

}  // namespace hindsight
