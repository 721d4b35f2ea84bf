// Runs one attack through the engine again, in a copy of the match as it was. Every other command
// and pose is the recorded one.
#pragma once

#include <optional>
#include <string>

#include "tools/replay/recent_past.h"

namespace hindsight {

// Where a command is in a recording.
struct CommandPlace {
  uint64_t frame_index = 0;
  int index = 0;

  // NOLINTNEXTLINE(modernize-use-nullptr): it mistakes the 0 that each result is compared with.
  friend auto operator<=>(const CommandPlace&, const CommandPlace&) = default;
};

struct Rerun {
  enum class Ending : uint8_t {
    // It landed on an opponent.
    kHit,
    // It met one, who dodged or parried it or was dead.
    kTurnedAside,
    kMissed,
    kRefused,
    // The frames ran out first.
    kUnfinished,
  };

  Ending ending = Ending::kUnfinished;
  v1::Rewind rewind;
  // These two are for a hit.
  uint32_t target_id = 0;
  std::string hitbox;
  // The frames played, each counted once for every actor.
  uint64_t work = 0;
};

// With another `client_time_us`. The tolerance of every check of time can be widened, for a shift
// that stands for one of all the player's stamps.
Rerun RerunWithStamp(RecentPast& past, const CommandPlace& place, int64_t stamp_us,
                     int64_t more_tolerance_us = 0);

// As if neither the window nor the player's latency had limited it. Nothing if it asked for more
// than the past has, or another limit still applies.
std::optional<Rerun> RerunAsAsked(RecentPast& past, const CommandPlace& place, int64_t asked_us);

}  // namespace hindsight
