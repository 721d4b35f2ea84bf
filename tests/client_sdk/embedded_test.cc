// The embedded build, through both of its APIs.
#include <cfenv>
#if defined(__SSE2__)
#include <xmmintrin.h>
#endif

#include "client_sdk/src/c/c_support.h"
#include "client_sdk/src/core/default_float_mode.h"
#include "hindsight/hindsight.h"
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

class CApi : public testing::Test {
 protected:
  void SetUp() override {
    const std::string options = R"({"content_folder": ")" + kSampleContent.string() + "\"}";
    const std::string setup = R"({"ruleset_name": "minimal"})";
    const std::string spawns =
        R"({"spawns": [{"actor_id": 1, "archetype": "dummy"}], "poses": [{"actor_id": 1}]})";
    hindsight_client* client = nullptr;
    ASSERT_EQ(hindsight_client_create(HINDSIGHT_JSON, options.data(), options.size(), nullptr,
                                      nullptr, &client),
              HINDSIGHT_OK);
    ASSERT_EQ(hindsight_match_open(client, HINDSIGHT_JSON, setup.data(), setup.size(), &match_),
              HINDSIGHT_OK);
    hindsight_client_destroy(client);
    ASSERT_EQ(hindsight_add_message(match_, HINDSIGHT_JSON, spawns.data(), spawns.size()),
              HINDSIGHT_OK);
  }
  void TearDown() override { hindsight_match_close(match_); }

  hindsight_match* match_ = nullptr;
  hindsight_result result_ = {};
};

TEST_F(CApi, PlaysATickInPlainStructs) {
  const hindsight_spawn spawn = {.actor_id = 2, .life = 6, .archetype = "dummy"};
  const hindsight_pose pose = {.actor_id = 2, .position = {10, 0, 0}};
  const hindsight_command fire = {
      .id = 4, .actor_id = 1, .kind = HINDSIGHT_FIRE, .name = "rifle", .direction = {1, 0, 0}};
  EXPECT_EQ(hindsight_wait(match_, 0, &result_, sizeof result_), HINDSIGHT_NOT_YET);
  EXPECT_EQ(hindsight_add_spawn(match_, &spawn, sizeof spawn) |
                hindsight_add_pose(match_, &pose, sizeof pose) |
                hindsight_add_command(match_, &fire, sizeof fire) | hindsight_submit(match_, 5),
            HINDSIGHT_OK);
  ASSERT_EQ(hindsight_wait(match_, 0, &result_, sizeof result_), HINDSIGHT_OK);
  hindsight_damage damage;
  hindsight_impact impact;
  hindsight_hit hit;
  ASSERT_EQ(hindsight_get_damage(match_, 0, &damage, sizeof damage) |
                hindsight_get_hit(match_, 0, &hit, sizeof hit) |
                hindsight_get_impact(match_, 0, 0, &impact, sizeof impact),
            HINDSIGHT_OK);
  EXPECT_EQ(std::tuple(damage.command_id, damage.target_life, damage.amount, damage.health_left),
            std::tuple(4, 6, 70, 30));
  EXPECT_EQ(impact.point.x, hit.distance);
  EXPECT_EQ(hindsight_get_hit(match_, 1, &hit, sizeof hit), HINDSIGHT_OUT_OF_RANGE);

  const hindsight_bytes_sink keep = [](void* user, const char* bytes, size_t size) {
    static_cast<std::string*>(user)->assign(bytes, size);
  };
  std::string packet;
  std::string json;
  EXPECT_EQ(hindsight_pack_cosmetics(match_, 2, 1, 0, nullptr, keep, &packet), HINDSIGHT_OK);
  EXPECT_EQ(
      hindsight_unpack_cosmetics(packet.data(), packet.size(), 1, HINDSIGHT_JSON, keep, &json),
      HINDSIGHT_OK);
  EXPECT_THAT(json, testing::HasSubstr("\"actorId\":2"));
}

