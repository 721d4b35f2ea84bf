#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "service/content/characters/character_scene.h"

namespace hindsight {

absl::StatusOr<CharacterScene> ReadFbxCharacter(std::string bytes, WithMeshes with_meshes);

}  // namespace hindsight
