// A match keeps the character that it began with, wherever it goes and whatever the files do.
#include "service/content/text.h"
#include "service/engine/match/match.h"
#include "service/session/session.h"
#include "tests/support/fixtures.h"
#include "tests/support/hopping_session.h"
#include "tools/replay/replay.h"

namespace hindsight {
namespace {

class PinnedCharacters : public testing::Test {
 protected:
  PinnedCharacters() {
    folder_.Write("characters/man.glb", Must(ReadFile(kSampleContent / "characters/humanoid.glb")));
    folder_.Write("rulesets/range.yaml", R"(
      rigs: [{id: man, character: man, bones: [head], hitboxes: [{name: head, bone: head, sphere: {radius: 0.3}}]}]
      archetypes: [{id: man, rig: man, loadout: [gun]}]
      weapons: [{id: gun, damage: 1, hitscan: {range: 50}}])");
    Resize(1);
  }

  void Resize(double scale) {
    folder_.Write("characters/man.yaml", absl::StrCat("scale: ", scale));
    EXPECT_THAT(content_.Reload().failures, testing::IsEmpty());
  }

  static v1::MatchSetup Named() {
    return FromYaml<v1::MatchSetup>("{ruleset_name: range, checkpoint_interval_ms: 1}");
  }
  // It hits only if the character has its own size.
  static v1::Frame Headshot() {
    return FromYaml<v1::Frame>(R"(
      spawns: [{actor_id: 1, archetype: man}, {actor_id: 2, archetype: man}]
      poses: [{actor_id: 1}, {actor_id: 2, position: [5, 0, 0], animation: {layers: [{clip: idle}]}}]
      commands: [{actor_id: 1, fire: {weapon: gun, direction: [5, 1.55, 0]}}])");
  }
  static int HitsOf(auto& session) {
    v1::FrameResult result;
    EXPECT_OK(session.Step(Headshot(), result));
    return result.hits_size();
  }
  static const Character* CharacterOf(const Session& session) {
    return session.rules().characters[0]->character.get();
  }

  ScratchFolder folder_;
  ContentCache content_{folder_.path()};
  SessionHost host_{&content_};
  v1::MatchReady ready_;
};

TEST_F(PinnedCharacters, AReloadReachesNewMatchesAndNotOneThatMoves) {
  HoppingSession old(host_);
  ASSERT_OK(old.Open(Named()));
  EXPECT_EQ(HitsOf(old), 1);
  Resize(2);
  ASSERT_OK(old.Hop());
  EXPECT_EQ(HitsOf(old), 1);
  Session fresh(host_);
  ASSERT_OK(fresh.Open(Named(), ready_));
  EXPECT_EQ(HitsOf(fresh), 0);
}

TEST_F(PinnedCharacters, AServerWithNoFileTakesTheMatchAndKeepsOneCopyForAll) {
  ASSERT_OK(Session(host_).Open(Named(), ready_));
  v1::Resume resume;
  *resume.mutable_setup()->mutable_ruleset() = ready_.ruleset();
  ContentCache empty;
  const SessionHost bare{&empty};
  Session first(bare);
  Session second(bare);
  ASSERT_OK(first.Resume(resume, ready_));
  ASSERT_OK(second.Resume(resume, ready_));
  EXPECT_EQ(HitsOf(second), 1);
  EXPECT_EQ(CharacterOf(first), CharacterOf(second));
  EXPECT_EQ(first.rules().source.characters(0).packed(), "");

  resume.mutable_setup()->mutable_ruleset()->mutable_characters(0)->set_hash(1);
  EXPECT_THAT(Session(bare).Resume(resume, ready_), IsInvalid("does not have the hash"));
}

TEST_F(PinnedCharacters, AHashAloneFindsAVersionThatWasReplaced) {
  Session named(host_);
  ASSERT_OK(named.Open(Named(), ready_));
  v1::MatchSetup setup;
  *setup.mutable_ruleset() = named.rules().source;
  Resize(2);
  Session pinned(host_);
  ASSERT_OK(pinned.Open(setup, ready_));
  EXPECT_EQ(CharacterOf(pinned), CharacterOf(named));

  setup.mutable_ruleset()->mutable_characters(0)->set_hash(1);
  EXPECT_THAT(Session(host_).Open(setup, ready_),
              Fails(absl::StatusCode::kNotFound, "no version of the character"));
  setup.mutable_ruleset()->clear_characters();
  setup.mutable_ruleset()->mutable_rigs(0)->set_character("men");
  EXPECT_THAT(Session(host_).Open(setup, ready_),
              Fails(absl::StatusCode::kNotFound, "did you mean \"man\""));
}

TEST_F(PinnedCharacters, ABrokenFileKeepsItsLastGoodVersion) {
  folder_.Write("characters/man.glb", "glTF");
  EXPECT_THAT(content_.Reload().failures, testing::ElementsAre(IsInvalid("man.glb")));
  Session session(host_);
  ASSERT_OK(session.Open(Named(), ready_));
  EXPECT_EQ(HitsOf(session), 1);
}

TEST_F(PinnedCharacters, ALargeOneComesBackOnlyToAClientThatAsks) {
  auto character =
      FromYaml<v1::Character>("joints: [{parent: -1, rest: [0, 0, 0, 0, 0, 0, 1, 1, 1, 1]}]");
  character.mutable_joints(0)->set_name(std::string(size_t{3} << 20, 'x'));
  auto setup = FromYaml<v1::MatchSetup>(
      "{return_ruleset: true, ruleset: {rigs: [{id: a, character: big}], characters: [{name: "
      "big}]}}");
  setup.mutable_ruleset()->mutable_characters(0)->set_packed(character.SerializeAsString());
  ASSERT_OK(Session(host_).Open(setup, ready_));
  EXPECT_LT(ready_.ByteSizeLong(), 1000U);
  EXPECT_NE(ready_.ruleset().characters(0).hash(), 0U);
  setup.set_return_characters(true);
  ASSERT_OK(Session(host_).Open(setup, ready_));
  EXPECT_EQ(ready_.ruleset().characters(0).packed().size(), character.ByteSizeLong());
}

TEST_F(PinnedCharacters, ARecordingNeedsNoFile) {
  {
    Recorder recorder({.folder = folder_.path() / "recordings"});
    host_.recorder = &recorder;
    Session session(host_);
    ASSERT_OK(session.Open(Named(), ready_));
    ASSERT_EQ(HitsOf(session), 1);
  }
  const std::unique_ptr<Replay> replay = Must(Replay::Open({folder_.Files("recordings")}));
  ASSERT_TRUE(Must(replay->Next()));
  EXPECT_EQ(replay->result().hits_size(), 1);
}

}  // namespace
}  // namespace hindsight
