#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "service/content/text.h"
#include "tests/support/process.h"

namespace hindsight {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

std::string Hindsight(std::vector<std::string> arguments, int exit_code = 0) {
  arguments.insert(arguments.begin(), HINDSIGHT_PROGRAM);
  Process process(arguments);
  EXPECT_EQ(process.Wait(), exit_code) << process.output();
  return process.output();
}

TEST(CommandLine, TheDemoPlaysEachSampleAndItsRecordingReplays) {
  for (const std::string rules : {"shooter", "rpg", "duel", "deathmatch", "heroes"}) {
    const ScratchFolder folder;
    const std::string output = Hindsight(
        {"demo", "--rules", rules, "--seconds", "4", "--bots", "24", "--output", folder.path()});
    EXPECT_THAT(output, ContainsRegex("hindsight_hits_total +[1-9].*file://.*inspector.html"))
        << rules;
    const std::string recording = folder.Files(folder.Files().front().filename()).front();
    EXPECT_THAT(Hindsight({"replay", recording, "--report"}),
                HasSubstr("all 256 frames give the recorded results"));
    EXPECT_THAT(Hindsight({"replay", recording, "--rules",
                           kSampleContent / "rulesets" / (rules + ".yaml")}),
                HasSubstr("No command comes out differently"));
    EXPECT_THAT(Hindsight({"doctor", recording}), HasSubstr("Nothing is wrong")) << rules;
    EXPECT_THAT(Hindsight({"inspect", recording, "--json", "--max-shots", "1"}),
                HasSubstr("\"headline\": \""));
  }
}

TEST(CommandLine, WhatCheckPrintsCanBeSentInline) {
  const ScratchFolder folder;
  const std::string ruleset =
      Hindsight({"check", "--json", kSampleContent / "rulesets/minimal.yaml"});
  const std::string request =
      folder.Write("request.json", R"({"setup": {"ruleset": )" + ruleset + R"(}, "frames": [{
    "spawns": [{"actorId": 1, "archetype": "dummy"}, {"actorId": 2, "archetype": "dummy"}],
    "poses": [{"actorId": 1}, {"actorId": 2, "position": {"x": 10}}],
    "commands": [{"id": "1", "actorId": 1, "fire": {"weapon": "rifle", "direction": {"x": 1}}}]}]})");
  EXPECT_THAT(Hindsight({"simulate", request}), HasSubstr("\"amount\": 70"));
}

TEST(CommandLine, FailuresHaveACauseAndAnExitCode) {
  const ScratchFolder folder;
  EXPECT_THAT(Hindsight({"--version"}), ContainsRegex("hindsight [0-9.]+ \\(engine [0-9]+\\)"));
  EXPECT_THAT(Hindsight({"check", folder.Write("bad.yaml", "\nwepons: []")}, 1),
              HasSubstr("bad.yaml:2:"));
  EXPECT_THAT(Hindsight({"replay", folder / "absent"}, 1), HasSubstr("No such file"));
  EXPECT_THAT(Hindsight({"serve", "--max-actors", "0"}, 2), HasSubstr("--max-actors"));
  EXPECT_THAT(Hindsight({"balance", kSampleContent / "rulesets/minimal.yaml", "--csv"}),
              HasSubstr("rifle,Hit.Zone.Head,10,70,2,"));
  EXPECT_THAT(Hindsight({"balance", folder / "any.yaml", "--hold-ms", "nan"}, 1), HasSubstr("NaN"));
}

TEST(CommandLine, TestHoldsADesignersRulesToTheirScenarios) {
  EXPECT_THAT(Hindsight({"test", kSampleContent / "tests"}), HasSubstr("2 passed, 0 failed"));
  const ScratchFolder folder;
  std::filesystem::copy(kSampleContent, folder.path(), std::filesystem::copy_options::recursive);
  const std::string sheet = "rulesets/parts/shooter_items.csv";
  folder.Write(sheet, absl::StrReplaceAll(Must(ReadFile(folder / sheet)), {{",35,", ",25,"}}));
  const auto report =
      testing::AllOf(HasSubstr("FAIL  TwoRifleHeadshotsKill"),
                     HasSubstr("shooter.yaml:14: hits[0].damage is 50, and should be 70"),
                     HasSubstr("1 passed, 1 failed"));
  EXPECT_THAT(Hindsight({"test", folder / "tests/shooter.yaml"}, 1), report);
  EXPECT_THAT(
      Hindsight({"test", kSampleContent / "tests", "--rules", folder / "rulesets/shooter.yaml"}, 1),
      report);
  EXPECT_THAT(Hindsight({"test", folder / "tests", "--filter", "Absent"}, 1),
              HasSubstr("no scenario"));
}

TEST(CommandLine, APageReplacesOnlyAnotherPage) {
  const ScratchFolder folder;
  const std::string rules =
      folder.Write("rules.yaml", Must(ReadFile(kSampleContent / "rulesets/minimal.yaml")));
  EXPECT_THAT(Hindsight({"balance", rules, "--html", rules}, 1), HasSubstr("is not a page"));
  for (int turn = 0; turn < 2; ++turn) Hindsight({"balance", rules, "--html", folder / "page"});
  const std::string part = folder.Write("first.hsrec", "HINDREC");
  EXPECT_THAT(Hindsight({"inspect", "--output", part, "second.hsrec"}, 1),
              HasSubstr("is not a page"));
  EXPECT_EQ(Must(ReadFile(part)), "HINDREC");
}

TEST(CommandLine, CheckCountsWhatItReadAndRefusesWhatIsNeverRead) {
  EXPECT_THAT(Hindsight({"check", kSampleContent}), HasSubstr("6 rulesets, 2 levels"));
  const ScratchFolder folder;
  folder.Write("levels/deck.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  EXPECT_THAT(Hindsight({"check", folder.Write("levels/deck.json", "{}")}, 1),
              HasSubstr("never read"));
}

TEST(CommandLine, AToolIgnoresTheServersVariables) {
  const ScratchFolder folder;
  const std::string request = folder.Write("request.yaml", "setup: {ruleset: {}}");
  for (const std::string variable : {"HINDSIGHT_RECORD", "HINDSIGHT_SIMULATE_RECORD"}) {
    const std::string setting = absl::StrCat(variable, "=", folder / variable);
    EXPECT_EQ(Process({"env", setting, HINDSIGHT_PROGRAM, "simulate", request}).Wait(), 0);
    EXPECT_EQ(std::filesystem::exists(folder / variable), variable != "HINDSIGHT_RECORD");
  }
}

TEST(CommandLine, ABadVariableStopsOnlyTheCommandThatReadsIt) {
  const auto exit_code = [](const std::string& command, const std::string& argument) {
    return Process({"env", "HINDSIGHT_MAX_MATCHES=0", HINDSIGHT_PROGRAM, command, argument}).Wait();
  };
  EXPECT_EQ(exit_code("check", kSampleContent), 0);
  EXPECT_EQ(exit_code("serve", "--listen=127.0.0.1:0"), 2);
}

TEST(CommandLine, AnEmptyVariableTurnsMetricsOff) {
  const Process server({"env", "HINDSIGHT_METRICS_LISTEN=", HINDSIGHT_PROGRAM, "serve", "--listen",
                        "127.0.0.1:0", "--log-format", "json"});
  ASSERT_TRUE(Eventually([&] { return absl::StrContains(server.output(), "listening"); }));
  EXPECT_THAT(server.output(), testing::Not(HasSubstr("127.0.0.1:9464")));
}

}  // namespace
}  // namespace hindsight
