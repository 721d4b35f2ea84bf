// What a running game does at its worst, under default limits, and none of which ends its match.
#include <map>

#include "service/engine/rules/wire.h"
#include "tests/support/fixtures.h"
#include "tests/support/hopping_session.h"
#include "tests/support/hostile_match.h"
#include "tests/support/random.h"

namespace hindsight {
namespace {

class Lasting : public testing::Test {
 protected:
  static constexpr size_t kBones = 19;

  // Everyone has a sphere on each bone. A sword is on the first.
  void Open(const std::string& more_setup = "") {
    auto setup = FromYaml<v1::MatchSetup>(R"({ruleset: {
      rigs: [{id: body}],
      archetypes: [{id: unit, rig: body, max_health: 100, any_weapon: true},
                   {id: troll, rig: body, max_health: 100, effects: [mend]}],
      effects: [{id: mend, infinite: true, period_ms: 200, modifiers: [{attribute: Health, add: 1}]}],
      weapons: [{id: gun, damage: 0.01, hitscan: {range: 100}},
                {id: bomb, hitscan: {range: 1}, blast: {damage: 1, outer_radius: 100}},
                {id: sword, damage: 1, melee: {bone: b0, blade: {b: [1, 0, 0], radius: 0.02}}}]},
      )" + more_setup + "}");
    v1::Rig& rig = *setup.mutable_ruleset()->mutable_rigs(0);
    for (size_t i = 0; i < kBones; ++i) {
      rig.add_bones("b" + std::to_string(i));
      *rig.add_hitboxes() =
          FromYaml<v1::Hitbox>("{sphere: {radius: 0.1}, bone: b" + std::to_string(i) + "}");
    }
    ASSERT_OK(session_.Open(setup));
  }

  v1::Pose& Place(uint32_t id, const Vec3& position) {
    v1::Pose& pose = *frame_.add_poses();
    pose.set_actor_id(id);
    ToWire(position, pose.mutable_position());
    return pose;
  }

  void Spawn(uint32_t id, const Vec3& position, const char* archetype = "unit") {
    v1::Spawn& spawn = *frame_.add_spawns();
    spawn.set_actor_id(id);
    spawn.set_archetype(archetype);
    Place(id, position);
  }

  v1::Command& Add(const std::string& command) {
    return *frame_.add_commands() = FromYaml<v1::Command>(command);
  }

  v1::Command& Shoot(const Vec3& direction) {
    v1::Command& command = Add("{actor_id: 1, fire: {weapon: gun}}");
    ToWire(direction, command.mutable_fire()->mutable_direction());
    return command;
  }

  v1::FrameResult Step(int64_t time_us) {
    v1::FrameResult result;
    frame_.set_time_us(time_us);
    EXPECT_OK(session_.Step(frame_, result));
    frame_.Clear();
    return result;
  }

  ContentCache content_;
  const SessionHost host_{&content_};
  HoppingSession session_{host_};
  v1::Frame frame_;
};

TEST_F(Lasting, SlowMotionKeepsLittleHistoryAndItsNewestFramesExact) {
  Open();
  Spawn(1, {});
  Spawn(2, {10, -5, 0});
  Step(0);
  // The target is not slowed, and hops from side to side.
  const auto place_at = [](int64_t tick) { return Vec3{10, static_cast<double>(tick % 7), 0}; };
  constexpr int64_t kStartUs = 100'000;
  for (int64_t tick = 0; tick < 3000; ++tick) {
    Place(2, place_at(tick));
    if (tick >= 100) Shoot(place_at(tick - 100)).set_client_time_us(kStartUs + 2 * (tick - 100));
    const v1::FrameResult result = Step(kStartUs + 2 * tick);
    ASSERT_EQ(result.hits_size(), tick >= 100 ? 1 : 0) << tick;
    ASSERT_EQ(result.problems_size(), 0);
    ASSERT_OK(tick % 97 == 0 ? session_.Hop() : absl::OkStatus());
  }
  EXPECT_LT(session_.match().memory_bytes(), 600 * History::BytesPerPose(Body(kBones, {})));
}