TEST_F(CApi, PassesOnLayersAimScaleHiddenHitboxesAndEvents) {
  const hindsight_layer run = {.clip = "run",
                               .mask = "legs",
                               .flags = HINDSIGHT_LAYER_HOLD | HINDSIGHT_LAYER_HAS_RATE,
                               .time_s = 2};
  hindsight_layer space = {.blend_space = "walks",
                           .flags = HINDSIGHT_LAYER_ADDITIVE | HINDSIGHT_LAYER_HAS_PHASE,
                           .weight = 0.5,
                           .direction_degrees = 90,
                           .speed = 3,
                           .phase = 0.25};
  EXPECT_EQ(hindsight_add_layer(match_, &run, sizeof run), HINDSIGHT_FAILED_PRECONDITION);
  const char* const hidden[] = {"head"};
  hindsight_pose pose = {.actor_id = 1,
                         .scale = 2,
                         .fade_s = 0.5,
                         .aim_pitch_degrees = 10,
                         .aim_yaw_degrees = 20,
                         .hidden = hidden,
                         .hidden_count = 1};
  EXPECT_EQ(hindsight_add_pose(match_, &pose, sizeof pose), HINDSIGHT_INVALID_ARGUMENT);
  pose.flags = HINDSIGHT_HAS_ANIMATION | HINDSIGHT_HAS_HIDDEN | HINDSIGHT_HAS_AIM;
  ASSERT_EQ(hindsight_add_pose(match_, &pose, sizeof pose), HINDSIGHT_OK);
  EXPECT_EQ(hindsight_add_layer(match_, &run, sizeof run), HINDSIGHT_OK);
  EXPECT_EQ(hindsight_add_layer(match_, &space, sizeof space), HINDSIGHT_INVALID_ARGUMENT);
  space.flags |= HINDSIGHT_LAYER_HAS_WEIGHT;
  EXPECT_EQ(hindsight_add_layer(match_, &space, sizeof space), HINDSIGHT_OK);
  ASSERT_EQ(match_->frame.poses_size(), 2);
  const auto expected = FromYaml<v1::Pose>(R"(
    {actor_id: 1, position: {}, rotation: {}, scale: 2, hidden: {hitboxes: [head]},
     aim: {pitch_degrees: 10, yaw_degrees: 20},
     animation: {fade_s: 0.5, layers: [{clip: run, mask: legs, hold: true, rate: 0, time_s: 2},
       {blend_space: walks, additive: true, weight: 0.5, direction_degrees: 90, speed: 3, phase: 0.25}]}})");
  EXPECT_EQ(match_->frame.poses(1).DebugString(), expected.DebugString());

  match_->result =
      FromYaml<v1::FrameResult>("cosmetics: {actions: [{phase: EVENT, event: Step, time_us: 7}]}");
  hindsight_action action;
  ASSERT_EQ(hindsight_get_action(match_, 0, &action, sizeof action), HINDSIGHT_OK);
  EXPECT_EQ(std::tuple(action.phase, std::string(action.event), action.time_us),
            std::tuple(v1::CosmeticBatch::ActionCue::PHASE_EVENT, "Step", 7));
}

TEST_F(CApi, PassesOnCarriersDrawnSpansAndPushes) {
  hindsight_pose pose = {.actor_id = 1, .carrier_id = 9};
  ASSERT_EQ(hindsight_add_pose(match_, &pose, sizeof pose), HINDSIGHT_OK);
  EXPECT_FALSE(match_->frame.poses().rbegin()->has_carrier_id());
  pose.has_carrier = 1;
  ASSERT_EQ(hindsight_add_pose(match_, &pose, sizeof pose), HINDSIGHT_OK);
  EXPECT_EQ(match_->frame.poses().rbegin()->carrier_id(), 9U);

  const hindsight_command fire = {.kind = HINDSIGHT_FIRE,
                                  .flags = HINDSIGHT_HAS_DRAWN_BETWEEN,
                                  .drawn_from_us = 3,
                                  .drawn_to_us = 4};
  ASSERT_EQ(hindsight_add_command(match_, &fire, sizeof fire), HINDSIGHT_OK);
  const v1::TimeSpan& drawn = match_->frame.commands(0).drawn_between();
  EXPECT_EQ(std::tuple(drawn.from_us(), drawn.to_us()), std::tuple(3, 4));

  match_->result = FromYaml<v1::FrameResult>("hits: [{knockback: [1, 2, 3]}]");
  hindsight_hit hit;
  ASSERT_EQ(hindsight_get_hit(match_, 0, &hit, sizeof hit), HINDSIGHT_OK);
  EXPECT_EQ(std::tuple(hit.knockback.x, hit.knockback.y, hit.knockback.z), std::tuple(1, 2, 3));
}

