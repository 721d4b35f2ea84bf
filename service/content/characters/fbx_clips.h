#pragma once

#include <span>

#include "service/content/characters/character_scene.h"
#include "service/content/fbx/fbx_file.h"

namespace hindsight {

// Both take the model of each of the scene's joints, whose parents must be set.

absl::Status ReadFbxRestPose(std::span<const FbxObject* const> models, CharacterScene& scene);

// Each take that moves a joint becomes a clip, with its curves sampled into linear keys.
absl::Status ReadFbxClips(FbxFile& file, std::span<const FbxObject* const> models,
                          CharacterScene& scene);

}  // namespace hindsight
