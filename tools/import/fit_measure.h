#pragma once

#include "hindsight/v1/preview.pb.h"
#include "service/engine/rules/rules.h"
#include "tools/import/anatomy.h"

namespace hindsight {

inline constexpr char kHeadZone[] = "Hit.Zone.Head";

// Shoots at a model and at a rig of its character, in poses from all its clips. The poses and the
// rays are not those that FitHitboxes uses.
v1::CharacterPreview::Fit MeasureFit(const SkinnedModel& model, const RestShape& shape,
                                     const Anatomy& anatomy, const Rules& rules,
                                     const RigRules& rig);

}  // namespace hindsight
