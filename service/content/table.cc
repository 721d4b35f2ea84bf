#include "service/content/table.h"

#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "service/base/status_macros.h"
#include "service/content/cells.h"
#include "service/content/numbers.h"
#include "service/content/table_rows.h"
#include "service/content/text.h"
#include "service/engine/rules/checker.h"

namespace hindsight {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;
using Column = v1::Table::Column;

// Where a column's cells go.
struct Target {
  std::string header;
  std::vector<std::string> keys;
  const FieldDescriptor* field = nullptr;
  Column::Unit unit = Column::UNIT_UNSPECIFIED;

  bool numeric() const {
    return field->cpp_type() <= FieldDescriptor::CPPTYPE_FLOAT ||
           (field->message_type() != nullptr && IsTuple(*field->message_type()));
  }
};

absl::StatusOr<Target> FindTarget(const Descriptor& row_type, const std::string& header,
                                  const Column& column) {
  Target target{.header = header, .unit = column.unit()};
  const Descriptor* type = &row_type;
  for (absl::string_view rest = column.field(); !rest.empty() || target.field == nullptr;) {
    const std::pair<absl::string_view, absl::string_view> split =
        absl::StrSplit(rest, absl::MaxSplits('.', 1));
    if (type == nullptr) {
      return absl::InvalidArgumentError(absl::StrCat(target.field->name(), " has no parts"));
    }
    target.field = FindField(*type, split.first, false);
    if (target.field == nullptr) return absl::InvalidArgumentError(NoSuchField(*type, split.first));
    target.keys.emplace_back(target.field->name());
    rest = split.second;
    if (target.field->is_map() && !rest.empty()) {
      // The rest is one key, even if it has dots, as a tag does.
      target.keys.emplace_back(rest);
      rest = "";
      target.field = target.field->message_type()->map_value();
    }
    type = target.field->message_type();
  }
  const bool is_time =
      target.unit >= Column::UNIT_SECONDS && target.unit <= Column::UNIT_PER_SECOND;
  if (target.unit != Column::UNIT_UNSPECIFIED &&
      (!target.numeric() || is_time != absl::EndsWith(target.field->name(), "_ms"))) {
    return absl::InvalidArgumentError(
        absl::StrCat("this unit does not fit ", Quoted(column.field())));
  }
  return target;
}

absl::string_view WithoutPercent(const Target& target, absl::string_view cell) {
  return target.unit == Column::UNIT_PERCENT ? absl::StripSuffix(cell, "%") : cell;
}

class RowConverter {
 public:
  RowConverter(std::vector<Target> targets, NumberStyle style, double units_per_meter)
      : targets_(std::move(targets)), style_(style), units_per_meter_(units_per_meter) {}

  void Observe(const TableRows::Row& row) {
    for (size_t i = 0; i < targets_.size(); ++i) {
      if (row.cells[i] && !row.cells[i]->bare && targets_[i].numeric()) {
        style_.Observe(WithoutPercent(targets_[i], row.cells[i]->text));
      }
    }
  }

  // The row as it would have been written in YAML.
  Node ToNode(const TableRows::Row& row, const std::string& file, FileProblems& problems) const {
    Node map{Node::Kind::kMap, row.line};
    for (size_t i = 0; i < targets_.size(); ++i) {
      if (IsBlank(row.cells[i])) continue;
      const absl::StatusOr<Node::Ptr> value = Convert(targets_[i], row.cells[i], style_);
      if (!value.ok()) {
        problems.Add({file, row.line}, absl::StrCat("column ", Quoted(targets_[i].header), ": ",
                                                    value.status().message()));
        continue;
      }
      Node::Member member{targets_[i].keys.back(), row.line, *value};
      for (auto key = targets_[i].keys.rbegin() + 1; key != targets_[i].keys.rend(); ++key) {
        member = {*key, row.line,
                  std::make_shared<const Node>(Node{Node::Kind::kMap, row.line, "", {}, {member}})};
      }
      Merge(map, member);
    }
    return map;
  }

 private:
  static void Merge(Node& map, const Node::Member& added) {
    for (Node::Member& member : map.members) {
      if (member.key != added.key || member.value->kind != Node::Kind::kMap ||
          added.value->kind != Node::Kind::kMap) {
        continue;
      }
      Node joined = *member.value;
      for (const Node::Member& inner : added.value->members) Merge(joined, inner);
      member.value = std::make_shared<const Node>(std::move(joined));
      return;
    }
    map.members.push_back(added);
  }

