#include "service/engine/attacks/bounces.h"

#include "service/engine/attacks/targets.h"

namespace hindsight {
namespace {

// One that is wedged in a crack would otherwise rattle there for ever.
constexpr uint32_t kMostBounces = 64;
// One whose centre is further into an obstacle is let out, rather than bounced about inside.
constexpr double kDeepestTouchMeters = 0.01;

// Of a point on an obstacle, over the move that brought it to `time_us`.
Vec3 SurfaceVelocity(const World& world, Slot slot, uint32_t part, const Vec3& point,
                     int64_t time_us) {
  const Track& track = world.history.track(slot);
  if (!track.Covers(time_us - 1)) return {};
  const Stretch stretch = track.StretchAt(time_us - 1);
  const auto bone_at = [&](double blend) {
    return PosedBody(track.body(), stretch, blend).BoneInWorld(track.body().parts()[part].bone);
  };
  const Vec3 local = bone_at(stretch.BlendAt(time_us)).ToLocal(point);
  return (bone_at(1).ToParent(local) - bone_at(0).ToParent(local)) *
         (1e6 / static_cast<double>(stretch.end_us - stretch.begin_us));
}

std::optional<Transform> BoneOfPart(const World& world, const Actor& actor, uint32_t part,
                                    int64_t time_us) {
  const std::optional<PosedBody> pose = world.PoseAt(actor, time_us);
  if (!pose || part >= pose->body().parts().size()) return std::nullopt;
  return pose->BoneInWorld(pose->body().parts()[part].bone);
}

// Up to about 45 degrees. With no gravity, anything is.
bool IsFloor(const ProjectileRules& kind, const Vec3& normal) {
  return -Dot(kind.acceleration, normal) >= 0.7 * Length(kind.acceleration);
}

// How far off a surface a projectile starts its next arc.
double SkinAt(const World& world, const Vec3& point) {
  return 1e-4 * world.rules.units_per_meter + Hair(point);
}

struct LevelStop {
  Vec3 center;
  Vec3 normal;
};

// Where a move is stopped by the level, if it is.
std::optional<LevelStop> StopAtLevel(const World& world, double radius, const Vec3& from,
                                     const Vec3& to) {
  if (!world.config.level || from == to) return std::nullopt;
  const Ray move = RayThrough(from, to);
  const std::optional<LevelHit> wall = world.config.level->Sweep(move, Distance(from, to), radius);
  if (!wall) return std::nullopt;
  return LevelStop{move.At(std::max(wall->distance - SkinAt(world, from), 0.0)), wall->normal};
}

// The move that gains one length along `up` and stays out of a wall. A wall that leans in by over
// 45 degrees is a ceiling, which nothing slides up.
Vec3 ClimbPast(const Vec3& wall_normal, const Vec3& up) {
  const Vec3 slide = Across(up, wall_normal);
  const double gain = Dot(slide, up);
  return Dot(up, wall_normal) < 0 && gain > 0.5 ? slide / gain : up;
}

std::optional<Clearance> GapTo(const World& world, const PartHit& part, const Vec3& center,
                               double radius, int64_t time_us) {
  const std::optional<PosedBody> pose = world.PoseAt(world.state.actors[part.slot], time_us);
  if (!pose) return std::nullopt;
  const Clearance clearance = ClearanceOf(pose->PartInWorld(part.part), center);
  return Clearance{clearance.distance - radius, clearance.normal};
}

// Backing up along the path, which is known to be clear, cannot push it through another wall. Where
// the surface moves, at `carried`, that is the path as the surface sees it.
Vec3 JustOff(const World& world, const PelletPath& path, const PelletStop& impact,
             const Vec3& carried, int64_t time_us) {
  const double skin = SkinAt(world, path.ray.origin);
  const Vec3 backed = path.ray.At(std::max(impact.distance - skin, 0.0));
  if (!impact.body) return backed;
  Vec3 clear = backed;
  if (carried != Vec3{} && path.us_per_length > 0) {
    const double closing_per_us = Length(path.ray.direction / path.us_per_length - carried / 1e6);
    const double met_us = impact.distance * path.us_per_length;
    const double clear_us = closing_per_us * met_us > skin ? met_us - skin / closing_per_us : 0;
    clear = path.ray.At(clear_us / path.us_per_length) +
            carried * ((static_cast<double>(time_us - path.start_us) - clear_us) / 1e6);
  }
  // A surface that turns does not keep to one velocity, and the ball may have begun inside it.
  if (const auto gap = GapTo(world, *impact.body, clear, path.radius, time_us);
      gap && gap->distance <= 0) {
    clear = clear + gap->normal * (skin - gap->distance);
  }
  if (!InRange(clear / 2)) return backed;
  const std::optional<LevelStop> stop = StopAtLevel(world, path.radius, backed, clear);
  return stop ? stop->center : clear;
}

// Moves it with what it lies on. False if it can lie there no longer.
bool Ride(const World& world, Projectile& projectile, const ProjectileRules& kind,
          const Actor& obstacle, int64_t from_us) {
  const Perch& perch = projectile.perch;
  const std::optional<Transform> bone =
      BoneOfPart(world, obstacle, perch.part, projectile.flown_us);
  if (!bone || !InRange(bone->ToParent(perch.position) / 2)) return false;
  const Vec3 carried = bone->ToParent(perch.position);
  const bool jumped =
      world.history.track(world.SlotOf(obstacle)).JumpsAfter(from_us, projectile.flown_us);
  const std::optional<LevelStop> stop =
      jumped ? std::nullopt : StopAtLevel(world, kind.radius, projectile.arc_position, carried);
  const Vec3 normal = Rotate(bone->rotation, perch.normal);
  projectile.arc_position = carried;
  if (!stop && IsFloor(kind, normal)) return true;
  projectile.arc_velocity =
      SurfaceVelocity(world, world.SlotOf(obstacle), perch.part, carried, projectile.flown_us);
  if (!stop) return false;
  // Held back by a wall, it still rises and sinks with the surface, or it would be left inside.
  const double rise = Dot(carried - stop->center, normal);
  const Vec3 climb = rise > 0 ? ClimbPast(stop->normal, normal) : normal;
  const Vec3 lifted = stop->center + climb * rise;
  const std::optional<LevelStop> jam = StopAtLevel(world, kind.radius, stop->center, lifted);
  projectile.arc_position = jam ? jam->center : lifted;
  projectile.arc_velocity = jam ? Vec3{} : climb * Dot(projectile.arc_velocity, normal);
  return false;
}

}  // namespace

std::optional<Vec3> NormalIfPressing(const World& world, const PelletPath& path,
                                     const PartHit& touch) {
  const Vec3 center = path.ray.At(touch.distance);
  const int64_t time_us = path.TimeAt(touch.distance);
  const std::optional<Clearance> gap = GapTo(world, touch, center, /*radius=*/0, time_us);
  if (!gap || gap->distance < -kDeepestTouchMeters * world.rules.units_per_meter)
    return std::nullopt;
  const Vec3 velocity =
      path.us_per_length > 0 ? path.ray.direction * (1e6 / path.us_per_length) : Vec3{};
  const Vec3 carried = SurfaceVelocity(world, touch.slot, touch.part, center, time_us);
  return Dot(velocity - carried, gap->normal) < 0 ? std::optional(gap->normal) : std::nullopt;
}

void Bounce(const World& world, Projectile& projectile, const ProjectileRules& kind,
            const PelletPath& path, const PelletStop& impact, int64_t time_us) {
  const ProjectileRules::Bounce bounce = kind.bounce.value_or(ProjectileRules::Bounce{});
  const Vec3& normal = impact.normal;
  const Vec3 carried = impact.body ? SurfaceVelocity(world, impact.body->slot, impact.body->part,
                                                     path.ray.At(impact.distance), time_us)
                                   : Vec3{};
  const Vec3 position = JustOff(world, path, impact, carried, time_us);
  const double seconds = static_cast<double>(time_us - projectile.arc_us) / 1e6;
  const Vec3 incoming = projectile.arc_velocity + kind.acceleration * seconds - carried;
  const Vec3 along = Across(incoming, normal) * (1 - bounce.friction);
  const double away = std::max(-Dot(incoming, normal), 0.0) * bounce.restitution;
  const bool on_floor = IsFloor(kind, normal);
  // The game's own level gives no normal to rebound by.
  projectile.resting = ++projectile.bounces >= kMostBounces || normal == Vec3{} ||
                       (on_floor && Length(along + normal * away) < bounce.rest_speed);
  projectile.flown_us = projectile.arc_us = time_us;
  projectile.arc_position = position;
  // It always leaves fast enough to stay off the surface for a step, so it rolls in small hops, and
  // to keep clear of a moving wall, which may turn or gather speed.
  const double hop = -Dot(kind.acceleration, normal) * (kFlightStepUs / 1e6);
  const double lead = !on_floor && carried != Vec3{} ? bounce.rest_speed : 0;
  projectile.arc_velocity =
      projectile.resting ? Vec3{} : carried + along + normal * std::max({away, hop, lead});
  // The game traced only the first arc.
  projectile.pellet.blocked_at = -1;
  if (!projectile.resting || !impact.body) return;
  const Actor& obstacle = world.state.actors[impact.body->slot];
  if (const auto bone = BoneOfPart(world, obstacle, impact.body->part, time_us)) {
    // Wedged between walls, it is held as if by a level floor.
    const Vec3 support = on_floor ? normal : RayThrough(kind.acceleration, {}).direction;
    projectile.perch = {obstacle.id, obstacle.serial, impact.body->part, bone->ToLocal(position),
                        bone->ToLocal(Ray{position, support}).direction};
  }
}

bool Rest(World& world, Projectile& projectile, const ProjectileRules& kind, int64_t until_us) {
  const Actor* obstacle = world.Find(Credit{projectile.perch.actor_id, projectile.perch.serial});
  const int64_t from_us = projectile.flown_us;
  projectile.flown_us =
      obstacle != nullptr ? std::clamp(obstacle->ended_us, from_us, until_us) : until_us;
  if (projectile.perch.actor_id == 0 ||
      (obstacle != nullptr && Ride(world, projectile, kind, *obstacle, from_us) &&
       obstacle->ended_us >= until_us)) {
    return true;
  }
  projectile.resting = false;
  projectile.perch = {};
  projectile.bounces = 0;
  projectile.arc_us = projectile.flown_us;
  return false;
}

}  // namespace hindsight
