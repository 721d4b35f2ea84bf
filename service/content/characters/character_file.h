// A character is characters/NAME.glb, .gltf or .fbx. NAME.yaml beside it may convert its units and
// axes, and the files in the folder NAME/ add clips.
#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "hindsight/v1/files.pb.h"
#include "service/content/characters/character_scene.h"
#include "service/content/levels/mesh_settings.h"

namespace hindsight {

// Whether its extension is .glb, .gltf or .fbx.
bool IsCharacterFile(const std::filesystem::path& path);

// Every file and folder that it may be read from.
std::vector<std::filesystem::path> CharacterFiles(const std::filesystem::path& path);

// One file, in its own units and axes. An error names it.
absl::StatusOr<CharacterScene> ReadCharacterScene(const std::filesystem::path& path,
                                                  WithMeshes with_meshes);

// Those in its folder of clips, in order.
std::vector<std::filesystem::path> ClipFilesOf(const std::filesystem::path& path);

struct LoadedCharacter {
  std::shared_ptr<const Character> character;
  // In the game's units and axes.
  CharacterScene scene;
  v1::CharacterImport settings;
  Affine to_game;
};

// Adds clips to the scene that was read from `path`, and converts it.
absl::StatusOr<LoadedCharacter> AssembleCharacter(
    const std::filesystem::path& path, CharacterScene scene,
    std::span<const std::filesystem::path> clip_files,
    const MeshSettings<v1::CharacterImport>& settings);

// With its settings and its clips, but without its meshes.
absl::StatusOr<LoadedCharacter> LoadCharacter(const std::filesystem::path& path);

}  // namespace hindsight
