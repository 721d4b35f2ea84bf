#include "service/content/tables/columns.h"

#include <cmath>

#include "service/base/status_macros.h"
#include "service/content/message_reader.h"
#include "service/content/tables/cells.h"
#include "service/engine/rules/checker.h"

namespace hindsight {
namespace {

using Column = v1::Table::Column;

// The column as one of `Item.overrides`. `fault` is returned if no definition has such a field.
absl::StatusOr<MappedColumn> AsOverride(MappedColumn column, const absl::Status& fault) {
  const std::string& name = column.settings.field();
  for (const auto* type :
       {v1::Weapon::descriptor(), v1::Armor::descriptor(), v1::Consumable::descriptor()}) {
    if (FindField(*type, name.substr(0, name.find_first_of(".[")), false) == nullptr) continue;
    ASSIGN_OR_RETURN(const FieldPath path, ParseFieldPath(*type, name));
    column.field = &ValueFieldOf(path);
    if (!HoldsNumber(*column.field)) {
      return absl::InvalidArgumentError(
          absl::StrCat("a row of items replaces only numbers, and ", Quoted(name),
                       " is none; a table can go into weapons, armors or consumables instead"));
    }
    ASSIGN_OR_RETURN(column.path, ParseFieldPath(*v1::Item::descriptor(), "overrides." + name));
    return column;
  }
  return fault;
}

absl::StatusOr<MappedColumn> FindPath(const google::protobuf::Descriptor& row_type,
                                      MappedColumn column) {
  const std::string& name = column.settings.field();
  // Each row of a moveset is one of its moves.
  const bool of_move = row_type.name() == "Moveset" && FindField(row_type, name, false) == nullptr;
  absl::StatusOr<FieldPath> path =
      ParseFieldPath(of_move ? *v1::Move::descriptor() : row_type, name);
  if (!path.ok()) {
    return row_type.name() == "Item" ? AsOverride(std::move(column), path.status()) : path.status();
  }
  column.path = *std::move(path);
  column.field = &ValueFieldOf(column.path);
  return column;
}

absl::Status CheckConversions(const MappedColumn& column) {
  const Column& settings = column.settings;
  const bool is_time =
      settings.unit() >= Column::UNIT_SECONDS && settings.unit() <= Column::UNIT_PER_SECOND;
  if (settings.unit() != Column::UNIT_UNSPECIFIED &&
      (!column.holds_numbers() || is_time != absl::EndsWith(column.field->name(), "_ms"))) {
    return absl::InvalidArgumentError("this unit does not fit " + Quoted(settings.field()));
  }
  if ((settings.has_scale() || !settings.divide_by().empty()) && !column.holds_numbers()) {
    return absl::InvalidArgumentError(Quoted(settings.field()) +
                                      " is no number to scale or divide");
  }
  if (settings.has_scale() && !std::isnormal(settings.scale())) {
    return absl::InvalidArgumentError("its scale must be finite, and not 0");
  }
  return absl::OkStatus();
}

}  // namespace

bool MappedColumn::holds_numbers() const {
  return HoldsNumber(*field) ||
         (field->message_type() != nullptr && IsTuple(*field->message_type()));
}

TableColumns FindTableColumns(const v1::Table& table, const google::protobuf::Descriptor& row_type,
                              const Location& where, FileProblems& problems) {
  TableColumns columns;
  for (const auto* entry : SortedEntries(table.columns())) {
    absl::StatusOr<MappedColumn> column = FindPath(row_type, {entry->first, entry->second});
    const absl::Status status = column.ok() ? CheckConversions(*column) : column.status();
    if (status.ok()) {
      columns.mapped.push_back(*std::move(column));
    } else {
      problems.Add(where, InColumn(entry->first, status.message()));
    }
  }
  const auto is_id = [](const MappedColumn& column) { return column.settings.field() == "id"; };
  std::stable_partition(columns.mapped.begin(), columns.mapped.end(), is_id);
  if (std::ranges::none_of(columns.mapped, is_id)) {
    problems.Add(where, "one of the table's columns must go to `id`");
  }
  if (!table.decimal_mark().empty() && table.decimal_mark() != "." && table.decimal_mark() != ",") {
    problems.Add(where, R"(decimal_mark must be "." or ",")");
  }

  for (const MappedColumn& column : columns.mapped) columns.wanted.push_back(column.header);
  const auto cell_of = [&](const std::string& header) -> size_t {
    if (std::ranges::count(columns.wanted, header) == 0) columns.wanted.push_back(header);
    return std::ranges::find(columns.wanted, header) - columns.wanted.begin();
  };
  for (MappedColumn& column : columns.mapped) {
    if (!column.settings.divide_by().empty()) column.divisor = cell_of(column.settings.divide_by());
  }
  for (const auto* entry : SortedEntries(table.where())) {
    if (entry->second.any_of().empty() && entry->second.none_of().empty()) {
      problems.Add(where, InColumn(entry->first, "its filter needs any_of or none_of"));
    }
    columns.filters.push_back({entry->first, entry->second, cell_of(entry->first)});
  }
  return columns;
}

}  // namespace hindsight
