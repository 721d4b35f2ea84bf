#include "tools/balance/attack_list.h"

#include <map>

namespace hindsight {
namespace {

template <typename Test>
Index FirstArchetype(const Rules& rules, Test test) {
  const auto found = std::ranges::find_if(rules.archetypes.rows, test);
  return found != rules.archetypes.rows.end()
             ? static_cast<Index>(found - rules.archetypes.rows.begin())
             : kNone;
}

Index HolderOf(const Rules& rules, Index item) {
  return FirstArchetype(rules, [&](const ArchetypeRules& archetype) {
    return std::ranges::count(archetype.items, item, &std::pair<Index, uint32_t>::first) > 0;
  });
}

bool IsMelee(const Rules& rules, Index item) {
  const WeaponRules* weapon = item != kNone ? rules.items[item].weapon() : nullptr;
  return weapon != nullptr && std::holds_alternative<MeleeRules>(weapon->delivery);
}

// What the first step of a combo to attack does it with. kNone if none does.
Index WeaponOfCombo(const Rules& rules, Index first_move, Index held) {
  for (Index index = first_move; index != kNone; index = rules.moves[index].next) {
    const MoveRules& move = rules.moves[index];
    if (!move.active.empty()) return IsMelee(rules, held) ? held : kNone;
    for (const MoveRules::Moment& moment : move.moments) {
      if (moment.weapon != kNone) return moment.weapon;
    }
  }
  return kNone;
}

void AddActionsOf(const Rules& rules, Index moveset, Index held, Index owner,
                  std::vector<AttackPlan>& plans) {
  const auto& first_moves = rules.movesets[moveset].first_moves;
  for (const auto& [action, move] :
       std::map<Index, Index>(first_moves.begin(), first_moves.end())) {
    const AttackPlan plan{WeaponOfCombo(rules, move, held), held, action, moveset, owner};
    if (plan.weapon == kNone) continue;
    const auto same = std::ranges::find_if(plans, [&](const AttackPlan& other) {
      return other.weapon == plan.weapon && other.action == plan.action;
    });
    if (same == plans.end()) {
      plans.push_back(plan);
    } else if (!rules.movesets[same->moveset].stance_tags.empty()) {
      // A stance is a buff, which the designer may ask for.
      *same = plan;
    }
  }
}

}  // namespace

std::vector<AttackPlan> ListAttacks(const Rules& rules) {
  std::vector<AttackPlan> plans;
  for (Index item = 0; item < rules.items.size(); ++item) {
    if (rules.items[item].weapon() == nullptr) continue;
    for (const Index moveset : rules.weapon(item).movesets) {
      AddActionsOf(rules, moveset, item, HolderOf(rules, item), plans);
    }
  }
  for (Index owner = 0; owner < rules.archetypes.size(); ++owner) {
    for (const Index moveset : rules.archetypes[owner].movesets) {
      AddActionsOf(rules, moveset, rules.archetypes[owner].first_weapon, owner, plans);
    }
  }
  for (Index moveset = 0; moveset < rules.movesets.size(); ++moveset) {
    if (!rules.movesets[moveset].is_of_weapon) AddActionsOf(rules, moveset, kNone, kNone, plans);
  }
  for (Index item = 0; item < rules.items.size(); ++item) {
    if (rules.items[item].weapon() == nullptr) continue;
    const bool has_action = std::ranges::count(plans, item, &AttackPlan::weapon) > 0;
    const Index holder = HolderOf(rules, item);
    if (!has_action || (holder != kNone && !IsMelee(rules, item))) {
      plans.push_back({.weapon = item, .held = item, .owner = holder});
    }
  }
  for (AttackPlan& plan : plans) {
    if (plan.owner == kNone) plan.owner = FirstArchetype(rules, &ArchetypeRules::any_weapon);
  }
  std::ranges::stable_sort(
      plans, {}, [](const AttackPlan& plan) { return std::pair(plan.weapon, plan.action); });
  return plans;
}

}  // namespace hindsight
