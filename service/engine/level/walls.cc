// Level::ListWalls, which pairs each way into a wall with its way out.
#include <algorithm>
#include <limits>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "service/engine/level/level.h"

namespace hindsight {

WallList Level::ListWalls(const Ray& ray) const {
  // A ray through an edge meets both of its triangles. One that is an epsilon aside, by no round
  // figure, meets each surface once.
  const double epsilon = Epsilon(ray.origin);
  constexpr Vec3 kIrregularOffset{0.318310, 0.577216, 0.693147};
  const Ray aside{ray.origin + Across(kIrregularOffset, ray.direction) * epsilon, ray.direction};
  constexpr double kUnlimited = std::numeric_limits<float>::max();
  WallList walls;
  const auto add_wall = [&](uint32_t primitive) {
    if (IsSolid(primitive)) {
      const std::optional<Wall> wall = CrossSolid(ray, primitive);
      if (wall && CrossSolid(aside, primitive)) walls.push_back(*wall);
      return kUnlimited;
    }
    const Triangle triangle = TriangleOf(primitive);
    if (const std::optional<RayHit> hit = Cast(aside, triangle)) {
      const bool faces_away = Dot(AreaNormal(triangle), ray.direction) > 0;
      walls.push_back({{hit->distance, hit->normal, primitive}, 0, faces_away});
    }
    return kUnlimited;
  };
  bvh_.AlongRay(ray, kUnlimited,
                [&](uint32_t item) { return VisitItem(item, aside, kUnlimited, 0, add_wall); });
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

std::optional<Wall> Level::CrossSolid(const Ray& ray, uint32_t primitive) const {
  const std::optional<RayHit> hit = CastAtSolid(ray, SolidOf(primitive));
  if (!hit) return std::nullopt;
  const double exit = ExitFromSolid(ray, SolidOf(primitive)).value_or(hit->distance);
  return Wall{{hit->distance, hit->normal, primitive}, std::max(exit - hit->distance, 0.0)};
}

double Level::RoundingAt(const Wall& face, double epsilon) const {
  constexpr double kFloatRounding = 2e-6;
  const auto [a, b, c] = TriangleOf(face.primitive);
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
    const int change = walls[i].faces_away ? 1 : IsSolid(walls[i].primitive) ? 0 : -1;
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
    if (wall.faces_away || IsSolid(wall.primitive)) continue;
    if (open.size() == kMaxOpen) open.erase(open.begin());
    open.push_back(&entered);
  }
  walls.resize(kept);
}

}  // namespace hindsight
