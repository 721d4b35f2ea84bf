#include "tools/balance/balance.h"

#include <cmath>
#include <set>

#include "absl/strings/str_join.h"
#include "service/base/assert.h"
#include "service/base/status_macros.h"
#include "service/base/time.h"
#include "service/engine/rules/wire.h"

namespace hindsight {
namespace {

constexpr uint32_t kShooter = 1;
constexpr uint32_t kTarget = 2;
constexpr int64_t kFlightPollUs = 1000;
constexpr int64_t kLongestFlightUs = 10'000'000;
// So that a projectile which is only dropped still moves toward the target.
constexpr double kMinProjectileSpeed = 1e-3;
constexpr uint32_t kMaxPelletsPlotted = 256;

// An id that cannot clash with a designer's, since none of those has a control character.
std::string StandInId(absl::string_view what) { return absl::StrCat("\x01", what); }

// Leaves only what decides damage and pace, and makes the weapon hit along a straight line:
// melee becomes hitscan, and projectiles lose their gravity.
void Simplify(v1::Weapon& weapon, double units_per_meter) {
  weapon.set_ammo("");
  weapon.clear_required_tags();
  weapon.clear_movesets();
  if (weapon.has_melee()) {
    const double reach =
        std::max(weapon.melee().reach(), Reach(FromWire(weapon.melee().blade())) + units_per_meter);
    weapon.mutable_hitscan()->set_range(reach);
  } else if (weapon.has_projectile()) {
    v1::Projectile& projectile = *weapon.mutable_projectile();
    projectile.clear_pool();
    projectile.set_gravity_scale(0);
    projectile.set_speed(std::max(projectile.speed(), kMinProjectileSpeed));
  }
}

// A weapon fired at its best pace at a target that stands still.
class Volley {
 public:
  Volley(std::shared_ptr<const Rules> rules, Index weapon)
      : weapon_(weapon), match_({.rules = std::move(rules)}) {}

  absl::StatusOr<Duel> Run(size_t zone, double range, int max_shots) {
    const WeaponRules& weapon = match_.rules().weapon(weapon_);
    Place(kShooter, "shooter", 0);
    Place(kTarget, absl::StrCat(zone), range);
    int64_t due_us = 0;
    for (int shot = 1; shot <= max_shots; ++shot) {
      RETURN_IF_ERROR(AwaitEffectTicks(due_us));
      if (duel_.shots_to_kill) break;
      shots_fired_ = shot;
      v1::Fire& fire = *AddCommand().mutable_fire();
      fire.set_weapon(match_.rules().items.names[weapon_]);
      fire.mutable_direction()->set_x(1);
      fire.set_half_angle_degrees(0);
      // A grenade passes through bodies, so it is thrown to arrive as its fuse ends.
      if (const auto* projectile = std::get_if<ProjectileRules>(&weapon.delivery);
          projectile != nullptr && weapon.contacts.Passes(ContactKind::kEnemy)) {
        const double farthest =
            projectile->speed * static_cast<double>(projectile->lifetime_us) / kUsPerSecond;
        fire.set_speed_scale(range < farthest ? range / farthest : 1);
      }
      RETURN_IF_ERROR(Step(due_us));
      const bool reloads = weapon.magazine > 0 && shot % weapon.magazine == 0;
      const uint32_t in_magazine = weapon.magazine > 0 ? (shot - 1) % weapon.magazine + 1 : shot;
      const bool ends_pull =
          weapon.rounds_per_pull > 0 && in_magazine % weapon.rounds_per_pull == 0;
      if (reloads) {
        AddCommand().mutable_reload()->set_weapon(match_.rules().items.names[weapon_]);
        RETURN_IF_ERROR(Step(due_us));
      }
      const int64_t interval_us =
          ends_pull || reloads ? weapon.burst_delay_us : weapon.fire_interval_us;
      const int64_t reload_us = reloads ? weapon.reload_us : 0;
      due_us += std::max(interval_us, reload_us);
      // With no interval, each shot is left to land before the next.
      const bool waits_to_land = shot == max_shots || weapon.fire_interval_us == 0;
      RETURN_IF_ERROR(AwaitLandings(waits_to_land ? due_us + kLongestFlightUs : due_us));
      due_us = std::max(due_us, match_.clock().now_us);
      if (duel_.shots_to_kill) break;
    }
    return duel_;
  }

