// The hull grows by one point at a time: the faces that the point can see go, and their rim is
// joined to it. Points are first snapped to a fine grid, so that "can see" is exact in integers.
#include "service/engine/geometry/convex_hull.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "service/base/assert.h"

namespace hindsight {
namespace {

// Cross products of differences then fit in 64 bits.
constexpr int kGridBits = 29;

using GridVector = std::array<int64_t, 3>;

struct GridPoint {
  GridVector at;
  uint32_t source = 0;
};

struct HullFace {
  // Indices of grid points.
  std::array<uint32_t, 3> corners;
  GridVector normal;
};

GridVector Minus(const GridVector& a, const GridVector& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}

// In order, with each place once.
std::vector<GridPoint> SnapToGrid(std::span<const Vec3> points) {
  Vec3 low = points.front();
  Vec3 high = low;
  for (const Vec3& point : points) {
    low = Min(low, point);
    high = Max(high, point);
  }
  int exponent = 0;
  std::frexp(MaxAbs(high - low), &exponent);
  std::vector<GridPoint> snapped(points.size());
  for (uint32_t i = 0; i < points.size(); ++i) {
    snapped[i].source = i;
    for (int axis = 0; axis < 3; ++axis) {
      snapped[i].at[axis] =
          std::llround(std::ldexp(points[i][axis] - low[axis], kGridBits - exponent));
    }
  }
  std::sort(snapped.begin(), snapped.end(), [&](const GridPoint& a, const GridPoint& b) {
    const Vec3& p = points[a.source];
    const Vec3& q = points[b.source];
    return std::tie(a.at, p.x, p.y, p.z) < std::tie(b.at, q.x, q.y, q.z);
  });
  const auto same_place = [](const GridPoint& a, const GridPoint& b) { return a.at == b.at; };
  snapped.erase(std::unique(snapped.begin(), snapped.end(), same_place), snapped.end());
  return snapped;
}

class HullBuilder {
 public:
  explicit HullBuilder(std::vector<GridPoint> points) : points_(std::move(points)) {}

  std::vector<std::array<uint32_t, 3>> Build() {
    const auto count = static_cast<uint32_t>(points_.size());
    uint32_t third = 2;
    while (third < count && FaceOf(0, 1, third).normal == GridVector{}) ++third;
    if (third >= count) return {};
    const HullFace base = FaceOf(0, 1, third);
    faces_ = {base, FaceOf(0, third, 1)};

    uint32_t apex = 0;
    while (apex < count && HeightOver(base, apex) == 0) ++apex;
    const bool is_flat = apex == count;
    if (is_flat) AddPointOff(base);
    Include(apex);
    for (uint32_t point = 0; point < count; ++point) Include(point);

    std::vector<std::array<uint32_t, 3>> triangles;
    for (const HullFace& face : faces_) {
      const auto [a, b, c] = face.corners;
      if (std::max({a, b, c}) == count) continue;
      triangles.push_back({points_[a].source, points_[b].source, points_[c].source});
      if (is_flat) triangles.push_back({points_[a].source, points_[c].source, points_[b].source});
    }
    return triangles;
  }

 private:
  HullFace FaceOf(uint32_t a, uint32_t b, uint32_t c) const {
    const GridVector u = Minus(points_[b].at, points_[a].at);
    const GridVector v = Minus(points_[c].at, points_[a].at);
    return {{a, b, c},
            {u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]}};
  }

  __int128 HeightOver(const HullFace& face, uint32_t point) const {
    const GridVector offset = Minus(points_[point].at, points_[face.corners[0]].at);
    __int128 height = 0;
    for (int axis = 0; axis < 3; ++axis) {
      height += static_cast<__int128>(face.normal[axis]) * offset[axis];
    }
    return height;
  }

  // Flat points become the base of a pyramid, whose sides are dropped at the end.
  void AddPointOff(const HullFace& base) {
    GridPoint tip = points_.front();
    const int axis = base.normal[0] != 0 ? 0 : base.normal[1] != 0 ? 1 : 2;
    ++tip.at[axis];
    points_.push_back(tip);
  }

  void Include(uint32_t point) {
    std::vector<std::pair<uint32_t, uint32_t>> edges;
    std::erase_if(faces_, [&](const HullFace& face) {
      if (HeightOver(face, point) <= 0) return false;
      for (int i = 0; i < 3; ++i) edges.emplace_back(face.corners[i], face.corners[(i + 1) % 3]);
      return true;
    });
    std::sort(edges.begin(), edges.end());
    for (const auto& [from, to] : edges) {
      const bool is_on_rim = !std::binary_search(edges.begin(), edges.end(), std::pair(to, from));
      if (is_on_rim) faces_.push_back(FaceOf(from, to, point));
    }
    HINDSIGHT_ASSERT(faces_.size() >= 4 && faces_.size() % 2 == 0);
  }

  std::vector<GridPoint> points_;
  std::vector<HullFace> faces_;
};

}  // namespace

std::vector<std::array<uint32_t, 3>> ConvexHull(std::span<const Vec3> points) {
  if (points.empty()) return {};
  return HullBuilder(SnapToGrid(points)).Build();
}

}  // namespace hindsight
