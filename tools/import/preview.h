#pragma once

#include <string>

#include "hindsight/v1/preview.pb.h"
#include "service/engine/animation/animator.h"
#include "tools/import/skinned_model.h"

namespace hindsight {

// Fills in the mesh and the clips. `animator` says which joints are the rig's bones.
void AddMeshAndClips(const SkinnedModel& model, const Animator& animator,
                     v1::CharacterPreview& preview);

// One file that needs no network.
std::string PreviewPage(const v1::CharacterPreview& preview);

}  // namespace hindsight
