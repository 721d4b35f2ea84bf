#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "service/content/tables/columns.h"
#include "service/content/tables/numbers.h"

namespace hindsight {

// What all of a table's cells are read by.
struct CellConventions {
  NumberStyle style;
  double units_per_meter = 1;
  // Something has that id, so it does not stand for nothing.
  bool none_is_an_id = false;
};

// Turns the cells of one column into values as YAML would have them.
class ColumnReader {
 public:
  // `index` is that of the column's cell in each of the table's rows. Every column's reader must be
  // made before any reads, since each adds what it sees to the conventions.
  ColumnReader(const MappedColumn& column, size_t index, const TableRows& table,
               CellConventions& conventions);

  // Null if the cell counts as empty. A doubt is added to `doubts`.
  absl::StatusOr<Node::Ptr> Read(const TableRows::Row& row, std::vector<std::string>& doubts) const;

  // Whether the column's `none` lists the row's cell.
  bool IsDeclaredNone(const TableRows::Row& row) const;

 private:
  bool IsNothing(const TableRows::Cell& cell) const;
  absl::StatusOr<double> ReadPlainNumber(const TableRows::Cell& cell) const;
  absl::StatusOr<double> ReadPercent(const TableRows::Cell& cell,
                                     std::vector<std::string>& doubts) const;
  absl::StatusOr<double> ReadDivisor(const TableRows::Cell& given) const;
  absl::StatusOr<Node::Ptr> ReadNumber(const TableRows::Cell& cell, const TableRows::Row& row,
                                       std::vector<std::string>& doubts) const;
  absl::StatusOr<Node::Ptr> ReadVector(Node vector, const TableRows::Row& row,
                                       std::vector<std::string>& doubts) const;
  Node::Ptr ReadText(const Node& cell, std::vector<std::string>& doubts) const;
  absl::StatusOr<TableRows::Cell> OnlyItemOf(const TableRows::Cell& cell) const;
  double InFieldUnit(double value) const;

  const MappedColumn& column_;
  size_t index_;
  const CellConventions& conventions_;
  // Some cell of the column is written or shown with a percent sign.
  bool has_percent_signs_ = false;
};

}  // namespace hindsight
