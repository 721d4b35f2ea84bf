#include "service/engine/level/solids.h"

namespace hindsight {
namespace {

// Flush blocks must leave no seam, yet a shot from an actor who stands on one must get away. So a
// solid is larger by its skin to rays from outside, and smaller to those that start on it.
double SkinOf(const Box& box) {
  return Epsilon(Abs(box.placement.position) + box.half_extents) / 8;
}
double SkinOf(const Capsule& capsule) {
  return Epsilon(Max(Abs(capsule.a), Abs(capsule.b)) + Splat(capsule.radius)) / 8;
}

Box Grown(const Box& box, double by) {
  return {box.placement, Max(box.half_extents + Splat(by), {})};
}
Capsule Grown(const Capsule& capsule, double by) {
  return {capsule.a, capsule.b, std::max(capsule.radius + by, 0.0)};
}

template <typename Solid>
std::optional<RayHit> CastAtSkinned(const Ray& ray, const Solid& solid) {
  const double skin = SkinOf(solid);
  const std::optional<RayHit> hit = Cast(ray, 0, Grown(solid, skin));
  if (!hit) return std::nullopt;
  if (hit->distance == 0 && !Cast(ray, 0, Grown(solid, -skin))) return std::nullopt;
  const std::optional<RayHit> exact = Cast(ray, 0, solid);
  return exact ? exact : hit;
}

}  // namespace

Bounds BoundsOfSolid(const Shape& solid) {
  if (const auto* capsule = std::get_if<Capsule>(&solid)) {
    const Vec3 radius = Splat(capsule->radius);
    return {Min(capsule->a, capsule->b) - radius, Max(capsule->a, capsule->b) + radius};
  }
  const auto& [placement, half] = std::get<Box>(solid);
  Vec3 extent;
  for (int axis = 0; axis < 3; ++axis) {
    extent = extent + Abs(Rotate(placement.rotation, AlongAxis(axis, half[axis])));
  }
  return {placement.position - extent, placement.position + extent};
}

std::optional<RayHit> CastAtSolid(const Ray& ray, const Shape& solid) {
  return std::visit([&](const auto& shape) { return CastAtSkinned(ray, shape); }, solid);
}

std::optional<RayHit> SweepAtSolid(const Ray& ray, double radius, const Shape& solid) {
  std::optional<RayHit> hit = Cast(ray, radius, solid);
  if (!hit || hit->distance > 0) return hit;
  const std::optional<Vec3> away = UnitVector(ray.origin - NearestPoint(solid, ray.origin));
  if (!away) return hit;
  if (Dot(*away, ray.direction) >= 0) return std::nullopt;
  return RayHit{0, *away};
}

std::optional<double> ExitFromSolid(const Ray& ray, const Shape& solid) {
  if (const auto* box = std::get_if<Box>(&solid)) {
    const std::optional<BoxCrossing> inside =
        CrossBox(box->placement.ToLocal(ray), Grown(*box, SkinOf(*box)).half_extents);
    return inside ? std::optional(inside->leave) : std::nullopt;
  }
  // The way out is the way in for a ray that comes back from beyond.
  const auto& exact = std::get<Capsule>(solid);
  const Capsule capsule = Grown(exact, SkinOf(exact));
  const double beyond = Dot(capsule.a - ray.origin, ray.direction) +
                        2 * (Distance(capsule.a, capsule.b) + capsule.radius);
  const std::optional<RayHit> back = Cast({ray.At(beyond), -ray.direction}, 0, capsule);
  return back ? std::optional(beyond - back->distance) : std::nullopt;
}

}  // namespace hindsight
