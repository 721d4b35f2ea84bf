#include "service/engine/level/level.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "service/base/hash.h"

namespace hindsight {
namespace {

Bounds BoundsOf(const Box& box) {
  Vec3 extent;
  for (int axis = 0; axis < 3; ++axis) {
    extent = extent + Abs(Rotate(box.placement.rotation, AlongAxis(axis, box.half_extents[axis])));
  }
  return {box.placement.position - extent, box.placement.position + extent};
}

uint64_t HashOf(const LevelGeometry& geometry) {
  std::vector<uint64_t> names;
  names.reserve(geometry.surfaces.size());
  for (const std::string& name : geometry.surfaces) names.push_back(Hasher().Add(name).value());
  Hasher hasher;
  for (const auto& [box, surface] : geometry.blocks) {
    const Quat& q = box.placement.rotation;
    hasher.Add(box.placement.position, q.x, q.y, q.z, q.w, box.half_extents, names[surface]);
  }
  for (const auto& [corners, surface] : geometry.faces) {
    for (const float coordinate : corners) hasher.Add(coordinate);
    hasher.Add(names[surface]);
  }
  return hasher.value() | 1;
}

// Flush blocks must leave no seam, yet a shot from an actor who stands on one must get away. So a
// block is a little larger to rays from outside, and a little smaller to those that start on it.
Vec3 SkinOf(const Box& box) {
  return Splat(Epsilon(Abs(box.placement.position) + box.half_extents) / 8);
}

std::optional<RayHit> CastAtBlock(const Ray& ray, const Box& box) {
  const Vec3 skin = SkinOf(box);
  std::optional<RayHit> hit = Cast(ray, 0, Box{box.placement, box.half_extents + skin});
  if (!hit) return std::nullopt;
  if (hit->distance == 0 && !Cast(ray, 0, Box{box.placement, Max(box.half_extents - skin, {})})) {
    return std::nullopt;
  }
  const std::optional<RayHit> exact = Cast(ray, 0, box);
  return exact ? exact : hit;
}

// A ball that starts touching a block is free to move away from it.
std::optional<RayHit> SweepAtBlock(const Ray& ray, double radius, const Box& box) {
  std::optional<RayHit> hit = Cast(ray, radius, box);
  if (!hit || hit->distance > 0) return hit;
  const std::optional<Vec3> away = UnitVector(ray.origin - NearestPoint(box, ray.origin));
  if (!away) return hit;
  if (Dot(*away, ray.direction) >= 0) return std::nullopt;
  return RayHit{0, *away};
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
    : geometry_(std::move(geometry)), bvh_(std::move(bvh)), hash_(HashOf(geometry_)) {}

absl::StatusOr<std::shared_ptr<const Level>> Level::Build(LevelGeometry geometry,
                                                          const std::string& isa) {
  for (const LevelGeometry::Block& block : geometry.blocks) {
    HINDSIGHT_ASSERT(block.surface < geometry.surfaces.size());
  }
  for (const LevelGeometry::Face& face : geometry.faces) {
    HINDSIGHT_ASSERT(face.surface < geometry.surfaces.size());
  }
  std::erase_if(geometry.faces, [](const LevelGeometry::Face& face) {
    return AreaNormal(face.triangle()) == Vec3{};
  });
  std::vector<Bounds> items;
  items.reserve(geometry.blocks.size() + geometry.faces.size());
  for (const LevelGeometry::Block& block : geometry.blocks) items.push_back(BoundsOf(block.box));
  for (const LevelGeometry::Face& face : geometry.faces) {
    const auto [a, b, c] = face.triangle();
    items.push_back({Min(a, Min(b, c)), Max(a, Max(b, c))});
  }
  absl::StatusOr<Bvh> bvh = Bvh::Build(items, isa);
  if (!bvh.ok()) return bvh.status();
  return std::shared_ptr<const Level>(new Level(std::move(geometry), *std::move(bvh)));
}

std::optional<LevelHit> Level::Raycast(const Ray& ray, double range) const {
  std::optional<LevelHit> best;
  bvh_.AlongRay(ray, range, [&](uint32_t primitive) {
    KeepFirst(best,
              IsBlock(primitive) ? CastAtBlock(ray, geometry_.blocks[primitive].box)
                                 : Cast(ray, FaceOf(primitive).triangle()),
              primitive, range);
    return best ? best->distance : range;
  });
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
  bvh_.InSphere(ray.At(range / 2), range / 2 + radius, [&](uint32_t primitive) {
    if (passes(primitive)) return;
    KeepFirst(best,
              IsBlock(primitive) ? SweepAtBlock(ray, radius, geometry_.blocks[primitive].box)
                                 : hindsight::Sweep(ray, radius, FaceOf(primitive).triangle()),
              primitive, range);
  });
  return best;
}

absl::InlinedVector<Vec3, 8> Level::FrontsAt(const Vec3& point, double gap) const {
  absl::InlinedVector<uint32_t, 8> near;
  bvh_.InSphere(point, gap, [&](uint32_t primitive) { near.push_back(primitive); });
  // The order must not depend on the tree.
  std::sort(near.begin(), near.end());
  absl::InlinedVector<Vec3, 8> fronts;
  for (const uint32_t primitive : near) {
    if (IsBlock(primitive)) {
      const Clearance clearance = ClearanceOf(geometry_.blocks[primitive].box, point);
      if (std::abs(clearance.distance) <= gap) fronts.push_back(clearance.normal);
      continue;
    }
    const Triangle triangle = FaceOf(primitive).triangle();
    const Vec3 normal = RayThrough({}, AreaNormal(triangle)).direction;
    const std::optional<RayHit> hit = Cast({point + normal * gap, -normal}, triangle);
    if (hit && hit->distance <= 2 * gap) fronts.push_back(normal);
  }
  return fronts;
}

WallList Level::ListWalls(const Ray& ray) const {
  // A ray through an edge meets both of its triangles. One that is an epsilon aside, by no round
  // figure, meets each surface once.
  const double epsilon = Epsilon(ray.origin);
  constexpr Vec3 kIrregularOffset{0.318310, 0.577216, 0.693147};
  const Ray aside{ray.origin + Across(kIrregularOffset, ray.direction) * epsilon, ray.direction};
  constexpr double kUnlimited = std::numeric_limits<float>::max();
  WallList walls;
  bvh_.AlongRay(ray, kUnlimited, [&](uint32_t primitive) {
    if (IsBlock(primitive)) {
      const std::optional<Wall> wall = CrossBlock(ray, primitive);
      if (wall && CrossBlock(aside, primitive)) walls.push_back(*wall);
    } else if (const std::optional<RayHit> hit = Cast(aside, FaceOf(primitive).triangle())) {
      const bool faces_away = Dot(AreaNormal(FaceOf(primitive).triangle()), ray.direction) > 0;
      walls.push_back({{hit->distance, hit->normal, primitive}, 0, faces_away});
    }
    return kUnlimited;
  });
  // The way in comes before the way out, even where a sheet's two sides differ by a float's
  // rounding.
  const auto order = [&](const Wall& wall) {
    const double delay = wall.faces_away ? RoundingAt(wall, epsilon) : 0;
    return std::pair(wall.distance + delay, wall.primitive);
  };
  std::sort(walls.begin(), walls.end(),
            [&](const Wall& a, const Wall& b) { return order(a) < order(b); });
  const auto same = [](const Wall& a, const Wall& b) { return a.primitive == b.primitive; };
  walls.erase(std::unique(walls.begin(), walls.end(), same), walls.end());
  PairFaces(walls, epsilon);
  return walls;
}

std::optional<Wall> Level::CrossBlock(const Ray& ray, uint32_t primitive) const {
  const Box& box = geometry_.blocks[primitive].box;
  const std::optional<RayHit> hit = CastAtBlock(ray, box);
  if (!hit) return std::nullopt;
  const std::optional<BoxCrossing> inside =
      CrossBox(box.placement.ToLocal(ray), box.half_extents + SkinOf(box));
  return Wall{{hit->distance, hit->normal, primitive},
              inside ? std::max(inside->leave - hit->distance, 0.0) : 0};
}

double Level::RoundingAt(const Wall& face, double epsilon) const {
  constexpr double kFloatRounding = 2e-6;
  const auto [a, b, c] = FaceOf(face.primitive).triangle();
  return kFloatRounding * MaxAbs(Abs(a) + Abs(b) + Abs(c)) + epsilon;
}

// A face that turns away ends the last solid entered through its surface, or else the last entered
// at all, since a wall's two sides may differ. A face with no partner is a sheet.
//
// Where two solids touch, the way into the second comes just before the way out of the first. That
// looks like a sheet with two sides, but for the second's way out, which is still to come.
void Level::PairFaces(WallList& walls, double epsilon) const {
  // By wall: the ways out that come after it, of solids that were entered by then.
  absl::InlinedVector<int, 8> exits_owed(walls.size());
  for (size_t i = walls.size(); i-- > 1;) {
    const int change = walls[i].faces_away ? 1 : IsBlock(walls[i].primitive) ? 0 : -1;
    exits_owed[i - 1] = std::max(exits_owed[i] + change, 0);
  }

  // Sheets that face the ray are never left, and must not make the search long.
  constexpr size_t kMaxOpen = 16;
  absl::InlinedVector<Wall*, kMaxOpen> open;
  size_t kept = 0;
  for (size_t i = 0; i < walls.size(); ++i) {
    const Wall wall = walls[i];
    if (wall.faces_away && !open.empty()) {
      const auto has_its_surface = [&](const Wall* entered) {
        return SurfaceOf(entered->primitive) == SurfaceOf(wall.primitive);
      };
      auto entry = std::find_if(open.rbegin(), open.rend(), has_its_surface);
      if (entry == open.rend()) entry = open.rbegin();
      const bool touches = wall.distance - (*entry)->distance <= RoundingAt(wall, epsilon);
      if (touches && exits_owed[i] > 0) {
        const auto earlier = std::find_if(std::next(entry), open.rend(), has_its_surface);
        if (earlier != open.rend()) entry = earlier;
      }
      (*entry)->thickness = std::max(wall.distance - (*entry)->distance, 0.0);
      open.erase(std::next(entry).base());
      continue;
    }
    Wall& entered = walls[kept];
    entered = wall;
    ++kept;
    if (wall.faces_away || IsBlock(wall.primitive)) continue;
    if (open.size() == kMaxOpen) open.erase(open.begin());
    open.push_back(&entered);
  }
  walls.resize(kept);
}

const std::string& Level::SurfaceOf(uint32_t primitive) const {
  return geometry_.surfaces[IsBlock(primitive) ? geometry_.blocks[primitive].surface
                                               : FaceOf(primitive).surface];
}

}  // namespace hindsight
