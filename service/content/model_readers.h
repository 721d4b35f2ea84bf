// The only way in to the readers of OBJ, glTF and FBX, so that the sealed build can leave them out.
// Errors do not repeat the path.
#pragma once

#include <filesystem>

#include "absl/status/statusor.h"
#include "hindsight/v1/files.pb.h"
#include "service/content/characters/character_scene.h"
#include "service/content/levels/mesh_scene.h"

namespace hindsight {

absl::StatusOr<MeshScene> ReadMeshModel(const std::filesystem::path& path,
                                        v1::LevelImport::Geometry geometry);
absl::StatusOr<CharacterScene> ReadCharacterModel(const std::filesystem::path& path,
                                                  WithMeshes with_meshes);

}  // namespace hindsight
