#include "service/engine/attacks/pellets.h"

#include <limits>

#include "service/engine/attacks/targets.h"
#include "service/engine/rules/wire.h"

namespace hindsight {
namespace {

// A list of walls has less exact distances than a sweep, most of all at a glancing angle.
double ListSlack(const PelletPath& path) { return 1000 * Hair(path.ray.origin); }

// Null if the pellet cannot pass this surface at any price.
const SurfaceRules* Penetrable(const Rules& rules, const WeaponRules& weapon,
                               const std::string& name) {
  if (weapon.penetration == 0) return nullptr;
  const Index surface = rules.surfaces.names.Find(name);
  return surface != kNone ? &rules.surfaces[surface] : nullptr;
}

bool Pay(Pellet& pellet, const SurfaceRules& surface, double thickness) {
  const double cost = surface.cost + surface.cost_per_length * thickness;
  if (cost > pellet.penetration_left + 1e-6) return false;
  pellet.penetration_left -= cost;
  pellet.penetration_scale = std::min(pellet.penetration_scale * surface.damage_scale, kMaxFigure);
  return true;
}

// Nothing if the pellet goes on.
std::optional<PelletStop> StrikeBody(World& world, Attack& attack, Pellet& pellet,
                                     const PelletPath& path, const PartHit& hit,
                                     v1::CosmeticBatch::Shot& shot) {
  Actor& target = world.state.actors[hit.slot];
  const HitboxRules& hitbox = world.HitboxOf(target, hit.part);
  const double distance = pellet.travelled + hit.distance;
  const Vec3 point = path.ray.At(hit.distance) - hit.normal * (hit.distance > 0 ? path.radius : 0);
  const Landing landing =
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
  const SurfaceRules* surface = Penetrable(world.rules, *attack.blow().weapon, hitbox.surface);
  if (surface == nullptr || !Pay(pellet, *surface, 0)) {
    return PelletStop{hit.distance, hit.normal, hit, path.ray.direction, landing.guarded_by};
  }
  pellet.pierced.insert(std::lower_bound(pellet.pierced.begin(), pellet.pierced.end(), target.id),
                        target.id);
  return std::nullopt;
}

// True if the pellet goes on.
bool StrikeWall(const World& world, const Attack& attack, Pellet& pellet, const PelletPath& path,
                const Wall& wall, v1::CosmeticBatch::Shot& shot) {
  const std::string& name = world.config.level->SurfaceOf(wall.primitive);
  const Vec3 point = path.ray.At(wall.distance);
  AddImpact(shot, point - wall.normal * path.radius, wall.normal, name, 0);
  const SurfaceRules* surface = Penetrable(world.rules, *attack.blow().weapon, name);
  if (surface == nullptr || !Pay(pellet, *surface, wall.thickness)) return false;
  // One at the very end may lie a little past it, where the next step would meet it again.
  const double distance =
      pellet.travelled + wall.distance + (wall.distance == path.length ? ListSlack(path) : 0);
  pellet.paid_until = distance + 4 * (Hair(point) + Hair({distance, 0, 0}));
  return true;
}

}  // namespace

std::span<const Wall> WallsAhead(World& world, const WeaponRules& weapon, const Pellet& pellet,
                                 const PelletPath& path) {
  const Level* level = world.config.level.get();
  if (level == nullptr) return {};
  // The extra hair keeps a wall from slipping between one step's end and the next one's start.
  const double range = path.length + Hair(path.ray.origin);
  const std::optional<LevelHit> first = level->Sweep(path.ray, range, path.radius);
  if (!first) return {};
  std::vector<Wall>& walls = world.scratch.walls;
  if (pellet.paid_until == 0 &&
      Penetrable(world.rules, weapon, level->SurfaceOf(first->primitive)) == nullptr) {
    walls.assign(1, {*first});
  } else {
    // Only the ways in that lie behind can tell which faces ahead are ways out.
    level->ListWalls({path.ray.At(-pellet.travelled), path.ray.direction}, walls);
    world.Spend(1 + walls.size() / 2);
    const double slack = ListSlack(path);
    const double from = std::max(pellet.paid_until, pellet.travelled - slack);
    std::erase_if(walls, [&](const Wall& wall) {
      return wall.distance < from || wall.distance > pellet.travelled + range + slack;
    });
    for (Wall& wall : walls) wall.distance -= pellet.travelled;
  }
  for (Wall& wall : walls) wall.distance = std::clamp(wall.distance, 0.0, path.length);
  return walls;
}

std::optional<PelletStop> FollowPellet(World& world, Attack& attack, Pellet& pellet,
                                       const PelletPath& path, std::span<const Wall> walls,
                                       std::vector<PartHit>& hits,
                                       absl::FunctionRef<v1::CosmeticBatch::Shot&()> shot) {
  const double blocked = BlockedAfter(pellet);
  // The first look has a fixed price, since how many hits RaycastFirst gives depends on the CPU.
  for (uint64_t work = 1; world.Spend(work); work = 1 + hits.size() / 16) {
    const Wall* wall = !walls.empty() && walls.front().distance <= blocked ? walls.data() : nullptr;
    if (const PartHit* first =
            FirstStruck(world, hits, wall != nullptr ? wall->distance : blocked)) {
      const PartHit hit = *first;
      if (auto stop = StrikeBody(world, attack, pellet, path, hit, shot())) return stop;
      const uint32_t id = world.state.actors[hit.slot].id;
      std::erase_if(hits,
                    [&](const PartHit& other) { return world.state.actors[other.slot].id == id; });
    } else if (wall != nullptr) {
      if (!StrikeWall(world, attack, pellet, path, *wall, shot())) {
        return PelletStop{wall->distance, wall->normal};
      }
      walls = walls.subspan(1);
    } else if (blocked <= path.length) {
      AddImpact(shot(), path.ray.At(blocked), -path.ray.direction, "", 0);
      return PelletStop{blocked, -path.ray.direction};
    } else {
      break;
    }
  }
  return std::nullopt;
}

double BlockedAfter(const Pellet& pellet) {
  return pellet.blocked_at >= 0 ? pellet.blocked_at - pellet.travelled
                                : std::numeric_limits<double>::infinity();
}

void AddImpact(v1::CosmeticBatch::Shot& shot, const Vec3& point, const Vec3& normal,
               const std::string& surface, uint32_t actor_id) {
  v1::CosmeticBatch::Impact& impact = *shot.add_impacts();
  ToWire(point, impact.mutable_point());
  ToWire(normal, impact.mutable_normal());
  if (!surface.empty()) impact.set_surface(surface);
  impact.set_actor_id(actor_id);
}

v1::CosmeticBatch::Shot& AddShot(World& world, const Credit& credit, const WeaponRules& weapon,
                                 const Vec3& origin) {
  v1::CosmeticBatch::Shot& shot = *world.cosmetics().add_shots();
  shot.set_command_id(credit.command_id);
  shot.set_shooter_id(credit.actor_id);
  shot.set_cue(weapon.cue);
  ToWire(origin, shot.mutable_origin());
  return shot;
}

}  // namespace hindsight
