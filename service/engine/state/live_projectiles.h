#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "service/engine/state/match_state.h"

namespace hindsight {

inline const ProjectileRules& KindOf(const Rules& rules, const Projectile& projectile) {
  return std::get<ProjectileRules>(rules.weapon(projectile.weapon).delivery);
}

// A match's projectiles in order of launch, and how much of each pool they take.
class LiveProjectiles {
 public:
  // It looks after `state.projectiles` and `state.next_projectile_id`. Both arguments must outlive
  // it.
  LiveProjectiles(const Rules& rules, MatchState& state)
      : rules_(rules),
        live_(state.projectiles),
        next_id_(state.next_projectile_id),
        pool_use_(rules.pools.size()) {}

  // Counts the pools' use, once the state of a new match has been replaced.
  void Recount();

  std::span<Projectile> all() { return live_; }
  std::span<const Projectile> all() const { return live_; }
  uint64_t next_id() const { return next_id_; }
  // By pool.
  const std::vector<uint32_t>& pool_use() const { return pool_use_; }

  // How many an actor has live: in all, and in one pool.
  uint32_t CountOwnedBy(uint32_t actor_id) const { return CountOwnedBy(actor_id, kNone); }
  uint32_t CountOwnedBy(uint32_t actor_id, Index pool) const;

  // Gives it an id. Its pool must have room.
  Projectile& Add(Projectile projectile);
  // It may take the new owner past its pool's `max_per_owner`.
  void ChangeOwner(Projectile& projectile, const Credit& credit);
  // Gives `advance` each one whose id is `first_id` or later, and removes those for which it
  // returns false. It must not add any.
  void AdvanceFrom(uint64_t first_id, absl::FunctionRef<bool(Projectile&)> advance);

 private:
  void Count(const Projectile& projectile);
  void Uncount(const Projectile& projectile);

  const Rules& rules_;
  std::vector<Projectile>& live_;
  uint64_t& next_id_;
  std::vector<uint32_t> pool_use_;
  // By owner and pool, where kNone stands for all. It has no entry of 0.
  absl::flat_hash_map<std::pair<uint32_t, Index>, uint32_t> owned_;
};

}  // namespace hindsight
