#include "tools/bots/bot_kit.h"

#include "service/base/time.h"

namespace hindsight {
namespace {

bool LaunchesWeapon(const Rules& rules, const std::vector<Index>& movesets) {
  for (const Index moveset : movesets) {
    for (const auto& [action, move] : rules.movesets[moveset].first_moves) {
      for (const MoveRules::Moment& moment : rules.moves[move].moments) {
        if (moment.weapon != kNone) return true;
      }
    }
  }
  return false;
}

// A body with bones is the sample humanoid, whose root is between its feet.
double RootHeightOf(const RigRules& rig, const Vec3& up) {
  double height = 0;
  if (rig.bones.size() > 0) return height;
  for (const auto& hitbox : rig.body.hitboxes()) {
    height = std::max(height, -Dot(FarthestPoint(hitbox.shape, -up), up));
  }
  return height;
}

}  // namespace

BotKit BotKit::Of(const Rules& rules, Index archetype) {
  const ArchetypeRules& own = rules.archetypes[archetype];
  BotKit kit{.root_height = RootHeightOf(*own.rig, rules.up)};
  if (own.first_weapon == kNone) return kit;
  const WeaponRules& first = rules.weapon(own.first_weapon);
  if (LaunchesWeapon(rules, first.movesets) || LaunchesWeapon(rules, own.movesets)) return kit;
  kit.fights_in_melee = std::holds_alternative<MeleeRules>(first.delivery);
  if (kit.fights_in_melee) return kit;

  const bool can_choose = first.refire_group != kNone && !own.must_equip;
  for (const auto& [item, count] : own.items) {
    const WeaponRules* weapon = rules.items[item].weapon();
    if (weapon == nullptr || std::holds_alternative<MeleeRules>(weapon->delivery)) continue;
    if (item == own.first_weapon || (can_choose && weapon->refire_group == first.refire_group)) {
      kit.guns.push_back(item);
    }
    if (weapon->helps_allies()) kit.aids.push_back(item);
  }
  return kit;
}

bool IsThrown(const WeaponRules& weapon) {
  return weapon.refire_group == kNone && (weapon.is_grenade() || !weapon.end_outcomes.empty());
}

double ReachOf(const WeaponRules& weapon) {
  if (const auto* hitscan = std::get_if<HitscanRules>(&weapon.delivery)) return hitscan->range;
  const auto* projectile = std::get_if<ProjectileRules>(&weapon.delivery);
  if (projectile == nullptr) return 0;
  const double seconds = Seconds(projectile->lifetime_us);
  return projectile->speed *
         (projectile->drag > 0 ? std::min(seconds, 1 / projectile->drag) : seconds);
}

}  // namespace hindsight
