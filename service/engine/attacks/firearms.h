#pragma once

#include "service/engine/attacks/request.h"

namespace hindsight {

Objection Fire(Request& request);
Objection Reload(Request& request);
Objection Equip(Request& request);

// A weapon's cone with this much bloom, scaled by the actor's tags.
double HalfAngleDegrees(const World& world, const SpreadRules& spread, const Actor& actor,
                        double bloom_degrees);

}  // namespace hindsight
