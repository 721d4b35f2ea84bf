#include "service/engine/geometry/shape.h"

#include <gtest/gtest.h>

#include "service/base/portable_math.h"
#include "service/engine/geometry/triangle.h"
#include "tests/engine/rewind/reference.h"
#include "tests/support/random.h"

namespace hindsight {
namespace {

TEST(Shapes, EachIsHitWhereItShouldBe) {
  constexpr double kMiss = -1;
  const Box cube{{{5, 0, 0}, {}}, {1, 1, 1}};
  const struct {
    const char* sketch;
    Shape shape;
    double ball_radius;
    double distance;
  } cases[] = {
      {"-> o", Capsule{{5, 0, 0}, {5, 0, 0}, 1}, 0, 4},
      {"o ->", Capsule{{-5, 0, 0}, {-5, 0, 0}, 1}, 0, kMiss},
      {"(->) from inside", Capsule{{0, 0, -1}, {0, 0, 1}, 1}, 0, 0},
      {"-> | the side", Capsule{{5, 0, -1}, {5, 0, 1}, 0.5}, 0, 4.5},
      {"-> = end on", Capsule{{9, 0, 0}, {5, 0, 0}, 0.5}, 0, 4.5},
      {"-> alongside", Capsule{{5, 0.6, 0}, {9, 0.6, 0}, 0.5}, 0, kMiss},
      {"-> the cap", Capsule{{5, 0, 0.3}, {5, 0, 9}, 0.5}, 0, 4.6},
      {"-> under the cap", Capsule{{5, 0, 0.6}, {5, 0, 9}, 0.5}, 0, kMiss},
      {"O-> under the cap", Capsule{{5, 0, 0.6}, {5, 0, 9}, 0.5}, 0.5, 4.2},
      {"-> []", cube, 0, 4},
      {"O-> []", cube, 0.25, 3.75},
      {"[->] from inside", Box{{}, {1, 1, 1}}, 0, 0},
      {"O-> past an edge", Box{{{5, 1.3, 0}, {}}, {1, 1, 1}}, 0.5, 3.6},
      {"O-> past a corner", Box{{{5, 1.4, 1.4}, {}}, {1, 1, 1}}, 0.5, kMiss},
  };
  for (const auto& c : cases) {
    const std::optional<RayHit> hit = Cast({{}, {1, 0, 0}}, c.ball_radius, c.shape);
    EXPECT_NEAR(hit ? hit->distance : kMiss, c.distance, 1e-12) << c.sketch;
    EXPECT_NEAR(hit ? Length(hit->normal) : 1, 1, 1e-12) << c.sketch;
  }
}

Shape AnyShape(Random& random) {
  if (random.Chance(0.5)) {
    return Capsule{random.Within(1), random.Within(1), random.Between(0.05, 0.5)};
  }
  return Box{{random.Within(0.5), random.Rotation()}, Abs(random.Within(1)) + Splat(0.01)};
}

TEST(Shapes, ABallStopsExactlyWhereItTouches) {
  Random random(1);
  int hits = 0;
  for (int i = 0; i < 5000; ++i) {
    const Shape shape = AnyShape(random);
    const Vec3 from = random.Within(5);
    const Ray ray = RayThrough(from, random.Within(1.5));
    const double radius = random.Between(0.01, 0.4);
    const auto gap_at = [&](const Vec3& point) {
      return Distance(NearestPoint(shape, point), point) - radius;
    };
    const std::optional<RayHit> hit = Cast(ray, radius, shape);
    if (hit && hit->distance == 0) {
      ASSERT_LE(gap_at(from), 0) << i;
      continue;
    }
    // Nothing earlier on the path is any nearer.
    const double least = gap_at(NearestOnSegment(from, ray.At(hit ? hit->distance : 50), shape));
    ASSERT_GE(least, -1e-7) << i;
    ASSERT_NEAR(hit ? gap_at(ray.At(hit->distance)) : 0, 0, 1e-9) << i;
    hits += hit ? 1 : 0;
  }
  EXPECT_GT(hits, 1000);
}

TEST(Shapes, ClearanceIsTheShortestWayToTheSurface) {
  Random random(3);
  int inside = 0;
  for (int round = 0; round < 500; ++round) {
    Shape shape = Capsule{random.Within(1), random.Within(1), 0.7};
    if (round % 2 == 0) shape = Box{{random.Within(0.2), random.Rotation()}, {1, 0.8, 0.5}};
    const Vec3 point = random.Within(1);
    const auto [distance, normal] = ClearanceOf(shape, point);
    EXPECT_NEAR(distance, reference::SignedDistance(shape, point), 1e-12);
    EXPECT_NEAR(reference::SignedDistance(shape, point - normal * distance), 0, 1e-12);
    inside += distance < 0 ? 1 : 0;
  }
  EXPECT_GT(inside, 100);
}

TEST(Triangles, ABallMeetsTheFaceAnEdgeOrACorner) {
  const Triangle floor = {{{0, 0, 0}, {4, 0, 0}, {0, 4, 0}}};
  const auto drop = [&](double x, double y) {
    return Sweep({{x, y, 3}, {0, 0, -1}}, 0.5, floor).value_or(RayHit{-1}).distance;
  };
  EXPECT_NEAR(drop(1, 1), 2.5, 1e-12);
  EXPECT_NEAR(drop(1, -0.3), 2.6, 1e-12);
  EXPECT_NEAR(drop(-0.18, -0.24), 2.6, 1e-12);
  EXPECT_EQ(drop(-0.4, -0.4), -1);
  EXPECT_FALSE(Sweep({{1, 1, 0.4}, {0, 0, 1}}, 0.5, floor)) << "one that touches may leave";
}

TEST(PortableMath, AgreesWithTheCLibrary) {
  Random random(2);
  for (int i = 0; i < 10'000; ++i) {
    const double angle = random.Between(-10, 10);
    ASSERT_NEAR(SinCosOf(angle).sin, std::sin(angle), 2e-15);
    ASSERT_NEAR(SinCosOf(angle).cos, std::cos(angle), 2e-15);
    const double base = random.Between(0.001, 3);
    const double exponent = random.Between(0, 30);
    ASSERT_NEAR(Power(base, exponent) / std::pow(base, exponent), 1, 1e-13);
  }
  EXPECT_EQ(Power(0, 2), 0);
  EXPECT_EQ(Power(0, 0), 1);
}

}  // namespace
}  // namespace hindsight
