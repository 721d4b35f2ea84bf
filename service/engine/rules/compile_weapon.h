#pragma once

#include "service/engine/rules/checker.h"

namespace hindsight {

// `given` must have what it inherits, and its row's numbers, filled in.
WeaponRules CompileWeapon(const Place& place, const v1::Weapon& given, const Rules& rules);

}  // namespace hindsight