 private:
  void Place(uint32_t id, absl::string_view role, double x) {
    v1::Spawn& spawn = *frame_.add_spawns();
    spawn.set_actor_id(id);
    spawn.set_archetype(StandInId(role));
    v1::Pose& pose = *frame_.add_poses();
    pose.set_actor_id(id);
    pose.mutable_position()->set_x(x);
  }

  v1::Command& AddCommand() {
    v1::Command& command = *frame_.add_commands();
    command.set_actor_id(kShooter);
    command.set_id(shots_fired_);
    return command;
  }

  absl::Status AwaitLandings(int64_t until_us) {
    while (!match_.projectiles().all().empty() && !duel_.shots_to_kill &&
           match_.clock().now_us + kFlightPollUs < until_us) {
      RETURN_IF_ERROR(Step(match_.clock().now_us + kFlightPollUs));
    }
    return absl::OkStatus();
  }

  // A burn can kill between two shots, and a death has the time of its frame.
  absl::Status AwaitEffectTicks(int64_t until_us) {
    while (shots_fired_ > 0 && !duel_.shots_to_kill) {
      int64_t tick_us = until_us;
      for (const EffectState& effect : match_.actors().Find(kTarget)->effects) {
        if (effect.next_tick_us > match_.clock().now_us) {
          tick_us = std::min(tick_us, effect.next_tick_us);
        }
      }
      if (tick_us == until_us) break;
      RETURN_IF_ERROR(Step(tick_us));
    }
    return absl::OkStatus();
  }

  absl::Status Step(int64_t time_us) {
    v1::FrameResult result;
    frame_.set_time_us(time_us);
    RETURN_IF_ERROR(match_.Step(frame_, result));
    frame_.Clear();
    for (const v1::Damage& damage : result.damages()) {
      if (damage.target_id() != kTarget) continue;
      if (damage.cause() != v1::CAUSE_EFFECT && damage.cause() != v1::CAUSE_ATTRIBUTE) {
        last_shot_landed_ = static_cast<int>(damage.command_id());
        if (last_shot_landed_ == 1) duel_.damage += damage.amount();
      }
      if (!damage.fatal()) continue;
      duel_.shots_to_kill = std::max(last_shot_landed_, 1);
      duel_.time_to_kill_ms = static_cast<double>(time_us) / 1000;
    }
    return absl::OkStatus();
  }

