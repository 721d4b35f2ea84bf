#include "tools/balance/proving_ground.h"

#include "service/base/status_macros.h"
#include "service/engine/state/refusal.h"

namespace hindsight {
namespace {

// So that a projectile which is only dropped still moves toward the target.
constexpr double kMinProjectileSpeed = 1e-3;

void Simplify(WeaponRules& weapon, double units_per_meter) {
  weapon.ammo = kNone;
  if (auto* melee = std::get_if<MeleeRules>(&weapon.delivery)) {
    // An arm is about a metre long.
    if (!melee->bone.empty()) {
      melee->reach = std::max(melee->reach, Reach(melee->blade) + units_per_meter);
    }
    melee->bone.clear();
  } else if (auto* projectile = std::get_if<ProjectileRules>(&weapon.delivery)) {
    projectile->pool = kNone;
    projectile->acceleration = {};
    projectile->loft = 0;
    projectile->speed = std::max(projectile->speed, kMinProjectileSpeed);
  }
}

absl::StatusOr<Index> IndexOf(const NameTable& names, absl::string_view kind,
                              const std::string& name) {
  const Index index = names.Find(name);
  if (index == kNone) return absl::NotFoundError(NoSuch(kind, name, names));
  return index;
}

absl::StatusOr<Index> ChooseTarget(const Rules& rules, const std::string& name) {
  if (!name.empty()) {
    ASSIGN_OR_RETURN(const Index index, IndexOf(rules.archetypes.names, "archetype", name));
    if (!rules.archetypes[index].rig->hitboxes.empty()) return index;
    return absl::InvalidArgumentError(Quoted(name) + " has no body to shoot at");
  }
  for (const bool needs_health : {true, false}) {
    for (Index i = 0; i < rules.archetypes.size(); ++i) {
      const ArchetypeRules& archetype = rules.archetypes[i];
      const bool can_die = archetype.keeps_health && !archetype.obstacle;
      if (!archetype.rig->hitboxes.empty() && (can_die || !needs_health)) return i;
    }
  }
  return absl::InvalidArgumentError("the ruleset has no archetype with a body to shoot at");
}

absl::StatusOr<ProvingGround::Buffs> FindBuffs(const Rules& rules,
                                               const std::vector<std::string>& names) {
  ProvingGround::Buffs buffs;
  for (const std::string& name : names) {
    if (const Index effect = rules.effects.names.Find(name); effect != kNone) {
      buffs.effects.push_back(effect);
    } else if (const Index tag = rules.tags.names().Find(name); tag != kNone) {
      buffs.tags.push_back(tag);
    } else if (const Index item = rules.items.names.Find(name); item != kNone) {
      buffs.items.push_back(item);
    } else {
      std::vector<std::string> known;
      for (const NameTable* table :
           {&rules.effects.names, &rules.tags.names(), &rules.items.names}) {
        known.insert(known.end(), table->all().begin(), table->all().end());
      }
      return absl::NotFoundError(absl::StrCat("the ruleset has no effect, tag or item ",
                                              Quoted(name), DidYouMean(name, known)));
    }
  }
  return buffs;
}

ArchetypeRules StandInFor(const Rules& rules, Index attacker, const AttackPlan& plan,
                          const Vec3& facing) {
  ArchetypeRules stand_in = attacker != kNone ? rules.archetypes[attacker] : ArchetypeRules();
  stand_in.attributes.resize(rules.attributes.size());
  stand_in.rig = std::make_shared<const RigRules>();
  stand_in.obstacle = false;
  stand_in.eye_bone = kRootBone;
  stand_in.eye = {};
  stand_in.forward = facing;
  // So that its magazine is counted.
  stand_in.any_weapon = false;
  stand_in.must_equip = false;
  if (plan.moveset != kNone) stand_in.movesets.push_back(plan.moveset);
  stand_in.first_weapon = plan.held;
  if (plan.held == kNone) return stand_in;
  std::erase_if(stand_in.items, [&](const auto& entry) { return entry.first == plan.held; });
  stand_in.items.emplace_back(plan.held, 1);
  std::sort(stand_in.items.begin(), stand_in.items.end());
  return stand_in;
}

absl::StatusOr<std::vector<AttackPlan>> ChooseAttacks(const Rules& rules,
                                                      const std::vector<std::string>& names) {
  std::vector<AttackPlan> all = ListAttacks(rules);
  if (names.empty()) return all;
  std::vector<AttackPlan> chosen;
  for (const std::string& name : names) {
    ASSIGN_OR_RETURN(const Index item, IndexOf(rules.items.names, "weapon", name));
    if (rules.items[item].weapon() == nullptr) {
      return absl::InvalidArgumentError(Quoted(name) + " is not a weapon");
    }
    std::ranges::copy_if(all, std::back_inserter(chosen),
                         [&](const AttackPlan& plan) { return plan.weapon == item; });
  }
  return chosen;
}

absl::StatusOr<std::vector<Zone>> ChooseZones(std::vector<Zone> all,
                                              const std::vector<std::string>& names) {
  if (names.empty()) return all;
  std::vector<Zone> chosen;
  for (const std::string& name : names) {
    // "Head" stands for Hit.Zone.Head.
    const auto zone = std::ranges::find_if(
        all, [&](const Zone& one) { return absl::EndsWithIgnoreCase("." + one.name, "." + name); });
    if (zone == all.end()) {
      std::string known;
      for (const Zone& one : all) absl::StrAppend(&known, known.empty() ? "" : ", ", one.name);
      return absl::NotFoundError(
          absl::StrCat("the target has no zone ", Quoted(name), "; it has ", known));
    }
    chosen.push_back(*zone);
  }
  return chosen;
}

}  // namespace

absl::StatusOr<ProvingGround> ProvingGround::Create(const Rules& rules, const Matchup& matchup) {
  ProvingGround ground{.matchup = matchup};
  ASSIGN_OR_RETURN(const Index target, ChooseTarget(rules, matchup.target));
  ground.matchup.target = rules.archetypes.names[target];
  Index chosen_attacker = kNone;
  if (!matchup.attacker.empty()) {
    ASSIGN_OR_RETURN(chosen_attacker,
                     IndexOf(rules.archetypes.names, "archetype", matchup.attacker));
  }
  ASSIGN_OR_RETURN(ground.buffs, FindBuffs(rules, matchup.buffs));
  ASSIGN_OR_RETURN(ground.target_buffs, FindBuffs(rules, matchup.target_buffs));
  ASSIGN_OR_RETURN(const std::vector<AttackPlan> plans, ChooseAttacks(rules, matchup.weapons));

  auto simpler = std::make_shared<Rules>(rules);
  // The best pace is the rules' own, with none of the allowance for jitter.
  simpler->fairness.tolerance_us = 0;
  for (ItemRules& item : simpler->items.rows) {
    if (auto* weapon = std::get_if<WeaponRules>(&item.definition)) {
      Simplify(*weapon, rules.units_per_meter);
    }
  }
  ASSIGN_OR_RETURN(ground.zones, ChooseZones(FindZones(*simpler, target), matchup.zones));
  for (const AttackPlan& plan : plans) {
    const Index attacker = chosen_attacker != kNone ? chosen_attacker : plan.owner;
    const Index stand_in =
        AddStandIn(*simpler, StandInFor(rules, attacker, plan, -rules.archetypes[target].forward));
    ground.attacks.push_back(
        {plan, stand_in, attacker != kNone ? rules.archetypes.names[attacker] : ""});
  }
  ground.rules = std::move(simpler);
  return ground;
}

}  // namespace hindsight
