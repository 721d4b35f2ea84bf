// What modifiers make of an attribute.
#pragma once

#include "service/engine/state/frame_context.h"

namespace hindsight {

// A base value, with the modifiers of the actor's lasting effects and items.
double WithModifiers(const Rules& rules, const Actor& actor, Index attribute, double base);

// A vital or a base value, before and after one modifier of an instant or periodic effect.
struct Modification {
  double before = 0;
  double after = 0;
};
Modification ModificationBy(const FrameContext& context, const Actor& actor,
                            const ModifierRules& modifier, uint32_t stacks);

}  // namespace hindsight
