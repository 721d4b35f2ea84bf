#include "service/content/tables/column_reader.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "hindsight/v1/options.pb.h"
#include "service/base/status_macros.h"
#include "service/content/tables/cells.h"
#include "service/content/tables/row_filter.h"
#include "service/content/text.h"

namespace hindsight {
namespace {

using Cell = TableRows::Cell;
using Column = v1::Table::Column;
using google::protobuf::FieldDescriptor;

constexpr double kPercentInOne = 100;

bool HasPercentSign(const Cell& cell) {
  return cell.kind == CellKind::kPercent || (cell.value && cell.value->text.ends_with('%'));
}

absl::string_view WithoutPercentSign(const Cell& cell) {
  return absl::StripSuffix(cell.value->text, "%");
}

// It is shown to players or designers, and names nothing in the ruleset.
bool IsFreeText(const FieldDescriptor& field) {
  return field.name() == "id" || field.name() == "name" || field.name() == "rarity";
}

}  // namespace

ColumnReader::ColumnReader(const MappedColumn& column, size_t index, const TableRows& table,
                           CellConventions& conventions)
    : column_(column), index_(index), conventions_(conventions) {
  if (!column.holds_numbers()) return;
  for (const TableRows::Row& row : table.rows) {
    if (HasPercentSign(row.cells[index])) has_percent_signs_ = true;
    for (const Cell& cell : {row.cells[index], row.cells[column.divisor.value_or(index)]}) {
      if (cell.value && cell.kind == CellKind::kText) {
        conventions.style.Observe(WithoutPercentSign(cell));
      }
    }
  }
}

absl::StatusOr<Node::Ptr> ColumnReader::Read(const TableRows::Row& row,
                                             std::vector<std::string>& doubts) const {
  if (IsBlank(row.cells[index_].value)) return nullptr;
  ASSIGN_OR_RETURN(const Cell cell, OnlyItemOf(row.cells[index_]));
  if (IsNothing(cell)) return nullptr;
  RETURN_IF_ERROR(CheckCell(cell));
  if (column_.holds_numbers() && cell.value->kind == Node::Kind::kScalar) {
    return ReadNumber(cell, row, doubts);
  }
  if (column_.holds_numbers() && column_.field->message_type() != nullptr) {
    return ReadVector(*cell.value, row, doubts);
  }
  if (column_.field->cpp_type() != FieldDescriptor::CPPTYPE_STRING) return cell.value;
  return ReadText(*cell.value, doubts);
}

bool ColumnReader::IsDeclaredNone(const TableRows::Row& row) const {
  return IsAnyOf(row.cells[index_], column_.settings.none(), conventions_.style);
}

bool ColumnReader::IsNothing(const Cell& cell) const {
  if (IsBlank(cell.value)) return true;
  if (cell.value->kind != Node::Kind::kScalar) return false;
  const bool none_is_text = column_.field->cpp_type() == FieldDescriptor::CPPTYPE_STRING &&
                            (IsFreeText(*column_.field) || conventions_.none_is_an_id);
  return (cell.value->text == "None" && !none_is_text) ||
         IsAnyOf(cell, column_.settings.none(), conventions_.style);
}

// An array of one item stands for that item, where the field has room for only one.
absl::StatusOr<Cell> ColumnReader::OnlyItemOf(const Cell& cell) const {
  const FieldDescriptor& field = *column_.field;
  const Node& array = *cell.value;
  const bool takes_one = field.message_type() == nullptr && !field.is_repeated();
  if (array.kind != Node::Kind::kList || !takes_one) return cell;
  // A name such as "(old)" is no array.
  if (field.cpp_type() == FieldDescriptor::CPPTYPE_STRING && !array.text.empty() &&
      !array.text.starts_with("(\"")) {
    return cell;
  }
  if (array.items.size() != 1) {
    return absl::InvalidArgumentError(
        absl::StrCat("the cell has ", array.items.size(), " values, and needs one; the header ",
                     Quoted(column_.header + "[0]"), " would take the first"));
  }
  // Unreal gives every fraction six decimals.
  if (field.options().GetExtension(v1::bounds).min() < 0 && !array.text.empty() &&
      array.text.size() - array.text.find('.') != std::string_view(".000000)").size()) {
    return absl::InvalidArgumentError(
        Quoted(array.text) + " could be an array or a negative number; write it without brackets");
  }
  return Cell{array.items.front(), CellKind::kNumber};
}

absl::StatusOr<double> ColumnReader::ReadPlainNumber(const Cell& cell) const {
  const NumberStyle style =
      cell.kind == CellKind::kText ? conventions_.style : NumberStyle('.', '.');
  const bool is_percent = column_.settings.unit() == Column::UNIT_PERCENT;
  absl::StatusOr<double> number =
      style.Read(is_percent ? WithoutPercentSign(cell) : cell.value->text);
  if (number.ok() || is_percent || !HasPercentSign(cell)) return number;
  return absl::InvalidArgumentError(
      absl::StrCat(number.status().message(), "; give the column the unit PERCENT"));
}

absl::StatusOr<double> ColumnReader::ReadPercent(const Cell& cell,
                                                 std::vector<std::string>& doubts) const {
  ASSIGN_OR_RETURN(const double number, ReadPlainNumber(cell));
  if (cell.kind == CellKind::kPercent) return number;
  const double size = std::abs(number);
  // Beside 150%, a cell of 1.5 or 2 is as likely to be a multiplier.
  constexpr double kLargestLikelyFraction = 10;
  const bool may_be_fraction = size > 0 && size < (has_percent_signs_ ? kLargestLikelyFraction : 1);
  if (may_be_fraction && !HasPercentSign(cell)) {
    const std::string choice = absl::StrCat(number, "% or ", number * kPercentInOne, "%");
    if (has_percent_signs_ && (size <= 1 || size != std::floor(size))) {
      return absl::InvalidArgumentError(
          absl::StrCat(Quoted(cell.value->text), " could be ", choice,
                       ", since other cells have a %; give it one too"));
    }
    doubts.push_back(absl::StrCat(Quoted(cell.value->text), " is read as ", number, "%, and not ",
                                  number * kPercentInOne, "%; give it a % to say which"));
  }
  return number / kPercentInOne;
}

absl::StatusOr<double> ColumnReader::ReadDivisor(const Cell& given) const {
  if (IsBlank(given.value)) return 0.0;
  ASSIGN_OR_RETURN(const Cell cell, OnlyItemOf(given));
  RETURN_IF_ERROR(CheckCell(cell));
  ASSIGN_OR_RETURN(const double number, ReadPlainNumber(cell));
  return cell.value->text.ends_with('%') ? number / kPercentInOne : number;
}

absl::StatusOr<Node::Ptr> ColumnReader::ReadNumber(const Cell& cell, const TableRows::Row& row,
                                                   std::vector<std::string>& doubts) const {
  const Column& settings = column_.settings;
  ASSIGN_OR_RETURN(double number, settings.unit() == Column::UNIT_PERCENT
                                      ? ReadPercent(cell, doubts)
                                      : ReadPlainNumber(cell));
  if (settings.has_scale()) number *= settings.scale();
  if (column_.divisor) {
    const absl::StatusOr<double> divisor = ReadDivisor(row.cells[*column_.divisor]);
    // A thing that does no damage has no head damage either.
    if (number == 0 && divisor.value_or(0) == 0) return nullptr;
    if (divisor.value_or(0) == 0) {
      return absl::InvalidArgumentError(
          absl::StrCat("it cannot be divided by ", Quoted(settings.divide_by()), ": ",
                       divisor.ok() ? "that is empty or 0" : divisor.status().message()));
    }
    number /= *divisor;
  }
  // 0.1 x 30 must still fit a field of whole numbers.
  const bool is_computed = settings.has_scale() || column_.divisor;
  return Node::Scalar(absl::StrFormat("%.*g", is_computed ? 15 : 17, InFieldUnit(number)),
                      cell.value->line);
}

// Inside a struct a comma separates members, so the decimal mark is a point in every locale.
absl::StatusOr<Node::Ptr> ColumnReader::ReadVector(Node vector, const TableRows::Row& row,
                                                   std::vector<std::string>& doubts) const {
  const auto read = [&](const Node::Ptr& part) {
    if (part->kind != Node::Kind::kScalar) return ReadVector(*part, row, doubts);
    return ReadNumber({part, CellKind::kNumber}, row, doubts);
  };
  for (Node::Ptr& item : vector.items) {
    ASSIGN_OR_RETURN(item, read(item));
    if (!item) return nullptr;
  }
  for (Node::Member& member : vector.members) {
    ASSIGN_OR_RETURN(member.value, read(member.value));
    if (!member.value) return nullptr;
  }
  return std::make_shared<const Node>(std::move(vector));
}

Node::Ptr ColumnReader::ReadText(const Node& cell, std::vector<std::string>& doubts) const {
  if (column_.field->is_repeated() && !column_.path.back().index) {
    Node list = cell;
    if (cell.kind == Node::Kind::kScalar) {
      list.kind = Node::Kind::kList;
      for (const absl::string_view item :
           absl::StrSplit(cell.text, absl::ByAnyChar(",;|\n"), absl::SkipWhitespace())) {
        list.items.push_back(Node::Scalar(std::string(Trimmed(item)), cell.line));
      }
    }
    std::erase_if(list.items, [&](const Node::Ptr& item) { return IsNothing({item}); });
    return std::make_shared<const Node>(std::move(list));
  }
  if (cell.text.empty()) return std::make_shared<const Node>(cell);
  if (const std::optional<std::string> key = StringTableKey(cell.text)) {
    doubts.push_back(
        absl::StrCat("the text is in a string table, so its key ", Quoted(*key), " is used"));
    return Node::Scalar(*key, cell.line);
  }
  const std::string text = absl::StrReplaceAll(cell.text, {{R"(\r\n)", "\n"}, {"\r\n", "\n"}});
  return Node::Scalar(std::string(Trimmed(text)), cell.line);
}

double ColumnReader::InFieldUnit(double value) const {
  constexpr double kMsPerSecond = 1000;
  constexpr double kMsPerMinute = 60'000;
  constexpr double kCentimetersPerMeter = 100;
  switch (column_.settings.unit()) {
    case Column::UNIT_SECONDS:
      return value * kMsPerSecond;
    case Column::UNIT_PER_MINUTE:
      return value == 0 ? 0 : kMsPerMinute / value;
    case Column::UNIT_PER_SECOND:
      return value == 0 ? 0 : kMsPerSecond / value;
    case Column::UNIT_METERS:
      return value * conventions_.units_per_meter;
    case Column::UNIT_CENTIMETERS:
      return value * conventions_.units_per_meter / kCentimetersPerMeter;
    default:
      return value;
  }
}

}  // namespace hindsight
