// The solids that hitboxes and blocks are made of, and exact tests against them.
#pragma once

#include <optional>
#include <variant>

#include "service/base/transform.h"

namespace hindsight {

// A sphere is a capsule whose ends coincide.
struct Capsule {
  Vec3 a;
  Vec3 b;
  double radius = 0;
};

struct Box {
  Transform placement;
  Vec3 half_extents;
};

using Shape = std::variant<Capsule, Box>;

// Where a ball of `radius` (0 for a ray) that moves along `ray` first touches the shape. One that
// starts touching hits at distance 0, with the normal facing back along the ray.
std::optional<RayHit> Cast(const Ray& ray, double radius, const Capsule& capsule);
std::optional<RayHit> Cast(const Ray& ray, double radius, const Box& box);
std::optional<RayHit> Cast(const Ray& ray, double radius, const Shape& shape);
// At a box in the space of `carrier`, whose rotation may have any size.
std::optional<RayHit> CastAtCarriedBox(const Ray& ray, const Transform& carrier, const Box& box);

// The stretch of a line that lies inside a box about the origin. `enter` may be negative.
struct BoxCrossing {
  double enter = 0;
  double leave = 0;
  int enter_axis = 0;
};
std::optional<BoxCrossing> CrossBox(const Ray& ray, const Vec3& half_extents);

// The point of the solid that is nearest to `point`, which is `point` itself if that is inside.
Vec3 NearestPoint(const Shape& shape, const Vec3& point);

// How far a point is outside a solid, or negative inside it, and the shortest way out.
struct Clearance {
  double distance = 0;
  Vec3 normal;
};
Clearance ClearanceOf(const Shape& shape, const Vec3& point);

// The point of the segment from `a` to `b` that is nearest to the solid.
Vec3 NearestOnSegment(const Vec3& a, const Vec3& b, const Shape& shape);

// A shape that is given in the space of `transform`, in the space of its parent.
Shape ToParent(const Transform& transform, const Shape& shape);

// About the origin, by a factor above 0.
Shape Scaled(const Shape& shape, double scale);

Capsule EnclosingCapsule(const Shape& shape);

Vec3 CenterOf(const Shape& shape);
double VolumeOf(const Shape& shape);

// About the point of the solid that is farthest along a unit direction.
Vec3 FarthestPoint(const Shape& shape, const Vec3& direction);

// No point of the capsule is further than this from the origin.
inline double Reach(const Capsule& capsule) {
  return std::max(Length(capsule.a), Length(capsule.b)) + capsule.radius;
}

}  // namespace hindsight
