#pragma once

#include "service/engine/attacks/request.h"

namespace hindsight {

std::optional<Refusal> Fire(Request& request);
std::optional<Refusal> Reload(Request& request);
std::optional<Refusal> Equip(Request& request);

// A weapon's cone with this much bloom, scaled by the shooter's tags and attributes.
double HalfAngleDegrees(const Rules& rules, const WeaponRules& weapon, const Source& source,
                        double bloom_degrees);

// For Discharge::speed_scale.
double SpeedScale(const Rules& rules, const WeaponRules& weapon, const Source& source,
                  double asked_scale);

}  // namespace hindsight
