#include "service/engine/state/live_areas.h"

#include <algorithm>

#include "absl/container/flat_hash_map.h"
#include "service/base/assert.h"

namespace hindsight {

void LiveAreas::Reindex() {
  for (const AreaState& area : areas_) {
    if (!area.is_over) Count(area);
  }
}

void LiveAreas::Count(const AreaState& area) {
  due_.emplace(area.due_us(), area.id);
  const Index pool = rules_.areas[area.area].pool;
  if (pool == kNone) return;
  HINDSIGHT_ASSERT(pool_use_[pool] < rules_.pools[pool].size);
  ++pool_use_[pool];
}

AreaState& LiveAreas::FirstDue() {
  HINDSIGHT_ASSERT(!due_.empty());
  return *std::ranges::lower_bound(areas_, due_.begin()->second, {}, &AreaState::id);
}

AreaState* LiveAreas::InTheWayOf(uint32_t owner_id, Index pool) {
  if (pool != kNone) {
    const auto is_in_pool = [&](const AreaState& area) {
      return !area.is_over && rules_.areas[area.area].pool == pool;
    };
    const auto is_own = [&](const AreaState& area) {
      return is_in_pool(area) && area.credit.actor_id == owner_id;
    };
    const auto& [size, max_per_owner] = rules_.pools[pool];
    if (max_per_owner > 0 && std::ranges::count_if(areas_, is_own) >= max_per_owner) {
      return &*std::ranges::find_if(areas_, is_own);
    }
    if (pool_use_[pool] >= size) return &*std::ranges::find_if(areas_, is_in_pool);
  }
  return live_count() >= kMaxAreas ? OldestOfLargestOwner() : nullptr;
}

// So that one actor's flood takes away nobody else's.
AreaState* LiveAreas::OldestOfLargestOwner() {
  absl::flat_hash_map<uint32_t, size_t> counts;
  size_t most = 0;
  for (const AreaState& area : areas_) {
    if (area.is_over) continue;
    size_t& count = counts[area.credit.actor_id];
    ++count;
    most = std::max(most, count);
  }
  return &*std::ranges::find_if(areas_, [&](const AreaState& area) {
    return !area.is_over && counts[area.credit.actor_id] == most;
  });
}

AreaState& LiveAreas::Add(AreaState area) {
  HINDSIGHT_ASSERT(live_count() < kMaxAreas && !area.is_over);
  if (areas_.size() >= 2 * kMaxAreas) {
    areas_.erase(std::ranges::find_if(areas_, &AreaState::is_over));
  }
  area.id = next_id_;
  ++next_id_;
  Count(area);
  return areas_.emplace_back(std::move(area));
}

void LiveAreas::SetNextTick(AreaState& area, int64_t time_us) {
  HINDSIGHT_ASSERT(!area.is_over);
  auto entry = due_.extract({area.due_us(), area.id});
  area.next_tick_us = time_us;
  entry.value().first = area.due_us();
  due_.insert(std::move(entry));
}

void LiveAreas::End(AreaState& area, int64_t time_us) {
  HINDSIGHT_ASSERT(!area.is_over);
  due_.erase({area.due_us(), area.id});
  area.is_over = true;
  area.ends_us = std::clamp(time_us, area.start_us, area.ends_us);
  const Index pool = rules_.areas[area.area].pool;
  if (pool != kNone) --pool_use_[pool];
}

void LiveAreas::Forget(int64_t horizon_us) {
  std::erase_if(areas_, [&](const AreaState& area) {
    return area.is_over &&
           (area.ends_us <= horizon_us || rules_.areas[area.area].blocks_sight.empty());
  });
}

}  // namespace hindsight
