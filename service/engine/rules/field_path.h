// Paths into a message, such as falloff.curve.points[1].x or cost.Stamina.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "google/protobuf/descriptor.h"

namespace hindsight {

struct FieldStep {
  const google::protobuf::FieldDescriptor* field = nullptr;
  // Into a list.
  std::optional<int> index;
  // Into a map. It is all the rest of the path, even if that has dots, as a tag does.
  std::optional<std::string> key;
};

// Never empty.
using FieldPath = std::vector<FieldStep>;

// A field has either of its spellings, and an index is `[1]` or `.1`.
absl::StatusOr<FieldPath> ParseFieldPath(const google::protobuf::Descriptor& type,
                                         absl::string_view text);

// As RuleProblem::path has it.
std::string SpellFieldPath(const FieldPath& path);

// The field that holds the value at the path's end. For a map, that of its values.
const google::protobuf::FieldDescriptor& ValueFieldOf(const FieldPath& path);

inline bool HoldsNumber(const google::protobuf::FieldDescriptor& field) {
  return field.cpp_type() <= google::protobuf::FieldDescriptor::CPPTYPE_FLOAT;
}

std::string NoSuchField(const google::protobuf::Descriptor& type, absl::string_view name);

}  // namespace hindsight
