#include "service/engine/geometry/convex_hull.h"

#include <set>

#include "service/engine/geometry/triangle.h"
#include "tests/support/fixtures.h"
#include "tests/support/random.h"

namespace hindsight {
namespace {

std::vector<Triangle> HullTriangles(const std::vector<Vec3>& points) {
  std::vector<Triangle> triangles;
  for (const auto& [a, b, c] : ConvexHull(points)) {
    triangles.push_back({points[a], points[b], points[c]});
  }
  return triangles;
}

// Whole numbers in a small range put many points in one line, one plane or one place.
TEST(ConvexHull, IsClosedAndHoldsEveryPointInAnyOrder) {
  Random random(21);
  for (int trial = 0; trial < 300; ++trial) {
    std::vector<Vec3> points = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    for (uint32_t i = random.Below(60); i > 0; --i) {
      const Vec3 p = random.Within(2.5);
      points.push_back(trial % 2 == 0 ? p
                                      : Vec3{std::round(p.x), std::round(p.y), std::round(p.z)});
    }
    std::set<std::pair<uint32_t, uint32_t>> edges;
    for (const auto& corners : ConvexHull(points)) {
      for (int i = 0; i < 3; ++i) {
        ASSERT_TRUE(edges.emplace(corners[i], corners[(i + 1) % 3]).second);
      }
    }
    ASSERT_GE(edges.size(), 12U);
    for (const auto& [from, to] : edges) ASSERT_TRUE(edges.contains({to, from})) << trial;
    const std::vector<Triangle> triangles = HullTriangles(points);
    for (const Triangle& triangle : triangles) {
      ASSERT_GT(Length(AreaNormal(triangle)), 0);
      for (const Vec3& point : points) {
        ASSERT_LT(Dot(AreaNormal(triangle), point - triangle[0]), 1e-6);
      }
    }
    std::reverse(points.begin(), points.end());
    ASSERT_TRUE(HullTriangles(points) == triangles) << trial;
  }
}

TEST(ConvexHull, FlatPointsGiveTwoSidesAndALineGivesNothing) {
  double up = 0;
  double down = 0;
  for (const Triangle& triangle :
       HullTriangles({{0, 0, 7}, {1, 1, 7}, {4, 0, 7}, {2, 0, 7}, {4, 3, 7}, {0, 3, 7}})) {
    const double area = AreaNormal(triangle).z / 2;
    (area > 0 ? up : down) += area;
  }
  EXPECT_EQ(up, 12);
  EXPECT_EQ(down, -12);
  EXPECT_THAT(HullTriangles({{0, 0, 0}, {1, 1, 1}, {2, 2, 2}, {1, 1, 1}}), testing::IsEmpty());
  EXPECT_THAT(HullTriangles({{5, 5, 5}}), testing::IsEmpty());
}

}  // namespace
}  // namespace hindsight
