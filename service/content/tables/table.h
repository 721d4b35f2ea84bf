#pragma once

#include <set>
#include <tuple>

#include "hindsight/v1/files.pb.h"
#include "hindsight/v1/ruleset.pb.h"
#include "service/content/message_reader.h"
#include "service/content/tables/column_reader.h"
#include "service/engine/rules/rules.h"

namespace hindsight {

// A table's bytes, and where they and its mapping came from.
struct TableFile {
  std::string bytes;
  std::string name;
  Location declared_at;
};

// Adds the rows of tables to a ruleset's lists.
class TableImporter {
 public:
  TableImporter(MessageReader& reader, v1::Ruleset& ruleset, FileProblems& problems)
      : reader_(reader), ruleset_(ruleset), problems_(problems) {}

  // False if a problem left it with no rows at all.
  bool Import(const v1::Table& table, const TableFile& file);

  // Of the cells that left a weapon harmless, or with no limit on its rate. Only the compiled rules
  // can tell, since a definition may have what its row lacks.
  void WarnOfBlanks(const Rules& rules);

  // A cell of the row there has been refused, so whatever the row then lacks is no news.
  bool HasRefusedCell(const Location& row) const {
    return unread_rows_.contains({row.file, row.sheet, row.line});
  }

 private:
  // A cell for a weapon's damage or rate that gave none.
  struct Blank {
    Location where;
    std::string header;
    std::string id;
    bool is_rate = false;
  };

  // The row as it would have been written in YAML.
  Node ReadRow(const TableRows::Row& row, const Location& where, const TableColumns& columns,
               const std::vector<ColumnReader>& readers);
  void AddRow(Node row, const Location& where, const TableColumns& columns,
              const google::protobuf::FieldDescriptor& list);

  MessageReader& reader_;
  v1::Ruleset& ruleset_;
  FileProblems& problems_;
  std::vector<Blank> blanks_;
  std::set<std::tuple<std::string, std::string, int>> unread_rows_;
};

}  // namespace hindsight
