#include "service/engine/level/level.h"

#include <algorithm>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "service/base/hash.h"
#include "service/formats/level_size.h"

namespace hindsight {
namespace {

uint64_t HashOf(const LevelGeometry& geometry) {
  std::vector<uint64_t> names;
  names.reserve(geometry.surfaces.size());
  for (const std::string& name : geometry.surfaces) names.push_back(Hasher().Add(name).value());
  Hasher hasher;
  for (const auto& [shape, surface] : geometry.solids) {
    if (const auto* box = std::get_if<Box>(&shape)) {
      const Quat& q = box->placement.rotation;
      hasher.Add(box->placement.position, q.x, q.y, q.z, q.w, box->half_extents);
    } else {
      const auto& capsule = std::get<Capsule>(shape);
      hasher.Add(capsule.a, capsule.b, capsule.radius);
    }
    hasher.Add(names[surface]);
  }
  for (const auto& [corners, surface] : geometry.faces) {
    for (const float coordinate : corners) hasher.Add(coordinate);
    hasher.Add(names[surface]);
  }
  for (const auto& [heightfield, surface] : geometry.terrains) {
    const HeightGrid& grid = heightfield.grid();
    hasher.Add(grid.origin, grid.column_step, grid.row_step, grid.height_step, grid.columns,
               grid.flip_diagonals);
    for (const float height : grid.heights) hasher.Add(height);
    hasher.Add(names[surface]);
  }
  return hasher.value() | 1;
}

// Boxes, then spheres, then capsules, as a Level message has them. One that is sent on and built
// again then has the same hash.
void SortByKind(std::vector<LevelGeometry::Solid>& solids) {
  const auto kind = [](const LevelGeometry::Solid& solid) {
    const auto* capsule = std::get_if<Capsule>(&solid.shape);
    return capsule == nullptr ? 0 : capsule->a == capsule->b ? 1 : 2;
  };
  std::ranges::stable_sort(solids, {}, kind);
}

void KeepFirst(std::optional<LevelHit>& best, const std::optional<RayHit>& hit, uint32_t primitive,
               double range) {
  if (!hit || hit->distance > range) return;
  if (best && std::pair(best->distance, best->primitive) < std::pair(hit->distance, primitive)) {
    return;
  }
  best = LevelHit{hit->distance, hit->normal, primitive};
}

}  // namespace

Level::Level(LevelGeometry geometry, Bvh bvh)
    : geometry_(std::move(geometry)), bvh_(std::move(bvh)), hash_(HashOf(geometry_)) {
  uint64_t next = listed_count();
  for (const LevelGeometry::Terrain& terrain : geometry_.terrains) {
    terrain_starts_.push_back(static_cast<uint32_t>(next));
    next += terrain.heightfield.triangle_count();
  }
  HINDSIGHT_ASSERT(next <= UINT32_MAX);
}

std::shared_ptr<const Level> Level::Build(LevelGeometry geometry) {
  SortByKind(geometry.solids);
  std::erase_if(geometry.faces, [](const LevelGeometry::Face& face) {
    return AreaNormal(face.triangle()) == Vec3{};
  });
  std::vector<Bounds> items;
  items.reserve(geometry.solids.size() + geometry.faces.size() + geometry.terrains.size());
  for (const LevelGeometry::Solid& solid : geometry.solids) {
    HINDSIGHT_ASSERT(solid.surface < geometry.surfaces.size());
    items.push_back(BoundsOfSolid(solid.shape));
  }
  for (const LevelGeometry::Face& face : geometry.faces) {
    HINDSIGHT_ASSERT(face.surface < geometry.surfaces.size());
    const auto [a, b, c] = face.triangle();
    items.push_back({Min(a, Min(b, c)), Max(a, Max(b, c))});
  }
  for (const LevelGeometry::Terrain& terrain : geometry.terrains) {
    HINDSIGHT_ASSERT(terrain.surface < geometry.surfaces.size());
    items.push_back(terrain.heightfield.bounds());
  }
  return std::shared_ptr<const Level>(new Level(std::move(geometry), Bvh(items)));
}

std::optional<LevelHit> Level::Raycast(const Ray& ray, double range) const {
  std::optional<LevelHit> best;
  const auto range_left = [&] { return best ? best->distance : range; };
  const auto cast = [&](uint32_t primitive) {
    KeepFirst(best,
              IsSolid(primitive) ? CastAtSolid(ray, SolidOf(primitive))
                                 : Cast(ray, TriangleOf(primitive)),
              primitive, range);
    return range_left();
  };
  bvh_.AlongRay(ray, range,
                [&](uint32_t item) { return VisitItem(item, ray, range_left(), 0, cast); });
  return best;
}

std::optional<LevelHit> Level::Sweep(const Ray& ray, double range, double radius) const {
  if (radius == 0) return Raycast(ray, range);
  return SweepPast(ray, range, radius, [](uint32_t /*primitive*/) { return false; });
}

std::optional<LevelHit> Level::SweepPast(const Ray& ray, double range, double radius,
                                         absl::FunctionRef<bool(uint32_t)> passes) const {
  HINDSIGHT_ASSERT(radius > 0);
  std::optional<LevelHit> best;
  const auto sweep = [&](uint32_t primitive) {
    if (!passes(primitive)) {
      KeepFirst(best,
                IsSolid(primitive) ? SweepAtSolid(ray, radius, SolidOf(primitive))
                                   : hindsight::Sweep(ray, radius, TriangleOf(primitive)),
                primitive, range);
    }
    return best ? best->distance : range;
  };
  bvh_.InSphere(ray.At(range / 2), range / 2 + radius,
                [&](uint32_t item) { VisitItem(item, ray, range, radius, sweep); });
  return best;
}

void Level::ForEachNear(const Vec3& point, double radius,
                        absl::FunctionRef<void(uint32_t)> visit) const {
  // A ball that goes nowhere.
  const Ray still{point, {1, 0, 0}};
  bvh_.InSphere(point, radius, [&](uint32_t item) {
    VisitItem(item, still, 0, radius, [&](uint32_t primitive) {
      visit(primitive);
      return 0.0;
    });
  });
}

absl::InlinedVector<Vec3, 8> Level::FrontsAt(const Vec3& point, double gap) const {
  absl::InlinedVector<uint32_t, 8> near;
  ForEachNear(point, gap, [&](uint32_t primitive) { near.push_back(primitive); });
  // The order must not depend on the tree.
  std::sort(near.begin(), near.end());
  absl::InlinedVector<Vec3, 8> fronts;
  for (const uint32_t primitive : near) {
    if (IsSolid(primitive)) {
      const Clearance clearance = ClearanceOf(SolidOf(primitive), point);
      if (std::abs(clearance.distance) <= gap) fronts.push_back(clearance.normal);
      continue;
    }
    const Triangle triangle = TriangleOf(primitive);
    const Vec3 normal = RayThrough({}, AreaNormal(triangle)).direction;
    const std::optional<RayHit> hit = Cast({point + normal * gap, -normal}, triangle);
    if (hit && hit->distance <= 2 * gap) fronts.push_back(normal);
  }
  return fronts;
}

size_t Level::TerrainOf(uint32_t primitive) const {
  HINDSIGHT_ASSERT(primitive >= listed_count() && !terrain_starts_.empty());
  return std::ranges::upper_bound(terrain_starts_, primitive) - terrain_starts_.begin() - 1;
}

Triangle Level::TriangleOf(uint32_t primitive) const {
  HINDSIGHT_ASSERT(!IsSolid(primitive));
  if (primitive < listed_count()) {
    return geometry_.faces[primitive - geometry_.solids.size()].triangle();
  }
  const size_t terrain = TerrainOf(primitive);
  return geometry_.terrains[terrain].heightfield.TriangleAt(primitive - terrain_starts_[terrain]);
}

const std::string& Level::SurfaceOf(uint32_t primitive) const {
  if (IsSolid(primitive)) return geometry_.surfaces[geometry_.solids[primitive].surface];
  if (primitive < listed_count()) {
    return geometry_.surfaces[geometry_.faces[primitive - geometry_.solids.size()].surface];
  }
  return geometry_.surfaces[geometry_.terrains[TerrainOf(primitive)].surface];
}

size_t Level::primitive_count() const {
  size_t count = listed_count();
  for (const LevelGeometry::Terrain& terrain : geometry_.terrains) {
    count += PrimitivesInHeights(terrain.heightfield.grid().heights.size());
  }
  return count;
}

}  // namespace hindsight
