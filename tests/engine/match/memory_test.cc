#include "google/protobuf/arena.h"
#include "service/engine/match/match.h"

#include "tests/bench/rifle_range.h"
#include "tests/support/allocations.h"
#include "tests/support/fixtures.h"

namespace hindsight {
namespace {

void ExpectSteadyFramesToAllocateNothing(const RifleRange& range) {
  Match match({.rules = range.rules(), .level = range.level(), .resumable = true});
  std::vector<char> block(1 << 20);
  google::protobuf::Arena arena(block.data(), block.size());
  int hits = 0;
  for (int tick = 0; tick < 6 * RifleRange::kTicks; ++tick) {
    const v1::Frame frame = range.FrameAt(tick);
    arena.Reset();
    auto& result = *static_cast<v1::FrameResult*>(v1::FrameResult::default_instance().New(&arena));
    const uint64_t before = AllocationCount();
    const absl::Status status = match.Step(frame, result);
    const uint64_t allocations = AllocationCount() - before;
    ASSERT_OK(status);
    ASSERT_TRUE(tick != 0 || allocations > 0) << "the counter must be able to count";
    ASSERT_TRUE(tick < 3 * RifleRange::kTicks || allocations == 0)
        << allocations << " in frame " << tick;
    hits += result.hits_size();
  }
  EXPECT_GT(hits, 1000);
}

TEST(Memory, ASteadyFrameAllocatesNothing) {
  ExpectSteadyFramesToAllocateNothing(RifleRange({.with_level = true}));
}

TEST(Memory, ASteadyFrameAllocatesNothingInACrowdThatIsClusteredAgain) {
  ExpectSteadyFramesToAllocateNothing(RifleRange({.actors = 640}));
}

// Ten times the usual actors, with one replaced under a new id in every frame.
TEST(Memory, AnHourOfConstantSpawningStaysFlat) {
  constexpr uint32_t kActors = 640;
  constexpr int kFramesAMinute = 60 * 10;
  const RifleRange range({.actors = kActors});
  Match match({.rules = range.rules(), .resumable = true});
  v1::Frame frame = range.FrameAt(0);
  int64_t blocks_early = 0;
  size_t bytes_early = 0;
  for (uint32_t i = 0; i < 60 * kFramesAMinute; ++i) {
    v1::FrameResult result;
    ASSERT_OK(match.Step(frame, result));
    ASSERT_EQ(result.problems_size(), 0);
    if (i == 5 * kFramesAMinute) {
      blocks_early = LiveAllocations();
      bytes_early = match.memory_bytes();
    }
    v1::Pose& pose = *frame.mutable_poses(static_cast<int>(i % kActors));
    frame.mutable_despawns()->Resize(1, 0);
    frame.set_despawns(0, pose.actor_id());
    pose.set_actor_id(1'000'000 + i);
    frame.mutable_spawns()->DeleteSubrange(1, frame.spawns_size() - 1);
    frame.mutable_spawns(0)->set_actor_id(pose.actor_id());
    frame.set_time_us(frame.time_us() + 100'000);
    for (v1::Command& shot : *frame.mutable_commands()) {
      shot.set_client_time_us(frame.time_us() - 50'000);
    }
  }
  EXPECT_LE(match.memory_bytes(), bytes_early);
  // A leaver stays for the ten frames of the rewind window, and one at each of its ends.
  EXPECT_LE(match.actors().all().size(), kActors + 12);
  EXPECT_LE(LiveAllocations(), blocks_early + kActors);
}

}  // namespace
}  // namespace hindsight
