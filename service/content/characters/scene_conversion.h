#pragma once

#include "service/content/characters/character_scene.h"

namespace hindsight {

// `to_game` must only scale evenly, and swap and flip axes. It applies in every joint's space.
void ConvertScene(const Affine& to_game, CharacterScene& scene);

}  // namespace hindsight
