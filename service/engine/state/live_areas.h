#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "service/engine/state/match_state.h"

namespace hindsight {

// The most that a match has live, and the most that it keeps after their ends.
inline constexpr size_t kMaxAreas = 1024;

// A match's areas in order of id, which of them is due next, and how much of each pool they take. A
// reference to one is valid until the next Add or Forget.
class LiveAreas {
 public:
  // It looks after `state.areas`, and takes ids from `state.next_projectile_id`. Both arguments
  // must outlive it.
  LiveAreas(const Rules& rules, MatchState& state)
      : rules_(rules),
        areas_(state.areas),
        next_id_(state.next_projectile_id),
        pool_use_(rules.pools.size()) {}

  // Builds the indices, once the state of a new match has been replaced.
  void Reindex();

  // With some that are over.
  std::span<AreaState> all() { return areas_; }
  std::span<const AreaState> all() const { return areas_; }
  size_t live_count() const { return due_.size(); }
  // By pool.
  const std::vector<uint32_t>& pool_use() const { return pool_use_; }

  // When one next ticks or ends. kForeverUs if none is live.
  int64_t next_due_us() const { return due_.empty() ? kForeverUs : due_.begin()->first; }
  AreaState& FirstDue();

  // The one that has to end before this owner can have another in this pool. Null for none.
  AreaState* InTheWayOf(uint32_t owner_id, Index pool);
  // Gives it an id. None may be in its way.
  AreaState& Add(AreaState area);
  void SetNextTick(AreaState& area, int64_t time_us);
  void End(AreaState& area, int64_t time_us);
  // Drops those that are over, but for any that a rewind may still have to see.
  void Forget(int64_t horizon_us);

 private:
  void Count(const AreaState& area);
  AreaState* OldestOfLargestOwner();

  const Rules& rules_;
  std::vector<AreaState>& areas_;
  uint64_t& next_id_;
  std::vector<uint32_t> pool_use_;
  // The due time and id of each live one.
  std::set<std::pair<int64_t, uint64_t>> due_;
};

}  // namespace hindsight
