#include "service/engine/attacks/discharge.h"

#include "service/engine/attacks/blasts.h"
#include "service/engine/attacks/pellets.h"
#include "service/engine/attacks/projectiles.h"
#include "service/engine/attacks/targets.h"
#include "service/engine/rules/wire.h"

namespace hindsight {
namespace {

// Fills in `pellet`, and returns its direction.
Vec3 LoadPellet(const World& world, const Discharge& shot, uint32_t index, Pellet& pellet) {
  const WeaponRules& weapon = world.rules.weapon(shot.weapon);
  pellet = {.index = index,
            .penetration_left = weapon.penetration,
            .ignored = std::move(pellet.ignored),
            .pierced = std::move(pellet.pierced)};
  pellet.pierced.clear();
  pellet.ignored.assign(shot.ignored.begin(), shot.ignored.end());
  if (shot.pellets == nullptr) {
    const Dice dice{world.config.seed, shot.credit.actor_id, shot.credit.roll_key};
    return weapon.spread.pattern->Direction(shot.aim, shot.half_angle_degrees, dice, index,
                                            weapon.pellets);
  }
  const v1::Fire::Pellet& given = shot.pellets->Get(static_cast<int>(index));
  if (given.has_blocked_at()) pellet.blocked_at = given.blocked_at();
  return UnitVector(FromWire(given.direction())).value_or(shot.aim);
}

std::optional<PelletStop> TraceHitscan(World& world, Attack& attack, Pellet& pellet,
                                       const PelletPath& path, v1::CosmeticBatch::Shot& cue) {
  const std::span<const Wall> walls = WallsAhead(world, *attack.blow().weapon, pellet, path);
  const TargetFilter filter = FilterFor(world.rules, attack.blow().credit, pellet.ignored);
  const auto admits = [&](Slot slot) {
    Prefetch(&world.state.actors[slot], sizeof(Actor));
    return filter.Admits(world.state.actors[slot], path.start_us);
  };
  std::vector<PartHit>& hits = world.scratch.path_hits;
  hits.clear();
  if (pellet.penetration_left > 0) {
    world.history.Raycast(path.ray, path.length, path.start_us, admits, hits);
  } else {
    world.history.RaycastFirst(path.ray, walls.empty() ? path.length : walls.front().distance,
                               path.start_us, admits, hits);
  }
  if (!hits.empty()) world.state.actors[hits.front().slot].PrefetchLists();
  return FollowPellet(world, attack, pellet, path, walls, hits,
                      [&]() -> v1::CosmeticBatch::Shot& { return cue; });
}

void ShootHitscan(World& world, const Discharge& shot, uint32_t pellets, double range,
                  v1::CosmeticBatch::Shot& cue) {
  Attack attack(world, WeaponBlow(world.rules, shot.weapon, v1::CAUSE_HITSCAN, shot.credit,
                                  shot.damage_scale));
  absl::InlinedVector<Detonation, 2> detonations;
  Pellet& pellet = world.scratch.pellet;
  for (uint32_t i = 0; i < pellets && world.failure.ok(); ++i) {
    const PelletPath path{.ray = {shot.origin, LoadPellet(world, shot, i, pellet)},
                          .length = range,
                          .start_us = shot.time_us};
    const std::optional<PelletStop> stop = TraceHitscan(world, attack, pellet, path, cue);
    const Vec3 end = path.ray.At(stop ? stop->distance : range);
    if (!stop) ToWire(end, cue.add_misses());
    if (world.observer != nullptr) {
      world.observer->OnTrace({shot.credit, v1::CAUSE_HITSCAN, i, shot.origin, end, shot.time_us});
    }
    if (attack.blow().weapon->blast) {
      detonations.push_back({shot.weapon, shot.credit, shot.damage_scale, i, end,
                             stop.value_or(PelletStop{}), shot.time_us, shot.ignored});
    }
  }
  attack.Finish();
  for (const Detonation& detonation : detonations) Detonate(world, detonation);
}

}  // namespace

void Shoot(World& world, const Discharge& discharge) {
  const WeaponRules& weapon = world.rules.weapon(discharge.weapon);
  const uint32_t pellets =
      discharge.pellets != nullptr ? discharge.pellets->size() : weapon.pellets;
  world.frame_pellets += pellets;
  if (world.frame_pellets > world.config.limits.max_frame_pellets()) {
    world.failure.Update(
        LimitReached(absl::StrCat("one frame fires ", world.frame_pellets, " pellets"),
                     "max-frame-pellets", world.config.limits.max_frame_pellets()));
    return;
  }
  v1::CosmeticBatch::Shot& cue = AddShot(world, discharge.credit, weapon, discharge.origin);
  if (weapon.recoil) *cue.mutable_recoil() = *weapon.recoil;
  if (const auto* hitscan = std::get_if<HitscanRules>(&weapon.delivery)) {
    ShootHitscan(world, discharge, pellets, hitscan->range, cue);
    return;
  }
  for (uint32_t i = 0; i < pellets; ++i) {
    Pellet pellet;
    const Vec3 direction = LoadPellet(world, discharge, i, pellet);
    Launch(world, discharge, direction, std::move(pellet));
  }
}

}  // namespace hindsight
