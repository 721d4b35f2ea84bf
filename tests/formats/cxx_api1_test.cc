// A program that uses every name in the first release's C++ API. It must always compile as it is.
#include "gtest/gtest.h"
#include "hindsight/client.h"
#include "hindsight/cosmetic_packets.h"
#include "hindsight/packed_poses.h"
#include "hindsight/prediction.h"

namespace hindsight::sdk {
namespace {

v1::Frame FrameWithOnePose() {
  v1::Frame frame;
  frame.add_poses()->set_actor_id(7);
  return frame;
}

TEST(CxxApi1, AMatchStillPlays) {
  bool failed = false;
  const LogHook log = [&](Severity severity, const std::string& /*message*/) {
    failed |= severity == Severity::kError;
  };
  static_assert(Severity::kInfo < Severity::kWarning && Severity::kWarning < Severity::kError);
  EXPECT_TRUE(Client::Create(v1::ClientOptions()).ok());
  const absl::StatusOr<Client> client = Client::Create(v1::ClientOptions(), log);
  ASSERT_TRUE(client.ok());
  v1::MatchSetup setup;
  setup.set_match_id("first");
  setup.mutable_ruleset();
  const std::unique_ptr<Match> match = client->Open(setup);
  const absl::StatusOr<v1::MatchReady> ready = match->WaitReady(std::chrono::microseconds(1));
  EXPECT_EQ(ready.value().match_id(), "first");

  v1::FrameResult result;
  const absl::Status submitted = match->Submit(FrameWithOnePose());
  const absl::StatusOr<bool> arrived = match->Wait(result, std::chrono::microseconds(1));
  const absl::StatusOr<bool> another = match->Poll(result);
  EXPECT_TRUE(submitted.ok() && arrived.value() && !another.value());
  EXPECT_TRUE(match->status().ok() && !failed);
  const v1::MatchStats stats = match->stats();
  const std::chrono::nanoseconds round_trip = match->last_round_trip();
  EXPECT_EQ(stats.frames_submitted(), 1U);
  EXPECT_GE(round_trip.count(), 0);
}

TEST(CxxApi1, PosesStillPack) {
  v1::Frame packed;
  PackPoses(FrameWithOnePose(), 100.0, packed);
  EXPECT_TRUE(packed.poses().empty() && !packed.packed_poses().empty());
}

TEST(CxxApi1, CosmeticsStillRelay) {
  v1::CosmeticBatch sent;
  sent.add_deaths()->set_actor_id(2);
  sent.add_deaths()->set_actor_id(3);
  const PacketOptions options{
      .player_id = 1,
      .units_per_meter = 100,
      .max_packet_bytes = 256,
      .is_relevant = [](const v1::Vec3* /*point*/, uint32_t actor_id) { return actor_id == 3; }};
  const absl::StatusOr<std::vector<std::string>> packets = PackCosmetics(sent, options);
  v1::CosmeticBatch received;
  const absl::Status unpacked = UnpackCosmetics(packets.value().at(0), 100.0, received);
  ASSERT_TRUE(unpacked.ok() && received.deaths_size() == 1);
  EXPECT_EQ(received.deaths(0).actor_id(), 3U);
}

TEST(CxxApi1, SpreadIsStillPredicted) {
  const absl::StatusOr<SpreadSampler> sampler = SpreadSampler::Create(v1::Spread());
  const SpreadSampler::Shot shot{.seed = 1,
                                 .actor_id = 2,
                                 .command_id = 3,
                                 .aim = {5, 0, 0},
                                 .half_angle_degrees = 0,
                                 .pellets = 2};
  EXPECT_EQ(sampler.value().Pellets(shot), std::vector<SpreadSampler::Direction>(2, {1, 0, 0}));
}

}  // namespace
}  // namespace hindsight::sdk
