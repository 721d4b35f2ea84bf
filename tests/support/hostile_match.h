#pragma once

#include "tests/support/random_match.h"

namespace hindsight {

// A RandomMatch under tight limits, as a game at its worst would send it: clocks that stall, crawl,
// leap and step back, floods of commands and spawns, and physics that has blown up. It keeps to the
// protocol.
v1::SimulateRequest HostileMatch(const RandomMatchPlan& plan);

}  // namespace hindsight
