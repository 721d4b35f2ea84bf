#pragma once

#include "service/engine/effects/outcomes.h"

namespace hindsight {

// The one damage function. It lists its steps in `hit`, wears armour and shields and charges a
// guard, and leaves health to the caller.
HitResult ResolveDamage(FrameContext& context, const Blow& blow, const Contact& contact,
                        const Meeting::Outcomes& carried, Actor& target, v1::Hit& hit);

}  // namespace hindsight
