#include "absl/strings/str_replace.h"
#include "service/content/content_cache.h"
#include "service/content/json_schema.h"
#include "service/content/levels/level_file.h"
#include "service/content/levels/level_wire.h"
#include "service/content/ruleset_file.h"
#include "service/content/text.h"
#include "tests/support/fixtures.h"
#include "tests/support/sample_files.h"

namespace hindsight {
namespace {

using testing::AllOf;

TEST(RulesetFiles, EveryMistakeIsReportedWithItsFileAndLine) {
  const ScratchFolder folder;
  folder.Write("parts/guns.json",
               "{\"weapons\": [\n{\"id\": \"gun\", \"hitscan\": {\"range\": 5},\n"
               "\"tagMultipliers\": {\"Zone.Haed\": 2}}],\n\"friendlyFire\": 1}");
  const std::string path =
      folder.Write("rules.yaml",
                   "include: [parts/guns.json]\ntags: [Zone.Head]\nfriendly_fire: 0.5\n"
                   "rounding: up\nrigz: []\ntags: [Other]\n");
  EXPECT_THAT(
      LoadRuleset(path).status(),
      AllOf(IsInvalid("rules.yaml:4: rounding: \"up\" is not one of"),
            IsInvalid("rules.yaml:5: Ruleset has no field \"rigz\"; did you mean \"rigs\"?"),
            IsInvalid("rules.yaml:6: the key \"tags\" appears twice"),
            IsInvalid("guns.json:4: friendly_fire: is already set at"),
            IsInvalid(
                "guns.json:3: weapons[0].tag_multipliers[Zone.Haed]: the tag \"Zone.Haed\" is not "
                "declared; did you mean \"Zone.Head\"?")));
}

TEST(RulesetFiles, ScalarsMeanWhatTheirFieldSays) {
  const auto ruleset = FromYaml<v1::Ruleset>(
      R"(weapons: [&a {id: no, magazine: 010, cue: "\ud83d\udd25"}, {<<: *a, id: 12}])");
  EXPECT_EQ(ruleset.weapons(0).id(), "no");
  EXPECT_EQ(ruleset.weapons(1).id(), "12");
  EXPECT_EQ(ruleset.weapons(1).magazine(), 10U);
  EXPECT_EQ(ruleset.weapons(1).cue(), "🔥");
}

TEST(RulesetFiles, AnOpenQuoteOrAMissingNumberIsRefused) {
  const auto parse = [](const std::string& text) {
    v1::Ruleset ruleset;
    return ParseMessage(text, ruleset);
  };
  EXPECT_THAT(parse("items:\n  - name: \"Rifle\n    damage: 99\n"), IsInvalid("never closed"));
  EXPECT_THAT(parse("items:\n  - name: 'Rifle\n    damage: 99"), IsInvalid("never closed"));
  EXPECT_THAT(parse("items: [{id: a, damage: , name: b}]"),
              IsInvalid("items[0].damage: has no value"));
  EXPECT_OK(parse("rigs:\nitems: [{id: é, damage: null, name: }]"));
}

TEST(RulesetFiles, AnIncludeMayHaveOnlyCommentsButMayNotBeEmpty) {
  const ScratchFolder folder;
  const std::string path = folder.Write("rules.yaml", "include: [later.yaml]");
  folder.Write("later.yaml", "# tags: [A]\n");
  EXPECT_OK(LoadRuleset(path).status());
  folder.Write("later.yaml", "");
  EXPECT_THAT(LoadRuleset(path).status(), IsInvalid("empty"));
}

TEST(RulesetFiles, EachFileMayGiveTheFormatVersion) {
  const ScratchFolder folder;
  const std::string path = folder.Write("rules.yaml", "{format_version: 1, include: [part.yaml]}");
  folder.Write("part.yaml", "format_version: 1");
  EXPECT_OK(LoadRuleset(path).status());
  folder.Write("part.yaml", "format_version: 2");
  EXPECT_THAT(LoadRuleset(path).status(), IsInvalid("part.yaml:1: format_version"));
}

TEST(RulesetFiles, AnInheritedFieldIsDroppedByNameAndNotByAnEmptyValue) {
  const ScratchFolder folder;
  const auto load = [&](const std::string& child) {
    return LoadRuleset(folder.Write("rules.yaml", R"(tags: [Aiming]
weapons:
  - {id: rocket, hitscan: {range: 9}, required_tags: [Aiming], blast: {outer_radius: 1}}
  - {id: middle, extends: rocket}
  - {id: dud, extends: middle, )" + child + "}"));
  };
  EXPECT_THAT(load("required_tags: [], blast: null").status(),
              AllOf(IsInvalid("rules.yaml:5: weapons[2].required_tags: an empty value"),
                    IsInvalid("`without: [blast]`")));
  EXPECT_THAT(load("without: [blst]").status(), IsInvalid("\"blst\" is not one of its fields"));
  const auto rules = Must(load("without: [required_tags, blast], blast: null, on_hit: []"));
  EXPECT_TRUE(rules->weapon(1).blast && !rules->weapon(2).blast);
  EXPECT_THAT(rules->weapon(2).required_tags, testing::IsEmpty());
}

TEST(RulesetFiles, BombsAndEndlessNestingAreRefused) {
  std::string bomb = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n";
  std::string nested;
  for (int i = 1; i < 30; ++i) {
    const std::string alias = absl::StrCat("*a", i - 1, ", ");
    absl::StrAppend(&bomb, "a", i, ": &a", i, " [", alias, alias, alias, alias, alias, "]\n");
    nested += "{a: [{b: ";
  }
  v1::Ruleset ruleset;
  EXPECT_THAT(ParseMessage(bomb, ruleset), IsInvalid("aliases expand too far"));
  EXPECT_THAT(ParseMessage("tags: &loop [*loop]", ruleset), IsInvalid("contains itself"));
  EXPECT_THAT(ParseMessage(nested, ruleset), IsInvalid("64 deep"));
  EXPECT_THAT(ParseMessage(std::string(1'000'000, '['), ruleset), IsInvalid("64 deep"));
  EXPECT_THAT(ParseMessage("# nothing\n", ruleset), IsInvalid("empty"));
  EXPECT_THAT(ParseMessage("tags: []\n---\nrigs: []", ruleset), IsInvalid("second document"));
}

TEST(RulesetFiles, NoIncludeReachesOutsideTheFolder) {
  const ScratchFolder folder;
  const std::string secret = folder.Write("secret.yaml", "tags: [Secret]");
  folder.Write("rules/keep", "");
  std::filesystem::create_symlink(secret, folder / "rules/link.yaml");
  for (const std::string& name : std::vector<std::string>{"../secret.yaml", secret, "link.yaml"}) {
    EXPECT_THAT(LoadRuleset(folder.Write("rules/main.yaml", "include: [" + name + "]")).status(),
                IsInvalid("outside the ruleset's folder"));
  }
}

TEST(RulesetFiles, TheSamplesLoadAndTheShippedSchemaIsCurrent) {
  const ContentCache::ReloadReport report = ContentCache(kSampleContent).Reload();
  EXPECT_THAT(report.failures, testing::IsEmpty());
  EXPECT_EQ(report.loaded, 9);
  EXPECT_EQ(Must(ReadFile(kSampleContent / "ruleset.schema.json")), RulesetJsonSchema())
      << "run `hindsight schema`";
}

TEST(LevelFiles, TheFileBesideAMeshGivesScaleAxesAndSurfaces) {
  const ScratchFolder folder;
  const std::string mesh = folder.Write("deck.obj", kQuad);
  EXPECT_EQ(Must(LoadLevel(mesh))->SurfaceOf(0), "Planks");
  folder.Write("deck.yaml", "{scale: 0.5, axes: [x, -z, y], surfaces: {planks: wood}}");
  const auto level = Must(LoadLevel(mesh));
  const LevelHit hit = level->Raycast({{1, -1.5, 5}, {0, 0, -1}}, 10).value_or(LevelHit{});
  EXPECT_EQ(hit.distance, 4);
  EXPECT_EQ(level->SurfaceOf(hit.primitive), "wood");
  EXPECT_EQ(level->geometry().faces.size(), 2U);

  v1::Level wire;
  ToWire(*level, &wire);
  EXPECT_EQ(Must(BuildLevel(wire))->hash(), level->hash());
  folder.Write("deck.yaml", "surfaces: {Plank: wood}");
  EXPECT_THAT(LoadLevel(mesh).status(), IsInvalid("did you mean \"Planks\""));
  folder.Write("deck.yaml", "format_version: 2");
  EXPECT_THAT(LoadLevel(mesh).status(), IsInvalid("reads formats up to 1"));
}

TEST(LevelFiles, TheFileBesideAMeshIsFoundInAnyCaseAndMustBeTheOnlyOne) {
  const ScratchFolder folder;
  const std::string mesh = folder.Write("deck.obj", kQuad);
  folder.Write("Deck.YAML", "surfaces: {planks: wood}");
  EXPECT_EQ(Must(LoadLevel(mesh))->SurfaceOf(0), "wood");
  folder.Write("deck.yml", "scale: 2");
  EXPECT_THAT(LoadLevel(mesh).status(), IsInvalid("both"));
}

TEST(LevelFiles, AnObjReadsTheSameHoweverItIsSpeltOrIsRefusedWithItsLine) {
  const ScratchFolder folder;
  const auto with = [&](const char* from, const char* to) {
    return LoadLevel(folder.Write("deck.obj", absl::StrReplaceAll(kQuad, {{from, to}})));
  };
  const uint64_t clean = Must(with("v", "v"))->hash();
  const std::pair<const char*, const char*> same[] = {{"usemtl", "\xEF\xBB\xBFusemtl"},
                                                      {"\n", "\n  "},
                                                      {"0\r", "0 # C:\\\r"},
                                                      {"v 0 2 0", "v .0 +2,0 0 1 0.5 0"},
                                                      {"f 1 2", "vn 0 1 0\nf -4//1 \\\n2/7"}};
  for (const auto& [from, to] : same) EXPECT_EQ(Must(with(from, to))->hash(), clean) << to;
  EXPECT_THAT(with("v 4 2 0", "v 4 2").status(), IsInvalid("line 3: a vertex needs three"));
  EXPECT_THAT(with("v 4 2 0", "v -1.#IND00 2 0").status(),
              IsInvalid("line 3: \"-1.#IND00\" is not"));
  EXPECT_THAT(with("f 1", "f 5").status(), IsInvalid("line 6: \"5\" is not one of the 4 vertices"));
  EXPECT_THAT(with("usemtl", "version https://git-lfs").status(), IsInvalid("git lfs pull"));
}

TEST(LevelFiles, AGitLfsPointerIsNamedAsOne) {
  const ScratchFolder folder;
  for (const std::string name : {"a.obj", "b.glb", "c.gltf", "d.fbx"}) {
    EXPECT_THAT(
        LoadLevel(folder.Write(name, "version https://git-lfs.github.com/spec/v1\n")).status(),
        IsInvalid("git lfs pull"));
  }
}

TEST(LevelFiles, EachFaceOfAnObjKeepsItsOwnMaterial) {
  const ScratchFolder folder;
  std::string text;
  const std::vector<std::string> names = {"", "Material #25", "Material #26", "", "Material #25"};
  for (size_t i = 0; i < names.size(); ++i) {
    absl::StrAppend(&text, i > 0 ? "usemtl " + names[i] : "", "\nv 0 0 ", i, "\nv 9 0 ", i,
                    "\nv 0 9 ", i, "\nf -3 -2 -1\n");
  }
  const auto level = Must(LoadLevel(folder.Write("floors.obj", text)));
  for (size_t i = 0; i < names.size(); ++i) {
    const Ray down = {{1, 1, static_cast<double>(i) + 0.5}, {0, 0, -1}};
    EXPECT_EQ(level->SurfaceOf(level->Raycast(down, 1).value_or(LevelHit{}).primitive), names[i])
        << i;
  }
}

TEST(LevelFiles, AGltfNodesTransformIsAppliedAndAMirrorKeepsItsOutside) {
  const ScratchFolder folder;
  const auto level = Must(LoadLevel(folder.Write("lifted.gltf", R"({
    "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
    "nodes": [{"mesh": 0, "translation": [0, 0, 7], "scale": [1, 1, -1]}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0,0,0], "max": [1,1,0]}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}],
    "buffers": [{"byteLength": 36,
      "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}]})")));
  EXPECT_EQ(level->Raycast({{0.2, 0.2, 0}, {0, 0, 1}}, 10).value_or(LevelHit{}).distance, 7);
  const auto& c = level->geometry().faces.front().corners;
  EXPECT_LT((c[3] - c[0]) * (c[7] - c[1]) - (c[4] - c[1]) * (c[6] - c[0]), 0)
      << "it must face down";
}

}  // namespace
}  // namespace hindsight
