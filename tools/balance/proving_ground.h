#pragma once

#include <string>
#include <vector>

#include "tools/balance/attack_list.h"
#include "tools/balance/marks.h"

namespace hindsight {

// Who fights whom. Each list that is empty chooses all, and each name that is empty the default.
struct Matchup {
  // The first archetype that has a body and health.
  std::string target;
  // For each weapon, the archetype that has it.
  std::string attacker;
  std::vector<std::string> weapons;
  std::vector<std::string> zones;
  // Effects, tags or items.
  std::vector<std::string> buffs;
  std::vector<std::string> target_buffs;
  uint32_t level = 1;
  uint32_t target_level = 1;
  // How long a weapon with a `held_action` is charged for each shot.
  double hold_ms = 0;
};

// A designer's rules, changed so that a fight measures only damage and pace: ammunition never runs
// out, projectiles fly straight, and a blade lands as soon as it is active.
struct ProvingGround {
  struct Attack : AttackPlan {
    // A stand-in for the attacker, which has no body and holds the weapon.
    Index stand_in = kNone;
    // Empty if no archetype has the weapon.
    std::string attacker;
  };
  struct Buffs {
    std::vector<Index> effects;
    std::vector<Index> tags;
    std::vector<Index> items;
  };

  // An error names what the rules lack.
  static absl::StatusOr<ProvingGround> Create(const Rules& rules, const Matchup& matchup);

  const std::string& NameOf(const Attack& attack) const {
    return rules->items.names[attack.weapon];
  }
  std::string ActionOf(const Attack& attack) const {
    return attack.action != kNone ? rules->actions.names[attack.action] : "";
  }

  std::shared_ptr<const Rules> rules;
  Matchup matchup;
  std::vector<Attack> attacks;
  std::vector<Zone> zones;
  Buffs buffs;
  Buffs target_buffs;
};

}  // namespace hindsight