  double InFieldUnit(double value, Column::Unit unit) const {
    constexpr double kMsPerSecond = 1000;
    constexpr double kMsPerMinute = 60'000;
    constexpr double kCentimetersPerMeter = 100;
    switch (unit) {
      case Column::UNIT_SECONDS:
        return value * kMsPerSecond;
      case Column::UNIT_PER_MINUTE:
        return value == 0 ? 0 : kMsPerMinute / value;
      case Column::UNIT_PER_SECOND:
        return value == 0 ? 0 : kMsPerSecond / value;
      case Column::UNIT_PERCENT:
        return value / 100;
      case Column::UNIT_METERS:
        return value * units_per_meter_;
      case Column::UNIT_CENTIMETERS:
        return value * units_per_meter_ / kCentimetersPerMeter;
      default:
        return value;
    }
  }

  absl::StatusOr<Node::Ptr> Convert(const Target& target, const Node::Ptr& cell,
                                    const NumberStyle& style) const {
    Node node = *cell;
    if (target.numeric() && node.kind == Node::Kind::kScalar) {
      // An unquoted JSON number has a decimal point in every locale.
      const NumberStyle cell_style = node.bare ? NumberStyle('.', '.') : style;
      ASSIGN_OR_RETURN(const double value, cell_style.Read(WithoutPercent(target, node.text)));
      return Node::Scalar(absl::StrFormat("%.17g", InFieldUnit(value, target.unit)), node.line);
    }
    if (target.numeric() && target.field->message_type() != nullptr) {
      // Inside a struct a comma separates members, so the decimal mark is a point in every locale.
      for (Node::Ptr& item : node.items) {
        ASSIGN_OR_RETURN(item, Convert(target, item, {'.', '.'}));
      }
      for (Node::Member& member : node.members) {
        ASSIGN_OR_RETURN(member.value, Convert(target, member.value, {'.', '.'}));
      }
    } else if (target.field->cpp_type() == FieldDescriptor::CPPTYPE_STRING) {
      if (!target.field->is_repeated() && !node.text.empty()) {
        return Node::Scalar(std::string(Trimmed(node.text)), node.line);
      }
      if (target.field->is_repeated() && node.kind == Node::Kind::kScalar) {
        node.kind = Node::Kind::kList;
        for (const absl::string_view item :
             absl::StrSplit(cell->text, absl::ByAnyChar(",;|\n"), absl::SkipWhitespace())) {
          node.items.push_back(Node::Scalar(std::string(Trimmed(item)), node.line));
        }
      }
    }
    return std::make_shared<const Node>(std::move(node));
  }

  std::vector<Target> targets_;
  NumberStyle style_;
  double units_per_meter_;
};

std::set<std::string> StanceIn(const Node& row) {
  std::set<std::string> stance;
  const Node* cell = row.Find("stance_tags");
  if (cell == nullptr) return stance;
  for (const Node::Ptr& tag : cell->items) stance.insert(absl::AsciiStrToLower(tag->text));
  return stance;
}

std::set<std::string> StanceOf(const v1::Moveset& moveset) {
  std::set<std::string> stance;
  for (const std::string& tag : moveset.stance_tags()) stance.insert(absl::AsciiStrToLower(tag));
  return stance;
}

// Adds the row as a move of the moveset that its id names, creating the moveset if it is new. False
// if the table has a stance column and this row's stance differs from the moveset's.
bool AddMove(Node row, bool gives_stances, const MessageReader::Source& source,
             MessageReader& reader, v1::Ruleset& ruleset) {
  const std::string id = row.Find("id")->text;
  auto& movesets = *ruleset.mutable_movesets();
  const auto found = std::find_if(movesets.begin(), movesets.end(), [&](const v1::Moveset& known) {
    return absl::EqualsIgnoreCase(known.id(), id);
  });
  const int index = static_cast<int>(found - movesets.begin());
  const bool is_new = index == movesets.size();
  const bool has_stance =
      !is_new && (movesets[index].moves_size() > 0 || movesets[index].stance_tags_size() > 0);
  if (gives_stances && has_stance && StanceIn(row) != StanceOf(movesets[index])) return false;
  Node moveset{Node::Kind::kMap, row.line};
  // The id and the stance belong to the moveset, not the move, and may be set only once.
  for (const Node::Member& member : row.members) {
    if (member.key == "id" && is_new) moveset.members.push_back(member);
    if (member.key == "stance_tags" && !has_stance) moveset.members.push_back(member);
  }
  std::erase_if(row.members, [](const Node::Member& member) {
    return member.key == "id" || member.key == "stance_tags";
  });
  moveset.members.push_back({"moves", moveset.line, std::make_shared<const Node>(std::move(row))});
  if (is_new) movesets.Add();
  reader.Read(moveset, source, movesets[index], absl::StrCat("movesets[", index, "]"));
  return true;
}

std::vector<Target> FindTargets(const v1::Table& table, const Descriptor& type,
                                const Location& where, FileProblems& problems) {
  std::vector<Target> targets;
  bool has_id = false;
  for (const auto* entry : SortedEntries(table.columns())) {
    const std::string& field = entry->second.field();
    if (field == "id") has_id = true;
    const bool of_move = type.name() == "Moveset" && FindField(type, field, false) == nullptr;
    absl::StatusOr<Target> target =
        FindTarget(of_move ? *v1::Move::descriptor() : type, entry->first, entry->second);
    if (target.ok()) {
      targets.push_back(*std::move(target));
    } else {
      problems.Add(where,
                   absl::StrCat("column ", Quoted(entry->first), ": ", target.status().message()));
    }
  }
  std::stable_partition(targets.begin(), targets.end(),
                        [](const Target& target) { return target.keys.front() == "id"; });
  if (!has_id) problems.Add(where, "one of the table's columns must go to `id`");
  if (!table.decimal_mark().empty() && table.decimal_mark() != "." && table.decimal_mark() != ",") {
    problems.Add(where, R"(decimal_mark must be "." or ",")");
  }
  return targets;
}

}  // namespace

