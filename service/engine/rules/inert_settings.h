#pragma once

#include <vector>

#include "service/engine/rules/rules.h"

namespace hindsight {

// The settings of items that are allowed, but change nothing. One that is inherited counts only if
// it changes nothing for any item that has it.
std::vector<RuleProblem> FindInertSettings(const Rules& rules);

}  // namespace hindsight
