// What a scenario cannot say of outcomes: chances, floods and old checkpoints.
#include <set>

#include "service/engine/match/match.h"
#include "tests/support/fixtures.h"

namespace hindsight {
namespace {

// Actor 1 is to fire at actor 2.
class TwoBalls {
 public:
  explicit TwoBalls(const std::string& rules)
      : config_{.rules = Must(CompileRules(FromYaml<v1::Ruleset>(absl::StrCat(R"(
tags: [Quad]
rigs: [{id: ball, hitboxes: [{name: ball, sphere: {radius: 1}}]}]
archetypes: [{id: ball, rig: ball, any_weapon: true}]
)",
                                                                              rules)))),
                .resumable = true},
        match_(config_) {
    Step(start());
  }

  static v1::Frame start() {
    return FromYaml<v1::Frame>(R"({
      spawns: [{actor_id: 1, archetype: ball}, {actor_id: 2, archetype: ball}],
      poses: [{actor_id: 1}, {actor_id: 2, position: [10, 0, 0]}]})");
  }
  static v1::Frame Shots(int count) {
    v1::Frame frame;
    for (int i = 1; i <= count; ++i) {
      *frame.add_commands() = FromYaml<v1::Command>(
          absl::StrCat("{id: ", i, ", actor_id: 1, fire: {weapon: gun, direction: [1, 0, 0]}}"));
    }
    return frame;
  }

  v1::FrameResult Step(const v1::Frame& frame) {
    v1::FrameResult result;
    EXPECT_OK(match_.Step(frame, result));
    return result;
  }

  const MatchConfig& config() const { return config_; }
  const Match& match() const { return match_; }

 private:
  const MatchConfig config_;
  Match match_;
};

std::multiset<double> DamagesOf400Shots(const std::string& gun) {
  TwoBalls balls(
      absl::StrCat("weapons: [{id: gun, damage: 1, pellets: 4, hitscan: {range: 99}, ", gun, "}]"));
  const v1::FrameResult result = balls.Step(TwoBalls::Shots(400));
  std::multiset<double> amounts;
  for (const v1::Damage& damage : result.damages()) amounts.insert(damage.amount());
  return amounts;
}

// Each margin is four standard deviations.
TEST(Criticals, AreRolledForAShotOrForEachPellet) {
  const auto per_shot = DamagesOf400Shots("critical: {chance: 0.25, per_shot: true}");
  EXPECT_EQ(per_shot.count(4) + per_shot.count(8), 400U);
  EXPECT_NEAR(per_shot.count(8), 400 * 0.25, 35);

  const auto per_pellet = DamagesOf400Shots("critical: {chance: 0.25}");
  EXPECT_NEAR(per_pellet.count(5), 400 * 4 * 0.25 * 0.75 * 0.75 * 0.75, 40);
}

TEST(Outcomes, AChanceIsRolledOnceForAllOfAVictimsPellets) {
  const auto amounts = DamagesOf400Shots("outcomes: [{damage: 1, chance: 0.25}]");
  EXPECT_EQ(amounts.count(4) + amounts.count(8), 400U);
  EXPECT_NEAR(amounts.count(8), 400 * 0.25, 35);
}

TEST(Areas, OneActorsFloodEndsOnlyItsOwn) {
  TwoBalls balls(R"(
areas: [{id: smoke, radius: 1, lifetime_ms: 9000, blocks_sight: EVERYONE}]
weapons: [{id: gun, hitscan: {range: 1}, outcomes: [{area: smoke}]}])");
  balls.Step(FromYaml<v1::Frame>("commands: [{actor_id: 2, explode: {weapon: gun}}]"));
  const v1::FrameResult flood = balls.Step(TwoBalls::Shots(3 * kMaxAreas));

  EXPECT_EQ(flood.problems_size(), 0);
  const std::span<const AreaState> areas = balls.match().scene().areas();
  EXPECT_EQ(areas.size(), 2 * kMaxAreas);
  EXPECT_EQ(std::ranges::count(areas, false, &AreaState::is_over), kMaxAreas);
  EXPECT_EQ(areas.front().credit.actor_id, 2U);
  EXPECT_FALSE(areas.front().is_over);
}

TEST(Outcomes, AProjectileFromAnOldCheckpointTakesItsOwnersBuffs) {
  TwoBalls balls(R"(
damage: {source_tag_multipliers: {Quad: 4}}
weapons: [{id: gun, damage: 10, projectile: {speed: 100, lifetime_ms: 900}}])");
  v1::Frame launch = TwoBalls::Shots(1);
  *launch.add_commands() = FromYaml<v1::Command>("{actor_id: 1, set_tags: {add: [Quad]}}");
  balls.Step(launch);
  Snapshot snapshot = balls.match().TakeSnapshot();
  // Format 1 has neither of these.
  Source& source = snapshot.state.projectiles.at(0).source;
  source.is_fixed = false;
  source.tags.clear();

  Match resumed(balls.config());
  ASSERT_OK(resumed.Restore(std::move(snapshot)));
  ASSERT_OK(resumed.Refill(TwoBalls::start()));
  ASSERT_OK(resumed.Refill(launch));
  v1::FrameResult result;
  ASSERT_OK(resumed.Step(FromYaml<v1::Frame>("time_us: 100000"), result));
  ASSERT_EQ(result.damages_size(), 1);
  EXPECT_EQ(result.damages(0).amount(), 40);
}

}  // namespace
}  // namespace hindsight
