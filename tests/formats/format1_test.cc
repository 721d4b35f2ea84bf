// tests/data/format1/ is what the first release wrote or read. It is never regenerated. The saved
// actor is in scenarios/saved_actors.yaml.
#include "hindsight/cosmetic_packets.h"
#include "service/content/levels/level_file.h"
#include "service/content/ruleset_file.h"
#include "service/content/text.h"
#include "tests/support/random_match.h"
#include "tests/support/recordings.h"

namespace hindsight {
namespace {

const std::filesystem::path kFormat1 = kSourceDir / "tests/data/format1";

// Every other frame has packed poses.
TEST(Format1, RecordingsAndTheirCheckpointStillOpen) {
  const std::filesystem::path first = kFormat1 / "first_part.hsrec";
  const std::filesystem::path second = kFormat1 / "second_part.hsrec";
  const auto whole = ReplayAll({{second, first}});
  const auto from_checkpoint = ReplayAll({{second}});
  EXPECT_EQ(whole->frames(), 200U);
  EXPECT_EQ(from_checkpoint->frames(), 100U);
  EXPECT_EQ(from_checkpoint->header().checkpoint().format_version(), 1U);
  EXPECT_EQ(from_checkpoint->match().actors().all().size(), whole->match().actors().all().size());
  // A later engine may rightly give other results, and says so.
  EXPECT_THAT(whole->notes(), testing::Contains(testing::HasSubstr("engine version 1,")));
}

// Release 1.0 itself recorded this one, from `hindsight demo --rules duel --bots 4 --seconds 6`.
TEST(Format1, ARecordingWithNoWholeDigestsStillVerifies) {
  const auto replay = ReplayAll({{kFormat1 / "release.hsrec"}});
  EXPECT_EQ(replay->frames(), 384U);
  EXPECT_EQ(replay->partly_checked_frames(), 384U);
  EXPECT_EQ(replay->differing_frames(), 0U);

  v1::Ruleset weaker = replay->header().setup().ruleset();
  for (v1::Weapon& weapon : *weaker.mutable_weapons()) weapon.set_damage(1);
  EXPECT_GT(ReplayAll({{kFormat1 / "release.hsrec"}, "", weaker})->differing_frames(), 0U);
}

TEST(Format1, ARulesetWithAnIncludeAndATableStillPlaysTheSame) {
  auto match = FromYaml<v1::SimulateRequest>(R"(frames: [{
    spawns: [{actor_id: 1, archetype: guard}, {actor_id: 2, archetype: guard}],
    poses: [{actor_id: 1, position: [0, 0, 170]}, {actor_id: 2, position: [3012, 0, 0]}],
    commands: [{actor_id: 1, fire: {weapon: pistol, direction: [1, 0, 0]}},
               {actor_id: 1, fire: {weapon: pistol, direction: [1, 0, 0]}}]}])");
  *match.mutable_setup()->mutable_ruleset() =
      Must(LoadRuleset(kFormat1 / "ruleset/rules.yaml"))->source;
  const v1::FrameResult result = PlayUnbroken(match).front();
  ASSERT_EQ(result.damages_size(), 1);
  EXPECT_DOUBLE_EQ(result.damages(0).health_left(), 80 - 12.5 * 3 * 0.5);
  EXPECT_EQ(result.verdicts(1).outcome(), v1::OUTCOME_TOO_FAST);
}

TEST(Format1, ACosmeticPacketStillDecodes) {
  v1::CosmeticBatch batch;
  ASSERT_OK(sdk::UnpackCosmetics(Must(ReadFile(kFormat1 / "cosmetics.packet")), 100, batch));
  EXPECT_EQ(batch.DebugString(), FromYaml<v1::CosmeticBatch>(R"(
    shots: [{shooter_id: 4, cue: crack, origin: [10, -20, 160], misses: [[9000, 5, 5]],
             impacts: [{point: [700, 31, 150], normal: [-1, 0, 0], surface: flesh, actor_id: 6}]}]
    deaths: [{actor_id: 6}])")
                                     .DebugString());
}

// Checkpoints and recordings find a level by its hash.
TEST(Format1, ALevelWithItsSettingsStillHasTheSameHash) {
  const auto level = Must(LoadLevel(kFormat1 / "level/deck.obj"));
  const LevelHit hit = level->Raycast({{100, -300, 500}, {0, 0, -1}}, 900).value_or(LevelHit{});
  EXPECT_EQ(hit.distance, 300);
  EXPECT_EQ(level->SurfaceOf(hit.primitive), "wood");
  EXPECT_EQ(level->hash(), 0xfe9df9849ed166c3U);
}

}  // namespace
}  // namespace hindsight
