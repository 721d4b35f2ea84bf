// The embedded build.
#include <cfenv>
#if defined(__SSE2__)
#include <xmmintrin.h>
#endif

#include "client_sdk/src/core/default_float_mode.h"
#include "hindsight/client.h"
#include "tests/support/fixtures.h"
#include "tests/support/random_match.h"
#include "tests/support/sdk_play.h"

namespace hindsight::sdk {
namespace {

TEST(Embedded, GivesTheSameResultsInAnyFloatingPointModeAndLeavesItAsItWas) {
  const v1::SimulateRequest input = AnimatedMatch({});
  const std::vector<v1::FrameResult> expected = PlayUnbroken(input);
  const DefaultFloatMode restore_afterwards;
  std::fesetround(FE_UPWARD);
  feenableexcept(FE_INVALID | FE_DIVBYZERO);
#if defined(__SSE2__)
  constexpr unsigned kFlushDenormals = 0x8040;
  _mm_setcsr(_mm_getcsr() | kFlushDenormals);
#endif
  const auto match =
      Must(Client::Create({}, [](Severity, const std::string&) {})).Open(input.setup());
  EXPECT_OK(PlayExpecting(*match, input, expected));
  EXPECT_EQ(std::fegetround(), FE_UPWARD);
}

TEST(Embedded, ASetupCanRaiseALimitAndARefusalNamesTheField) {
  const auto open = [](uint32_t max_bones) {
    v1::MatchSetup setup;
    v1::Rig& rig = *setup.mutable_ruleset()->add_rigs();
    rig.set_id("centipede");
    while (rig.bones_size() < 2000) rig.add_bones(absl::StrCat("leg", rig.bones_size()));
    setup.mutable_limits()->set_max_bones(max_bones);
    return Must(Client::Create({})).Open(setup)->status();
  };
  EXPECT_OK(open(2000));
  EXPECT_THAT(open(0), Fails(absl::StatusCode::kResourceExhausted, "MatchSetup.limits.max_bones)"));
}

// What the SDK says about 40 frames with this much between them, each with `each_frame` in it.
std::string AdviceFor(int64_t step_us, const std::string& each_frame) {
  std::string said;
  const auto match =
      Must(Client::Create({}, [&](Severity, const std::string& line) {
        said += line + "\n";
      })).Open(FromYaml<v1::MatchSetup>(R"(ruleset: {rigs: [{id: r, bones: [a, b, c, d, e]}],
                           archetypes: [{id: a, rig: r, any_weapon: true}], weapons: [{id: gun, hitscan: {range: 9}}]})"));
  for (int i = 0; i < 40; ++i) {
    auto frame = FromYaml<v1::Frame>(absl::StrCat(
        "{", i == 0 ? "spawns: [{actor_id: 1, archetype: a}], " : "", each_frame, "}"));
    frame.set_time_us(i * step_us);
    v1::FrameResult result;
    EXPECT_OK(match->Submit(frame));
    EXPECT_TRUE(Must(match->Poll(result)));
  }
  return said;
}

TEST(Diagnostics, AFirstIntegrationsMistakesAreNamedAndASoundOneHearsNothing) {
  const auto posed = [](double height) {
    std::string bones;
    for (int i = 0; i < 5; ++i) absl::StrAppend(&bones, "0, 0, ", height, ", 0, 0, 0, 1, ");
    return "poses: [{actor_id: 1, bones: [" + bones + "]}], ";
  };
  const std::string fire = "fire: {weapon: gun, direction: [1, 0, 0]";
  EXPECT_EQ(AdviceFor(16'000, posed(1.7) + "commands: [{actor_id: 1, " + fire + "}}]"), "");
  EXPECT_THAT(AdviceFor(16'000, ""), testing::HasSubstr("no poses"));
  EXPECT_THAT(AdviceFor(16, posed(1.7)), testing::HasSubstr("looks like milliseconds"));
  EXPECT_THAT(AdviceFor(16'000, posed(170)), testing::HasSubstr("units_per_meter"));
  EXPECT_THAT(AdviceFor(16'000, posed(1.7) + "commands: [{actor_id: 1, client_time_us: 1e15, " +
                                    fire + "}}]"),
              testing::HasSubstr("same clock"));
  EXPECT_THAT(AdviceFor(16'000, posed(1.7) + "commands: [{actor_id: 1, " + fire +
                                    ", origin: [0, 0, 1.6]}}]"),
              testing::HasSubstr("archetype's eye"));
}

}  // namespace
}  // namespace hindsight::sdk
