// A character is characters/NAME.glb, .gltf or .fbx. NAME.yaml beside it may convert its units and
// axes, and the files in the folder NAME/ add clips.
#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "hindsight/v1/files.pb.h"
#include "service/content/characters/character_scene.h"

namespace hindsight {

// Whether its extension is .glb, .gltf or .fbx.
bool IsCharacterFile(const std::filesystem::path& path);

// Every file and folder that it may be read from.
std::vector<std::filesystem::path> CharacterFiles(const std::filesystem::path& path);

// One file, in its own units and axes. An error names it.
absl::StatusOr<CharacterScene> ReadCharacterScene(const std::filesystem::path& path,
                                                  WithMeshes with_meshes);

// Reads the clips of `path` into a character that was read from `character_path`.
absl::Status AddClipFile(const std::filesystem::path& path,
                         const std::filesystem::path& character_path, CharacterScene& scene);

struct LoadedCharacter {
  std::shared_ptr<const Character> character;
  // In the game's units and axes.
  CharacterScene scene;
  v1::CharacterImport settings;
  Affine to_game;
};

absl::StatusOr<LoadedCharacter> LoadCharacter(const std::filesystem::path& path,
                                              WithMeshes with_meshes = WithMeshes::kNo);

}  // namespace hindsight
