#include "service/engine/attacks/surroundings.h"

#include "service/engine/attacks/targets.h"

namespace hindsight {
namespace {

// How far off a surface a projectile starts its next arc.
constexpr double kSkinMeters = 1e-4;
constexpr double kProbeMeters = 0.01;
constexpr double kCosSteepestFloor = 0.7;

}  // namespace

bool IsFloor(const ProjectileRules& kind, const Vec3& normal) {
  return -Dot(kind.acceleration, normal) >= kCosSteepestFloor * Length(kind.acceleration);
}

std::optional<Transform> BoneOfHitbox(const Scene& scene, const Actor& actor, uint32_t hitbox,
                                      int64_t time_us) {
  const std::optional<PosedBody> pose = scene.PoseAt(actor, time_us);
  // A checkpoint can name any hitbox.
  if (!pose || hitbox >= pose->hitbox_count() || pose->Hides(hitbox)) return std::nullopt;
  return pose->HitboxAt(hitbox).bone;
}

double SkinAt(const Scene& scene, const Vec3& point) {
  return kSkinMeters * scene.rules().units_per_meter + Epsilon(point);
}

std::optional<LevelStop> StopAtLevel(const Scene& scene, double radius, const Vec3& from,
                                     const Vec3& to) {
  if (scene.level() == nullptr || from == to) return std::nullopt;
  const Ray move = RayThrough(from, to);
  const std::optional<LevelHit> wall = scene.level()->Sweep(move, Distance(from, to), radius);
  if (!wall) return std::nullopt;
  return LevelStop{move.At(std::max(wall->distance - SkinAt(scene, from), 0.0)), wall->normal};
}

Surroundings::Surroundings(const Scene& scene, WorkBudget& budget, const Projectile& projectile,
                           const Vec3& center, int64_t time_us)
    : scene_(scene),
      budget_(budget),
      projectile_(projectile),
      kind_(KindOf(scene.rules(), projectile)),
      center_(center),
      time_us_(time_us) {}

std::optional<Surroundings::Obstruction> Surroundings::Towards(const Vec3& direction) const {
  const Rules& rules = scene_.rules();
  const double probe = kProbeMeters * rules.units_per_meter;
  budget_.Charge(kFlightStepCost);
  std::optional<Obstruction> nearest;
  if (scene_.level() != nullptr) {
    const std::optional<LevelHit> wall =
        scene_.level()->Sweep({center_, direction}, probe, kind_.radius);
    if (wall) nearest = {wall->distance, wall->normal};
  }
  if (!scene_.actors().has_obstacles()) return nearest;

  const TargetFilter filter(rules, projectile_.credit, rules.weapon(projectile_.weapon),
                            projectile_.pellet.ignored);
  const double reach = kind_.radius + probe;
  SlotList near = scene_.LivesNear(center_, center_, reach, time_us_, time_us_);
  scene_.SortInTieOrder(near);
  for (const Slot slot : near) {
    const Actor& actor = scene_.actors()[slot];
    if (!ArchetypeOf(rules, actor).obstacle || !filter.Admits(actor, time_us_)) continue;
    const std::optional<PosedBody> pose = scene_.PoseAt(actor, time_us_);
    if (!pose || !NearestWithin(*pose, center_, reach, budget_)) continue;
    pose->ForEachHitbox([&](const PosedHitbox& hitbox) {
      const LifeHitbox& pincher = projectile_.pinched_by;
      if (actor.serial == pincher.serial && hitbox.index == pincher.hitbox) return;
      const Clearance clearance = ClearanceOf(hitbox.shape, center_);
      const double closing = -Dot(direction, clearance.normal);
      if (closing <= 0 || clearance.distance < -kDeepestTouchMeters * rules.units_per_meter) return;
      const double distance = std::max(clearance.distance - kind_.radius, 0.0) / closing;
      if (distance >= (nearest ? nearest->distance : probe)) return;
      nearest = {distance,
                 clearance.normal,
                 scene_.SurfaceVelocity(actor, hitbox.index, center_, time_us_),
                 {actor.id, actor.serial, hitbox.index}};
    });
  }
  return nearest;
}

std::optional<Surroundings::Pinch> Surroundings::PinchBy(const Obstruction& surface) const {
  // Jaws that are further from parallel squeeze it out sideways.
  constexpr double kCosWidestJaws = 0.7;
  if (!scene_.actors().has_obstacles() || surface.normal == Vec3{}) return std::nullopt;
  const std::optional<Obstruction> jaw = Towards(surface.normal);
  if (!jaw || -Dot(jaw->normal, surface.normal) < kCosWidestJaws) return std::nullopt;
  const double closing = Dot(surface.velocity - jaw->velocity, surface.normal);
  if (closing < kSlowestPushMetersPerSecond * scene_.rules().units_per_meter) return std::nullopt;
  const auto can_pass = [&](const Obstruction& side) {
    return side.hitbox.actor_id != 0 &&
           (kind_.acceleration == Vec3{} || !IsFloor(kind_, side.normal));
  };
  if (can_pass(surface)) return Pinch{surface, *jaw};
  if (can_pass(*jaw)) return Pinch{*jaw, surface};
  return std::nullopt;
}

bool Surroundings::CanFall() const {
  const std::optional<Vec3> down = UnitVector(kind_.acceleration);
  if (!down) return false;
  // A slide leans away from its walls by this much, so that rounding does not run it into them.
  constexpr double kLean = 1e-3;
  const auto slide = [&](const Vec3& along, const Vec3& away) {
    return Towards(RayThrough({}, along + away * kLean).direction);
  };

  const std::optional<Obstruction> first = Towards(*down);
  if (!first) return true;
  if (IsFloor(kind_, first->normal)) return false;
  const std::optional<Obstruction> second =
      slide(RayThrough({}, Across(*down, first->normal)).direction, first->normal);
  if (!second) return true;
  const Vec3 crease = UnitVector(Cross(first->normal, second->normal)).value_or(Vec3{});
  const double steepness = Dot(crease, *down);
  if (std::abs(steepness) < kCosSteepestFloor) return false;
  return !slide(steepness > 0 ? crease : -crease, first->normal + second->normal);
}

void ReleaseIfClear(const Scene& scene, Projectile& projectile, const Vec3& center) {
  const LifeHitbox& pincher = projectile.pinched_by;
  const Actor* actor = scene.actors().Find(Credit{pincher.actor_id, pincher.serial});
  const std::optional<PosedBody> pose =
      actor != nullptr ? scene.PoseAt(*actor, projectile.flown_us) : std::nullopt;
  // A checkpoint can name any hitbox.
  if (pose && pincher.hitbox < pose->hitbox_count() && !pose->Hides(pincher.hitbox)) {
    const double gap = ClearanceOf(pose->HitboxAt(pincher.hitbox).shape, center).distance -
                       KindOf(scene.rules(), projectile).radius;
    if (gap <= kProbeMeters * scene.rules().units_per_meter) return;
  }
  projectile.pinched_by = {};
}

}  // namespace hindsight
