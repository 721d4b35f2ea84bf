#pragma once

#include "service/engine/attacks/request.h"

namespace hindsight {

std::optional<Refusal> Fire(Request& request);
std::optional<Refusal> Reload(Request& request);
std::optional<Refusal> Equip(Request& request);

// A weapon's cone with this much bloom, scaled by the shooter's tags.
double HalfAngleDegrees(const Rules& rules, const SpreadRules& spread, std::span<const Index> tags,
                        double bloom_degrees);

}  // namespace hindsight
