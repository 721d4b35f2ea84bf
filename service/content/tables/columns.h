// Where the columns of a table go.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hindsight/v1/files.pb.h"
#include "service/content/problems.h"
#include "service/content/tables/table_rows.h"
#include "service/engine/rules/field_path.h"

namespace hindsight {

struct MappedColumn {
  std::string header;
  v1::Table::Column settings;
  // In the row's message.
  FieldPath path;
  // What its cells must fit. For one of `Item.overrides`, this is the definition's field.
  const google::protobuf::FieldDescriptor* field = nullptr;
  // An index of a row's cells.
  std::optional<size_t> divisor;

  // Or vectors.
  bool holds_numbers() const;
};

struct ColumnFilter {
  std::string header;
  v1::Table::Filter settings;
  // An index of a row's cells.
  size_t cell = 0;
};

struct TableColumns {
  // The id's is first. A row's cells start with these, in order.
  std::vector<MappedColumn> mapped;
  std::vector<ColumnFilter> filters;
  WantedColumns wanted;
};

// `row_type` is that of the list that the table goes into. Mistakes are reported at `where`.
TableColumns FindTableColumns(const v1::Table& table, const google::protobuf::Descriptor& row_type,
                              const Location& where, FileProblems& problems);

}  // namespace hindsight
