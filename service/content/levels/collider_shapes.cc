#include "service/content/levels/collider_shapes.h"

#include <algorithm>
#include <cmath>

#include "service/base/portable_math.h"
#include "service/engine/geometry/convex_hull.h"

namespace hindsight {
namespace {

// The flats lie about a thousandth of the radius inside the true circle.
constexpr int kSides = 64;
// A node's transform is only good to single precision.
constexpr double kTransformTolerance = 1e-5;

bool HasRightAngles(const Affine& placement) {
  for (int i = 0; i < 3; ++i) {
    const Vec3& a = placement.axes[i];
    const Vec3& b = placement.axes[(i + 1) % 3];
    if (!(std::abs(Dot(a, b)) < kTransformTolerance * Length(a) * Length(b))) return false;
  }
  return true;
}

bool ScalesEvenly(const Affine& placement) {
  const auto& [x, y, z] = placement.axes;
  const auto [least, most] = std::minmax({Length(x), Length(y), Length(z)});
  return HasRightAngles(placement) && most - least <= kTransformTolerance * most;
}

void AddRing(double height, double radius, std::vector<Vertex>& points) {
  for (int side = 0; side < kSides; ++side) {
    const SinCos angle = SinCosOf(Radians(360.0 * side / kSides));
    points.push_back({static_cast<float>(radius * angle.cos), static_cast<float>(height),
                      static_cast<float>(radius * angle.sin)});
  }
}

void AddBall(double height, double radius, std::vector<Vertex>& points) {
  constexpr int kBands = kSides / 4;
  for (int ring = 0; ring <= kBands; ++ring) {
    const SinCos angle = SinCosOf(Radians(180.0 * ring / kBands));
    AddRing(height + radius * angle.cos, radius * angle.sin, points);
  }
}

}  // namespace

std::optional<std::variant<Affine, Capsule>> AsSolid(const GltfCollider& collider) {
  if (collider.kind == GltfCollider::Kind::kBox) {
    Affine box = collider.placement;
    for (int i = 0; i < 3; ++i) box.axes[i] = box.axes[i] * collider.half_extents[i];
    if (HasRightAngles(box)) return box;
  }
  if (collider.kind == GltfCollider::Kind::kCapsule && collider.top_radius > 0 &&
      collider.top_radius == collider.bottom_radius && ScalesEvenly(collider.placement)) {
    return Capsule{collider.placement.ToParent({0, -collider.half_height, 0}),
                   collider.placement.ToParent({0, collider.half_height, 0}),
                   collider.top_radius * Length(collider.placement.axes[0])};
  }
  return std::nullopt;
}

std::vector<Vertex> OutlineOf(const GltfCollider& collider) {
  std::vector<Vertex> points;
  if (collider.kind == GltfCollider::Kind::kBox) {
    for (int corner = 0; corner < 8; ++corner) {
      Vertex& point = points.emplace_back();
      for (int axis = 0; axis < 3; ++axis) {
        const auto half = static_cast<float>(collider.half_extents[axis]);
        point[axis] = (corner >> axis) % 2 == 0 ? -half : half;
      }
    }
    return points;
  }
  const auto add_end = collider.kind == GltfCollider::Kind::kCylinder ? AddRing : AddBall;
  add_end(-collider.half_height, collider.bottom_radius, points);
  add_end(collider.half_height, collider.top_radius, points);
  return points;
}

absl::StatusOr<IndexedMesh> HullAround(std::vector<Vertex> points) {
  if (!std::ranges::all_of(points, [](const Vertex& point) { return InRange(ToVec3(point)); })) {
    return absl::InvalidArgumentError("has a vertex that is not finite, or is beyond 1e9");
  }
  std::sort(points.begin(), points.end());
  points.erase(std::unique(points.begin(), points.end()), points.end());
  if (points.size() > kMaxHullPoints) {
    return absl::InvalidArgumentError(
        absl::StrCat("has over ", kMaxHullPoints, " points; simplify it, or make it concave"));
  }
  std::vector<Vec3> widened(points.size());
  std::ranges::transform(points, widened.begin(), ToVec3);
  IndexedMesh mesh{.vertices = std::move(points)};
  for (const auto& corners : ConvexHull(widened)) mesh.faces.push_back({corners});
  return mesh;
}

}  // namespace hindsight
