#pragma once

#include "service/engine/state/frame_context.h"
#include "service/engine/state/vitals.h"

namespace hindsight {

// A vital that is short of a cost by no more than this, as rounding may leave it, can pay.
inline constexpr double kCostEpsilon = 1e-9;

inline double ValueNow(const FrameContext& context, const Actor& actor, Index attribute) {
  return ValueAt(context.rules, actor, attribute, context.event_us);
}

// False for the health of an actor whose health the game keeps.
inline bool IsKept(const Rules& rules, const Actor& actor, Index attribute) {
  return attribute > kMaxHealth || ArchetypeOf(rules, actor).keeps_health;
}

// Adds to or takes from the game's own count of a tag. Follow it with Refresh.
void CountGameTag(Actor& actor, Index tag, int change);

// Before any running effect. Not for a vital.
double BaseValue(const Rules& rules, const Actor& actor, Index attribute);

// Sets a vital, or another attribute's base value. Follow it with Refresh, unless it is Health.
void SetValue(FrameContext& context, Actor& actor, Index attribute, double value);

// Restarts the delay of a vital that has just been set.
void DelayRegeneration(const FrameContext& context, Actor& actor, Index vital);

// Heals a vital, and returns what it gained. For health that the game keeps, that is what it should
// gain. Follow it with Refresh.
double Restore(FrameContext& context, Actor& actor, Index vital, double amount);

// Sets the level and `values`, which are by attribute, as one change. So points can move between
// two attributes without a maximum dipping on the way.
void SetValues(FrameContext& context, Actor& actor, uint32_t level,
               std::span<const std::optional<double>> values);

// Brings all that follows from an actor's effects, actions, items, level and base values up to
// date: its tags, attributes, drains, thresholds and timers. It may interrupt the actor's actions,
// or kill it, which is then credited to `cause` and `effect`.
void Refresh(FrameContext& context, Actor& actor, const Credit& cause = {},
             absl::string_view effect = "");

// For when the actor's count of an item has changed, or it has been equipped or put away. `item`
// may be kNone.
void RefreshForItem(FrameContext& context, Actor& actor, Index item);

// Gives a new life its attributes, with every vital at its starting value.
void StartAttributes(FrameContext& context, Actor& actor);
void FillVitals(FrameContext& context, Actor& actor);

// The timer of a vital that has run out, or has recovered.
void ExhaustOrRecover(FrameContext& context, Actor& actor, Index vital);

}  // namespace hindsight
