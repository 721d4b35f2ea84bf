#include "service/content/tables/table.h"

#include <algorithm>
#include <map>
#include <span>

#include "absl/strings/numbers.h"
#include "service/content/tables/cells.h"
#include "service/content/tables/moveset_rows.h"
#include "service/content/tables/row_filter.h"

namespace hindsight {
namespace {

using google::protobuf::FieldDescriptor;

// A row's values, by their paths. The items of a list are in order of index, with no gaps.
class RowTree {
 public:
  void Add(std::span<const FieldStep> path, const Node::Ptr& value) {
    if (path.empty()) return values_.push_back(value);
    const FieldStep& step = path.front();
    RowTree* part = &members_[std::string(step.field->name())];
    if (step.key) part = &part->members_[*step.key];
    if (step.index) part = &part->items_[*step.index];
    part->Add(path.subspan(1), value);
  }

  // More than one if columns disagree on what goes here, which the message's reader then judges.
  std::vector<Node::Ptr> ToNodes(int line) const {
    std::vector<Node::Ptr> nodes = values_;
    Node list{Node::Kind::kList, line};
    for (const auto& [index, item] : items_) {
      std::ranges::copy(item.ToNodes(line), std::back_inserter(list.items));
    }
    if (!items_.empty()) nodes.push_back(std::make_shared<const Node>(std::move(list)));
    if (!members_.empty()) nodes.push_back(std::make_shared<const Node>(ToMap(line)));
    return nodes;
  }

  Node ToMap(int line) const {
    Node map{Node::Kind::kMap, line};
    for (const auto& [key, member] : members_) {
      for (Node::Ptr& node : member.ToNodes(line)) {
        map.members.push_back({key, line, std::move(node)});
      }
    }
    return map;
  }

