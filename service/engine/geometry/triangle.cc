#include "service/engine/geometry/triangle.h"

#include "service/engine/geometry/shape.h"

namespace hindsight {
namespace {

bool LiesOver(const Triangle& triangle, const Vec3& point) {
  const Vec3 normal = AreaNormal(triangle);
  for (int i = 0; i < 3; ++i) {
    const Vec3 edge = triangle[(i + 1) % 3] - triangle[i];
    if (Dot(Cross(edge, point - triangle[i]), normal) < 0) return false;
  }
  return true;
}

}  // namespace

std::optional<RayHit> Cast(const Ray& ray, const Triangle& triangle) {
  // Shear space so that the ray runs along z. A shared corner then lands on the same bits for each
  // of its triangles, and so their edge tests cannot disagree.
  const Vec3 size = Abs(ray.direction);
  const int z = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
  const int x = (z + 1) % 3;
  const int y = (z + 2) % 3;
  const double per_z = 1 / ray.direction[z];
  const auto shear = [&](const Vec3& corner) {
    const Vec3 offset = corner - ray.origin;
    const double depth = offset[z] * per_z;
    return Vec3{offset[x] - ray.direction[x] * depth, offset[y] - ray.direction[y] * depth, depth};
  };
  const Vec3 a = shear(triangle[0]);
  const Vec3 b = shear(triangle[1]);
  const Vec3 c = shear(triangle[2]);
  const double u = c.x * b.y - c.y * b.x;
  const double v = a.x * c.y - a.y * c.x;
  const double w = b.x * a.y - b.y * a.x;
  if ((u < 0 || v < 0 || w < 0) && (u > 0 || v > 0 || w > 0)) return std::nullopt;
  const double sum = u + v + w;
  if (sum == 0) return std::nullopt;
  const double distance = (u * a.z + v * b.z + w * c.z) / sum;
  const std::optional<Vec3> normal = UnitVector(AreaNormal(triangle));
  if (distance <= 0 || !normal) return std::nullopt;
  return RayHit{distance, Dot(*normal, ray.direction) > 0 ? -*normal : *normal};
}

std::optional<RayHit> Sweep(const Ray& ray, double radius, const Triangle& triangle) {
  std::optional<Vec3> normal = UnitVector(AreaNormal(triangle));
  if (!normal) return std::nullopt;
  if (Dot(ray.origin - triangle[0], *normal) < 0) normal = -*normal;
  const double height = Dot(ray.origin - triangle[0], *normal);
  const double descent = -Dot(ray.direction, *normal);
  if (descent > 0) {
    const double distance = std::max(height - radius, 0.0) / descent;
    if (LiesOver(triangle, ray.At(distance))) return RayHit{distance, *normal};
  } else if (height > radius || LiesOver(triangle, ray.origin)) {
    return std::nullopt;
  }
  std::optional<RayHit> best;
  for (int i = 0; i < 3; ++i) {
    const Capsule edge{triangle[i], triangle[(i + 1) % 3], 0};
    std::optional<RayHit> hit = Cast(ray, radius, edge);
    if (hit && hit->distance == 0) {
      hit->normal = RayThrough(NearestOnSegment(edge.a, edge.b, ray.origin), ray.origin).direction;
      if (Dot(hit->normal, ray.direction) >= 0) continue;
    }
    KeepNearer(best, hit);
  }
  return best;
}

}  // namespace hindsight
