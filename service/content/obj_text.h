#pragma once

#include <string>

#include "absl/status/statusor.h"

namespace hindsight {

// Rewrites an OBJ file as just its vertices, faces and material names, in a form that Assimp reads
// correctly. Assimp silently skips a vertex that it cannot parse, which shifts every later index.
absl::StatusOr<std::string> PlainObj(const std::string& bytes);

}  // namespace hindsight
