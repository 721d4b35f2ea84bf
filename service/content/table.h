#pragma once

#include "hindsight/v1/files.pb.h"
#include "hindsight/v1/ruleset.pb.h"
#include "service/content/message_reader.h"

namespace hindsight {

// A table's bytes, and where they and its mapping came from.
struct TableFile {
  std::string bytes;
  std::string name;
  Location declared_at;
};

// Adds each row to the list that the table names. False if a problem left it with no rows at all.
bool ImportTable(const v1::Table& table, const TableFile& file, MessageReader& reader,
                 v1::Ruleset& ruleset, FileProblems& problems);

}  // namespace hindsight
