#include "service/engine/attacks/pellets.h"

#include <limits>

#include "service/base/erase_if.h"
#include "service/engine/attacks/targets.h"

namespace hindsight {
namespace {

// A list of walls has less exact distances than a sweep, most of all at a glancing angle.
double ListSlack(const PelletPath& path) {
  constexpr double kEpsilons = 1000;
  return kEpsilons * Epsilon(path.ray.origin);
}

// Null if the pellet cannot pass this surface at any price.
const SurfaceRules* Penetrable(const Rules& rules, const WeaponRules& weapon,
                               const std::string& name) {
  if (weapon.penetration == 0) return nullptr;
  const Index surface = rules.surfaces.names.Find(name);
  return surface != kNone ? &rules.surfaces[surface] : nullptr;
}

// False if the pellet has too little penetration left.
bool Pay(Pellet& pellet, const SurfaceRules& surface, double thickness) {
  constexpr double kEpsilon = 1e-6;
  const double cost = surface.cost + surface.cost_per_length * thickness;
  if (cost > pellet.penetration_left + kEpsilon) return false;
  pellet.penetration_left -= cost;
  pellet.penetration_scale = std::min(pellet.penetration_scale * surface.damage_scale, kMaxFigure);
  return true;
}

// Nothing if the pellet goes on.
std::optional<PelletStop> StrikeBody(FrameContext& context, Attack& attack, Pellet& pellet,
                                     const PelletPath& path, const HitboxHit& hit, ShotCue& shot) {
  Actor& target = context.actors[hit.slot];
  const HitboxRules& hitbox = HitboxOf(context.rules, target, hit.hitbox);
  const double distance = pellet.travelled + hit.distance;
  const Vec3 point = path.ray.At(hit.distance) - hit.normal * (hit.distance > 0 ? path.radius : 0);
  const HitOutcome outcome =
      attack.Strike(target, {.pellet = pellet.index,
                             .hitbox = &hitbox,
                             .point = point,
                             .normal = hit.normal,
                             .direction = path.ray.direction,
                             .distance = distance,
                             .seen_us = path.TimeAt(hit.distance),
                             .falloff = attack.blow().weapon->falloff.At(distance),
                             .penetration_scale = pellet.penetration_scale});
  AddImpact(shot, point, hit.normal, hitbox.surface, target.id);
  const SurfaceRules* surface = Penetrable(context.rules, *attack.blow().weapon, hitbox.surface);
  if (surface == nullptr || !Pay(pellet, *surface, 0)) {
    return PelletStop{hit.distance, hit.normal, hit, path.ray.direction, outcome.guarded_by};
  }
  pellet.pierced.insert(std::lower_bound(pellet.pierced.begin(), pellet.pierced.end(), target.id),
                        target.id);
  return std::nullopt;
}

// True if the pellet goes on.
bool StrikeWall(const Scene& scene, const WeaponRules& weapon, Pellet& pellet,
                const PelletPath& path, const Wall& wall, ShotCue& shot) {
  const std::string& name = scene.level()->SurfaceOf(wall.primitive);
  const Vec3 point = path.ray.At(wall.distance);
  AddImpact(shot, point - wall.normal * path.radius, wall.normal, name, 0);
  const SurfaceRules* surface = Penetrable(scene.rules(), weapon, name);
  if (surface == nullptr || !Pay(pellet, *surface, wall.thickness)) return false;
  // One at the very end may lie a little past it, where the next step would meet it again.
  const double distance =
      pellet.travelled + wall.distance + (wall.distance == path.length ? ListSlack(path) : 0);
  pellet.paid_until = distance + 4 * (Epsilon(point) + Epsilon({distance, 0, 0}));
  return true;
}

}  // namespace

WallList WallsAhead(const Scene& scene, const WeaponRules& weapon, const Pellet& pellet,
                    const PelletPath& path, WorkBudget& budget) {
  const Level* level = scene.level();
  if (level == nullptr) return {};
  // The epsilon keeps a wall from slipping between one step's end and the next one's start.
  const double range = path.length + Epsilon(path.ray.origin);
  const std::optional<LevelHit> first = level->Sweep(path.ray, range, path.radius);
  if (!first) return {};

  WallList walls;
  if (pellet.paid_until == 0 &&
      Penetrable(scene.rules(), weapon, level->SurfaceOf(first->primitive)) == nullptr) {
    walls.push_back({*first});
  } else {
    // Only the ways in that lie behind can tell which faces ahead are ways out.
    walls = level->ListWalls({path.ray.At(-pellet.travelled), path.ray.direction});
    budget.Charge(WallListCost(walls.size()));
    const double slack = ListSlack(path);
    const double from = std::max(pellet.paid_until, pellet.travelled - slack);
    EraseIf(walls, [&](const Wall& wall) {
      return wall.distance < from || wall.distance > pellet.travelled + range + slack;
    });
    for (Wall& wall : walls) wall.distance -= pellet.travelled;
  }
  for (Wall& wall : walls) wall.distance = std::clamp(wall.distance, 0.0, path.length);
  return walls;
}

std::optional<PelletStop> FollowPellet(FrameContext& context, Attack& attack, Pellet& pellet,
                                       const PelletPath& path, PathContents ahead,
                                       absl::FunctionRef<ShotCue&()> shot) {
  const double blocked = BlockedAfter(pellet);
  std::span<const Wall> walls(ahead.walls.data(), ahead.walls.size());
  context.budget.Charge(kPelletPathCost);
  while (true) {
    PelletStop reached;
    const bool reaches_wall = !walls.empty() && walls.front().distance <= blocked;
    const std::optional<HitboxHit> hit =
        context.scene.FirstStruck(ahead.hits, reaches_wall ? walls.front().distance : blocked);
    if (hit) {
      const std::optional<PelletStop> stop =
          StrikeBody(context, attack, pellet, path, *hit, shot());
      if (stop) return stop;
      reached = {hit->distance, hit->normal};
      const uint32_t id = context.actors[hit->slot].id;
      EraseIf(ahead.hits,
              [&](const HitboxHit& other) { return context.actors[other.slot].id == id; });
    } else if (reaches_wall) {
      const Wall& wall = walls.front();
      const bool goes_on =
          StrikeWall(context.scene, *attack.blow().weapon, pellet, path, wall, shot());
      if (!goes_on) return PelletStop{wall.distance, wall.normal};
      reached = {wall.distance, wall.normal};
      walls = walls.subspan(1);
    } else if (blocked <= path.length) {
      AddImpact(shot(), path.ray.At(blocked), -path.ray.direction, "", 0);
      return PelletStop{blocked, -path.ray.direction};
    } else {
      return std::nullopt;
    }
    // Out of work, it stops in what it has just struck, rather than pass the rest untested.
    if (!context.budget.Charge(PenetrationCost(ahead.hits.size()))) return reached;
  }
}

double BlockedAfter(const Pellet& pellet) {
  return pellet.blocked_at >= 0 ? pellet.blocked_at - pellet.travelled
                                : std::numeric_limits<double>::infinity();
}

}  // namespace hindsight
