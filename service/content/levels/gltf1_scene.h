#pragma once

#include <filesystem>

#include "absl/status/statusor.h"
#include "service/content/levels/mesh_scene.h"

namespace hindsight {

// Reads a glTF 1.0 file, which tinygltf cannot.
absl::StatusOr<MeshScene> ReadGltf1Scene(const std::filesystem::path& path);

}  // namespace hindsight
