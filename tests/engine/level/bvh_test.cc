#include "service/engine/level/bvh.h"

#include "service/engine/geometry/shape.h"
#include "tests/support/fixtures.h"
#include "tests/support/random.h"

namespace hindsight {
namespace {

Bounds BoundsAround(const Vec3& center, const Vec3& half_extents) {
  return {center - half_extents, center + half_extents};
}

// Scattered, flat, piled on one spot, and crowding towards one point, which makes the deepest tree.
std::vector<std::vector<Bounds>> AwkwardItems(Random& random) {
  std::vector<std::vector<Bounds>> sets(5);
  for (int i = 0; i < 1000; ++i) {
    sets[0].push_back(BoundsAround(random.Within(50), Abs(random.Within(3))));
    sets[1].push_back(BoundsAround(Vec3{9e8, 0, 0} + random.Within(20), {2, 2, 0}));
    sets[2].push_back(BoundsAround({1, 2, 3}, Splat(1)));
    sets[3].push_back(BoundsAround(Splat(1e8 * std::pow(0.8, i)), Splat(std::pow(0.8, i) + 1e-3)));
  }
  sets[4].push_back(BoundsAround({}, Splat(1)));
  return sets;
}

TEST(Bvh, FindsEachItemThatARayOrASphereTouchesOnce) {
  Random random(1);
  for (const std::vector<Bounds>& items : AwkwardItems(random)) {
    const Bvh bvh(items);
    for (size_t trial = 0; trial < 200; ++trial) {
      // At a corner, and often along an axis, where rounding decides.
      const Vec3 corner = items[trial * 7 % items.size()].high;
      const Vec3 offset = trial % 2 == 0 ? random.Within(80) : AlongAxis(trial % 3, 5);
      const Ray ray = RayThrough(corner + offset, corner);
      const double range = Length(offset);
      std::vector<int> on_ray(items.size());
      std::vector<int> in_sphere(items.size());
      bvh.AlongRay(ray, range, [&](uint32_t item) {
        ++on_ray[item];
        return range;
      });
      bvh.InSphere(ray.origin, range, [&](uint32_t item) { ++in_sphere[item]; });

      for (size_t i = 0; i < items.size(); ++i) {
        const auto& [low, high] = items[i];
        const auto crossing =
            CrossBox({ray.origin - (low + high) / 2, ray.direction}, (high - low) / 2);
        const bool is_crossed = crossing && crossing->leave >= 0 && crossing->enter <= range;
        const bool is_near = Distance(ray.origin, Min(Max(ray.origin, low), high)) <= range;
        ASSERT_THAT(on_ray[i], testing::AnyOf(is_crossed ? 1 : 0, 1));
        ASSERT_THAT(in_sphere[i], testing::AnyOf(is_near ? 1 : 0, 1));
      }
    }
  }
}

TEST(Bvh, PassesOverWhatIsBehindAHit) {
  std::vector<Bounds> walls(10'000);
  for (size_t i = 0; i < walls.size(); ++i) walls[i] = BoundsAround({i + 1.0, 0, 0}, {0.1, 5, 5});
  std::vector<uint32_t> visited;
  Bvh(walls).AlongRay({{}, {1, 0, 0}}, 1e6, [&](uint32_t item) {
    visited.push_back(item);
    return walls[item].low.x;
  });
  EXPECT_THAT(visited, testing::ElementsAre(0));
}

}  // namespace
}  // namespace hindsight
