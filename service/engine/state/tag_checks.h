#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "service/engine/state/actor.h"
#include "service/engine/state/refusal.h"

namespace hindsight {

// Death ends effects, but a shot that is traded was fired while they held.
std::span<const Index> TagsOf(const Rules& rules, const Actor& actor, int64_t now_us);

// MISSING_TAG or BLOCKED_BY_TAG.
std::optional<Refusal> CheckTags(const Rules& rules, const Actor& actor, int64_t now_us,
                                 const TagList& required, const TagList& blocking);

}  // namespace hindsight
