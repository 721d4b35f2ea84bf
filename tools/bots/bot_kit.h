#pragma once

#include <vector>

#include "service/engine/rules/rules.h"

namespace hindsight {

// What a bot makes of its archetype's body and weapons.
struct BotKit {
  static BotKit Of(const Rules& rules, Index archetype);

  // It fires one of these in each life: its first weapon, or any that shares that one's timer.
  std::vector<Index> guns;
  // With neither this nor a gun, it casts.
  bool fights_in_melee = false;
  // Those that it fires at hurt allies.
  std::vector<Index> aids;
  // Its root, above its feet, in the game's units.
  double root_height = 0;
};

// Whether it is one to throw now and then, beside a gun.
bool IsThrown(const WeaponRules& weapon);

// How far away it is worth firing, in the game's units.
double ReachOf(const WeaponRules& weapon);

}  // namespace hindsight
