#include "service/engine/attacks/discharge.h"

#include "service/base/erase_if.h"
#include "service/engine/attacks/blasts.h"
#include "service/engine/attacks/pellets.h"
#include "service/engine/attacks/projectiles.h"
#include "service/engine/attacks/surroundings.h"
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
    const Dice dice{config.seed, shot.credit.actor_id, shot.credit.roll_key, config.stratum};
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
  const WeaponRules& weapon = context.rules.weapon(shot.weapon);
  WallList walls = WallsAhead(context.scene, weapon, pellet, path, budget);
  const TargetFilter filter(context.rules, shot.credit, weapon, pellet.ignored);
  const auto admits = [&](const Actor& actor) { return filter.Admits(actor, path.start_us); };
  const bool may_go_on = pellet.penetration_left > 0 || context.rules.has_free_surfaces ||
                         weapon.contacts.Has(Response::kPierce) || !pellet.pierced.empty();
  if (!may_go_on && pellet.pierced_walls.empty()) {
    const double range = walls.empty() ? path.length : walls.front().distance;
    return {std::move(walls), shot.view.RaycastFirst(path.ray, range, admits, budget)};
  }
  HitboxHits hits = shot.view.Raycast(path.ray, path.length, admits, budget);
  EraseIf(hits, [&](const HitboxHit& hit) {
    return HasPierced(pellet, context.actors[hit.slot], hit.hitbox);
  });
  return {std::move(walls), std::move(hits)};
}

// Nothing if the origin needs no more checking.
std::optional<Vantage> VantageOf(FrameContext& context, const Discharge& shot) {
  const bool has_cover = context.scene.level() != nullptr || context.actors.has_obstacles();
  if (!shot.is_origin_claimed || !has_cover) return std::nullopt;
  return std::make_optional<Vantage>(context, shot);
}

// The rest of a pellet's way, once it has bounced.
PelletPath Ricochet(const Scene& scene, Pellet& pellet, const PelletPath& path,
                    const PelletStop& stop) {
  const Vec3& incoming = path.ray.direction;
  const Vec3 outgoing = incoming - stop.normal * (2 * Dot(incoming, stop.normal));
  // Backing up along the path, which is known to be clear, cannot put it through another wall.
  const double backed = std::max(stop.distance - SkinAt(scene, path.ray.At(stop.distance)), 0.0);
  pellet.travelled += stop.distance;
  // The game traced only the first leg.
  pellet.blocked_at = -1;
  return {.ray = {path.ray.At(backed), UnitVector(outgoing).value_or(-incoming)},
          .length = std::max(path.length - stop.distance, 0.0),
          .start_us = path.start_us};
}

// Follows one pellet through its ricochets, and leaves `path` as its last leg.
std::optional<PelletStop> TracePellet(FrameContext& context, const Discharge& shot, Attack& attack,
                                      Pellet& pellet, PelletPath& path, PathContents& ahead,
                                      ShotCue& first_cue) {
  const auto along_path = [](const HitboxHit& /*hit*/, const Approach& approach) {
    return approach;
  };
  ShotCue* cue = &first_cue;
  const auto entry = [&]() -> ShotCue& { return *cue; };
  while (true) {
    const std::optional<PelletStop> stop =
        FollowPellet(context, attack, pellet, path, ahead, {shot.view, along_path, entry});
    const Vec3 end = path.ray.At(stop ? stop->distance : path.length);
    if (!stop) ToWire(end, cue->add_misses());
    if (TraceObserver* observer = context.results.observer()) {
      observer->OnTrace({.credit = shot.credit,
                         .weapon = shot.weapon,
                         .from = path.ray.origin,
                         .to = end,
                         .view = shot.view,
                         .pellet = pellet.index,
                         .obstruction = stop ? std::optional(stop->obstruction()) : std::nullopt});
    }
    if (!stop || stop->response != Response::kBounce || !InRange(end / 2)) return stop;
    path = Ricochet(context.scene, pellet, path, *stop);
    cue = &context.results.AddImpacts(shot.credit, *attack.blow().weapon, path.ray.origin);
    ahead = ContentsOf(context, shot, pellet, path);
  }
}

void ShootHitscan(FrameContext& context, const Discharge& shot, uint32_t pellets, double range,
                  ShotCue& cue) {
  Attack attack(context, WeaponBlow(context.rules, shot.weapon, v1::CAUSE_HITSCAN, shot.credit,
                                    shot.source, shot.damage_scale));
  std::optional<Vantage> vantage = VantageOf(context, shot);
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
    const std::optional<PelletStop> stop =
        TracePellet(context, shot, attack, pellet, path, ahead, cue);
    if (!attack.blow().weapon->acts_where_it_ends()) continue;
    const double last_leg = stop ? stop->distance : path.length;
    detonations.push_back({shot.weapon, shot.credit, shot.source, shot.damage_scale, i,
                           path.ray.At(last_leg), pellet.travelled + last_leg,
                           stop.value_or(PelletStop{}), shot.view, shot.ignored, shot.ignored});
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
    if (kind.loft > 0) {
      direction = UnitVector(direction + context.rules.up * kind.loft).value_or(direction);
    }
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

  if (TraceObserver* observer = context.results.observer()) {
    observer->OnDeparture(
        {discharge.credit, discharge.weapon, discharge.origin, discharge.aim, discharge.view});
  }
  ShotCue& cue = context.results.AddShot(discharge.credit, weapon, discharge.origin);
  if (weapon.recoil) *cue.mutable_recoil() = *weapon.recoil;
  if (const auto* hitscan = std::get_if<HitscanRules>(&weapon.delivery)) {
    ShootHitscan(context, discharge, pellets, hitscan->range, cue);
  } else {
    ShootProjectiles(context, discharge, pellets, std::get<ProjectileRules>(weapon.delivery));
  }
}

}  // namespace hindsight
