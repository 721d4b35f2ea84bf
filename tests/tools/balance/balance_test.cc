#include "tools/balance/balance.h"

#include "tests/support/fixtures.h"
#include "tests/tools/range_rules.h"

namespace hindsight {
namespace {

using testing::HasSubstr;
using testing::Not;

// A target that is a ball 1 m wide.
constexpr char kBallRules[] = R"(
  rigs: [{id: ball, hitboxes: [{name: ball, sphere: {radius: 0.5}}]}]
  archetypes: [{id: ball, rig: ball, max_health: 100}])";

Balance BalanceOf(const std::string& rules, const std::vector<double>& ranges,
                  const Matchup& matchup = {}, const char* base = kBallRules) {
  auto ruleset = FromYaml<v1::Ruleset>(base);
  ruleset.MergeFrom(FromYaml<v1::Ruleset>(rules));
  Balance balance{"rules", Must(ProvingGround::Create(*Must(CompileRules(ruleset)), matchup))};
  balance.rows = BalanceRows(balance.ground, balance.ground.zones, ranges, kDefaultFights);
  return balance;
}

Expectation FiguresOf(const std::string& rules, double range = 10, const Matchup& matchup = {}) {
  return BalanceOf(rules, {range}, matchup).rows.at(0).figures;
}

TEST(Balance, CountsReloadsFalloffAndFlight) {
  const std::string csv = BalanceTable(BalanceOf("{}", {10, 30}, {}, kRangeRules).rows).Csv();
  // Four of 30 need a reload: 100 + 100 + 1000 ms. Seven of 15 need two.
  for (const char* row : {"'=gun,Zone.Head,10,60,2,100,600,", "'=gun,Zone.Head,30,30,4,1200,",
                          "'=gun,untagged,10,30,4,1200,92.3,", "'=gun,untagged,30,15,7,2400,",
                          // The second arrow leaves at 500 ms and flies for 300.
                          "<bow>,untagged,30,50,2,800,100,"}) {
    EXPECT_THAT(csv, HasSubstr(row));
  }
}

TEST(Balance, CountsABurnBetweenShotsAndAGrenadesFuse) {
  const std::string csv = BalanceTable(BalanceOf(R"(
    effects: [{id: poison, duration_ms: 1000, period_ms: 100, damage: 10}]
    weapons:
      - {id: dart, damage: 60, hitscan: {range: 99}, fire_interval_ms: 3000, on_hit: [{effect: poison}]}
      - {id: grenade, projectile: {speed: 14, fuse_ms: 2500, bounce: {}},
         blast: {damage: 120, inner_radius: 1, outer_radius: 2}})",
                                                 {10, 50})
                                           .rows)
                              .Csv();
  EXPECT_THAT(csv, HasSubstr("dart,untagged,10,60,1,400,"));
  EXPECT_THAT(csv, HasSubstr("grenade,untagged,10,120,1,2500,"));
  // It cannot be thrown past 35 m.
  EXPECT_THAT(csv, HasSubstr("grenade,untagged,50,0,,,"));
}

TEST(Balance, AveragesAChanceExactly) {
  const Expectation figures = FiguresOf(R"(
    weapons: [{id: rifle, damage: 25, fire_interval_ms: 100, hitscan: {range: 100},
               critical: {chance: 0.25, multiplier: 3}}])");
  EXPECT_NEAR(figures.damage, 0.75 * 25 + 0.25 * 75, 1e-9);
  // Two shots do unless neither is critical, and three unless none is.
  EXPECT_NEAR(figures.shots_to_kill.value_or(0), 2 + 0.75 * 0.75 + 0.75 * 0.75 * 0.75, 0.1);
  EXPECT_NEAR(figures.damage_per_second.value_or(0), 375, 12);
}

TEST(Balance, ShootsThroughArmourThatTakesAllOfTheFirstShots) {
  const Expectation figures = FiguresOf(R"(
    armors: [{id: shield, absorb: 1, durability: 50}]
    weapons: [{id: rifle, damage: 25, fire_interval_ms: 100, hitscan: {range: 100}}])",
                                        10, {.target_buffs = {"shield"}});
  EXPECT_EQ(figures.damage, 0);
  EXPECT_EQ(figures.absorbed, 25);
  EXPECT_EQ(figures.shots_to_kill, 6);
  EXPECT_EQ(figures.time_to_kill_ms, 500);
}

TEST(Balance, CountsOnlyThePelletsThatLand) {
  // The ball is 20 m from the muzzle, and takes up 1.43 degrees of a flat density's 5.
  const Expectation figures = FiguresOf(R"(
    weapons: [{id: shotgun, damage: 10, pellets: 10, fire_interval_ms: 1000, hitscan: {range: 100},
               spread: {half_angle_degrees: 5}}])",
                                        19.5);
  EXPECT_NEAR(figures.damage, 100 * std::asin(0.5 / 20) / Radians(5), 0.5);
}

TEST(Balance, BloomCostsLaterShotsAndNotTheFirst) {
  const Expectation figures = FiguresOf(R"(
    weapons: [{id: rifle, damage: 25, fire_interval_ms: 100, hitscan: {range: 100},
               spread: {bloom_degrees: 10, max_bloom_degrees: 10, recovery_delay_ms: 500,
                        recovery_degrees_per_second: 5}}])",
                                        19.5);
  EXPECT_NEAR(figures.damage, 25, 1e-9);
  // After the first, a seventh of them land.
  EXPECT_NEAR(figures.shots_to_kill.value_or(0), 1 + 3 * Radians(10) / std::asin(0.5 / 20), 2);
}

