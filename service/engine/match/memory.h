// Keeps a match's poses and lives within max_history_mib.
//
// How much room History has taken depends on the past, and so differs after a restore. Whatever
// changes a result is therefore decided by how much it needs, which does not.
#pragma once

#include <cstddef>
#include <cstdint>

#include "service/engine/rewind/history.h"
#include "service/engine/state/actors.h"
#include "service/engine/state/config.h"

namespace hindsight {

class MatchMemory {
 public:
  // All must outlive it.
  MatchMemory(const MatchConfig& config, const Actors& actors, History& history)
      : config_(config), actors_(actors), history_(history) {}

  size_t limit_bytes() const { return size_t{config_.limits.max_history_mib()} << 20; }
  size_t bytes() const { return history_.bytes() + actors_.remembered_count() * BytesPerLife(); }

  // Whether one more life would fit, with every history thinned as far as it can be.
  bool HasRoomFor(const Body& body) const;
  // Call it after a frame's poses. True if it had to thin them. `goes_in_checkpoint`: checkpoints
  // are about to hold all of them, and have to fit in one message.
  bool Fit(int64_t horizon_us, bool goes_in_checkpoint);

 private:
  size_t BytesPerLife() const;

  const MatchConfig& config_;
  const Actors& actors_;
  History& history_;
};

}  // namespace hindsight
