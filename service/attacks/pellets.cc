#include "service/attacks/pellets.h"

#include <limits>

#include "service/attacks/targets.h"
#include "service/rules/wire.h"

namespace hindsight {
namespace {

constexpr double kUnlimited = std::numeric_limits<double>::infinity();

// Null if the pellet cannot pass this surface at any price.
const SurfaceRules* Penetrable(const Rules& rules, const Attack& attack, const std::string& name) {
  if (attack.blow().weapon->penetration == 0) return nullptr;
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

// True if the pellet goes on.
bool StrikeBody(World& world, Attack& attack, Pellet& pellet, const PelletPath& path,
                const PartHit& hit, v1::CosmeticBatch::Shot& shot) {
  Actor& target = world.state.actors[hit.slot];
  const HitboxRules& hitbox = world.HitboxOf(target, hit.part);
  const double distance = pellet.travelled + hit.distance;
  const Vec3 point = path.ray.At(hit.distance) - hit.normal * (hit.distance > 0 ? path.radius : 0);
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
  const SurfaceRules* surface = Penetrable(world.rules, attack, hitbox.surface);
  if (surface == nullptr || !Pay(pellet, *surface, 0)) return false;
  pellet.ignored.insert(std::lower_bound(pellet.ignored.begin(), pellet.ignored.end(), target.id),
                        target.id);
  return true;
}

// True if the pellet goes on.
bool StrikeWall(const World& world, const Attack& attack, Pellet& pellet, const PelletPath& path,
                const LevelHit& wall, v1::CosmeticBatch::Shot& shot) {
  const Level& level = *world.config.level;
  const std::string& name = level.SurfaceOf(wall.primitive);
  AddImpact(shot, path.ray.At(wall.distance) - wall.normal * path.radius, wall.normal, name, 0);
  const SurfaceRules* surface = Penetrable(world.rules, attack, name);
  if (surface == nullptr) return false;
  const double exit = level.ExitDistance(path.ray, wall);
  if (!Pay(pellet, *surface, exit - wall.distance)) return false;
  pellet.inside_until =
      pellet.travelled + exit + Hair(path.ray.At(exit)) + Hair({exit, pellet.travelled, 0});
  return true;
}

}  // namespace

std::optional<LevelHit> NextWall(const World& world, const Pellet& pellet, const PelletPath& path) {
  const double skipped = std::max(pellet.inside_until - pellet.travelled, 0.0);
  if (!world.config.level || skipped > path.length) return std::nullopt;
  // The extra hair keeps a wall from slipping between one step's end and the next one's start.
  const double range = path.length - skipped + Hair(path.ray.origin);
  std::optional<LevelHit> wall =
      world.config.level->Sweep({path.ray.At(skipped), path.ray.direction}, range, path.radius);
  if (wall) wall->distance = std::min(wall->distance + skipped, path.length);
  return wall;
}

std::optional<PelletStop> FollowPellet(World& world, Attack& attack, Pellet& pellet,
                                       const PelletPath& path, std::optional<LevelHit> wall,
                                       std::vector<PartHit>& hits,
                                       absl::FunctionRef<v1::CosmeticBatch::Shot&()> shot) {
  const double blocked = pellet.blocked_at >= 0 ? pellet.blocked_at - pellet.travelled : kUnlimited;
  // The first look has a fixed price, since how many hits RaycastFirst gives depends on the CPU.
  for (uint64_t work = 1; world.Spend(work); work = 1 + hits.size() / 16) {
    if (wall && wall->distance > blocked) wall.reset();
    if (const PartHit* first = FirstStruck(world, hits, wall ? wall->distance : blocked)) {
      const PartHit hit = *first;
      if (!StrikeBody(world, attack, pellet, path, hit, shot())) {
        return PelletStop{hit.distance, hit.normal};
      }
      const uint32_t id = world.state.actors[hit.slot].id;
      std::erase_if(hits,
                    [&](const PartHit& other) { return world.state.actors[other.slot].id == id; });
    } else if (wall) {
      if (!StrikeWall(world, attack, pellet, path, *wall, shot())) {
        return PelletStop{wall->distance, wall->normal};
      }
      wall = NextWall(world, pellet, path);
    } else if (blocked <= path.length) {
      AddImpact(shot(), path.ray.At(blocked), -path.ray.direction, "", 0);
      return PelletStop{blocked, -path.ray.direction};
    } else {
      break;
    }
  }
  return std::nullopt;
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
