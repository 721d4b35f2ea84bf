#pragma once

#include <string>

#include "absl/status/statusor.h"

namespace hindsight {

// An OBJ file's vertices, faces and material names, in the one spelling that Assimp reads
// faithfully. It skips a vertex that it does not like, which shifts every later index.
absl::StatusOr<std::string> PlainObj(const std::string& bytes);

}  // namespace hindsight
