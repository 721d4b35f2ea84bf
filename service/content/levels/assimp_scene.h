#pragma once

#include <filesystem>

#include "absl/status/statusor.h"
#include "service/content/levels/mesh_scene.h"

namespace hindsight {

// Reads an FBX or glTF 1.0 file. It gives the same scene with every version of Assimp.
absl::StatusOr<MeshScene> ReadAssimpScene(const std::filesystem::path& path);

}  // namespace hindsight
