// What a match counts against --max-history-mib.
#pragma once

#include <cstddef>

#include "service/engine/rewind/history.h"
#include "service/engine/state/actors.h"
#include "service/engine/state/config.h"
#include "service/engine/state/refusal.h"

namespace hindsight {

inline size_t MemoryLimitBytes(const MatchConfig& config) {
  return size_t{config.limits.max_history_mib()} << 20;
}

// Of the poses and lives kept.
inline size_t MemoryBytes(const Rules& rules, const Actors& actors, const History& history) {
  const size_t per_life =
      sizeof(Actor) + History::kBytesPerSlot + rules.attributes.size() * sizeof(AttributeState);
  return history.bytes() + actors.remembered_count() * per_life;
}

inline absl::Status OutOfMemory(const MatchConfig& config) {
  return LimitReached(
      absl::StrCat("the poses and lives of the last ",
                   Milliseconds(config.rules->fairness.max_rewind_us), " need too many MiB"),
      "max-history-mib", config.limits.max_history_mib());
}

}  // namespace hindsight
