// A runner that passed everything would pass all of tests/scenarios too, so these must fail.
#include "tools/scenarios/runner.h"

#include "tests/support/fixtures.h"

namespace hindsight {
namespace {

using testing::HasSubstr;

// `ending` goes on line 9, in a frame whose shot deals 10. `more` is for the scenario.
std::string ReportOf(const std::string& ending, const std::string& more = "") {
  const auto sources = ListScenariosInText(absl::StrCat(R"(scenarios:
  - name: Shot
    setup: {ruleset: {tags: [Stunned], rigs: [{id: b, hitboxes: [{name: b, sphere: {radius: 1}}]}],
            archetypes: [{id: a, rig: b, max_health: 100, loadout: [gun]}], weapons: [{id: gun, damage: 10, hitscan: {range: 99}}]}}
    frames:
      - spawns: [{actor_id: 1, archetype: a}, {actor_id: 2, archetype: a}]
        poses: [{actor_id: 1}, {actor_id: 2, position: [9, 0, 0]}]
        commands: [{actor_id: 1, fire: {weapon: gun, direction: [1, 0, 0]}}]
        )",
                                                        ending, "\n    ", more));
  if (!sources.ok()) return std::string(sources.status().message());
  const absl::StatusOr<Scenario> scenario = ReadScenario(sources->front());
  if (!scenario.ok()) return std::string(scenario.status().message());
  ContentCache content;
  std::string report;
  for (const auto& [line, text] : RunScenario(*scenario, {&content})) {
    absl::StrAppend(&report, line, ": ", text, "\n");
  }
  return report;
}

TEST(ScenarioRunner, SaysWhatDiffersAndWhere) {
  EXPECT_EQ(ReportOf("expect: {damages: [{amount: 10}]}"), "");
  EXPECT_EQ(ReportOf("expect: {damages: [{amount: 12}]}"),
            "9: damages[0].amount is 10, and should be 12\n");
  EXPECT_THAT(ReportOf("expect: {hits: []}"),
              HasSubstr("9: hits has 1, and should have 0\n  [0] command_id: 1"));
  EXPECT_EQ(ReportOf("mirror: {2: {attributes: {Health: 80}}}"),
            "9: actor 2's Health is 90, and should be 80\n");
  EXPECT_THAT(ReportOf("", "  - commands: [{actor_id: 1, reload: {weapon: axe}}]"),
              HasSubstr("10: command 2 was refused with UNKNOWN_WEAPON"));
  EXPECT_THAT(ReportOf("", "  - poses: [{actor_id: 5}]"), HasSubstr("10: actor 5: pose skipped"));
  EXPECT_THAT(ReportOf("", "fails: {code: INVALID_ARGUMENT}"), HasSubstr("the match did not fail"));
  EXPECT_THAT(ReportOf("expect: {hits: []}", "tick_rates: [30]"),
              HasSubstr("at 30 Hz, hits has 1"));
}

TEST(ScenarioRunner, AMisspeltExpectationIsNeverMet) {
  EXPECT_THAT(ReportOf("expect: {damage: []}"), HasSubstr("did you mean \"damages\""));
  EXPECT_THAT(ReportOf("expcet: {}"), HasSubstr("text:9: "));
  EXPECT_THAT(ReportOf("expect: [hits]"), HasSubstr("expect needs a map"));
  EXPECT_THAT(ReportOf("mirror: {2: {tags: {Stuned: 0}}}"), HasSubstr("did you mean \"Stunned\""));
  EXPECT_THAT(ReportOf("mirror: {2: {atributes: {Health: 90}}}"), HasSubstr("is not attributes"));
  EXPECT_THAT(ReportOf("mirror: {3: {tags: {Stunned: 0}}}"),
              HasSubstr("no frame has spawned an actor \"3\""));
  EXPECT_THAT(ReportOf("", "tick_rate: [30]"), HasSubstr("did you mean \"tick_rates\""));
  EXPECT_THAT(ReportOf("", "poses_every_tick: true"), HasSubstr("without tick_rates"));
  EXPECT_THAT(ReportOf("", "  - {ms: 5, time_us: 7}"), HasSubstr("not both"));
  EXPECT_THAT(ListScenariosInText("scenarios: []").status(), IsInvalid("at least one"));
}

TEST(ScenarioRunner, RefusesMoreTicksThanItCouldPlay) {
  EXPECT_THAT(ReportOf("", "  - ms: 1e12\n    tick_rates: [128]"), HasSubstr("over 250000 ticks"));
}

}  // namespace
}  // namespace hindsight
