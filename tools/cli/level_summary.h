#pragma once

#include <string>

#include "service/engine/level/level.h"

namespace hindsight {

// Three lines: what it is made of, its bounds, and its surfaces. A wrong scale or axis shows there.
std::string SummaryOf(const Level& level);

}  // namespace hindsight
