#pragma once

#include <vector>

#include "service/engine/rules/rules.h"

namespace hindsight {

// One way to use a weapon over and over.
struct AttackPlan {
  // What strikes.
  Index weapon = kNone;
  // What is in the attacker's hand, if anything. A staff launches a firebolt.
  Index held = kNone;
  // These two are kNone for a weapon that is fired, or swept by the game.
  Index action = kNone;
  Index moveset = kNone;
  // The first archetype that has it, or else one that may use any weapon. kNone if there is none.
  Index owner = kNone;
};

// Every weapon has at least one. They are in the order of the weapons.
std::vector<AttackPlan> ListAttacks(const Rules& rules);

}  // namespace hindsight
