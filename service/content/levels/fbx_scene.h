#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "service/content/levels/mesh_scene.h"

namespace hindsight {

// The file's up axis and unit are not applied.
absl::StatusOr<MeshScene> ReadFbxScene(std::string bytes);

}  // namespace hindsight
