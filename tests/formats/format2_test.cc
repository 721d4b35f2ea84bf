// tests/data/format2/ has the second version of a checkpoint and of packed poses. It is never
// regenerated.
#include "service/content/text.h"
#include "service/session/session.h"
#include "tests/support/fixtures.h"

namespace hindsight {
namespace {

template <typename Message>
Message ReadFormat2(const std::string& name) {
  Message message;
  EXPECT_TRUE(message.ParseFromString(Must(ReadFile(kSourceDir / "tests/data/format2" / name))));
  return message;
}

// Actor 1 boarded before the refills, and actor 2 in one of them. The last frame has the shot.
TEST(Format2, RidersInACheckpointAndInPackedPosesAreStillAboard) {
  const auto resume = ReadFormat2<v1::Resume>("resume.binpb");
  const auto kept = ReadFormat2<v1::SimulateRequest>("frames.binpb");
  EXPECT_EQ(resume.checkpoint().format_version(), 2U);
  ContentCache content;
  const SessionHost host{&content};
  Session session(host);
  v1::MatchReady ready;
  ASSERT_OK(session.Resume(resume, ready));
  for (int i = 0; i + 1 < kept.frames_size(); ++i) ASSERT_OK(session.Refill(kept.frames(i)));
  v1::FrameResult result;
  ASSERT_OK(session.Step(*kept.frames().rbegin(), result));
  ASSERT_EQ(result.hits_size(), 1);
  EXPECT_NEAR(result.hits(0).distance(), 4.9, 1e-3);
}

}  // namespace
}  // namespace hindsight
