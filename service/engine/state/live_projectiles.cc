#include "service/engine/state/live_projectiles.h"

#include <algorithm>

#include "service/base/assert.h"

namespace hindsight {

void LiveProjectiles::Recount() {
  for (const Projectile& projectile : live_) TakeFromPool(projectile);
}

void LiveProjectiles::TakeFromPool(const Projectile& projectile) {
  const Index pool = KindOf(rules_, projectile).pool;
  if (pool == kNone) return;
  HINDSIGHT_ASSERT(pool_use_[pool] < rules_.pools[pool].size);
  ++pool_use_[pool];
}

Projectile& LiveProjectiles::Add(Projectile projectile) {
  projectile.id = next_id_++;
  TakeFromPool(projectile);
  return live_.emplace_back(std::move(projectile));
}

void LiveProjectiles::AdvanceFrom(uint64_t first_id, absl::FunctionRef<bool(Projectile&)> advance) {
  // No projectile has this id.
  constexpr uint64_t kEnded = 0;
  const uint64_t next_id_before = next_id_;
  const auto first = std::partition_point(live_.begin(), live_.end(),
                                          [&](const Projectile& p) { return p.id < first_id; });
  for (Projectile& projectile : std::span(first, live_.end())) {
    const bool goes_on = advance(projectile);
    HINDSIGHT_ASSERT(next_id_ == next_id_before);
    if (goes_on) continue;
    projectile.id = kEnded;
    const Index pool = KindOf(rules_, projectile).pool;
    if (pool != kNone) --pool_use_[pool];
  }
  const auto has_ended = [](const Projectile& p) { return p.id == kEnded; };
  live_.erase(std::remove_if(first, live_.end(), has_ended), live_.end());
}

}  // namespace hindsight
