#include "service/session/checkpoint.h"

#include "service/engine/match/version.h"
#include "service/session/session.h"
#include "tests/support/fixtures.h"
#include "tests/support/random.h"
#include "tests/support/random_match.h"

namespace hindsight {
namespace {

class Checkpoints : public testing::Test {
 protected:
  static constexpr int kTakenAt = 150;

  Checkpoints() {
    *resume_.mutable_setup() = match_.setup();
    resume_.mutable_setup()->set_checkpoint_interval_ms(100);
    Session session(host_);
    EXPECT_OK(session.Open(resume_.setup(), ready_));
    for (int i = 0; i < kTakenAt; ++i) {
      v1::FrameResult result;
      EXPECT_OK(session.Step(match_.frames(i), result));
    }
    session.TakeCheckpoint(*resume_.mutable_checkpoint());
  }

  absl::Status CarryOn(const v1::Resume& resume, int refills_left_out = 0) {
    Session session(host_);
    absl::Status status = session.Resume(resume, ready_);
    const auto first =
        static_cast<int>(resume_.checkpoint().refill_frame_index()) + refills_left_out;
    for (int i = first; i < match_.frames_size() && status.ok(); ++i) {
      v1::FrameResult result;
      status =
          i < kTakenAt ? session.Refill(match_.frames(i)) : session.Step(match_.frames(i), result);
    }
    return status;
  }

  v1::Resume WithState(const std::string& state) const {
    v1::Resume resume = resume_;
    resume.mutable_checkpoint()->set_state(state);
    resume.mutable_checkpoint()->set_state_checksum(ChecksumOf(state));
    return resume;
  }

  const v1::SimulateRequest match_ = RandomMatch({.frames = 180});
  ContentCache content_;
  const SessionHost host_{&content_};
  v1::MatchReady ready_;
  v1::Resume resume_;
};

TEST_F(Checkpoints, OneFromAnotherEngineOrWithNewerMembersCarriesOn) {
  v1::Resume resume = WithState(resume_.checkpoint().state() + "\x78\x01");
  resume.mutable_checkpoint()->set_engine_version(kEngineVersion + 1);
  EXPECT_OK(CarryOn(resume));
}

TEST_F(Checkpoints, TheStateIsWhatProtobufWouldWriteForItsSchema) {
  v1::CheckpointState state;
  ASSERT_TRUE(state.ParseFromString(resume_.checkpoint().state()));
  state.DiscardUnknownFields();
  EXPECT_EQ(state.SerializeAsString(), resume_.checkpoint().state());
  EXPECT_EQ(state.state().next_frame_index(), kTakenAt);
  EXPECT_EQ(state.state().now_us(), match_.frames(kTakenAt - 1).time_us());
}

TEST_F(Checkpoints, AFewBytesCannotAskForMuchMemory) {
  v1::CheckpointState state;
  ASSERT_TRUE(state.ParseFromString(resume_.checkpoint().state()));
  for (int i = 0; i < 100'000; ++i) state.mutable_state()->add_actors();
  EXPECT_THAT(CarryOn(WithState(state.SerializeAsString())), IsInvalid("cannot be read"));
}

TEST_F(Checkpoints, WhatDoesNotFitIsRefusedWithItsCause) {
  v1::Resume resume = resume_;
  resume.mutable_checkpoint()->mutable_state()->back() ^= 1;
  EXPECT_THAT(CarryOn(resume), IsInvalid("checksum"));
  resume.mutable_checkpoint()->set_format_version(3);
  EXPECT_THAT(CarryOn(resume), IsInvalid("format 3"));
  resume = resume_;
  resume.mutable_setup()->mutable_ruleset()->add_attributes()->set_id("Wit");
  EXPECT_THAT(CarryOn(resume), IsInvalid("other attributes"));
  EXPECT_THAT(CarryOn(resume_, 1), IsInvalid("refill"));
  resume = resume_;
  resume.mutable_setup()->mutable_limits()->set_max_actors(1U << 30);
  EXPECT_THAT(CarryOn(resume), Fails(absl::StatusCode::kResourceExhausted, "--max-actors"));
}

TEST_F(Checkpoints, AForgedOneIsRefusedOrPlaysButNeverCrashes) {
  Random random(8);
  int refused = 0;
  for (int i = 0; i < 400; ++i) {
    std::string state = resume_.checkpoint().state();
    const uint32_t position = random.Below(state.size());
    state[position] = static_cast<char>(random.Below(256));
    const absl::Status status = CarryOn(WithState(state));
    ASSERT_TRUE(status.ok() || absl::IsInvalidArgument(status) || absl::IsResourceExhausted(status))
        << status;
    refused += status.ok() ? 0 : 1;
  }
  EXPECT_GT(refused, 20);
}

TEST(Sessions, AClientThatAsksForNoCheckpointsGetsNoneAndNoDigest) {
  const v1::SimulateRequest match = RandomMatch({.frames = 300});
  ContentCache content;
  v1::SimulateResponse response;
  EXPECT_OK(Simulate({&content}, match, response,
                     [](const Session& session, const v1::FrameResult& result) {
                       EXPECT_FALSE(session.CanCheckpoint());
                       EXPECT_EQ(result.state_digest(), 0U);
                       return absl::OkStatus();
                     }));
}

}  // namespace
}  // namespace hindsight
