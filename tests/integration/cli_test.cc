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
  for (const std::string rules : {"shooter", "rpg", "duel"}) {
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
}

}  // namespace
}  // namespace hindsight
