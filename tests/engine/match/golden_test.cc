// One long match whose results are pinned, so that no change alters a result unnoticed.
#include "service/base/hash.h"
#include "service/engine/match/version.h"
#include "service/formats/result_digest.h"
#include "service/session/session.h"
#include "tests/support/fixtures.h"
#include "tests/support/random_match.h"
#include "tests/support/schema.h"
#include "tests/support/simd_targets.h"

namespace hindsight {
namespace {

// If a figure moves, results have changed. Raise kEngineVersion, and then replace these.
constexpr uint32_t kGoldenEngineVersion = 9;
constexpr uint64_t kGoldenHash = 0x2a170a9f79a2f551;
constexpr uint64_t kGoldenWork = 72055;
constexpr uint64_t kAnimatedGoldenHash = 0x4f7ad1d1ebd1b463;
constexpr uint64_t kAnimatedGoldenWork = 8106;

v1::SimulateRequest GoldenMatch() {
  return RandomMatch({.seed = 2026, .frames = 10'000, .fighters = 10});
}

v1::SimulateRequest AnimatedGoldenMatch() {
  v1::SimulateRequest match = AnimatedMatch({.seed = 2027, .frames = 3000, .fighters = 10});
  constexpr int kFramesBetweenQueries = 50;
  for (int i = 0; i < match.frames_size(); i += kFramesBetweenQueries) {
    v1::Frame& frame = *match.mutable_frames(i);
    for (const v1::Pose& pose : frame.poses()) {
      v1::Command& command = *frame.add_commands();
      command.set_client_time_us(frame.time_us() - 70'000);
      command.mutable_query()->mutable_hitboxes()->set_actor_id(pose.actor_id());
    }
  }
  // The last frame tilts its bodies, and has a stamp from another clock.
  v1::Frame& last = *match.mutable_frames()->rbegin();
  for (v1::Pose& pose : *last.mutable_poses()) {
    pose.mutable_rotation()->set_x(0.25);
    pose.mutable_rotation()->set_y(0.5);
    v1::Command& command = *last.add_commands();
    command.set_client_time_us(1'800'000'000'000);
    command.mutable_query()->mutable_hitboxes()->set_actor_id(pose.actor_id());
  }
  return match;
}

uint64_t HashOfResults(const v1::SimulateRequest& match) {
  Hasher hasher;
  for (const v1::FrameResult& result : PlayUnbroken(match)) hasher.Add(WholeDigestOf(result));
  return hasher.value();
}

// The lowest max_frame_work under which nothing is refused or cut short.
uint32_t WorkOfBusiestFrame(v1::SimulateRequest match) {
  const uint64_t unlimited = HashOfResults(match);
  uint32_t too_little = 0;
  uint32_t enough = 1 << 14;
  while (enough - too_little > 1) {
    const uint32_t limit = (too_little + enough) / 2;
    match.mutable_setup()->mutable_limits()->set_max_frame_work(limit);
    if (HashOfResults(match) == unlimited) {
      enough = limit;
    } else {
      too_little = limit;
    }
  }
  return enough;
}

TEST(Golden, TheSameInputGivesTheSameResultsOnEveryTarget) {
  ASSERT_EQ(kEngineVersion, kGoldenEngineVersion);
  const v1::SimulateRequest match = GoldenMatch();
  const v1::SimulateRequest animated = AnimatedGoldenMatch();
  ForEachSimdTarget([&] {
    EXPECT_EQ(HashOfResults(match), kGoldenHash);
    EXPECT_EQ(HashOfResults(animated), kAnimatedGoldenHash);
  });
}

// Replicas must agree on when a frame has run out of work.
TEST(Golden, TheSameInputIsChargedTheSameWork) {
  uint64_t work = 0;
  for (uint64_t seed = 1; seed <= 40; ++seed) {
    work += WorkOfBusiestFrame(RandomMatch({.seed = seed, .frames = 60, .fighters = 20}));
  }
  EXPECT_EQ(work, kGoldenWork);
}

// Targets look at different bodies on the way to a hit, and so leave different poses in the cache.
TEST(Golden, AnimationIsChargedTheSameWorkOnEveryTarget) {
  ForEachSimdTarget([&] {
    uint64_t work = 0;
    for (uint64_t seed = 1; seed <= 3; ++seed) {
      work += WorkOfBusiestFrame(AnimatedMatch({.seed = seed, .frames = 40, .fighters = 20}));
    }
    EXPECT_EQ(work, kAnimatedGoldenWork);
  });
}

// The hash cannot guard a field that the match never sets.
TEST(Golden, TheMatchSetsEveryFieldOfAResult) {
  std::set<std::string> set_fields;
  for (const v1::SimulateRequest& match : {GoldenMatch(), AnimatedGoldenMatch()}) {
    for (const v1::FrameResult& result : PlayUnbroken(match)) ListSetFields(result, set_fields);
  }
  for (const FieldChain& path : PathsToValues(*v1::FrameResult::descriptor())) {
    for (const auto* field : path) {
      EXPECT_TRUE(set_fields.contains(std::string(field->full_name()))) << field->full_name();
    }
  }
}

}  // namespace
}  // namespace hindsight
