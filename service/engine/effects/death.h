#pragma once

#include "service/engine/state/frame_context.h"

namespace hindsight {

// Notes who hurt an actor or its armour, for assists. Its allies earn none.
void RememberAttacker(Actor& victim, const Credit& attacker, int64_t time_us);

// Ends a life at the frame's time, with its effects and actions. The actor must be alive.
void Die(FrameContext& context, Actor& actor, const Credit& killer, absl::string_view weapon);

// True if the service keeps its health, that is gone, and so it has now died. Its thresholds are
// crossed first, since one may save it.
bool DieIfSpent(FrameContext& context, Actor& actor, const Credit& killer,
                absl::string_view weapon);

// The same, for health that has gone with no hit. A game that watches for a fatal Damage gets one.
bool DieIfDrained(FrameContext& context, Actor& actor, const Credit& killer,
                  absl::string_view effect);

}  // namespace hindsight
