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
  // Both are for after a frame's poses, and return true if the limit cost any.
  bool Fit(int64_t horizon_us);
  // For a window with far more frames than a rewind has use for. It thins them in any case.
  bool ThinSlowMotion(int64_t horizon_us);

 private:
  size_t BytesPerLife() const;
  size_t RoomForPoses() const;
  size_t BytesAfterThinning() const;
  // True if it had to drop any.
  bool ThinDown(int64_t horizon_us, uint32_t newest_kept);

  const MatchConfig& config_;
  const Actors& actors_;
  History& history_;
};

}  // namespace hindsight
