#include "service/engine/match/version.h"
#include "service/formats/result_digest.h"
#include "tests/support/recordings.h"
#include "tests/support/sample_files.h"
#include "tests/tools/range_rules.h"
#include "tools/replay/comparison.h"
#include "tools/replay/player_report.h"

namespace hindsight {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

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

  const ScratchFolder folder_;
};

TEST_F(DisputedMatch, TheReportAndTheComparisonAddUp) {
  auto kinder = FromYaml<v1::Ruleset>(kRangeRules);
  kinder.mutable_weapons(0)->set_fire_interval_ms(0);
  const auto replay = Must(Replay::Open({folder_.Files()}));
  const auto other = Must(Replay::Open({folder_.Files(), "", kinder}));
  PlayerReport report;
  Comparison comparison;
  while (Must(replay->Next()) && Must(other->Next())) {
    report.Add(replay->match().scene(), replay->frame(), replay->result());
    comparison.Add(replay->frame(), replay->result(), other->result());
  }
  EXPECT_THAT(report.Table().Csv(), HasSubstr("\n1,2,50%,100%,60,0,75,100,0,1\n"));
  EXPECT_THAT(
      comparison.Describe(10),
      ContainsRegex("1 commands come out differently:\n.*refused: too_fast +1 hit for 60, kills"));
}

TEST_F(DisputedMatch, TheComparisonTotalsEachWeaponAndListsNoRowThatReadsTheSame) {
  const auto compared_with = [&](double damage) {
    auto rules = FromYaml<v1::Ruleset>(kRangeRules);
    rules.mutable_weapons(0)->set_damage(damage);
    const auto replay = Must(Replay::Open({folder_.Files()}));
    const auto other = Must(Replay::Open({folder_.Files(), "", rules}));
    Comparison comparison;
    while (Must(replay->Next()) && Must(other->Next())) {
      comparison.Add(replay->frame(), replay->result(), other->result());
    }
    return comparison.Describe(10);
  };
  EXPECT_THAT(compared_with(25), ContainsRegex("\n=gun +1 +1 +60 +50 +0 +0\n"));
  EXPECT_THAT(compared_with(30.0001), HasSubstr("No command comes out differently"));
}

// An hour into the clock, actor 1 shoots through a door into actor 2, and kills both.
class BreachedDoor : public testing::Test {
 protected:
  BreachedDoor() { Record(match_, {folder_.path()}); }

  v1::SimulateRequest match_ = FromYaml<v1::SimulateRequest>(R"(
    setup:
      ruleset:
        rigs: [{id: ball, hitboxes: [{name: ball, sphere: {radius: 1}}]}]
        archetypes: [{id: doll, rig: ball, max_health: 10, any_weapon: true},
                     {id: door, rig: ball, max_health: 10, obstacle: true}]
        weapons: [{id: gun, damage: 30, hitscan: {range: 100}}]
    frames:
      - time_us: 3600000000
        spawns: [{actor_id: 1, archetype: doll}, {actor_id: 2, archetype: doll}, {actor_id: 3, archetype: door}]
        poses: [{actor_id: 1}, {actor_id: 2, position: [10, 0, 0]}, {actor_id: 3, position: [5, 0, 0]}]
        commands: [{id: 1, actor_id: 1, fire: &shot {weapon: gun, direction: [1, 0, 0]}}]
      - {time_us: 3600500000, commands: [{id: 2, actor_id: 1, fire: *shot}]})");
  const ScratchFolder folder_;
};

TEST_F(BreachedDoor, TheReportLeavesOutTheDoorAndTheComparisonSaysWhatWasSkipped) {
  v1::Ruleset no_dolls = match_.setup().ruleset();
  no_dolls.mutable_archetypes(0)->set_id("puppet");
  const auto replay = Must(Replay::Open({folder_.Files()}));
  const auto other = Must(Replay::Open({folder_.Files(), "", no_dolls}));
  PlayerReport report;
  Comparison comparison;
  while (Must(replay->Next()) && Must(other->Next())) {
    report.Add(replay->match().scene(), replay->frame(), replay->result());
    comparison.Add(replay->frame(), replay->result(), other->result());
  }
  EXPECT_THAT(report.Table().Csv(), HasSubstr("\n1,2,50%,0%,30,1,"));
  EXPECT_THAT(
      comparison.Describe(10),
      ContainsRegex("skip 4 more spawns and poses, first for actor 1: .*doll.*\n0.5 +1 +2 "));
}

TEST_F(BreachedDoor, AnotherMatchWithTheSameIdAndSeedIsNoPartOfIt) {
  Record(match_, {folder_.path()});
  EXPECT_EQ(ReplayAll({folder_.Files()})->frames(), 2U);
  match_.mutable_frames(1)->clear_commands();
  Record(match_, {folder_.path()});
  const auto replay = Must(Replay::Open({folder_.Files()}));
  absl::StatusOr<bool> more = true;
  while (more.ok() && *more) more = replay->Next();
  EXPECT_THAT(more.status(), IsInvalid("differ in frame 1"));
}

TEST(Replays, AnotherEnginesStateDigestIsNoDifference) {
  const auto differing_frames = [](uint32_t engine_version) {
    const ScratchFolder folder;
    auto header = FromYaml<v1::RecordingHeader>("setup: {match_id: m, ruleset: {}}");
    header.set_engine_version(engine_version);
    auto entry = FromYaml<v1::RecordingEntry>("frame: {}");
    SetDigests(FromYaml<v1::FrameResult>("state_digest: 5"), entry);
    Recorder({folder.path()}).Begin(header)->Add(entry.SerializeAsString());
    return ReplayAll({folder.Files()})->differing_frames();
  };
  EXPECT_EQ(differing_frames(kEngineVersion - 1), 0U);
  EXPECT_EQ(differing_frames(kEngineVersion), 1U);
}

// Release 1.0 named a large level by its hash alone, and misread some files.
TEST(Replays, OnlyAnEarlierEnginesRecordingTakesAnotherVersionOfItsLevel) {
  const auto open = [](uint32_t engine_version) {
    const ScratchFolder folder;
    folder.Write("content/levels/hall.obj", WallAt(5));
    auto header = FromYaml<v1::RecordingHeader>(
        "setup: {match_id: m, ruleset: {}, level_name: hall, level_hash: 7}");
    header.set_engine_version(engine_version);
    Recorder({folder / "recordings"}).Begin(header);
    return Replay::Open({folder.Files("recordings"), folder / "content"});
  };
  const auto replay = Must(open(1));
  EXPECT_EQ(replay->match().config().level->bounds().low.x, 5);
  EXPECT_THAT(replay->notes(), testing::Contains(HasSubstr("the level \"hall\" has changed")));
  EXPECT_THAT(open(kEngineVersion).status(), Fails(absl::StatusCode::kNotFound, "as it was then"));
}

}  // namespace
}  // namespace hindsight
