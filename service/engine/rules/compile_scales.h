#pragma once

#include "service/engine/rules/checker.h"

namespace hindsight {

// When a scale is read, which decides what it can read.
enum class ScaleUse { kOnActor, kAtLaunch, kAtHit };

Scales CompileScales(const Place& place, const google::protobuf::RepeatedPtrField<v1::Scale>& list,
                     const Rules& rules, ScaleUse use);

// Adds to those that `scaling` has.
void CompileWeaponScaling(const Place& place, const v1::WeaponScaling& given, const Rules& rules,
                          WeaponScalingRules& scaling);

}  // namespace hindsight
