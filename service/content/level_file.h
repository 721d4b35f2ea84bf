#pragma once

#include <filesystem>
#include <memory>

#include "service/level/level.h"

namespace hindsight {

// Whether its extension is .obj, .glb, .gltf or .fbx.
bool IsMeshFile(const std::filesystem::path& path);

// Reads a mesh, by the LevelImport in the .yaml beside it if there is one.
absl::StatusOr<std::shared_ptr<const Level>> LoadLevel(const std::filesystem::path& path);

}  // namespace hindsight