TEST_F(Lasting, SlowMotionInACrowdKeepsCheckpointsWellUnderTheMessageLimit) {
  Open();
  for (uint32_t id = 1; id <= 640; ++id) Spawn(id, {});
  for (int64_t tick = 0; tick <= 256; ++tick) {
    for (uint32_t id = 1; id <= 640; ++id) Place(id, {1.0 * id, 0, 0});
    Step(tick * 800);
  }
  const Snapshot snapshot = session_.match().TakeSnapshot();
  ASSERT_EQ(snapshot.refill_frame_index, snapshot.state.next_frame_index);
  EXPECT_LE(snapshot.anchors.size() * History::BytesPerPose(Body(kBones, {})), 32U << 20);
  EXPECT_GT(snapshot.anchors.size(), 640U * 32);
}

TEST_F(Lasting, APauseDoesNotMakeAClientKeepEveryFrame) {
  Open();
  Spawn(1, {});
  Spawn(2, {10, 0, 0});
  Step(0);
  for (int tick = 0; tick < 1000; ++tick) {
    Place(2, {10, 2, 0});
    Step(100'000);
  }
  const Snapshot snapshot = session_.match().TakeSnapshot();
  EXPECT_EQ(snapshot.refill_frame_index, snapshot.state.next_frame_index);
  ASSERT_OK(session_.Hop());
  Shoot({10, 1, 0}).set_client_time_us(50'000);
  EXPECT_EQ(Step(116'000).hits_size(), 1) << "half way between the two poses";
}

TEST_F(Lasting, HistoryThatOutgrowsItsLimitIsThinnedAndStillHit) {
  Open("limits: {max_history_mib: 1}");
  int thinnings = 0;
  for (uint32_t id = 1; id <= 100; ++id) Spawn(id, {});
  for (int64_t tick = 0; tick < 200; ++tick) {
    const auto place_at = [](int64_t time_us) { return Vec3{10, Seconds(time_us) * 5, 0}; };
    const int64_t time_us = tick * 8000;
    Place(2, place_at(time_us));
    for (uint32_t id = 3; id <= 100; ++id) Place(id, {-10, 1.0 * id, 0});
    const int64_t seen_us = std::max<int64_t>(time_us - 200'000, 0);
    Shoot(place_at(seen_us)).set_client_time_us(seen_us);
    const v1::FrameResult result = Step(time_us);
    ASSERT_EQ(result.hits_size(), 1) << tick;
    ASSERT_LE(session_.match().memory_bytes(), 1U << 20);
    for (const v1::Problem& problem : result.problems()) {
      ASSERT_THAT(problem.detail(), testing::HasSubstr("--max-history-mib"));
      ++thinnings;
    }
  }
  EXPECT_GT(thinnings, 0);
}

TEST_F(Lasting, OnePlayersFloodOfCommandsLeavesRoomForTheShotAfterIt) {
  Open();
  Spawn(1, {});
  Spawn(2, {10, 0, 0});
  const v1::Command flood = Add("{actor_id: 2, fire: {weapon: gun, direction: [0, 0, 1]}}");
  while (frame_.commands_size() < 16'385) *frame_.add_commands() = flood;
  Shoot({1, 0, 0});
  const v1::FrameResult result = Step(0);
  EXPECT_EQ(result.hits_size(), 1);
  const auto is_refused = [](const v1::Verdict& v) {
    return v.outcome() == v1::OUTCOME_OVER_LIMIT;
  };
  EXPECT_EQ(std::count_if(result.verdicts().begin(), result.verdicts().end(), is_refused), 2);
}

TEST_F(Lasting, BlastsBesideACoveredCrowdAreRefusedOnceTheyHaveUsedTheWork) {
  Open("level: {blocks: [{box: {center: [-5, 0, 0], half_extents: [0.5, 90, 90]}}]}");
  Spawn(1, {});
  Spawn(2, {10, 0, 0});
  for (uint32_t id = 10; id < 410; ++id) Spawn(id, {-10, id * 0.1, 0});
  for (int i = 0; i < 40; ++i) Add("{actor_id: 2, explode: {weapon: bomb, center: [-2, 0, 0]}}");
  Shoot({1, 0, 0});
  const v1::FrameResult result = Step(0);
  EXPECT_EQ(result.verdicts(31).outcome(), v1::OUTCOME_ACCEPTED);
  EXPECT_THAT(result.verdicts(39).detail(), testing::HasSubstr("--max-frame-work"));
  EXPECT_EQ(result.hits().rbegin()->weapon(), "gun");
  EXPECT_EQ(result.problems_size(), 0) << "no blast is cut in half";
}

TEST_F(Lasting, ALongPauseWithRegeneratingActorsIsOverInOneFrame) {
  Open();
  Spawn(1, {});
  Spawn(2, {10, 0, 0});
  for (uint32_t id = 10; id < 1010; ++id) Spawn(id, {0, 1.0 * id, 0}, "troll");
  Step(0);
  Shoot({1, 0, 0});
  const v1::FrameResult result = Step(600'000'000);
  EXPECT_EQ(result.hits_size(), 1);
  ASSERT_EQ(result.problems_size(), 1);
  EXPECT_EQ(result.problems(0).kind(), v1::Problem::KIND_WORK);
  EXPECT_EQ(Step(600'200'000).problems_size(), 0);
}

// The limit is a thousandth of the default, to show that these are cheap and not merely cut short.
TEST_F(Lasting, AFootFlungFarAwayNearASwordCostsLittle) {
  Open("limits: {max_frame_work: 2000}");
  Spawn(1, {});
  Spawn(2, {1.15, 0, 0});
  Step(0);
  for (const float depth : {-1e4F, 0.0F, -1e9F, 0.0F}) {
    v1::Pose& pose = Place(2, {1.15, 0, 0});
    for (size_t bone = 0; bone < kBones; ++bone) {
      for (const float value : {0.0F, 0.0F, bone == 5 ? depth : 0.0F, 0.0F, 0.0F, 0.0F, 1.0F}) {
        pose.add_bones(value);
      }
    }
    Add("{actor_id: 1, sweep: {weapon: sword}}");
    const v1::FrameResult result = Step(session_.match().clock().now_us + 16'000);
    EXPECT_EQ(result.problems_size() + result.hits_size(), 0) << depth;
  }
}

TEST_F(Lasting, TwoWhoAreFlungTogetherStillStrikeEachOther) {
  Open("limits: {max_frame_work: 2000}");
  Spawn(1, {});
  Spawn(2, {1.5, 0, 0});
  Step(0);
  Place(1, {0, 1e4, 0});
  Place(2, {1, 1e4, 0});
  Add("{actor_id: 1, sweep: {weapon: sword}}");
  const v1::FrameResult result = Step(16'000);
  EXPECT_EQ(result.problems_size(), 0);
  EXPECT_EQ(result.hits_size(), 1);
}

TEST(HostileFrames, NeverEndAMatchAndGiveTheSameResultsOnEveryReplica) {
  std::map<std::string, int> seen;
  for (uint64_t seed = 1; seed <= 16; ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    const v1::SimulateRequest match = HostileMatch({.seed = seed, .frames = 1200});
    const std::vector<v1::FrameResult> unbroken = PlayUnbroken(match);
    ASSERT_FALSE(HasFailure());
    ContentCache content;
    const SessionHost host{&content};
    HoppingSession session(host);
    ASSERT_OK(session.Open(match.setup()));
    Random random(seed);
    for (int i = 0; i < match.frames_size(); ++i) {
      v1::FrameResult result;
      ASSERT_OK(session.Step(match.frames(i), result));
      ASSERT_EQ(result.SerializeAsString(), unbroken[i].SerializeAsString()) << "frame " << i;
      ASSERT_EQ(result.verdicts_size(), match.frames(i).commands_size());
      ASSERT_LE(session.match().memory_bytes(), 1U << 20) << "frame " << i;
      const auto note_flag = [&](const std::string& detail) {
        if (const size_t at = detail.rfind("--max-"); at != std::string::npos) {
          ++seen[detail.substr(at)];
        }
      };
      for (const v1::Verdict& verdict : result.verdicts()) note_flag(verdict.detail());
      for (const v1::Problem& problem : result.problems()) {
        note_flag(problem.detail());
        ++seen[v1::Problem::Kind_Name(problem.kind())];
      }
      ASSERT_OK(random.Chance(0.03) ? session.Hop() : absl::OkStatus()) << "frame " << i;
    }
  }
  for (const char* wanted :
       {"--max-actors)", "--max-frame-commands)", "--max-frame-pellets)", "--max-frame-work)",
        "--max-projectiles)", "--max-history-mib)", "KIND_TIME", "KIND_WORK", "KIND_HISTORY"}) {
    EXPECT_GT(seen[wanted], 0) << wanted;
  }
}

}  // namespace
}  // namespace hindsight
