#pragma once

#include "service/content/characters/character_scene.h"

namespace hindsight {

// Adds the clips of another file, by the names of their joints.
absl::Status AdoptClips(CharacterScene other, CharacterScene& scene);

}  // namespace hindsight
