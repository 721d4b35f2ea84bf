#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "service/engine/level/level.h"

namespace hindsight {

// Whether its extension is .obj, .glb, .gltf or .fbx.
bool IsMeshFile(const std::filesystem::path& path);

// The files in its folder with its name and one of these extensions, in any letter case.
absl::StatusOr<std::vector<std::filesystem::path>> FilesBeside(
    const std::filesystem::path& mesh, std::initializer_list<const char*> extensions);

// The mesh in the same folder with the same name as this settings file, if there is one.
std::optional<std::filesystem::path> MeshBeside(const std::filesystem::path& file);

// The mesh, and the files of its name that say more about it.
std::vector<std::filesystem::path> LevelFiles(const std::filesystem::path& mesh);

// Reads a mesh, by the LevelImport in the .yaml beside it if there is one.
absl::StatusOr<std::shared_ptr<const Level>> LoadLevel(const std::filesystem::path& path);

}  // namespace hindsight
