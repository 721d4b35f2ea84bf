// The C API, over the embedded build.
#include "client_sdk/src/c/c_support.h"
#include "hindsight/hindsight.h"
#include "service/content/levels/level_wire.h"
#include "tests/support/fixtures.h"

namespace hindsight::sdk {
namespace {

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
  EXPECT_THAT(json, testing::HasSubstr("\"actor_id\":2"));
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

TEST_F(CApi, WritesJsonAsTheProgramDoesAndReadsBothSpellings) {
  const std::string frame = R"({"commands": [{"id": 7, "actorId": 1, "export_actor": {}}]})";
  ASSERT_EQ(hindsight_add_message(match_, HINDSIGHT_JSON, frame.data(), frame.size()),
            HINDSIGHT_OK);
  ASSERT_EQ(hindsight_submit(match_, 5), HINDSIGHT_OK);
  ASSERT_EQ(hindsight_wait(match_, 0, &result_, sizeof result_), HINDSIGHT_OK);
  const char* json = nullptr;
  size_t size = 0;
  ASSERT_EQ(hindsight_get_result_message(match_, HINDSIGHT_JSON, &json, &size), HINDSIGHT_OK);
  EXPECT_THAT(json, testing::HasSubstr(R"("command_id":"7")"));
  EXPECT_EQ(FromYaml<v1::FrameResult>(json).DebugString(), match_->result.DebugString());
  EXPECT_EQ(FromYaml<v1::Command>(R"({"actorId": 1})").actor_id(), 1U);
  ASSERT_EQ(hindsight_get_ready_message(match_, HINDSIGHT_JSON, &json, &size), HINDSIGHT_OK);
  EXPECT_THAT(json, testing::HasSubstr("engine_version"));
}

TEST_F(CApi, AQueryIsAnsweredAWallOfTheGamesOwnStopsAPelletAndASavedActorComesBack) {
  const hindsight_spawn spawn = {.actor_id = 2, .archetype = "dummy"};
  const hindsight_pose pose = {.actor_id = 2, .position = {10, 0, 0}};
  const hindsight_query ray = {
      .kind = HINDSIGHT_QUERY_RAY, .origin = {1, 0, 1.62}, .direction = {1, 0, 0}, .range = 50};
  const hindsight_command fire = {.actor_id = 1, .kind = HINDSIGHT_FIRE, .name = "rifle"};
  const hindsight_pellet pellet = {{1, 0, 0}, HINDSIGHT_HAS_BLOCKED_AT, 4};
  const hindsight_edit hurt = {.actor_id = 2, .kind = HINDSIGHT_DEAL_DAMAGE, .amount = 15};
  const hindsight_edit save = {.actor_id = 2, .kind = HINDSIGHT_EXPORT_ACTOR};
  ASSERT_EQ(hindsight_add_spawn(match_, &spawn, sizeof spawn), HINDSIGHT_OK);
  ASSERT_EQ(hindsight_add_pose(match_, &pose, sizeof pose), HINDSIGHT_OK);
  ASSERT_EQ(hindsight_add_query(match_, &ray, sizeof ray), HINDSIGHT_OK);
  EXPECT_EQ(hindsight_add_pellet(match_, &pellet, sizeof pellet), HINDSIGHT_FAILED_PRECONDITION);
  EXPECT_EQ(hindsight_add_attribute(match_, "Health", 1), HINDSIGHT_FAILED_PRECONDITION);
  ASSERT_EQ(hindsight_add_command(match_, &fire, sizeof fire), HINDSIGHT_OK);
  ASSERT_EQ(hindsight_add_pellet(match_, &pellet, sizeof pellet), HINDSIGHT_OK);
  ASSERT_EQ(hindsight_add_edit(match_, &hurt, sizeof hurt), HINDSIGHT_OK);
  ASSERT_EQ(hindsight_add_edit(match_, &save, sizeof save), HINDSIGHT_OK);
  ASSERT_EQ(hindsight_submit(match_, 5), HINDSIGHT_OK);
  ASSERT_EQ(hindsight_wait(match_, 0, &result_, sizeof result_), HINDSIGHT_OK);

  hindsight_found found;
  ASSERT_EQ(hindsight_get_found(match_, 0, 0, &found, sizeof found), HINDSIGHT_OK);
  EXPECT_EQ(found.actor_id, 2U);
  EXPECT_NEAR(found.distance, 10 - 1 - 0.12, 1e-6);
  hindsight_impact impact;
  ASSERT_EQ(hindsight_get_impact(match_, 0, 0, &impact, sizeof impact), HINDSIGHT_OK);
  EXPECT_EQ(impact.point.x, 4);

  hindsight_verdict verdict;
  ASSERT_EQ(hindsight_get_verdict(match_, 3, &verdict, sizeof verdict), HINDSIGHT_OK);
  const hindsight_spawn again = {
      .actor_id = 3, .saved = verdict.saved, .saved_size = verdict.saved_size};
  ASSERT_EQ(hindsight_add_spawn(match_, &again, sizeof again), HINDSIGHT_OK);
  ASSERT_EQ(hindsight_submit(match_, 6), HINDSIGHT_OK);
  ASSERT_EQ(hindsight_wait(match_, 0, &result_, sizeof result_), HINDSIGHT_OK);
  EXPECT_THAT(match_->result.changes(0).DebugString(), testing::HasSubstr("value: 85"));
}

TEST_F(CApi, PacksALevelForAContentFolder) {
  const std::string level = R"({"spheres": [{"sphere": {"radius": 2}, "surface": "rock"}]})";
  const hindsight_bytes_sink keep = [](void* user, const char* bytes, size_t size) {
    static_cast<std::string*>(user)->assign(bytes, size);
  };
  std::string packed;
  ASSERT_EQ(hindsight_pack_level(HINDSIGHT_JSON, level.data(), level.size(), keep, &packed),
            HINDSIGHT_OK);
  EXPECT_EQ(Must(BuildPackedLevel(packed))->hash(),
            Must(BuildLevel(FromYaml<v1::Level>(level)))->hash());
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
