#pragma once

#include <optional>
#include <tuple>
#include <vector>

#include "service/engine/rewind/hits.h"
#include "service/engine/rules/rules.h"
#include "service/engine/state/actor.h"

namespace hindsight {

// Timers are not stored: each follows from an actor's state.
struct Timer {
  enum class Kind : uint8_t { kEffectTick, kEffectEnd, kMoment, kActionEnd, kVital, kThreshold };
  int64_t due_us = kForeverUs;
  uint64_t sequence = 0;
  Kind kind = Kind::kVital;
  // Into the actor's effects, runs or attributes, or the rules' thresholds.
  Index index = kNone;

  auto order() const { return std::tuple(due_us, sequence, kind); }
};

Timer NextTimer(const Rules& rules, const Actor& actor);

// Finds the actor whose timer is due first, by (time, sequence).
class TimerQueue {
 public:
  // Replaces the slot's entry.
  void Set(Slot slot, const Timer& timer);
  // Removes the slot's entry too.
  std::optional<Slot> PopDue(int64_t time_us);

 private:
  struct Entry {
    int64_t due_us = kForeverUs;
    uint64_t sequence = 0;
    Slot slot = 0;

    // NOLINTNEXTLINE(modernize-use-nullptr): it mistakes the 0 that each result is compared with.
    friend auto operator<=>(const Entry&, const Entry&) = default;
  };

  std::vector<Entry> current_;
  // May also hold entries that have been replaced.
  std::vector<Entry> heap_;
};

}  // namespace hindsight
