// Numbers in mesh files that are text.
#pragma once

#include <optional>

#include "absl/strings/string_view.h"

namespace hindsight {

// Reads a number such as -1.5 or 2e-3. Its whole part, its first 15 decimals and its power of ten
// are each rounded to a float before they are combined. That is not always the nearest float, but
// levels' hashes depend on it: see levels/mesh_scene.h.
std::optional<float> ReadDecimal(absl::string_view text);

}  // namespace hindsight
