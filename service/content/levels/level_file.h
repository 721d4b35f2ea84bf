#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "service/content/problems.h"
#include "service/engine/level/level.h"

namespace hindsight {

// Whether its extension is .obj, .glb, .gltf or .fbx.
bool IsMeshFile(const std::filesystem::path& path);

// Whether it is an .hslevel, which takes no settings.
bool IsPackedLevelFile(const std::filesystem::path& path);

// The files in its folder with its name and one of these extensions, in any letter case.
absl::StatusOr<std::vector<std::filesystem::path>> FilesBeside(
    const std::filesystem::path& mesh, std::initializer_list<const char*> extensions);

// The mesh in the same folder with the same name as this settings file, if there is one.
std::optional<std::filesystem::path> MeshBeside(const std::filesystem::path& file);

// A level's `path` is that of its mesh or its packed form, or of its settings if it has nothing
// but heightmaps.

// Every file that the level is known to be read from.
std::vector<std::filesystem::path> LevelFiles(const std::filesystem::path& path);

// Reads a level, by the LevelImport in the .yaml of its name if there is one.
absl::StatusOr<std::shared_ptr<const Level>> LoadLevel(const std::filesystem::path& path,
                                                       Warnings* warnings = nullptr);

}  // namespace hindsight
