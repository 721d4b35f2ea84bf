#include <sys/resource.h>

#include <csignal>

#include "service/content/text.h"
#include "tests/support/eventually.h"
#include "tests/support/fixtures.h"
#include "tests/support/random_match.h"
#include "tests/support/recordings.h"
#include "tools/replay/replay.h"

namespace hindsight {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(Recordings, ReplayToTheRecordedResults) {
  const ScratchFolder folder;
  v1::SimulateRequest match = RandomMatch({});
  match.mutable_setup()->set_match_id("../../outside\n");
  EXPECT_THAT(Record(match, {folder.path()}), testing::IsEmpty());
  ASSERT_EQ(folder.Files().size(), 1U);
  const auto replay = ReplayAll({folder.Files()});
  EXPECT_EQ(replay->frames(), 500U);
  EXPECT_EQ(replay->differing_frames(), 0U);
  EXPECT_THAT(replay->notes(), testing::IsEmpty());

  v1::Ruleset harder = match.setup().ruleset();
  harder.mutable_weapons(0)->set_damage(23);
  EXPECT_GT(ReplayAll({folder.Files(), "", harder})->differing_frames(), 0U);
}

TEST(Recordings, AReplayNoticesAnotherKnockback) {
  const ScratchFolder folder;
  const v1::SimulateRequest match = RandomMatch({});
  Record(match, {folder.path()});
  v1::Ruleset stronger = match.setup().ruleset();
  ASSERT_EQ(stronger.weapons(1).knockback(), 1);
  stronger.mutable_weapons(1)->set_knockback(100);
  EXPECT_GT(ReplayAll({folder.Files(), "", stronger})->differing_frames(), 0U);
}

TEST(Recordings, OneThatIsCutShortReplaysUpToTheCut) {
  const ScratchFolder folder;
  Record(RandomMatch({.frames = 2000}), {folder.path()});
  const std::string whole = Must(ReadFile(folder.Files().front()));
  const auto replay = ReplayAll({{folder.Write("cut", whole.substr(0, whole.size() / 2))}});
  EXPECT_THAT(replay->frames(), testing::AllOf(testing::Gt(700U), testing::Lt(1100U)));
  EXPECT_EQ(replay->differing_frames(), 0U);
  EXPECT_THAT(replay->notes(), Contains(HasSubstr("cut short")));
  EXPECT_THAT(Replay::Open({{folder.Write("other", "hello, world")}}).status(),
              IsInvalid("other: this is not a Hindsight recording"));
  EXPECT_THAT(Replay::Open({{folder.Write("newer", "HINDREC\x02")}}).status(),
              IsInvalid("format 2"));
}

TEST(Recordings, TheBudgetOrAFullDiskStopsTheRecordingAndNotTheMatch) {
  const v1::SimulateRequest match = RandomMatch({.frames = 2000});
  const ScratchFolder folder;
  EXPECT_THAT(Record(match, {folder / "budget", 200'000}), ElementsAre(RecordingLoss::kOverBudget));
  EXPECT_LE(std::filesystem::file_size(folder.Files("budget").front()), 200'000U);
  EXPECT_GT(ReplayAll({folder.Files("budget")})->frames(), 0U);

  rlimit usual = {};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit full = {200'000, usual.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &full);
  const std::vector<RecordingLoss> losses = Record(match, {folder / "full"});
  setrlimit(RLIMIT_FSIZE, &usual);
  EXPECT_THAT(losses, ElementsAre(RecordingLoss::kWriteFailed));
  EXPECT_GT(ReplayAll({folder.Files("full")})->frames(), 0U);
}

TEST(Recordings, OneThatIsCutInItsFirstFramesStillOpens) {
  const ScratchFolder folder;
  EXPECT_THAT(Record(RandomMatch({.frames = 200}), {folder.path(), 4000}),
              ElementsAre(RecordingLoss::kOverBudget));
  EXPECT_OK(Replay::Open({folder.Files()}).status());
}

TEST(Recordings, OneWithNoRoomForItsHeaderLeavesNoFile) {
  const ScratchFolder folder;
  EXPECT_THAT(Record(RandomMatch({.frames = 10}), {folder.path(), 1100}),
              ElementsAre(RecordingLoss::kOverBudget));
  EXPECT_THAT(folder.Files(), testing::IsEmpty());
}

TEST(Recordings, APartThatEndsAmongItsRefillsDoesNotSpoilTheNext) {
  constexpr int kTakenAt = 100;
  const v1::SimulateRequest match = RandomMatch({.frames = 150});
  ContentCache content;
  v1::Resume resume;
  *resume.mutable_setup() = match.setup();
  resume.mutable_setup()->set_checkpoint_interval_ms(100);
  v1::MatchReady ready;
  const auto play = [&](Session& session, int from, int to) {
    for (int i = from; i < to; ++i) {
      v1::FrameResult result;
      ASSERT_OK(session.match().refills_needed() > 0 ? session.Refill(match.frames(i))
                                                     : session.Step(match.frames(i), result));
    }
  };
  const SessionHost unrecorded{.content = &content};
  Session first(unrecorded);
  ASSERT_OK(first.Open(resume.setup(), ready));
  play(first, 0, kTakenAt);
  first.TakeCheckpoint(*resume.mutable_checkpoint());
  const auto refill = static_cast<int>(resume.checkpoint().refill_frame_index());
  ASSERT_LT(refill + 3, kTakenAt);

  const ScratchFolder folder;
  for (const auto& [name, end] : {std::pair("broken", refill + 3), std::pair("whole", 150)}) {
    Recorder recorder({folder / name});
    const SessionHost host{.content = &content, .recorder = &recorder};
    Session session(host);
    ASSERT_OK(session.Resume(resume, ready));
    play(session, refill, end);
  }
  const auto replay = ReplayAll({{folder.Files("broken").front(), folder.Files("whole").front()}});
  EXPECT_EQ(replay->frames(), 50U);
  EXPECT_EQ(replay->differing_frames(), 0U);
}

TEST(Recordings, ThoseThatWereMovedAwayLeaveRoomInTheBudget) {
  const v1::SimulateRequest match = RandomMatch({.frames = 200});
  const ScratchFolder folder;
  Record(match, {folder / "sample"});
  const uint64_t size = std::filesystem::file_size(folder.Files("sample").front());
  std::filesystem::create_directory(folder / "live");
  Recorder recorder({folder / "live", size * 3 / 2});
  ContentCache content;
  for (int turn = 0; turn < 2; ++turn) {
    v1::SimulateResponse response;
    ASSERT_OK(Simulate({.content = &content, .recorder = &recorder}, match, response,
                       [](const auto&, const auto&) { return absl::OkStatus(); }));
    ASSERT_TRUE(Eventually([&] {
      return Replay::Open({folder.Files("live")}).ok() &&
             ReplayAll({folder.Files("live")})->frames() == 200;
    }));
    std::filesystem::remove(folder.Files("live").front());
  }
}

}  // namespace
}  // namespace hindsight
