#pragma once

#include "service/engine/effects/blow.h"
#include "service/engine/state/frame_context.h"

namespace hindsight {

struct Defense {
  absl::string_view name;
  double damage_scale = 1;
};

// Tries the target's invulnerability, parry and guard, in that order, at the time that the ruleset
// says counts. A guard pays here for the `damage` that it meets.
Defense Defend(FrameContext& context, const Blow& blow, const Contact& contact, Actor& target,
               double damage, HitResult& result);

}  // namespace hindsight
