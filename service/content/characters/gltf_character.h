#pragma once

#include "service/content/characters/character_scene.h"
#include "service/content/gltf/gltf_file.h"

namespace hindsight {

absl::StatusOr<CharacterScene> ReadGltfCharacter(GltfFile& file, WithMeshes with_meshes);

}  // namespace hindsight
