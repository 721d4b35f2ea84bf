// Where a vital stands against a threshold.
#pragma once

#include <cstdint>

#include "service/engine/state/actor.h"

namespace hindsight {

bool IsReached(const Rules& rules, const Actor& actor, const ThresholdRules& threshold,
               int64_t time_us);

// When draining or regeneration next changes that, as things stand. kForeverUs for never.
int64_t NextCrossingUs(const Rules& rules, const Actor& actor, const ThresholdRules& threshold);

}  // namespace hindsight
