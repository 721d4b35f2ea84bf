#include "service/engine/geometry/shape.h"

#include <limits>
#include <numbers>

namespace hindsight {
namespace {

// The ray must start outside. Measuring from its closest approach keeps far shots exact.
std::optional<RayHit> CastAtBall(const Ray& ray, const Vec3& center, double radius) {
  const Vec3 offset = ray.origin - center;
  const double approach = -Dot(offset, ray.direction);
  const Vec3 closest = offset + ray.direction * approach;
  const double depth_squared = radius * radius - LengthSquared(closest);
  if (approach < 0 || depth_squared < 0) return std::nullopt;
  const double depth = std::sqrt(depth_squared);
  return RayHit{std::max(approach - depth, 0.0), (closest - ray.direction * depth) * (1 / radius)};
}

std::optional<RayHit> CastAtSharpBox(const Ray& ray, const Vec3& half_extents) {
  const std::optional<BoxCrossing> crossing = CrossBox(ray, half_extents);
  if (!crossing || crossing->leave < 0) return std::nullopt;
  if (crossing->enter <= 0) return RayHit{0, -ray.direction};
  const int axis = crossing->enter_axis;
  return RayHit{crossing->enter, AlongAxis(axis, ray.direction[axis] > 0 ? -1 : 1)};
}

// A box grown by a ball is three slabs and a capsule along each edge.
std::optional<RayHit> CastAtRoundedBox(const Ray& ray, const Vec3& half, double radius) {
  if (!CastAtSharpBox(ray, half + Splat(radius))) return std::nullopt;
  std::optional<RayHit> best;
  for (int axis = 0; axis < 3; ++axis) {
    KeepNearer(best, CastAtSharpBox(ray, half + AlongAxis(axis, radius)));
    const Vec3 along = AlongAxis(axis, half[axis]);
    const Vec3 u = AlongAxis((axis + 1) % 3, half[(axis + 1) % 3]);
    const Vec3 v = AlongAxis((axis + 2) % 3, half[(axis + 2) % 3]);
    for (const Vec3& middle : {u + v, u - v, v - u, -u - v}) {
      KeepNearer(best, Cast(ray, radius, Capsule{middle - along, middle + along, 0}));
    }
  }
  return best;
}

Vec3 NearestToSegment(const Vec3& a, const Vec3& b, const Vec3& other_a, const Vec3& other_b) {
  // Seen along the other segment, that segment is a point. Clamping back and forth then settles
  // the cases where the nearest pair involves an end.
  const Vec3 axis = RayThrough(other_a, other_b).direction;
  const Vec3 start = Across(a - other_a, axis);
  const Vec3 run = Across(b - a, axis);
  const double run_squared = LengthSquared(run);
  const double t = run_squared > 0 ? std::clamp(-Dot(start, run) / run_squared, 0.0, 1.0) : 0;
  return NearestOnSegment(a, b, NearestOnSegment(other_a, other_b, Lerp(a, b, t)));
}

}  // namespace

std::optional<RayHit> Cast(const Ray& ray, double radius, const Capsule& capsule) {
  radius += capsule.radius;
  if (radius <= 0) return std::nullopt;
  const Vec3 offset = ray.origin - capsule.a;
  const Vec3 span = capsule.b - capsule.a;
  const double span_squared = LengthSquared(span);
  // Places along the span count in units of its length squared, which spares a division.
  const double start_along = Dot(offset, span);
  const Vec3 moment = Cross(offset, span);
  const bool in_cylinder = LengthSquared(moment) <= radius * radius * span_squared;
  const bool is_ball = span_squared <= 1e-200;
  double along = start_along;
  if (in_cylinder || is_ball) {
    const Vec3& end = 2 * along < span_squared ? capsule.a : capsule.b;
    if ((!is_ball && along >= 0 && along <= span_squared) ||
        LengthSquared(ray.origin - end) <= radius * radius) {
      return RayHit{0, -ray.direction};
    }
  } else {
    // Meet the endless cylinder. Where that is past an end, only that end's ball can be hit.
    const Vec3 across = Cross(ray.direction, span);
    const double across_squared = LengthSquared(across);
    const double gap = Dot(offset, across);
    const double depth_squared = radius * radius * across_squared - gap * gap;
    const double approach = -Dot(moment, across);
    if (across_squared < 1e-200 || approach < 0 || depth_squared < 0) return std::nullopt;
    const double per_across = 1 / across_squared;
    const double depth = std::sqrt(depth_squared * span_squared);
    const double distance = std::max(approach - depth, 0.0) * per_across;
    along += Dot(ray.direction, span) * distance;
    if (along >= 0 && along <= span_squared) {
      return RayHit{distance, (across * gap - Cross(span, across) * (depth / span_squared)) *
                                  (per_across / radius)};
    }
  }
  return CastAtBall(ray, 2 * along < span_squared ? capsule.a : capsule.b, radius);
}

std::optional<BoxCrossing> CrossBox(const Ray& ray, const Vec3& half_extents) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  BoxCrossing crossing{-kInfinity, kInfinity, 0};
  for (int axis = 0; axis < 3; ++axis) {
    const double start = ray.origin[axis];
    const double rate = ray.direction[axis];
    if (rate == 0) {
      if (std::abs(start) > half_extents[axis]) return std::nullopt;
      continue;
    }
    const double face = std::copysign(half_extents[axis], rate);
    const double enter = (-face - start) / rate;
    if (enter > crossing.enter) {
      crossing.enter = enter;
      crossing.enter_axis = axis;
    }
    crossing.leave = std::min(crossing.leave, (face - start) / rate);
  }
  if (crossing.enter > crossing.leave) return std::nullopt;
  return crossing;
}

