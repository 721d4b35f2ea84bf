#pragma once

#include <string>

#include "absl/container/flat_hash_map.h"
#include "google/protobuf/message.h"
#include "service/content/document.h"

namespace hindsight {

// Fills messages from nodes, in protobuf's JSON form with either spelling of a field. It also takes
// a vector, rotation or curve point as a list, an enum without its prefix, and one item for a list.
//
// Several documents may go into one message. Lists then grow, and a value set twice is a problem.
class MessageReader {
 public:
  explicit MessageReader(FileProblems& problems) : problems_(problems) {}

  struct Source {
    std::string file;
    // In a workbook.
    std::string sheet;
    // Match field names in any case, as tables need.
    bool loose_names = false;
  };
  void Read(const Node& node, const Source& source, google::protobuf::Message& message,
            const std::string& path = "");

  // Where a RuleProblem's path, or the nearest thing around it, was written. Null if nowhere.
  const Location* Locate(std::string path) const;
  // Where a document gave this field as null or an empty list, which leaves it unset. Null if none
  // did.
  const Location* LocateEmpty(const std::string& path) const;

 private:
  void ReadFields(const Node& node, google::protobuf::Message& message, const std::string& path);
  void ReadField(const Node& node, google::protobuf::Message& message,
                 const google::protobuf::FieldDescriptor& field, const std::string& path);
  void ReadValue(const Node& node, google::protobuf::Message& message,
                 const google::protobuf::FieldDescriptor& field, const std::string& path);
  Location At(int line) const { return {source_.file, line, source_.sheet}; }
  void Report(int line, const std::string& path, absl::string_view message);

  FileProblems& problems_;
  Source source_;
  absl::flat_hash_map<std::string, Location> locations_;
  absl::flat_hash_map<std::string, Location> empties_;
};

// Null if there is none.
const google::protobuf::FieldDescriptor* FindField(const google::protobuf::Descriptor& type,
                                                   absl::string_view name, bool loose);

// Null if there is none.
const google::protobuf::EnumValueDescriptor* FindEnumValue(
    const google::protobuf::EnumDescriptor& type, absl::string_view name);
// OUTCOME_TOO_FAST is TOO_FAST.
std::string ShortName(const google::protobuf::EnumValueDescriptor& value);

// Whether a list can stand for this message.
bool IsTuple(const google::protobuf::Descriptor& type);

// Whether a bare value can stand for this message, as that of its first field.
bool HasShorthand(const google::protobuf::Descriptor& type);
// Its lists hold what a table's cells may.
bool IsPartOfTable(const google::protobuf::Descriptor& type);

// One YAML or JSON file into one message.
absl::Status LoadMessage(const std::filesystem::path& path, google::protobuf::Message& message,
                         OnlyComments only_comments = OnlyComments::kIsAProblem);
absl::Status ParseMessage(const std::string& text, google::protobuf::Message& message);

}  // namespace hindsight
