#include "tools/balance/balance.h"

#include "tests/support/fixtures.h"
#include "tests/tools/range_rules.h"

namespace hindsight {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

TEST(Balance, CountsReloadsFalloffAndFlight) {
  const BalanceRange range =
      Must(BalanceRange::Create(*Must(CompileRules(FromYaml<v1::Ruleset>(kRangeRules))), ""));
  const std::string csv = Must(range.Table({10, 30})).Csv();
  // Four of 30 need a reload: 100 + 100 + 1000 ms. Seven of 15 need two.
  EXPECT_THAT(csv, HasSubstr("'=gun,Zone.Head,10,60,2,100\n'=gun,Zone.Head,30,30,4,1200\n"
                             "'=gun,untagged,10,30,4,1200\n'=gun,untagged,30,15,7,2400\n"));
  // The second arrow leaves at 500 ms and flies for 300.
  EXPECT_THAT(csv, ContainsRegex("<bow>,untagged,30,50,2,80[01]\n"));
  const std::string page = Must(BalancePage(range, {10}));
  EXPECT_THAT(page, HasSubstr("<h2>&lt;bow&gt;</h2>"));
  EXPECT_THAT(page, HasSubstr("<polyline"));
}

TEST(Balance, CountsABurnBetweenShotsAndAGrenadesFuse) {
  auto rules = FromYaml<v1::Ruleset>(kRangeRules);
  rules.MergeFrom(FromYaml<v1::Ruleset>(R"(
    effects: [{id: poison, duration_ms: 1000, period_ms: 100, damage: 10}]
    weapons:
      - {id: dart, damage: 60, hitscan: {range: 99}, fire_interval_ms: 3000, on_hit: [{effect: poison}]}
      - {id: grenade, projectile: {speed: 14, fuse_ms: 2500, bounce: {}},
         blast: {damage: 120, inner_radius: 1, outer_radius: 2}})"));
  const std::string csv =
      Must(Must(BalanceRange::Create(*Must(CompileRules(rules)), "")).Table({10, 50})).Csv();
  EXPECT_THAT(csv, HasSubstr("dart,untagged,10,60,1,400\n"));
  // It cannot be thrown past 35 m.
  EXPECT_THAT(csv, HasSubstr("grenade,untagged,10,120,1,2500\ngrenade,untagged,50,0,,\n"));
}

}  // namespace
}  // namespace hindsight
