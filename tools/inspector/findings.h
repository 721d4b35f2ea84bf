// All that an attack's headline is chosen from.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/inspector/near_miss.h"

namespace hindsight {

// What one attack did to one life.
struct Victim {
  // How much it says about the attack, from the least to the most.
  enum class Importance : uint8_t {
    kUnimportant,
    kMetObstacle,
    kMetAlly,
    kChangedAlly,
    kMetOpponent,
    kHurtOpponent,
    kKilledOpponent
  };

  Importance importance() const;
  double damage() const { return own_damage + later_damage; }
  bool is_opponent() const { return relation == Relation::kEnemy && !is_obstacle; }

  Slot slot = 0;
  uint64_t serial = 0;
  uint32_t id = 0;
  std::string archetype;
  Relation relation = Relation::kEnemy;
  bool is_obstacle = false;
  // Its first, unless that did nothing and a later one did, or a later pellet did more.
  v1::Hit hit;
  // By pellets and blades.
  int direct_hits = 0;
  // From the weapon and its blast; and from what they left behind, with the name of the last of
  // that.
  double own_damage = 0;
  double later_damage = 0;
  std::string later_name;
  double healed = 0;
  std::optional<v1::Damage> fatal;
  // For a life that had ended: how long before the hit was resolved.
  int64_t dead_for_us = 0;
  // It ended by a despawn or a respawn, and not by a death.
  bool has_left = false;
};

struct Findings {
  void AddHit(const HitTrace& trace, int64_t now_us);
  void AddDamage(const v1::Damage& damage);
  void AddHealing(const v1::Healing& healing);
  // Null if it has struck nobody.
  const Victim* MainVictim() const;
  bool HasMetOpponent() const;

  std::vector<Victim> victims;
  std::optional<NearMiss> near_miss;
  Vec3 origin;
  // Where it last stopped.
  std::optional<Cover> stop;
  // The id of an area that it left.
  std::string area;
  bool has_traces = false;
  bool was_cut_short = false;
  bool has_failed_to_launch = false;
  bool was_taken_over = false;
  bool was_removed = false;
  bool is_unfinished = false;
  // Another attack under way had the same ids.
  bool is_ambiguous = false;
};

// By a pellet or a blade, on a hitbox.
bool IsDirect(v1::Cause cause);

}  // namespace hindsight
