#pragma once

#include "service/engine/attacks/request.h"

namespace hindsight {

// WRONG_KIND, unless this actor has the weapon's blade bone or the weapon has a reach.
std::optional<Refusal> CheckCanSwing(const FrameContext& context, const Actor& actor, Index weapon);

// Sweeps every action's active window up to the frame's time, from this one in the list on.
void AdvanceSwings(FrameContext& context, size_t first);

// The Sweep command.
std::optional<Refusal> SweepForGame(Request& request);

}  // namespace hindsight
