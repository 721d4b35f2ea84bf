#include "service/engine/attacks/bounces.h"

#include "service/engine/attacks/resting.h"
#include "service/engine/attacks/surroundings.h"

namespace hindsight {
namespace {

// From this bounce on it no longer rebounds, or it could rattle in a narrow place for ever.
constexpr uint32_t kLastRebound = 64;

// Of the point that a hit is at, as its obstacle carries it along.
Vec3 VelocityOfHit(const Scene& scene, const HitboxHit& hit, const Vec3& point, int64_t time_us) {
  return scene.SurfaceVelocity(scene.actors()[hit.slot], hit.hitbox, point, time_us);
}

std::optional<Clearance> GapTo(const Scene& scene, const HitboxHit& hit, const Vec3& center,
                               double radius, int64_t time_us) {
  const std::optional<PosedBody> pose = scene.PoseAt(scene.actors()[hit.slot], time_us);
  if (!pose) return std::nullopt;
  const Clearance clearance = ClearanceOf(pose->HitboxAt(hit.hitbox).shape, center);
  return Clearance{clearance.distance - radius, clearance.normal};
}

// Backing up along the path, which is known to be clear, cannot push it through another wall. Where
// the surface moves, at `carried`, that is the path as the surface sees it.
Vec3 PositionOffSurface(const Scene& scene, const PelletPath& path, const PelletStop& impact,
                        const Vec3& carried, int64_t time_us) {
  const double skin = SkinAt(scene, path.ray.origin);
  const Vec3 backed = path.ray.At(std::max(impact.distance - skin, 0.0));
  if (!impact.body) return backed;
  Vec3 clear = backed;
  if (carried != Vec3{} && path.us_per_length > 0) {
    const double closing_per_us =
        Length(path.ray.direction / path.us_per_length - carried / kUsPerSecond);
    const double met_us = impact.distance * path.us_per_length;
    const double clear_us = closing_per_us * met_us > skin ? met_us - skin / closing_per_us : 0;
    clear = path.ray.At(clear_us / path.us_per_length) +
            carried * ((static_cast<double>(time_us - path.start_us) - clear_us) / kUsPerSecond);
  }
  // A surface that rotates does not keep to one velocity, and the ball may have begun inside it.
  if (const auto gap = GapTo(scene, *impact.body, clear, path.radius, time_us);
      gap && gap->distance <= 0) {
    clear = clear + gap->normal * (skin - gap->distance);
  }
  if (!InRange(clear / 2)) return backed;
  const std::optional<LevelStop> stop = StopAtLevel(scene, path.radius, backed, clear);
  return stop ? stop->center : clear;
}

LifeHitbox LifeHitboxOf(const Scene& scene, const std::optional<HitboxHit>& hit) {
  if (!hit) return {};
  const Actor& actor = scene.actors()[hit->slot];
  return {actor.id, actor.serial, hit->hitbox};
}

// It always leaves fast enough to stay off the surface for a step, so it rolls in small hops, and
// to keep clear of a moving wall, which may rotate or gather speed.
double LeastSpeedOff(const Rules& rules, const ProjectileRules& kind, const Vec3& normal,
                     const Vec3& carried) {
  const double hop = -Dot(kind.acceleration, normal) * (kFlightStepUs / kUsPerSecond);
  const bool is_moving_wall =
      !IsFloor(kind, normal) &&
      Length(carried) >= kSlowestPushMetersPerSecond * rules.units_per_meter;
  return std::max(hop, is_moving_wall ? kind.bounce.rest_speed : 0);
}

// A wall knocks a resting grenade off its floor for a moment. It would otherwise stop again at
// once, and a slow door would push it hundreds of times a second.
Vec3 KickOffFloor(const Projectile& projectile, const ProjectileRules& kind, const Vec3& normal) {
  constexpr double kAirborneSeconds = 0.1;
  if (!projectile.resting || IsFloor(kind, normal)) return {};
  return Across(kind.acceleration, normal) * (-kAirborneSeconds / 2);
}

// One that is pushed as soon as it has stopped has not rested, and goes on counting.
void CountBounce(Projectile& projectile, int64_t time_us) {
  constexpr int64_t kShortestRestUs = 1000;
  const bool has_rested = projectile.resting && time_us - projectile.arc_us >= kShortestRestUs;
  projectile.bounces = has_rested ? 1 : std::min(projectile.bounces, kMaxBounces) + 1;
}

void Attach(const Scene& scene, Projectile& projectile, const HitboxHit& hit, const Vec3& support) {
  const Actor& actor = scene.actors()[hit.slot];
  const Vec3& position = projectile.arc_position;
  if (const auto bone = BoneOfHitbox(scene, actor, hit.hitbox, projectile.arc_us)) {
    projectile.attachment = {actor.id, actor.serial, hit.hitbox, bone->ToLocal(position),
                             bone->ToLocal(Ray{position, support}).direction};
  }
}

// Starts an arc there, and leaves its velocity to the caller. Returns the surface's velocity.
Vec3 StartAtSurface(const Scene& scene, Projectile& projectile, const Collision& collision) {
  const auto& [path, impact, time_us, velocity] = collision;
  const Vec3 carried =
      impact.body ? VelocityOfHit(scene, *impact.body, path.ray.At(impact.distance), time_us)
                  : Vec3{};
  projectile.flown_us = time_us;
  projectile.arc_us = time_us;
  projectile.arc_position = PositionOffSurface(scene, path, impact, carried, time_us);
  projectile.attachment = {};
  // The game traced only the first arc.
  projectile.pellet.blocked_at = -1;
  return carried;
}

}  // namespace

std::optional<Vec3> NormalIfPressing(const Scene& scene, const PelletPath& path,
                                     const HitboxHit& touch) {
  const Vec3 center = path.ray.At(touch.distance);
  const int64_t time_us = path.TimeAt(touch.distance);
  const std::optional<Clearance> gap = GapTo(scene, touch, center, /*radius=*/0, time_us);
  if (!gap || gap->distance < -kDeepestTouchMeters * scene.rules().units_per_meter) {
    return std::nullopt;
  }
  const Vec3 velocity =
      path.us_per_length > 0 ? path.ray.direction * (kUsPerSecond / path.us_per_length) : Vec3{};
  const Vec3 carried = VelocityOfHit(scene, touch, center, time_us);
  return Dot(velocity - carried, gap->normal) < 0 ? std::optional(gap->normal) : std::nullopt;
}

void Bounce(const Scene& scene, Projectile& projectile, const Collision& collision,
            WorkBudget& budget) {
  const auto& [path, impact, time_us, velocity] = collision;
  const ProjectileRules& kind = KindOf(scene.rules(), projectile);
  const ProjectileRules::Bounce& bounce = kind.bounce;
  const Vec3& normal = impact.normal;
  CountBounce(projectile, time_us);
  const Vec3 carried = StartAtSurface(scene, projectile, collision);

  const bool is_spent = projectile.bounces >= kLastRebound;
  const Vec3 incoming = velocity - carried;
  const Vec3 along =
      Across(incoming, normal) * (1 - bounce.friction) + KickOffFloor(projectile, kind, normal);
  const double away = is_spent ? 0 : std::max(-Dot(incoming, normal), 0.0) * bounce.restitution;
  // The game's own level gives no normal to rebound by.
  const bool on_floor = normal == Vec3{} || IsFloor(kind, normal);
  const Surroundings around(scene, budget, projectile, projectile.arc_position, time_us);
  if (const auto pinch = around.PinchBy({0, normal, carried, LifeHitboxOf(scene, impact.body)})) {
    projectile.pinched_by = pinch->passed.hitbox;
    if (pinch->passed.normal == normal) {
      projectile.resting = false;
      projectile.wedged = false;
      projectile.arc_velocity =
          Across(carried, normal) + along + normal * Dot(pinch->kept.velocity, normal);
      if (projectile.bounces < kMaxBounces) return;
    }
  }

  const bool is_slow = normal == Vec3{} || Length(along + normal * away) < bounce.rest_speed;
  projectile.wedged =
      !on_floor && is_spent && (projectile.bounces >= kMaxBounces || !around.CanFall());
  projectile.resting = projectile.wedged || (on_floor && (is_slow || is_spent));
  if (projectile.resting) {
    projectile.arc_velocity = {};
    // In a crack, it is held as if by a level floor.
    const Vec3 support = on_floor ? normal : RayThrough(kind.acceleration, {}).direction;
    if (impact.body) Attach(scene, projectile, *impact.body, support);
  } else {
    projectile.arc_velocity =
        carried + along +
        normal * std::max(away, LeastSpeedOff(scene.rules(), kind, normal, carried));
  }
}

void Stick(const Scene& scene, Projectile& projectile, const Collision& collision) {
  StartAtSurface(scene, projectile, collision);
  projectile.arc_velocity = {};
  projectile.resting = true;
  projectile.stuck = true;
  projectile.wedged = false;
  const PelletStop& impact = collision.impact;
  if (impact.body) Attach(scene, projectile, *impact.body, impact.normal);
}

void CarryToStartOfArc(const Scene& scene, Projectile& projectile, const HitboxHit& hit,
                       int64_t met_us) {
  const ProjectileRules& kind = KindOf(scene.rules(), projectile);
  const Actor& obstacle = scene.actors()[hit.slot];
  const std::optional<Transform> then = BoneOfHitbox(scene, obstacle, hit.hitbox, met_us);
  const std::optional<Transform> now = BoneOfHitbox(scene, obstacle, hit.hitbox, projectile.arc_us);
  if (!then || !now) return;
  const Transform move = *now * Inverse(*then);
  const Vec3 normal = Rotate(move.rotation, hit.normal);
  const Vec3& from = projectile.arc_position;
  const Vec3 to = from + normal * (Dot(move.ToParent(from) - from, normal) + SkinAt(scene, from));
  if (!InRange(to / 2)) return;
  const std::optional<LevelStop> stop = StopAtLevel(scene, kind.radius, from, to);
  projectile.arc_position = stop ? stop->center : to;

  const Vec3 carried = VelocityOfHit(scene, hit, projectile.arc_position, projectile.arc_us);
  const double leaving = Dot(projectile.arc_velocity - carried, normal);
  const double lacking =
      std::max(LeastSpeedOff(scene.rules(), kind, normal, carried) - leaving, 0.0);
  projectile.arc_velocity =
      projectile.arc_velocity + normal * lacking + KickOffFloor(projectile, kind, normal);
  projectile.flown_us = projectile.arc_us;
  StartFalling(projectile);
}

}  // namespace hindsight
