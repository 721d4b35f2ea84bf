#include <sys/resource.h>

#include <zstd.h>
#include <csignal>
#include <sstream>

#include "service/base/status_macros.h"
#include "service/content/levels/level_file.h"
#include "service/content/levels/level_wire.h"
#include "service/content/text.h"
#include "service/formats/packed_level.h"
#include "service/formats/recording_format.h"
#include "tests/support/eventually.h"
#include "tests/support/fixtures.h"
#include "tests/support/random_match.h"
#include "tests/support/range_match.h"
#include "tests/support/recordings.h"
#include "tests/support/sample_files.h"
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

// True if it plays to the end.
absl::StatusOr<bool> IsReadWhole(const std::string& bytes) {
  ASSIGN_OR_RETURN(RecordingReader reader,
                   RecordingReader::Open(std::make_unique<std::istringstream>(bytes)));
  v1::RecordingEntry entry;
  while (true) {
    ASSIGN_OR_RETURN(const bool has_more, reader.Next(entry));
    if (!has_more) return !reader.cut_short();
  }
}

TEST(Recordings, DamageIsNeverTakenForACutNorACutForDamage) {
  const ScratchFolder folder;
  v1::SimulateRequest match = RangeMatch(40);
  match.mutable_setup()->clear_level_name();
  Record(match, {folder.path()});
  const std::string whole = Must(ReadFile(folder.Files().front()));
  ASSERT_TRUE(Must(IsReadWhole(whole)));
  size_t errors = 0;
  bool has_header = false;
  for (size_t place = 0; place < whole.size(); ++place) {
    for (const int bit : {0x01, 0x08, 0x80}) {
      std::string damaged = whole;
      damaged[place] = static_cast<char>(damaged[place] ^ bit);
      const absl::StatusOr<bool> read = IsReadWhole(damaged);
      // A few bits, such as those of the window's size, change nothing.
      ASSERT_TRUE(!read.ok() || *read) << "byte " << place;
      errors += read.ok() ? 0 : 1;
    }
    const absl::StatusOr<bool> cut = IsReadWhole(whole.substr(0, place));
    has_header |= cut.ok();
    ASSERT_EQ(cut.ok(), has_header) << "cut at " << place;
    ASSERT_EQ(cut.value_or(false), place >= whole.size() - kRecordingTrailer.size());
  }
  EXPECT_GT(errors, whole.size() * 2);
  EXPECT_TRUE(has_header);
}

TEST(Recordings, AnEntryThatHasChangedIsFoundEvenInAFileThatIsCut) {
  v1::RecordingEntry entry;
  entry.mutable_frame()->set_time_us(1);
  std::string bytes = entry.SerializeAsString();
  AppendChecksum(bytes);
  EXPECT_TRUE(HasRightChecksum(bytes));
  entry.mutable_frame()->set_time_us(2);
  bytes.replace(0, entry.ByteSizeLong(), entry.SerializeAsString());
  std::string plain = static_cast<char>(bytes.size()) + bytes;
  std::string compressed(ZSTD_compressBound(plain.size()), '\0');
  compressed.resize(
      ZSTD_compress(compressed.data(), compressed.size(), plain.data(), plain.size(), 1));
  EXPECT_THAT(IsReadWhole("HINDREC\x01" + compressed).status(),
              Fails(absl::StatusCode::kDataLoss, "checksum"));
}

TEST(Recordings, ALargeLevelIsStoredOnceBesideThemWhetherNamedOrInline) {
  const ScratchFolder folder;
  const auto level =
      Must(LoadLevel(folder.Write("content/levels/range.obj", WallAt(5) + FarTriangles(20'000))));
  const v1::SimulateRequest named = RangeMatch(10);
  v1::SimulateRequest sent = named;
  ToWire(*level, sent.mutable_setup()->mutable_level());
  {
    ContentCache content(folder / "content");
    content.Reload();
    Recorder recorder({folder / "kept"});
    for (int i = 0; i < 30; ++i) {
      v1::SimulateResponse response;
      ASSERT_OK(Simulate({.content = &content, .recorder = &recorder}, i % 10 == 0 ? sent : named,
                         response, [](const auto&, const auto&) { return absl::OkStatus(); }));
    }
  }
  const std::filesystem::path stored = StoredLevelPath(folder / "kept", level->hash());
  std::vector<std::filesystem::path> recordings = folder.Files("kept");
  ASSERT_EQ(std::erase(recordings, stored), 1U);
  ASSERT_EQ(recordings.size(), 30U);
  for (const std::filesystem::path& recording : recordings) {
    EXPECT_LT(std::filesystem::file_size(recording), 2000U);
    const auto replay = ReplayAll({{recording}});
    EXPECT_EQ(std::pair(replay->frames(), replay->differing_frames()), std::pair(10UL, 0UL));
  }
  std::filesystem::remove(stored);
  EXPECT_THAT(Replay::Open({{recordings.front()}}).status(),
              Fails(absl::StatusCode::kNotFound, stored.string()));
  EXPECT_OK(Replay::Open({{recordings.front()}, folder / "content"}).status());
}

TEST(Recordings, TheFrameThatEndsAMatchIsKept) {
  const ScratchFolder folder;
  v1::SimulateRequest match = RandomMatch({.frames = 20});
  match.mutable_frames(19)->set_time_us(-5'000'000);
  {
    ContentCache content;
    Recorder recorder({folder.path()});
    v1::SimulateResponse response;
    ASSERT_THAT(Simulate({.content = &content, .recorder = &recorder}, match, response,
                         [](const auto&, const auto&) { return absl::OkStatus(); }),
                IsInvalid("restarts"));
  }
  const auto replay = ReplayAll({folder.Files()});
  EXPECT_EQ(replay->frames(), 19U);
  EXPECT_THAT(replay->notes(), ElementsAre(HasSubstr("failed at frame 19, with INVALID_ARGUMENT")));
  EXPECT_THAT(replay->PlayLastFrame(), testing::Optional(IsInvalid("-5000000 us")));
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