constexpr char kMoves[] = R"(
  attributes: [{id: MaxMana, base: 20}, {id: Mana, max_attribute: MaxMana, regeneration: {percent_per_second: 50}}]
  weapons:
    - {id: sword, damage: 30, melee: {reach: 2}, movesets: [sword]}
    - {id: bolt, damage: 40, projectile: {speed: 20, lifetime_ms: 2000}}
  actions: [{id: slash}, {id: cast, cost: {Mana: 15}}]
  movesets:
    - id: sword
      moves:
        - {action: slash, duration_ms: 800, active: {from_ms: 100, to_ms: 200}, combo: {from_ms: 500, to_ms: 900}}
        - {action: slash, duration_ms: 1000, active: {from_ms: 300, to_ms: 400}, damage_scale: 2}
        - {action: cast, duration_ms: 300, moments: [{at_ms: 200, launch: bolt}]})";

TEST(Balance, TimesACombo) {
  const Expectation figures = FiguresOf(kMoves, 1, {.weapons = {"sword"}});
  // 30 and 60, and the third swing begins at 500 + 1000 ms.
  EXPECT_EQ(figures.shots_to_kill, 3);
  EXPECT_NEAR(figures.time_to_kill_ms.value_or(0), 1600, 10);
  EXPECT_EQ(FiguresOf(kMoves, 3, {.weapons = {"sword"}}).shots_to_kill, std::nullopt);
}

TEST(Balance, TimesASwordThatTheGameSweeps) {
  const char* rules =
      "weapons: [{id: club, damage: 25, fire_interval_ms: 1000, melee: {reach: 2}}]";
  EXPECT_EQ(FiguresOf(rules, 1).time_to_kill_ms, 3000);
}

TEST(Balance, ACasterWaitsForMana) {
  // At 10 mana a second, the casts begin at 0, 1 and 2.5 s. Each lands 200 + 500 ms later.
  EXPECT_NEAR(FiguresOf(kMoves, 10, {.weapons = {"bolt"}}).time_to_kill_ms.value_or(0), 3200, 10);
}

TEST(Balance, TakesTheAttackerItsBuffsAndItsCharge) {
  const std::string rules = R"(
    tags: [Strong, Angry]
    archetypes: [{id: owner, loadout: [bow], movesets: [draw]}, {id: giant, tags: [Strong]}]
    effects: [{id: rage, infinite: true, granted_tags: [Angry]}]
    actions: [{id: draw, held: true}]
    movesets: [{id: draw, moves: [{action: draw}]}]
    weapons: [{id: bow, damage: 10, hitscan: {range: 99}, fire_interval_ms: 100, held_action: draw,
               source_tag_multipliers: {Strong: 2, Angry: 3},
               scaling: {damage: [{by: TIME_HELD, curve: {points: [[0, 1], [1000, 5]]}}]}}])";
  EXPECT_EQ(FiguresOf(rules).damage, 10);
  EXPECT_EQ(FiguresOf(rules, 10, {.attacker = "giant"}).damage, 20);
  EXPECT_EQ(FiguresOf(rules, 10, {.attacker = "giant", .buffs = {"rage"}}).damage, 60);
  const Expectation drawn = FiguresOf(rules, 10, {.hold_ms = 1000});
  EXPECT_EQ(drawn.damage, 50);
  EXPECT_EQ(drawn.time_to_kill_ms, 2000);
}

TEST(Balance, NamesWhatTheRulesLack) {
  const auto rules = Must(CompileRules(FromYaml<v1::Ruleset>(kRangeRules)));
  const auto lacks = [&](const Matchup& matchup, const std::string& mention) {
    EXPECT_THAT(ProvingGround::Create(*rules, matchup).status(),
                Fails(absl::StatusCode::kNotFound, mention));
  };
  lacks({.attacker = "dol"}, "did you mean \"doll\"");
  lacks({.weapons = {"axe"}}, "no weapon \"axe\"");
  lacks({.zones = {"Tail"}}, "it has Zone.Head, untagged");
  lacks({.buffs = {"haste"}}, "no effect, tag or item \"haste\"");
}

TEST(Balance, ComparesTwoRulesetsByWhatDiffers) {
  const std::string same =
      "weapons: [{id: pistol, damage: 20, hitscan: {range: 99}, fire_interval_ms: 100}, ";
  const Balance before = BalanceOf(
      same + "{id: <rifle>, damage: 50, hitscan: {range: 99}, fire_interval_ms: 100}]", {10});
  const Balance after = BalanceOf(
      same + "{id: <rifle>, damage: 25, hitscan: {range: 99}, fire_interval_ms: 100}]", {10});
  const std::string csv = BalanceChanges(before.rows, after.rows).Csv();
  EXPECT_THAT(csv, HasSubstr("\n<rifle>,untagged,10,50,25,2,4,100,300,500,250,\n"));
  EXPECT_THAT(csv, Not(HasSubstr("pistol")));
  const std::string page = BalancePage(before, &after, std::vector<double>{10}, /*fights=*/1);
  EXPECT_THAT(page, HasSubstr(">&lt;rifle&gt;, other rules<"));
  EXPECT_THAT(page, Not(testing::AnyOf(HasSubstr("<rifle>"), HasSubstr("pistol, other"))));
}

TEST(Strata, EachDrawFallsOnceInEverySlice) {
  for (const uint32_t count : {2, 7, 200, 256}) {
    std::set<int> slices;
    for (uint32_t index = 0; index < count; ++index) {
      slices.insert(
          static_cast<int>(Dice{1, 2, 3, {index, count}}.Roll(Purpose::kCritical, 4) * count));
    }
    EXPECT_EQ(slices.size(), count);
    EXPECT_EQ(*slices.rbegin(), static_cast<int>(count) - 1);
  }
}

}  // namespace
}  // namespace hindsight
