// The times that a weapon takes from beyond itself: a timer that it shares, and its charge.
#pragma once

#include "service/engine/attacks/request.h"

namespace hindsight {

// When its refire group lets the actor use it. The far past, if it has none.
TwoClocks SharedReady(const Rules& rules, const Actor& actor, Index weapon);
// TOO_FAST.
std::optional<Refusal> CheckSharedTimer(const Request& request, Index weapon);
void StartSharedTimer(const Rules& rules, Actor& actor, Index weapon, const TwoClocks& ready);

// How long its held action has charged it, for a player who claims `asked_us`. 0 if it has none.
int64_t ChargeUs(const FrameContext& context, const Actor& actor, Index weapon, int64_t asked_us);

}  // namespace hindsight