  const Index weapon_;
  Match match_;
  v1::Frame frame_;
  Duel duel_;
  int shots_fired_ = 0;
  int last_shot_landed_ = 0;
};

}  // namespace

absl::StatusOr<BalanceRange> BalanceRange::Create(const Rules& rules, const std::string& target) {
  Index chosen = rules.archetypes.names.Find(target);
  if (!target.empty() && chosen == kNone) {
    return absl::NotFoundError(NoSuch("archetype", target, rules.archetypes.names));
  }
  for (const bool needs_health : {true, false}) {
    for (Index i = 0; i < rules.archetypes.size() && chosen == kNone; ++i) {
      const ArchetypeRules& archetype = rules.archetypes[i];
      if (!archetype.rig->hitboxes.empty() &&
          (!needs_health || (archetype.keeps_health && !archetype.obstacle))) {
        chosen = i;
      }
    }
  }
  if (chosen == kNone) {
    return absl::InvalidArgumentError("the ruleset has no archetype with a body to shoot at");
  }

  BalanceRange range;
  range.target_ = rules.archetypes.names[chosen];
  v1::Ruleset ruleset = SelfContained(rules);
  for (v1::Weapon& weapon : *ruleset.mutable_weapons()) Simplify(weapon, rules.units_per_meter);
  v1::Archetype& shooter = *ruleset.add_archetypes();
  shooter.set_id(StandInId("shooter"));
  shooter.set_any_weapon(true);
  std::set<TagList> seen;
  for (const HitboxRules& hitbox : rules.archetypes[chosen].rig->hitboxes) {
    if (!seen.insert(hitbox.tags).second) continue;
    v1::Archetype& stand_in = *ruleset.add_archetypes();
    stand_in = rules.source.archetypes(chosen);
    v1::Rig& rig = *ruleset.add_rigs();
    rig.set_id(StandInId(absl::StrCat(range.zones_.size())));
    stand_in.set_id(rig.id());
    stand_in.set_rig(rig.id());
    stand_in.clear_eye_bone();
    // A sphere whose near side is at the root, so that the range is exact.
    v1::Hitbox& sphere_hitbox = *rig.add_hitboxes();
    sphere_hitbox.mutable_sphere()->set_radius(rules.units_per_meter);
    sphere_hitbox.mutable_sphere()->mutable_center()->set_x(rules.units_per_meter);
    for (const Index tag : hitbox.tags) sphere_hitbox.add_tags(rules.tags.names()[tag]);
    range.zones_.push_back(
        sphere_hitbox.tags().empty() ? "untagged" : absl::StrJoin(sphere_hitbox.tags(), " + "));
  }
  for (const ItemRules& item : rules.items.rows) {
    range.is_melee_.push_back(item.weapon() != nullptr &&
                              std::holds_alternative<MeleeRules>(item.weapon()->delivery));
  }
  ASSIGN_OR_RETURN(range.rules_, CompileRules(ruleset));
  return range;
}

std::vector<Index> BalanceRange::weapons() const {
  std::vector<Index> weapons;
  for (Index i = 0; i < rules_->items.size(); ++i) {
    if (rules_->items[i].weapon() != nullptr) weapons.push_back(i);
  }
  return weapons;
}

absl::StatusOr<Duel> BalanceRange::Fight(Index weapon, size_t zone, double range,
                                         int max_shots) const {
  HINDSIGHT_ASSERT(zone < zones_.size());
  ASSIGN_OR_RETURN(Duel duel, Volley(rules_, weapon).Run(zone, range, /*max_shots=*/1));
  if (duel.damage > 0 && !duel.shots_to_kill && max_shots > 1) {
    ASSIGN_OR_RETURN(duel, Volley(rules_, weapon).Run(zone, range, max_shots));
  }
  if (is_melee_[weapon] ||
      (rules_->weapon(weapon).fire_interval_us == 0 && duel.shots_to_kill != 1)) {
    duel.time_to_kill_ms.reset();
  }
  return duel;
}

std::vector<std::pair<double, double>> BalanceRange::Pattern(Index weapon, int shots) const {
  const WeaponRules& rules = rules_->weapon(weapon);
  std::vector<std::pair<double, double>> points;
  for (int shot = 0; shot < shots; ++shot) {
    for (uint32_t pellet = 0; pellet < std::min(rules.pellets, kMaxPelletsPlotted); ++pellet) {
      const Vec3 v = rules.spread.pattern->Direction({1, 0, 0}, rules.spread.half_angle_degrees,
                                                     {0, kShooter, static_cast<uint64_t>(shot)},
                                                     pellet, rules.pellets);
      const double across = std::hypot(v.y, v.z);
      const double scale = across > 0 ? std::atan2(across, v.x) / Radians(1) / across : 0;
      points.emplace_back(-v.y * scale, v.z * scale);
    }
  }
  return points;
}

absl::StatusOr<TextTable> BalanceRange::Table(const std::vector<double>& ranges) const {
  TextTable table({"weapon", "zone", "range", "damage", "shots_to_kill", "time_to_kill_ms"},
                  /*text_columns=*/2);
  for (const Index weapon : weapons()) {
    for (size_t zone = 0; zone < zones_.size(); ++zone) {
      for (const double range : ranges) {
        ASSIGN_OR_RETURN(const Duel duel, Fight(weapon, zone, range));
        table.Add({rules_->items.names[weapon], zones_[zone], Figure(range), Figure(duel.damage),
                   duel.shots_to_kill ? Figure(*duel.shots_to_kill) : "-",
                   duel.time_to_kill_ms ? Figure(*duel.time_to_kill_ms) : "-"});
      }
    }
  }
  return table;
}

}  // namespace hindsight
