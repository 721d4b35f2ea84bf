#include "service/analysis/balance.h"
#include "service/analysis/comparison.h"
#include "service/analysis/inspector.h"
#include "service/analysis/player_report.h"
#include "tests/support/recordings.h"

namespace hindsight {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

constexpr char kRangeRules[] = R"(
  tags: [Zone.Head]
  rigs: [{id: doll, hitboxes: [{name: head, sphere: {radius: 0.1}, tags: [Zone.Head]},
                               {name: body, sphere: {center: [0, 0, -1], radius: 0.1}}]}]
  archetypes: [{id: doll, rig: doll, max_health: 100, any_weapon: true}]
  weapons:
    - {id: "=gun", damage: 30, hitscan: {range: 100}, tag_multipliers: {Zone.Head: 2}, fire_interval_ms: 100,
       magazine: 3, reload_ms: 1000, falloff: {curve: {points: [[10, 1], [30, 0.5]]}}}
    - {id: "<bow>", damage: 50, projectile: {speed: 100, lifetime_ms: 900}, fire_interval_ms: 500})";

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

// The target's head crosses the line of fire at 50 ms, at 10 m/s.
class DisputedMatch : public testing::Test {
 protected:
  DisputedMatch() {
    auto match = FromYaml<v1::SimulateRequest>(R"(frames:
      - spawns: [{actor_id: 1, archetype: doll}, {actor_id: 2, archetype: doll}]
        poses: [{actor_id: 1}, {actor_id: 2, position: [10, -0.5, 0]}]
      - time_us: 100000
        poses: [{actor_id: 2, position: [10, 0.5, 0]}]
        commands: [{id: 1, actor_id: 1, client_time_us: 50000, fire: &shot {weapon: "=gun", direction: [1, 0, 0]}},
                   {id: 2, actor_id: 1, client_time_us: 51000, fire: *shot}]
      - {time_us: 200000, commands: [{id: 3, actor_id: 1, client_time_us: 100000, fire: *shot}]})");
    *match.mutable_setup()->mutable_ruleset() = FromYaml<v1::Ruleset>(kRangeRules);
    Record(match, {folder_.path()});
  }

  v1::Inspection InspectWith(const ShotSelection& selection) const {
    const auto replay = Must(Replay::Open({folder_.Files()}));
    Inspector inspector(selection);
    while (Must(replay->Next(&inspector))) inspector.Add(*replay);
    return inspector.Finish(*replay);
  }

  const ScratchFolder folder_;
};

TEST_F(DisputedMatch, TheInspectorExplainsAHitARefusalAndAMiss) {
  const v1::Inspection inspection = InspectWith({});
  ASSERT_EQ(inspection.shots_size(), 3);
  EXPECT_EQ(inspection.shots(0).outcome(), "hit");
  EXPECT_EQ(inspection.shots(0).seen_us(), 50'000);
  EXPECT_EQ(inspection.shots(0).bodies_size(), 2);
  EXPECT_EQ(inspection.shots(1).outcome(), "refused");
  const v1::InspectedShot::NearMiss& miss = inspection.shots(2).near_miss();
  EXPECT_EQ(miss.hitbox(), "head");
  EXPECT_NEAR(miss.gap(), 0.4, 1e-9);
  EXPECT_NEAR(miss.would_hit_offset_us(), -40'000, 500);
}

TEST_F(DisputedMatch, ShotsAreSelectedByPlayerTimeOrCommand) {
  EXPECT_EQ(InspectWith({.players = {2}}).shots_size(), 0);
  EXPECT_EQ(InspectWith({.commands = {2}}).shots(0).command_id(), 2U);
  EXPECT_EQ(InspectWith({.from_seconds = 0.15}).shots(0).command_id(), 3U);
  const v1::Inspection capped = InspectWith({.max_shots = 1});
  EXPECT_EQ(capped.shots_size(), 1);
  EXPECT_EQ(capped.selected_shots(), 3U);
}

TEST_F(DisputedMatch, TheReportAndTheComparisonAddUp) {
  auto kinder = FromYaml<v1::Ruleset>(kRangeRules);
  kinder.mutable_weapons(0)->set_fire_interval_ms(0);
  const auto replay = Must(Replay::Open({folder_.Files()}));
  const auto other = Must(Replay::Open({folder_.Files(), "", kinder}));
  PlayerReport report;
  Comparison comparison;
  while (Must(replay->Next()) && Must(other->Next())) {
    report.Add(replay->frame(), replay->result());
    comparison.Add(replay->frame(), replay->result(), other->result());
  }
  EXPECT_THAT(report.Table().Csv(), HasSubstr("\n1,2,50%,100%,60,0,75,100,0,1\n"));
  EXPECT_THAT(
      comparison.Describe(10),
      ContainsRegex("1 commands come out differently:\n.*refused: too_fast +1 hit for 60, kills"));
}

}  // namespace
}  // namespace hindsight
