#include "service/engine/attacks/discharge.h"

#include "service/engine/attacks/blasts.h"
#include "service/engine/attacks/pellets.h"
#include "service/engine/attacks/projectiles.h"
#include "service/engine/attacks/targets.h"
#include "service/engine/attacks/vantage.h"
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

// All that lies on a line in the shot's view.
PathContents ContentsOf(FrameContext& context, const Discharge& shot, const Pellet& pellet,
                        const PelletPath& path) {
  WorkBudget& budget = context.budget;
  WallList walls =
      WallsAhead(context.scene, context.rules.weapon(shot.weapon), pellet, path, budget);
  const TargetFilter filter = FilterFor(context.rules, shot.credit, pellet.ignored);
  const auto admits = [&](const Actor& actor) { return filter.Admits(actor, path.start_us); };
  if (pellet.penetration_left > 0 || context.rules.has_free_surfaces) {
    return {std::move(walls), shot.view.Raycast(path.ray, path.length, admits, budget)};
  }
  const double range = walls.empty() ? path.length : walls.front().distance;
  return {std::move(walls), shot.view.RaycastFirst(path.ray, range, admits, budget)};
}

// Nothing if the origin needs no more checking.
std::optional<Vantage> VantageOf(FrameContext& context, const Discharge& shot) {
  const bool has_cover = context.scene.level() != nullptr || context.actors.has_obstacles();
  if (!shot.is_origin_claimed || !has_cover) return std::nullopt;
  return std::make_optional<Vantage>(context, shot);
}

void ShootHitscan(FrameContext& context, const Discharge& shot, uint32_t pellets, double range,
                  ShotCue& cue) {
  Attack attack(context, WeaponBlow(context.rules, shot.weapon, v1::CAUSE_HITSCAN, shot.credit,
                                    shot.damage_scale));
  std::optional<Vantage> vantage = VantageOf(context, shot);
  const auto along_path = [](const HitboxHit& /*hit*/, const Approach& approach) {
    return approach;
  };
  const auto entry = [&]() -> ShotCue& { return cue; };
  std::vector<Detonation> detonations;

  for (uint32_t i = 0; i < pellets && context.budget.ok(); ++i) {
    auto [pellet, direction] = LoadPellet(context.config, shot, i);
    PelletPath path{
        .ray = {shot.origin, direction}, .length = range, .start_us = shot.view.seen_us()};
    PathContents ahead = ContentsOf(context, shot, pellet, path);
    if (vantage && !vantage->Allows(pellet, path, ahead)) {
      path.ray.origin = vantage->OriginOnBody();
      ahead = ContentsOf(context, shot, pellet, path);
    }
    const std::optional<PelletStop> stop = FollowPellet(
        context, attack, pellet, path, std::move(ahead), {shot.view, along_path, entry});
    const Vec3 end = path.ray.At(stop ? stop->distance : range);
    if (!stop) ToWire(end, cue.add_misses());
    context.results.AddTrace({shot.credit, v1::CAUSE_HITSCAN, i, path.ray.origin, end, shot.view});
    if (attack.blow().weapon->blast) {
      detonations.push_back({shot.weapon, shot.credit, shot.damage_scale, i, end,
                             stop.value_or(PelletStop{}), shot.view, shot.ignored, shot.ignored});
    }
  }
  attack.Finish();
  for (const Detonation& detonation : detonations) Detonate(context, detonation);
}

void ShootProjectiles(FrameContext& context, const Discharge& shot, uint32_t pellets,
                      const ProjectileRules& kind) {
  // Its aim is checked along a straight line, and no further than this.
  constexpr double kFarthestCheckedMeters = 100;
  const double range = std::min(kind.speed * shot.speed_scale * Seconds(kind.lifetime_us),
                                kFarthestCheckedMeters * context.rules.units_per_meter);
  std::optional<Vantage> vantage = VantageOf(context, shot);
  for (uint32_t i = 0; i < pellets; ++i) {
    auto [pellet, direction] = LoadPellet(context.config, shot, i);
    PelletPath aim{
        .ray = {shot.origin, direction}, .length = range, .start_us = shot.view.seen_us()};
    if (vantage && !vantage->Allows(pellet, aim, ContentsOf(context, shot, pellet, aim))) {
      aim.ray.origin = vantage->OriginOnBody();
    }
    Launch(context, shot, aim.ray, std::move(pellet));
  }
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
  } else {
    ShootProjectiles(context, discharge, pellets, std::get<ProjectileRules>(weapon.delivery));
  }
}

}  // namespace hindsight
