#pragma once

#include "service/content/characters/character_scene.h"

namespace hindsight {

// A serialised v1::Character, without the keys that change nothing.
std::string PackScene(const CharacterScene& scene);

}  // namespace hindsight
