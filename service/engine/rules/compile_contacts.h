#pragma once

#include "service/engine/rules/checker.h"

namespace hindsight {

// With the defaults of the weapon's kind where it gives no rule.
ContactRules CompileContacts(const Place& place, const v1::Weapon& given, const Rules& rules);

// False for a grenade that only ever passes bodies and bounces off obstacles.
bool MakesDirectHits(const v1::Weapon& weapon);

}  // namespace hindsight
