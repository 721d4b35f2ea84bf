// A vital drains or regenerates in closed form, so its value does not depend on the tick rate.
#pragma once

#include <algorithm>
#include <cmath>

#include "service/engine/rules/rules.h"
#include "service/engine/state/actor.h"

namespace hindsight {

inline double MaximumOf(const Rules& rules, const Actor& actor, Index vital) {
  HINDSIGHT_ASSERT(rules.attributes[vital].vital());
  return std::max(actor.attributes[rules.attributes[vital].max_attribute].value, 0.0);
}

// Multiplies what the vital gains.
inline double HealingScaleOf(const Rules& rules, const Actor& actor, Index vital) {
  const Index attribute = rules.attributes[vital].healing;
  return attribute != kNone ? std::max(actor.attributes[attribute].value, 0.0) : 1;
}

inline double RegenerationPerSecond(const Rules& rules, const Actor& actor, Index vital) {
  if (!actor.alive()) return 0;
  return rules.attributes[vital].regeneration_per_second * MaximumOf(rules, actor, vital) *
         HealingScaleOf(rules, actor, vital);
}

// Of one that drains or regenerates.
inline double MovingValueAt(const Rules& rules, const Actor& actor, Index attribute,
                            int64_t time_us) {
  const AttributeState& state = actor.attributes[attribute];
  const auto seconds_since = [&](int64_t from_us) {
    return Seconds(std::max<int64_t>(time_us - from_us, 0));
  };
  if (state.drain_per_second > 0) {
    return std::max(state.value - state.drain_per_second * seconds_since(state.since_us), 0.0);
  }
  const double seconds = seconds_since(std::max(state.since_us, state.regenerates_from_us));
  return std::min(state.value + RegenerationPerSecond(rules, actor, attribute) * seconds,
                  MaximumOf(rules, actor, attribute));
}

// Of any attribute.
inline double ValueAt(const Rules& rules, const Actor& actor, Index attribute, int64_t time_us) {
  const AttributeState& state = actor.attributes[attribute];
  const bool may_move =
      state.drain_per_second > 0 || rules.attributes[attribute].regeneration_per_second != 0;
  return may_move ? MovingValueAt(rules, actor, attribute, time_us) : state.value;
}

// Whether its value will go on changing with no further event.
inline bool IsMoving(const Rules& rules, const Actor& actor, Index vital, int64_t time_us) {
  return actor.attributes[vital].drain_per_second > 0 ||
         (RegenerationPerSecond(rules, actor, vital) > 0 &&
          ValueAt(rules, actor, vital, time_us) < MaximumOf(rules, actor, vital));
}

// When a vital that starts to move at `from_us` has moved by `amount`.
inline int64_t TimeToCover(int64_t from_us, double amount, double per_second) {
  constexpr double kLongestSpanUs = 0x1p55;
  const double span_us = std::max(amount, 0.0) / per_second * kUsPerSecond;
  return span_us < kLongestSpanUs ? from_us + CeilUs(span_us) : kForeverUs;
}

// When it runs out or recovers from exhaustion, as things stand. kForeverUs for neither.
inline int64_t NextExhaustionUs(const Rules& rules, const Actor& actor, Index vital) {
  const AttributeState& state = actor.attributes[vital];
  if (state.drain_per_second > 0) {
    return TimeToCover(state.since_us, state.value, state.drain_per_second);
  }
  const double regeneration = RegenerationPerSecond(rules, actor, vital);
  if (!state.exhausted || regeneration == 0) return kForeverUs;
  const double needed =
      rules.attributes[vital].exhausted_until.value_or(0) * MaximumOf(rules, actor, vital);
  return TimeToCover(std::max(state.since_us, state.regenerates_from_us), needed - state.value,
                     regeneration);
}

}  // namespace hindsight
