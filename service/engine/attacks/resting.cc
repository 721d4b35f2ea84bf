#include "service/engine/attacks/resting.h"

#include "service/engine/attacks/surroundings.h"

namespace hindsight {
namespace {

// The move that gains one length along `up` and stays out of a wall. A wall that leans in by over
// 45 degrees is a ceiling, which nothing slides up.
Vec3 ClimbPast(const Vec3& wall_normal, const Vec3& up) {
  const Vec3 slide = Across(up, wall_normal);
  const double gain = Dot(slide, up);
  constexpr double kSquaredCos45Degrees = 0.5;
  const bool leans_in = Dot(up, wall_normal) < 0;
  return leans_in && gain > kSquaredCos45Degrees ? slide / gain : up;
}

// Moves it with what it lies on. False if it can lie there no longer.
bool RideAlong(const Scene& scene, Projectile& projectile, const ProjectileRules& kind,
               const Actor& obstacle, int64_t from_us) {
  const Attachment& attachment = projectile.attachment;
  const std::optional<Transform> bone =
      BoneOfHitbox(scene, obstacle, attachment.hitbox, projectile.flown_us);
  if (!bone || !InRange(bone->ToParent(attachment.position) / 2)) return false;
  const Vec3 carried = bone->ToParent(attachment.position);
  if (projectile.stuck) {
    projectile.arc_position = carried;
    return true;
  }
  const bool teleported = scene.TeleportsBetween(obstacle, from_us, projectile.flown_us);
  const std::optional<LevelStop> stop =
      teleported ? std::nullopt : StopAtLevel(scene, kind.radius, projectile.arc_position, carried);
  const Vec3 normal = Rotate(bone->rotation, attachment.normal);
  projectile.arc_position = carried;
  if (!stop && IsFloor(kind, normal)) return true;
  projectile.arc_velocity =
      scene.SurfaceVelocity(obstacle, attachment.hitbox, carried, projectile.flown_us);
  if (!stop) return false;
  // Held back by a wall, it still rises and sinks with the surface, or it would be left inside.
  const double rise = Dot(carried - stop->center, normal);
  const Vec3 climb = rise > 0 ? ClimbPast(stop->normal, normal) : normal;
  const Vec3 lifted = stop->center + climb * rise;
  const std::optional<LevelStop> jam = StopAtLevel(scene, kind.radius, stop->center, lifted);
  projectile.arc_position = jam ? jam->center : lifted;
  projectile.arc_velocity = jam ? Vec3{} : climb * Dot(projectile.arc_velocity, normal);
  return false;
}

// A wall that moves off leaves it behind, at the speed that it had while it was held.
void LeaveBehind(const Scene& scene, Projectile& projectile, const Actor& wall, const Vec3& from,
                 int64_t from_us) {
  projectile.arc_velocity =
      scene.SurfaceVelocity(wall, projectile.attachment.hitbox, from, from_us);
  const Vec3 to = from + projectile.arc_velocity * Seconds(projectile.flown_us - from_us);
  if (!InRange(to / 2) || scene.TeleportsBetween(wall, from_us, projectile.flown_us)) return;
  const double radius = KindOf(scene.rules(), projectile).radius;
  const std::optional<LevelStop> stop = StopAtLevel(scene, radius, from, to);
  projectile.arc_position = stop ? stop->center : to;
}

}  // namespace

bool AdvanceResting(const Scene& scene, Projectile& projectile, int64_t until_us,
                    WorkBudget& budget) {
  const Attachment& attachment = projectile.attachment;
  const Actor* obstacle = scene.actors().Find(Credit{attachment.actor_id, attachment.serial});
  const Vec3 from = projectile.arc_position;
  const int64_t from_us = projectile.flown_us;
  projectile.flown_us =
      obstacle != nullptr ? std::clamp(obstacle->ended_us, from_us, until_us) : until_us;
  bool stays = attachment.actor_id == 0;
  if (obstacle != nullptr) {
    stays = RideAlong(scene, projectile, KindOf(scene.rules(), projectile), *obstacle, from_us) &&
            obstacle->ended_us >= until_us;
  }
  if (stays && projectile.wedged) {
    stays = !Surroundings(scene, budget, projectile, projectile.arc_position, until_us).CanFall();
    if (!stays && obstacle != nullptr) LeaveBehind(scene, projectile, *obstacle, from, from_us);
  }
  if (!stays) StartFalling(projectile);
  return stays;
}

Vec3 RestingPlaceAt(const Scene& scene, const Projectile& projectile, int64_t time_us) {
  const Attachment& attachment = projectile.attachment;
  const Actor* support = scene.actors().Find(Credit{attachment.actor_id, attachment.serial});
  const std::optional<Transform> bone =
      support != nullptr ? BoneOfHitbox(scene, *support, attachment.hitbox, time_us) : std::nullopt;
  const Vec3 place = bone ? bone->ToParent(attachment.position) : projectile.arc_position;
  return InRange(place / 2) ? place : projectile.arc_position;
}

void StartFalling(Projectile& projectile) {
  projectile.resting = false;
  projectile.wedged = false;
  projectile.stuck = false;
  projectile.attachment = {};
  projectile.bounces = 0;
  projectile.arc_us = projectile.flown_us;
}

}  // namespace hindsight
