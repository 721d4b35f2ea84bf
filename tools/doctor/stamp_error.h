// Finds the time at which players' aims best fit their targets.
//
// A player aims at where an opponent was at the stamp plus some error d, and leads a projectile by
// some share s of the time t that it takes. With x for the opponent's offset from the aim,
//
//   x(d) + s t x'(d)
//
// is then only the player's own scatter. This finds the d and s with the least sum of its squares,
// each for the opponent nearest to the aim, and capped so that wild shots count for little.
#pragma once

#include <optional>
#include <span>

#include "tools/doctor/aims.h"

namespace hindsight {

struct StampError {
  // Above 0 if the stamps are early.
  double ms = 0;
  // Half the width of its 95% confidence interval.
  double margin_ms = 0;
  // Those that were aimed at someone.
  size_t attacks = 0;
};

// Nothing if the aims do not follow moving targets closely enough to tell.
std::optional<StampError> EstimateStampError(std::span<const AimedAttack> attacks);

}  // namespace hindsight
