#include "service/content/content_cache.h"

#include <fstream>
#include <future>

#include "service/content/levels/level_file.h"
#include "service/content/levels/level_wire.h"
#include "service/formats/packed_level.h"
#include "tests/support/fixtures.h"
#include "tests/support/sample_files.h"

namespace hindsight {
namespace {

TEST(ContentCache, ABrokenEditKeepsTheLastGoodVersion) {
  const ScratchFolder folder;
  folder.Write("rulesets/Guns.yaml", GunDealing(1));
  folder.Write("rulesets/never.yaml", "rigz: 1");
  ContentCache content(folder.path());
  EXPECT_EQ(content.Reload().broken, 1);
  EXPECT_THAT(content.FindRuleset("never").status(), IsInvalid("rigz"));
  EXPECT_EQ(content.Reload().loaded, 0);
  folder.Write("rulesets/Guns.yaml", GunDealing(-1));
  EXPECT_EQ(content.Reload().broken, 2);
  EXPECT_EQ(Must(content.FindRuleset("guns")).value->source.weapons(0).damage(), 1);
  EXPECT_THAT(content.FindRuleset("../rulesets/Guns").status(),
              Fails(absl::StatusCode::kNotFound, "no ruleset"));
}

TEST(ContentCache, AFileThatNoMatchCouldUseIsBroken) {
  const ScratchFolder folder;
  folder.Write(
      "rulesets/\xFC"
      "bung.yaml",
      GunDealing(1));
  folder.Write("levels/deck.obj", kQuad);
  folder.Write("levels/deck.obj.yaml", "scale: 100");
  EXPECT_THAT(ContentCache(folder.path()).Reload().failures,
              testing::ElementsAre(IsInvalid("not UTF-8"), IsInvalid("no mesh has its name")));
}

TEST(ContentCache, KeepsEverythingWhileItsFolderIsGone) {
  for (const std::string gone : {"content", "content/rulesets", "content/levels"}) {
    SCOPED_TRACE(gone);
    const ScratchFolder folder;
    folder.Write("content/rulesets/guns.yaml", GunDealing(1));
    folder.Write("content/levels/deck.obj", kQuad);
    ContentCache content(folder / "content");
    content.Reload();
    std::filesystem::rename(folder / gone, folder / "away");
    EXPECT_THAT(content.Reload().failures,
                testing::ElementsAre(Fails(absl::StatusCode::kNotFound, gone)));
    const ContentCache::ReloadReport again = content.Reload();
    EXPECT_TRUE(again.failures.empty() && again.broken == 1);
    EXPECT_OK(content.FindRuleset("guns").status());
    EXPECT_OK(content.FindLevel("deck", 0).status());
    std::filesystem::create_directories(folder / (gone == "content" ? "content/levels" : gone));
    EXPECT_EQ(content.Reload().removed, 1) << "an empty folder drops what it held";
  }
}

TEST(ContentCache, SaysWhenAFolderIsMissingOrMisnamed) {
  const ScratchFolder folder;
  ContentCache content(folder / "content");
  content.Reload();
  EXPECT_THAT(content.FindRuleset("guns").status(),
              Fails(absl::StatusCode::kNotFound, "no content folder"));
  folder.Write("content/Rulesets/guns.yaml", GunDealing(1));
  EXPECT_THAT(content.Reload().failures,
              testing::ElementsAre(Fails(absl::StatusCode::kNotFound, "in lower case")));
  std::filesystem::rename(folder / "content/Rulesets", folder / "content/rulesets");
  EXPECT_EQ(content.Reload().broken, 0);
  EXPECT_OK(content.FindRuleset("guns").status());
}

TEST(ContentCache, SeesAConfigMapSwap) {
  const ScratchFolder folder;
  folder.Write("rulesets/..v1/guns.yaml", GunDealing(1));
  folder.Write("rulesets/..v2/guns.yaml", GunDealing(2));
  std::filesystem::create_symlink("..v1", folder / "rulesets/..data");
  std::filesystem::create_symlink("..v2", folder / "rulesets/..next");
  std::filesystem::create_symlink("..data/guns.yaml", folder / "rulesets/guns.yaml");
  ContentCache content(folder.path());
  content.Reload();
  std::filesystem::rename(folder / "rulesets/..next", folder / "rulesets/..data");
  EXPECT_EQ(content.Reload().loaded, 1);
  EXPECT_EQ(Must(content.FindRuleset("guns")).value->source.weapons(0).damage(), 2);
}

TEST(ContentCache, SharesLevelsAndKeepsAReplacedOneForAWhile) {
  for (const int seconds : {0, 3600}) {
    const ScratchFolder folder;
    folder.Write("levels/deck.obj", kQuad);
    ContentCache content(folder.path(), {std::chrono::seconds(seconds)});
    content.Reload();
    const auto old = Must(content.FindLevel("deck", 0));
    folder.Write("levels/deck.yaml", "scale: 2");
    content.Reload();
    content.Reload();
    EXPECT_NE(Must(content.FindLevel("deck", 0))->hash(), old->hash());
    EXPECT_EQ(content.FindLevel("deck", old->hash()).value_or(nullptr),
              seconds > 0 ? old : nullptr);
    v1::Level wire;
    ToWire(*old, &wire);
    EXPECT_EQ(Must(content.shared_levels().Build(wire)), Must(content.shared_levels().Build(wire)));
  }
}

TEST(ContentCache, FreesAReplacedLevelThatNoMatchUsed) {
  const ScratchFolder folder;
  const uint64_t unused = Must(LoadLevel(folder.Write("levels/deck.obj", WallAt(1))))->hash();
  ContentCache content(folder.path());
  content.Reload();
  folder.Write("levels/deck.obj", WallAt(2));
  content.Reload();
  EXPECT_THAT(content.FindLevel("deck", unused).status(),
              Fails(absl::StatusCode::kNotFound, "no version"));

  const auto in_use = Must(content.FindLevel("deck", 0));
  content.Reload(ContentCache::Scope::kEverything);
  EXPECT_EQ(Must(content.FindLevel("deck", 0)), in_use) << "an equal level is not kept twice";
}

TEST(ContentCache, ALevelOfHeightmapsIsReadAgainWhenOneChanges) {
  const ScratchFolder folder;
  folder.Write("levels/island.yaml", R"(heightmaps:
    - {file: tiles/a.r16, column_step: [1, 0, 0], row_step: [0, 1, 0], height_step: [0, 0, 9]})");
  folder.Write("levels/tiles/a.r16", std::string(8, '\0'));
  ContentCache content(folder.path());
  EXPECT_EQ(content.Reload().loaded, 1);
  EXPECT_EQ(Must(content.FindLevel("island", 0))->bounds().high, (Vec3{1, 1, 0}));
  folder.Write("levels/tiles/a.r16", std::string(18, '\xFF'));
  EXPECT_EQ(content.Reload().loaded, 1);
  EXPECT_EQ(Must(content.FindLevel("island", 0))->bounds().high, (Vec3{2, 2, 9}));
}

TEST(ContentCache, ALevelIsNotReadWhileItIsOpenForWriting) {
  const ScratchFolder folder;
  folder.Write("levels/deck.obj", WallAt(1));
  ContentCache content(folder.path());
  content.Reload();
  std::ofstream copy(folder / "levels/deck.obj");
  copy << WallAt(2) << WallAt(3) << std::flush;
  EXPECT_THAT(content.Reload().failures,
              testing::ElementsAre(Fails(absl::StatusCode::kUnavailable, "still being written")));
  EXPECT_EQ(Must(content.FindLevel("deck", 0))->primitive_count(), 1U);
  copy << WallAt(4);
  copy.close();
  EXPECT_EQ(content.Reload().loaded, 1);
  EXPECT_EQ(Must(content.FindLevel("deck", 0))->primitive_count(), 3U);
}

TEST(ContentCache, AFileIsReadOnlyOnceItHasSettledAndALookupWaitsForThat) {
  const ScratchFolder folder;
  folder.Write("levels/deck.obj", WallAt(1));
  folder.Write("rulesets/guns.yaml", GunDealing(1));
  ContentCache content(folder.path(), {.settle_time = std::chrono::hours(1)});
  const ContentCache::ReloadReport early = content.Reload();
  EXPECT_EQ(std::tuple(early.loaded, early.pending, early.broken), std::tuple(0, 2, 0));

  auto level = std::async(std::launch::async, [&] { return content.FindLevel("deck", 0); });
  EXPECT_EQ(level.wait_for(std::chrono::milliseconds(50)), std::future_status::timeout);
  folder.Write("levels/deck.obj", WallAt(1) + WallAt(2));
  content.Reload(ContentCache::Scope::kEverything);
  EXPECT_EQ(Must(level.get())->primitive_count(), 2U);

  folder.Write("levels/deck.obj", WallAt(3));
  folder.Write("levels/new.obj", WallAt(3));
  EXPECT_EQ(content.Reload().pending, 2);
  EXPECT_EQ(Must(content.FindLevel("deck", 0))->primitive_count(), 2U)
      << "the last good one, at once";
  content.Stop();
  EXPECT_THAT(content.FindLevel("new", 0).status(),
              Fails(absl::StatusCode::kUnavailable, "still being"));
}

TEST(ContentCache, ARestartTakesALargeLevelFromTheCacheUnlessItsFilesHaveChanged) {
  const ScratchFolder folder;
  folder.Write("levels/small.obj", kQuad);
  folder.Write("levels/large.obj", FarTriangles(200'000));
  const auto restart = [&] {
    ContentCache content(folder.path(), {.level_cache = folder / "cache"});
    EXPECT_OK(content.Reload().cache_fault);
    return Must(content.FindLevel("large", 0))->hash();
  };
  const uint64_t first = restart();
  ASSERT_EQ(folder.Files("cache").size(), 1U);
  EXPECT_EQ(restart(), first);

  // Only a level that came from the cache can have this hash.
  const auto marker = Must(LoadLevel(folder / "levels/small.obj"));
  ASSERT_OK(WritePackedLevel(folder.Files("cache").front(), PackLevel(*marker)));
  EXPECT_EQ(restart(), marker->hash());
  ASSERT_OK(WritePackedLevel(folder.Files("cache").front(), PackLevel(*marker).substr(0, 30)));
  EXPECT_EQ(restart(), first) << "a damaged one is passed over";

  folder.Write("levels/large.yaml", "scale: 2");
  EXPECT_NE(restart(), first);
  EXPECT_EQ(folder.Files("cache").size(), 1U);
}

}  // namespace
}  // namespace hindsight