std::optional<RayHit> Cast(const Ray& ray, double radius, const Box& box) {
  const Ray local = box.placement.ToLocal(ray);
  std::optional<RayHit> hit = radius > 0 ? CastAtRoundedBox(local, box.half_extents, radius)
                                         : CastAtSharpBox(local, box.half_extents);
  if (hit) hit->normal = Rotate(box.placement.rotation, hit->normal);
  return hit;
}

std::optional<RayHit> CastAtCarriedBox(const Ray& ray, const Transform& carrier, const Box& box) {
  const Transform placed =
      Transform{carrier.position, Normalized(carrier.rotation)} * box.placement;
  return Cast(ray, 0, Box{placed, box.half_extents});
}

std::optional<RayHit> Cast(const Ray& ray, double radius, const Shape& shape) {
  return std::visit([&](const auto& solid) { return Cast(ray, radius, solid); }, shape);
}

Vec3 NearestPoint(const Shape& shape, const Vec3& point) {
  if (const auto* box = std::get_if<Box>(&shape)) {
    const Vec3 local = box->placement.ToLocal(point);
    const Vec3 clamped = Max(-box->half_extents, Min(box->half_extents, local));
    return clamped == local ? point : box->placement.ToParent(clamped);
  }
  const auto& capsule = std::get<Capsule>(shape);
  const Vec3 spine = NearestOnSegment(capsule.a, capsule.b, point);
  const double distance = Distance(spine, point);
  return distance <= capsule.radius ? point : Lerp(spine, point, capsule.radius / distance);
}

Clearance ClearanceOf(const Shape& shape, const Vec3& point) {
  if (const auto* capsule = std::get_if<Capsule>(&shape)) {
    const Vec3 spine = NearestOnSegment(capsule->a, capsule->b, point);
    return {Distance(spine, point) - capsule->radius, RayThrough(spine, point).direction};
  }
  const auto& [placement, half] = std::get<Box>(shape);
  const Vec3 local = placement.ToLocal(point);
  const Vec3 nearest = Max(-half, Min(half, local));
  if (nearest != local) {
    return {Distance(nearest, local),
            Rotate(placement.rotation, RayThrough(nearest, local).direction)};
  }
  const Vec3 past = Abs(local) - half;
  const int axis = past.x >= past.y && past.x >= past.z ? 0 : past.y >= past.z ? 1 : 2;
  return {past[axis], Rotate(placement.rotation, AlongAxis(axis, local[axis] < 0 ? -1 : 1))};
}

Vec3 NearestOnSegment(const Vec3& a, const Vec3& b, const Shape& shape) {
  if (const auto* capsule = std::get_if<Capsule>(&shape)) {
    return NearestToSegment(a, b, capsule->a, capsule->b);
  }
  // Distance to a box is convex along the segment, so bisect on its slope.
  double low = 0;
  double high = 1;
  for (int i = 0; i < 32; ++i) {
    const double middle = (low + high) / 2;
    const Vec3 point = Lerp(a, b, middle);
    (Dot(NearestPoint(shape, point) - point, b - a) > 0 ? low : high) = middle;
  }
  return Lerp(a, b, high);
}

Shape ToParent(const Transform& transform, const Shape& shape) {
  if (const auto* box = std::get_if<Box>(&shape)) {
    return Box{transform * box->placement, box->half_extents};
  }
  const auto& capsule = std::get<Capsule>(shape);
  return Capsule{transform.ToParent(capsule.a), transform.ToParent(capsule.b), capsule.radius};
}

Shape Scaled(const Shape& shape, double scale) {
  if (const auto* capsule = std::get_if<Capsule>(&shape)) {
    return Capsule{capsule->a * scale, capsule->b * scale, capsule->radius * scale};
  }
  const Box& box = std::get<Box>(shape);
  return Box{{box.placement.position * scale, box.placement.rotation}, box.half_extents * scale};
}

Capsule EnclosingCapsule(const Shape& shape) {
  if (const auto* capsule = std::get_if<Capsule>(&shape)) return *capsule;
  const auto& [placement, half] = std::get<Box>(shape);
  const int longest = half.x >= half.y && half.x >= half.z ? 0 : half.y >= half.z ? 1 : 2;
  const Vec3 along = AlongAxis(longest, half[longest]);
  return {placement.ToParent(-along), placement.ToParent(along), Length(half - along)};
}

Vec3 CenterOf(const Shape& shape) {
  if (const auto* box = std::get_if<Box>(&shape)) return box->placement.position;
  const auto& capsule = std::get<Capsule>(shape);
  return (capsule.a + capsule.b) / 2;
}

double VolumeOf(const Shape& shape) {
  if (const auto* box = std::get_if<Box>(&shape)) {
    const Vec3 size = box->half_extents * 2;
    return size.x * size.y * size.z;
  }
  const auto& [a, b, radius] = std::get<Capsule>(shape);
  return std::numbers::pi * radius * radius * (Distance(a, b) + radius * 4 / 3);
}

// The point nearest to somewhere far off. Unlike the exact answer, it is in the middle of a flat
// side that faces that way, and not at one of its corners.
Vec3 FarthestPoint(const Shape& shape, const Vec3& direction) {
  constexpr double kFarInSizes = 16;
  const Capsule spine = EnclosingCapsule(shape);
  const double far = kFarInSizes * (Distance(spine.a, spine.b) + spine.radius);
  return NearestPoint(shape, CenterOf(shape) + direction * far);
}

}  // namespace hindsight
