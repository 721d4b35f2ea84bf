#pragma once

#include "service/engine/animation/animator.h"
#include "service/engine/rules/checker.h"

namespace hindsight {

// Fills in the parts of `rig` that come with a character. Its bones and facing must be there
// already. Null if it has no character, or has mistakes.
std::shared_ptr<const Animator> CompileAnimator(const Place& place, const v1::Rig& given,
                                                const Rules& rules,
                                                const std::vector<Hitbox>& hitboxes, RigRules& rig);

}  // namespace hindsight