TEST_F(CApi, TakesStructsOfOlderAndNewerReleases) {
  struct {
    hindsight_pose pose = {.actor_id = 1};
    uint64_t newer_field = 0;
  } newer;
  EXPECT_EQ(hindsight_add_pose(match_, &newer.pose, offsetof(hindsight_pose, bones)), HINDSIGHT_OK);
  EXPECT_EQ(hindsight_add_pose(match_, &newer.pose, sizeof newer), HINDSIGHT_OK);
  newer.newer_field = 1;
  EXPECT_EQ(hindsight_add_pose(match_, &newer.pose, sizeof newer), HINDSIGHT_INVALID_ARGUMENT);
  const hindsight_command newer_flag = {.kind = HINDSIGHT_RELOAD, .flags = 1U << 20};
  EXPECT_EQ(hindsight_add_command(match_, &newer_flag, sizeof newer_flag),
            HINDSIGHT_INVALID_ARGUMENT);
  EXPECT_THAT(hindsight_last_error(), testing::HasSubstr("flag"));
  EXPECT_EQ(hindsight_submit(match_, 5), HINDSIGHT_OK);
  result_.verdict_count = 99;
  EXPECT_EQ(hindsight_wait(match_, 0, &result_, offsetof(hindsight_result, verdict_count)),
            HINDSIGHT_OK);
  EXPECT_EQ(std::pair(result_.time_us, result_.verdict_count),
            (std::pair<int64_t, uint32_t>(5, 99)));
}

TEST_F(CApi, ASkippedPoseIsAProblemAndASecondPackedBlockIsRefused) {
  const hindsight_pose stranger = {.actor_id = 9};
  const std::string packed = R"({"packed_poses": "AQ=="})";
  hindsight_problem problem;
  EXPECT_EQ(hindsight_add_pose(match_, &stranger, sizeof stranger) | hindsight_submit(match_, 5),
            HINDSIGHT_OK);
  EXPECT_EQ(hindsight_wait(match_, 0, &result_, sizeof result_), HINDSIGHT_OK);
  ASSERT_EQ(hindsight_get_problem(match_, 0, &problem, sizeof problem), HINDSIGHT_OK);
  EXPECT_EQ(problem.actor_id, 9U);
  EXPECT_EQ(problem.kind, v1::Problem::KIND_POSE);
  EXPECT_THAT(problem.detail, testing::HasSubstr("no such actor"));
  EXPECT_EQ(hindsight_add_message(match_, HINDSIGHT_JSON, packed.data(), packed.size()),
            HINDSIGHT_OK);
  EXPECT_EQ(hindsight_add_message(match_, HINDSIGHT_JSON, packed.data(), packed.size()),
            HINDSIGHT_INVALID_ARGUMENT);
}

TEST_F(CApi, ANameThatIsNotUtf8IsRefusedAlone) {
  const hindsight_spawn spawn = {.actor_id = 2, .archetype = "d\xFCmmy"};
  hindsight_command shot = {.actor_id = 1, .kind = HINDSIGHT_FIRE, .direction = {1, 0, 0}};
  ASSERT_EQ(hindsight_add_spawn(match_, &spawn, sizeof spawn), HINDSIGHT_OK);
  for (const char* name : {"rifl\xE9", "\xED\xA0\x80", "\xF4\x90\x80\x80", "rifle"}) {
    shot.name = name;
    ASSERT_EQ(hindsight_add_command(match_, &shot, sizeof shot), HINDSIGHT_OK);
  }
  ASSERT_EQ(hindsight_submit(match_, 5) | hindsight_wait(match_, 0, &result_, sizeof result_),
            HINDSIGHT_OK);
  v1::FrameResult result;
  ASSERT_TRUE(result.ParseFromString(match_->result.SerializeAsString()));
  EXPECT_THAT(result.problems(0).detail(), testing::HasSubstr("xfcmmy"));
  for (int i = 0; i < 3; ++i) EXPECT_EQ(result.verdicts(i).outcome(), v1::OUTCOME_UNKNOWN_WEAPON);
  EXPECT_EQ(result.verdicts(3).outcome(), v1::OUTCOME_ACCEPTED);
}

TEST_F(CApi, ErrorsAreCodesWithMessages) {
  EXPECT_EQ(hindsight_submit(nullptr, 0), HINDSIGHT_INVALID_ARGUMENT);
  EXPECT_EQ(hindsight_add_message(match_, HINDSIGHT_JSON, R"({"posez":1})", 11),
            HINDSIGHT_INVALID_ARGUMENT);
  EXPECT_THAT(hindsight_last_error(), testing::HasSubstr("posez"));
  EXPECT_EQ(hindsight_submit(match_, 5) | hindsight_submit(match_, -2'000'000), HINDSIGHT_OK);
  EXPECT_EQ(hindsight_wait(match_, 0, &result_, sizeof result_), HINDSIGHT_OK);
  EXPECT_EQ(hindsight_wait(match_, 0, &result_, sizeof result_), HINDSIGHT_INVALID_ARGUMENT);
  EXPECT_THAT(hindsight_last_error(), testing::HasSubstr("over a second before"));
}

}  // namespace
}  // namespace hindsight::sdk
