#include "service/engine/attacks/discharge.h"

#include "service/engine/attacks/blasts.h"
#include "service/engine/attacks/pellets.h"
#include "service/engine/attacks/projectiles.h"
#include "service/engine/attacks/targets.h"
#include "service/engine/rules/wire.h"

namespace hindsight {
namespace {

struct LoadedPellet {
  Pellet pellet;
  Vec3 direction;
};

LoadedPellet LoadPellet(const MatchConfig& config, const Discharge& shot, uint32_t index) {
  const WeaponRules& weapon = config.rules->weapon(shot.weapon);
  Pellet pellet{.index = index,
                .penetration_left = weapon.penetration,
                .ignored = {shot.ignored.begin(), shot.ignored.end()}};
  if (shot.pellets == nullptr) {
    const Dice dice{config.seed, shot.credit.actor_id, shot.credit.roll_key};
    return {std::move(pellet), weapon.spread.pattern->Direction(shot.aim, shot.half_angle_degrees,
                                                                dice, index, weapon.pellets)};
  }
  const v1::Fire::Pellet& given = shot.pellets->Get(static_cast<int>(index));
  if (given.has_blocked_at()) pellet.blocked_at = given.blocked_at();
  return {std::move(pellet), UnitVector(FromWire(given.direction())).value_or(shot.aim)};
}

PathContents HitscanContents(const Scene& scene, const Blow& blow, const Pellet& pellet,
                             const PelletPath& path, WorkBudget& budget) {
  WallList walls = WallsAhead(scene, *blow.weapon, pellet, path, budget);
  const TargetFilter filter = FilterFor(scene.rules(), blow.credit, pellet.ignored);
  const auto admits = [&](const Actor& actor) { return filter.Admits(actor, path.start_us); };
  if (pellet.penetration_left > 0) {
    return {std::move(walls), scene.Raycast(path.ray, path.length, path.start_us, admits, budget)};
  }
  const double range = walls.empty() ? path.length : walls.front().distance;
  return {std::move(walls), scene.RaycastFirst(path.ray, range, path.start_us, admits, budget)};
}

void ShootHitscan(FrameContext& context, const Discharge& shot, uint32_t pellets, double range,
                  ShotCue& cue) {
  Attack attack(context, WeaponBlow(context.rules, shot.weapon, v1::CAUSE_HITSCAN, shot.credit,
                                    shot.damage_scale));
  absl::InlinedVector<Detonation, 2> detonations;

  for (uint32_t i = 0; i < pellets && context.budget.ok(); ++i) {
    auto [pellet, direction] = LoadPellet(context.config, shot, i);
    const PelletPath path{
        .ray = {shot.origin, direction}, .length = range, .start_us = shot.time_us};
    const std::optional<PelletStop> stop =
        FollowPellet(context, attack, pellet, path,
                     HitscanContents(context.scene, attack.blow(), pellet, path, context.budget),
                     [&]() -> ShotCue& { return cue; });
    const Vec3 end = path.ray.At(stop ? stop->distance : range);
    if (!stop) ToWire(end, cue.add_misses());
    context.results.AddTrace({shot.credit, v1::CAUSE_HITSCAN, i, shot.origin, end, shot.time_us});
    if (attack.blow().weapon->blast) {
      detonations.push_back({shot.weapon, shot.credit, shot.damage_scale, i, end,
                             stop.value_or(PelletStop{}), shot.time_us, shot.ignored});
    }
  }
  attack.Finish();
  for (const Detonation& detonation : detonations) Detonate(context, detonation);
}

}  // namespace

void Shoot(FrameContext& context, const Discharge& discharge) {
  const WeaponRules& weapon = context.rules.weapon(discharge.weapon);
  const uint32_t pellets =
      discharge.pellets != nullptr ? discharge.pellets->size() : weapon.pellets;

  ShotCue& cue = context.results.AddShot(discharge.credit, weapon, discharge.origin);
  if (weapon.recoil) *cue.mutable_recoil() = *weapon.recoil;
  if (const auto* hitscan = std::get_if<HitscanRules>(&weapon.delivery)) {
    ShootHitscan(context, discharge, pellets, hitscan->range, cue);
    return;
  }
  for (uint32_t i = 0; i < pellets; ++i) {
    auto [pellet, direction] = LoadPellet(context.config, discharge, i);
    Launch(context, discharge, direction, std::move(pellet));
  }
}

}  // namespace hindsight
