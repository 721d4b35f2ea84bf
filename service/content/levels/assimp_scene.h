#pragma once

#include <filesystem>

#include "absl/status/statusor.h"
#include "service/content/levels/mesh_scene.h"

namespace hindsight {

// Reads an FBX or glTF 1.0 file. Assimp's versions agree on the scene, but for a rotation of under
// a millionth of a degree, which 5.4 drops and 5.2 keeps.
absl::StatusOr<MeshScene> ReadAssimpScene(const std::filesystem::path& path);

}  // namespace hindsight
