#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "service/engine/state/actor.h"
#include "service/engine/state/refusal.h"

namespace hindsight {

// Death ends effects, but a shot that is traded was fired while they held.
std::span<const Index> TagsOf(const Rules& rules, const Actor& actor, int64_t now_us);

inline bool TagsAllow(const Rules& rules, std::span<const Index> held, const TagList& required,
                      const TagList& blocking) {
  return (required.empty() || rules.tags.FirstMissing(held, required) == kNone) &&
         (blocking.empty() || rules.tags.FirstHeld(held, blocking) == kNone);
}

// MISSING_TAG or BLOCKED_BY_TAG.
std::optional<Refusal> CheckTags(const Rules& rules, const Actor& actor, int64_t now_us,
                                 const TagList& required, const TagList& blocking);

}  // namespace hindsight
