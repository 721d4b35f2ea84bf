#include "service/engine/rules/spread.h"

#include "service/engine/rules/rules.h"
#include "tests/support/fixtures.h"

namespace hindsight {
namespace {

SpreadPattern PatternOf(const std::string& curve) {
  return SpreadPattern::From(Curve(FromYaml<v1::Curve>(curve))).value();
}

TEST(Spread, InvertsTheDensityAndIgnoresItsScale) {
  const SpreadPattern even = PatternOf("{points: [[0, 0], [1, 1]]}");
  const SpreadPattern scaled = PatternOf("{points: [[0, 0], [1, 750]]}");
  for (const double share : {0.01, 0.2, 0.5, 0.77, 0.999}) {
    EXPECT_NEAR(even.RadiusRatio(share), std::sqrt(share), 1e-4);
    EXPECT_NEAR(scaled.RadiusRatio(share), even.RadiusRatio(share), 1e-12);
    EXPECT_NEAR(SpreadPattern().RadiusRatio(share), share, 1e-12);
  }
}

TEST(Spread, ARingThinnerThanABinKeepsAllThePellets) {
  const SpreadPattern ring = PatternOf("{points: [[0.7, 0], [0.70001, 1], [0.70002, 0]]}");
  for (const double share : {0.0, 0.5, 0.999}) EXPECT_NEAR(ring.RadiusRatio(share), 0.7, 1.0 / 256);
}

TEST(Spread, EachPelletStaysInItsSectorOfTheCone) {
  for (uint64_t command = 0; command < 50; ++command) {
    for (uint32_t pellet = 0; pellet < 10; ++pellet) {
      const Vec3 v = SpreadPattern().Direction({1, 0, 0}, 5, {7, 1, command}, pellet, 10);
      ASSERT_NEAR(Length(v), 1, 1e-12);
      ASSERT_LE(std::acos(v.x), Radians(5));
      ASSERT_EQ(
          std::floor(std::fmod(std::atan2(v.z, v.y) + Radians(360), Radians(360)) / Radians(36)),
          pellet);
    }
  }
}

TEST(Ruleset, AFieldOrValueOfANewerReleaseFailsIt) {
  v1::Ruleset ruleset = FromYaml<v1::Ruleset>("weapons: [{id: gun, hitscan: {range: 1}}]");
  v1::Ruleset newer = ruleset;
  v1::Hitscan::GetReflection()
      ->MutableUnknownFields(newer.mutable_weapons(0)->mutable_hitscan())
      ->AddVarint(77, 1);
  EXPECT_THAT(CompileRules(newer).status(),
              IsInvalid("weapons[0].hitscan: unknown field number 77"));
  ruleset.set_rounding(static_cast<v1::Rounding>(9));
  EXPECT_THAT(CompileRules(ruleset).status(),
              IsInvalid("rounding: this release does not know the value 9"));
}

}  // namespace
}  // namespace hindsight