 private:
  std::vector<Node::Ptr> values_;
  std::map<std::string, RowTree> members_;
  std::map<int, RowTree> items_;
};

bool HasIdNone(const v1::Ruleset& ruleset, const TableRows& table) {
  const auto is_none = [](const std::string& id) { return absl::EqualsIgnoreCase(id, "None"); };
  const auto has_it = [&](const auto&... lists) {
    const auto is_it = [&](const auto& entry) { return is_none(entry.id()); };
    return (std::any_of(lists.begin(), lists.end(), is_it) || ...);
  };
  const auto row_has_it = [&](const TableRows::Row& row) {
    return row.cells.front().value && is_none(row.cells.front().value->text);
  };
  return std::any_of(ruleset.tags().begin(), ruleset.tags().end(), is_none) ||
         std::ranges::any_of(table.rows, row_has_it) ||
         has_it(ruleset.items(), ruleset.weapons(), ruleset.armors(), ruleset.consumables(),
                ruleset.effects(), ruleset.actions(), ruleset.movesets(), ruleset.pools(),
                ruleset.rigs(), ruleset.attributes());
}

double NumberIn(const Node::Ptr& value) {
  double number = 0;
  return value && absl::SimpleAtod(value->text, &number) ? number : 0;
}

// Sheets often give a head's damage itself, where a multiplier is wanted.
bool LooksAbsolute(const MappedColumn& column, const Node::Ptr& value) {
  constexpr double kLargestLikelyMultiplier = 10;
  return column.path.front().field->name() == "tag_multipliers" && !column.divisor &&
         !column.settings.has_scale() && NumberIn(value) > kLargestLikelyMultiplier;
}

}  // namespace

bool TableImporter::Import(const v1::Table& table, const TableFile& file) {
  const FieldDescriptor* list = FindField(*v1::Ruleset::descriptor(), table.into(), true);
  if (list == nullptr || !list->is_repeated() || list->message_type() == nullptr) {
    problems_.Add(file.declared_at,
                  absl::StrCat("a table goes `into` a list such as items, actions "
                               "or movesets, not ",
                               Quoted(table.into())));
    return false;
  }
  const size_t earlier_problems = problems_.size();
  const TableColumns columns =
      FindTableColumns(table, *list->message_type(), file.declared_at, problems_);
  if (problems_.size() > earlier_problems) return false;
  TableRows rows = ReadTableRows(file.bytes, file.name, table, columns.wanted, problems_);
  if (rows.rows.empty() && problems_.size() > earlier_problems) return false;
  const NumberStyle style(table.decimal_mark()[0], rows.usual_decimal_mark);
  FilterRows(columns.filters, style, file.declared_at, rows, problems_);

  CellConventions conventions{
      .style = style,
      .units_per_meter = ruleset_.has_units_per_meter() ? ruleset_.units_per_meter() : 1,
      .none_is_an_id = HasIdNone(ruleset_, rows)};
  std::vector<ColumnReader> readers;
  readers.reserve(columns.mapped.size());
  for (size_t i = 0; i < columns.mapped.size(); ++i) {
    readers.emplace_back(columns.mapped[i], i, rows, conventions);
  }
  bool has_rows = false;
  for (const TableRows::Row& row : rows.rows) {
    const auto is_filled = [](const TableRows::Cell& cell) { return !IsBlank(cell.value); };
    const int64_t filled =
        std::ranges::count_if(std::span(row.cells).first(readers.size()), is_filled);
    if (filled == 0 && row.fault.empty()) continue;
    has_rows = true;
    const Location where = rows.source.AtLine(row.line);
    if (!row.fault.empty()) {
      problems_.Add(where, row.fault);
      continue;
    }
    Node node = ReadRow(row, where, columns, readers);
    if (node.Find("id") == nullptr) {
      problems_.Add(where, "this row has no id");
    } else if (filled == 1 && readers.size() > 1) {
      problems_.Add(
          where,
          "this row has an id and nothing else; if it is a note, start it with \"# \", and "
          "if it is of another kind, leave it out with `where`");
    } else {
      AddRow(std::move(node), where, columns, *list);
    }
  }
  if (!has_rows) problems_.Warn(rows.source, "the table has no rows to read");
  return true;
}

Node TableImporter::ReadRow(const TableRows::Row& row, const Location& where,
                            const TableColumns& columns, const std::vector<ColumnReader>& readers) {
  RowTree tree;
  std::string id;
  for (size_t i = 0; i < readers.size(); ++i) {
    const MappedColumn& column = columns.mapped[i];
    std::vector<std::string> doubts;
    const absl::StatusOr<Node::Ptr> value = readers[i].Read(row, doubts);
    if (!value.ok()) {
      problems_.Add(where, InColumn(column.header, value.status().message()));
      unread_rows_.emplace(where.file, where.sheet, where.line);
      continue;
    }
    if (*value) tree.Add(column.path, *value);
    if (*value && i == 0) id = (*value)->text;

    if (LooksAbsolute(column, *value)) {
      doubts.push_back(
          absl::StrCat("damage is multiplied by ", NumberIn(*value),
                       "; if that is the damage itself, give the column a `divide_by`"));
    }
    for (const std::string& doubt : doubts) problems_.Warn(where, InColumn(column.header, doubt));
    const bool is_rate = column.field->name() == "fire_interval_ms";
    const bool is_damage = column.field->name() == "damage";
    const bool is_blank = !*value || (is_rate && NumberIn(*value) == 0);
    if ((is_rate || is_damage) && is_blank && !readers[i].IsDeclaredNone(row)) {
      blanks_.push_back({where, column.header, id, is_rate});
    }
  }
  return tree.ToMap(row.line);
}

void TableImporter::AddRow(Node row, const Location& where, const TableColumns& columns,
                           const FieldDescriptor& list) {
  const MessageReader::Source source{where.file, where.sheet, /*loose_names=*/true};
  if (list.name() != "movesets") {
    const auto& reflection = *v1::Ruleset::GetReflection();
    const std::string path =
        absl::StrCat(list.name(), "[", reflection.FieldSize(ruleset_, &list), "]");
    return reader_.Read(row, source, *reflection.AddMessage(&ruleset_, &list), path);
  }
  const bool gives_stances = std::ranges::any_of(columns.mapped, [](const MappedColumn& column) {
    return column.path.front().field->name() == "stance_tags";
  });
  if (AddMove(std::move(row), gives_stances, source, reader_, ruleset_)) return;
  problems_.Add(where,
                "this row's stance is not that of its moveset's other moves; repeat the stance in "
                "each row, and give another stance another id");
}

void TableImporter::WarnOfBlanks(const Rules& rules) {
  for (const Blank& blank : blanks_) {
    const Index item = rules.items.names.Find(blank.id);
    const WeaponRules* weapon = item != kNone ? rules.items[item].weapon() : nullptr;
    if (weapon == nullptr) continue;
    // A blade's pace is that of its moves.
    const bool is_unlimited =
        weapon->fire_interval_us == 0 && !std::holds_alternative<MeleeRules>(weapon->delivery);
    const auto does_something = [](const OutcomeRules& outcome) {
      return outcome.follows_hit() ||
             (outcome.kind == OutcomeRules::Kind::kDamage && outcome.amount.value > 0);
    };
    const bool is_harmless =
        weapon->end_outcomes.empty() && std::ranges::none_of(weapon->outcomes, does_something);
    if (!(blank.is_rate ? is_unlimited : is_harmless)) continue;
    problems_.Warn(
        blank.where,
        InColumn(
            blank.header,
            absl::StrCat(blank.is_rate ? "with no rate, " : "with no damage, ", Quoted(blank.id),
                         blank.is_rate ? " can fire without limit" : " is harmless",
                         "; if that is meant, list the cell in the column's `none`")));
  }
}

}  // namespace hindsight
