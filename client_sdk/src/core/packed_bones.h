#pragma once

#include <span>

namespace hindsight::sdk {

// Writes packed::kBoneBytes for each bone of seven floats. False, perhaps with some bytes written,
// if one is not finite or is too many steps from the root.
bool PackBones(std::span<const float> bones, float step, char* out);

}  // namespace hindsight::sdk
