#include "service/engine/state/live_projectiles.h"

#include <algorithm>

#include "service/base/assert.h"

namespace hindsight {

void LiveProjectiles::Recount() {
  for (const Projectile& projectile : live_) Count(projectile);
}

void LiveProjectiles::Count(const Projectile& projectile) {
  ++owned_[{projectile.credit.actor_id, kNone}];
  const Index pool = KindOf(rules_, projectile).pool;
  if (pool == kNone) return;
  HINDSIGHT_ASSERT(pool_use_[pool] < rules_.pools[pool].size);
  ++pool_use_[pool];
  ++owned_[{projectile.credit.actor_id, pool}];
}

void LiveProjectiles::Uncount(const Projectile& projectile) {
  const auto release = [&](Index pool) {
    const auto entry = owned_.find({projectile.credit.actor_id, pool});
    HINDSIGHT_ASSERT(entry != owned_.end());
    --entry->second;
    if (entry->second == 0) owned_.erase(entry);
  };
  release(kNone);
  const Index pool = KindOf(rules_, projectile).pool;
  if (pool == kNone) return;
  --pool_use_[pool];
  release(pool);
}

uint32_t LiveProjectiles::CountOwnedBy(uint32_t actor_id, Index pool) const {
  const auto entry = owned_.find({actor_id, pool});
  return entry != owned_.end() ? entry->second : 0;
}

Projectile& LiveProjectiles::Add(Projectile projectile) {
  projectile.id = next_id_++;
  Count(projectile);
  return live_.emplace_back(std::move(projectile));
}

void LiveProjectiles::ChangeOwner(Projectile& projectile, const Credit& credit) {
  Uncount(projectile);
  projectile.credit = credit;
  Count(projectile);
}

void LiveProjectiles::AdvanceFrom(uint64_t first_id, absl::FunctionRef<bool(Projectile&)> advance) {
  // No projectile has this id.
  constexpr uint64_t kEnded = 0;
  const size_t count_before = live_.size();
  const auto first = std::partition_point(live_.begin(), live_.end(),
                                          [&](const Projectile& p) { return p.id < first_id; });
  for (Projectile& projectile : std::span(first, live_.end())) {
    const bool goes_on = advance(projectile);
    HINDSIGHT_ASSERT(live_.size() == count_before);
    if (goes_on) continue;
    projectile.id = kEnded;
    Uncount(projectile);
  }
  const auto has_ended = [](const Projectile& p) { return p.id == kEnded; };
  live_.erase(std::remove_if(first, live_.end(), has_ended), live_.end());
}

}  // namespace hindsight
