#include "service/engine/geometry/shadow.h"

#include <gtest/gtest.h>

#include "tests/support/random.h"

namespace hindsight {
namespace {

// A wall at x = 5, from `left` to `right` along y. Its two triangles are wound opposite ways.
void AddWall(double left, double right, Shadow& shadow) {
  shadow.Add({{{5, left, -2}, {5, right, -2}, {5, right, 2}}});
  shadow.Add({{{5, left, -2}, {5, left, 2}, {5, right, 2}}});
}

TEST(Shadow, AWallHidesWhatIsWhollyBehindItAcrossItsSeam) {
  Shadow shadow({}, 1e-6);
  EXPECT_FALSE(shadow.Hides({{10, 0, -1}, {10, 0, 1}, 0.5}));
  AddWall(-1, 1, shadow);
  EXPECT_TRUE(shadow.Hides({{10, 0, -1}, {10, 0, 1}, 0.5}));
  EXPECT_FALSE(shadow.Hides({{10, 1.8, -1}, {10, 1.8, 1}, 0.5})) << "it shows round the edge";
  EXPECT_FALSE(shadow.Hides({{5.3, 0, -1}, {5.3, 0, 1}, 0.5})) << "it comes through the wall";
  EXPECT_FALSE(shadow.Hides({{-10, 0, -1}, {-10, 0, 1}, 0.5})) << "it is behind the eye";
}

TEST(Shadow, TwoWallsHideWhatIsBehindTheirJoinOnlyIfTheyTouch) {
  for (const double slit : {0.0, 1e-4}) {
    Shadow shadow({}, 1e-6);
    AddWall(-1, 0, shadow);
    AddWall(slit, 1, shadow);
    EXPECT_EQ(shadow.Hides({{10, 0, 0}, {10, 0, 0}, 0.5}), slit == 0);
  }
}

TEST(Shadow, EveryLineToWhatItHidesIsBlockedHoweverThePatchFolds) {
  Random random(27);
  int hidden = 0;
  for (int trial = 0; trial < 20'000; ++trial) {
    std::vector<Vec3> corners(5);
    for (Vec3& corner : corners) corner = Vec3{4, 0, 0} + random.Within(3);
    Shadow shadow({}, 1e-6);
    std::vector<Triangle> patch(1 + random.Below(10));
    for (Triangle& triangle : patch) {
      triangle = {corners[random.Below(5)], corners[random.Below(5)], corners[random.Below(5)]};
      shadow.Add(triangle);
    }
    const Vec3 a = Vec3{8, 0, 0} + random.Within(3);
    const Capsule capsule{a, a + random.Within(0.5), random.Between(0, 0.3)};
    if (!shadow.Hides(capsule)) continue;
    ++hidden;
    for (int line = 0; line < 20; ++line) {
      const Vec3 end = NearestPoint(capsule, a + random.Within(2));
      ASSERT_TRUE(std::ranges::any_of(patch, [&](const Triangle& triangle) {
        const std::optional<RayHit> hit = Cast(RayThrough({}, end), triangle);
        return hit && hit->distance < Length(end);
      })) << trial;
    }
  }
  EXPECT_GT(hidden, 200);
}

}  // namespace
}  // namespace hindsight
