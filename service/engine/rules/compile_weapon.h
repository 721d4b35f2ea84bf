#pragma once

#include "service/engine/rules/checker.h"

namespace hindsight {

// `given` must already include its inherited fields and the overrides from its row of `items`.
WeaponRules CompileWeapon(const Place& place, const v1::Weapon& given, const Rules& rules);

}  // namespace hindsight