bool ImportTable(const v1::Table& table, const TableFile& file, MessageReader& reader,
                 v1::Ruleset& ruleset, FileProblems& problems) {
  const FieldDescriptor* list = FindField(*v1::Ruleset::descriptor(), table.into(), true);
  if (list == nullptr || !list->is_repeated() || list->message_type() == nullptr) {
    problems.Add(file.declared_at, absl::StrCat("a table goes `into` a list such as items, actions "
                                                "or movesets, not ",
                                                Quoted(table.into())));
    return false;
  }
  const size_t earlier_problems = problems.size();
  const std::vector<Target> targets =
      FindTargets(table, *list->message_type(), file.declared_at, problems);
  const absl::StatusOr<std::string> text = DecodeText(file.bytes, table.encoding());
  if (!text.ok()) problems.Add({file.name}, text.status().message());
  if (problems.size() > earlier_problems) return false;

  std::vector<std::string> headers;
  headers.reserve(targets.size());
  for (const Target& target : targets) headers.push_back(target.header);
  const TableRows rows = ReadTableRows(*text, headers, file.name, problems);
  RowConverter converter(targets, {table.decimal_mark()[0], rows.usual_decimal_mark},
                         ruleset.has_units_per_meter() ? ruleset.units_per_meter() : 1);
  for (const TableRows::Row& row : rows.rows) converter.Observe(row);
  const MessageReader::Source source{file.name, /*loose_names=*/true};
  const bool gives_stances = std::any_of(targets.begin(), targets.end(), [](const Target& target) {
    return target.keys.front() == "stance_tags";
  });
  for (const TableRows::Row& row : rows.rows) {
    const int64_t filled = static_cast<int64_t>(row.cells.size()) -
                           std::count_if(row.cells.begin(), row.cells.end(), IsBlank);
    if (filled == 0) continue;
    Node node = converter.ToNode(row, file.name, problems);
    if (node.Find("id") == nullptr) {
      problems.Add({file.name, row.line}, "this row has no id");
    } else if (filled == 1 && targets.size() > 1) {
      problems.Add({file.name, row.line},
                   "this row has an id and nothing else; if it is a note, start it with \"# \"");
    } else if (list->name() == "movesets") {
      if (AddMove(std::move(node), gives_stances, source, reader, ruleset)) continue;
      problems.Add({file.name, row.line},
                   "this row's stance is not that of its moveset's other moves; repeat the "
                   "stance in each row, and give another stance another id");
    } else {
      const auto& reflection = *v1::Ruleset::GetReflection();
      const std::string path =
          absl::StrCat(list->name(), "[", reflection.FieldSize(ruleset, list), "]");
      google::protobuf::Message& entry = *reflection.AddMessage(&ruleset, list);
      reader.Read(node, source, entry, path);
    }
  }
  return !rows.rows.empty() || problems.size() == earlier_problems;
}

}  // namespace hindsight
