#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "google/protobuf/message.h"

namespace hindsight {

enum class JsonLayout { kOneLine, kIndented };

// Protobuf's JSON, as the program and the C API write it: fields are spelt as in the .proto files,
// and maps are sorted, so that the output of two runs can be compared.
absl::StatusOr<std::string> ToJson(const google::protobuf::Message& message, JsonLayout layout);

}  // namespace hindsight
