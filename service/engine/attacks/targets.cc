#include "service/engine/attacks/targets.h"

namespace hindsight {

std::optional<NearestHitbox> NearestWithin(const PosedBody& pose, const Vec3& point, double radius,
                                           WorkBudget& budget) {
  if (Distance(pose.root().position, point) > pose.reach() + radius) return std::nullopt;
  if (!budget.Charge(PosedBodyCost(pose.hitbox_count()))) return std::nullopt;
  const std::optional<NearestHitbox> nearest = pose.NearestTo(point);
  return nearest && nearest->distance <= radius ? nearest : std::nullopt;
}

std::optional<Vec3> Sight::Reach(const Vec3& from, const Vec3& to, const Actor* looked_at) const {
  const Level* level = scene_.level();
  const bool has_obstacles = scene_.actors().has_obstacles();
  const double margin = Epsilon(from) + Epsilon(to);
  const double range = Distance(from, to) - 2 * margin;
  if (range <= 0 || (level == nullptr && !has_obstacles)) return to;
  budget_.Charge(kSightLineCost);

  Ray ray = RayThrough(from, to);
  ray.origin = ray.At(margin);
  const std::optional<LevelHit> wall =
      level != nullptr ? level->Raycast(ray, range + 2 * margin) : std::nullopt;
  if (wall && wall->distance <= range) return std::nullopt;
  const Vec3 reached = wall ? ray.At(wall->distance - margin) : to;
  if (!has_obstacles) return reached;

  const auto blocks = [&](const Actor& actor) {
    return &actor != looked_at && ArchetypeOf(scene_.rules(), actor).obstacle &&
           filter_.Admits(actor, time_us_);
  };
  if (!scene_.RaycastFirst(ray, range, time_us_, blocks, budget_).empty()) return std::nullopt;
  return reached;
}

bool Sight::SeesAnyHitbox(const Vec3& eye, const Actor& actor, const PosedBody& pose) const {
  return pose.AnyHitbox(
      [&](const PosedHitbox& hitbox) { return SeesShape(eye, actor, hitbox.shape); });
}

bool Sight::SeesShape(const Vec3& eye, const Actor& actor, const Shape& shape) const {
  const Capsule spine = EnclosingCapsule(shape);
  const Vec3 middle = (spine.a + spine.b) / 2;
  for (const Vec3& point : {NearestPoint(shape, eye), middle, spine.a, spine.b}) {
    if (IsClear(eye, point, &actor)) return true;
  }

  // Then its outline, which is all that shows over or around cover. The point of the shape that is
  // nearest to somewhere far off is about its farthest in that direction.
  constexpr double kFarInSizes = 16;
  // A little inside, so that cover which is flush with it hides it.
  constexpr double kShareOfWayOut = 0.95;
  const Vec3 view = RayThrough(eye, middle).direction;
  const Vec3 any_side = RayThrough({}, Cross(view, {view.z, -view.x, view.y})).direction;
  const Vec3 side = UnitVector(Cross(view, scene_.rules().up)).value_or(any_side);
  const Vec3 top = Cross(side, view);
  const double far = kFarInSizes * (Distance(spine.a, spine.b) + spine.radius);
  for (const Vec3& outwards : {top, side, -side, -top}) {
    const Vec3 edge = NearestPoint(shape, middle + outwards * far);
    if (IsClear(eye, Lerp(middle, edge, kShareOfWayOut), &actor)) return true;
  }
  return false;
}

}  // namespace hindsight
