// What must not stop a real server from serving its other matches.
#include <fcntl.h>
#include <sys/stat.h>

#include <csignal>
#include <fstream>

#include "tests/server/rpc/raw_client.h"
#include "tests/support/costly_match.h"
#include "tests/support/range_match.h"
#include "tests/support/sample_files.h"

namespace hindsight {
namespace {

TEST(StayingUp, ACostlyFrameHoldsUpNoNeighbourAndIsNotTakenForSilence) {
  const ServerProcess server({"--workers", "1"});
  const RawStream neighbour(server.address());
  neighbour.Ask("setup: {ruleset: {}}");
  const v1::SimulateRequest input = MatchWithACostlyFrame();
  const RawStream costly(server.address());
  v1::RunMatchRequest request;
  *request.mutable_setup() = input.setup();
  request.mutable_setup()->set_heartbeats(true);
  costly.stream->Write(request);
  for (const v1::Frame& frame : input.frames()) {
    *request.mutable_frame() = frame;
    costly.stream->Write(request);
  }

  // A heartbeat after the last cheap result shows that the costly frame is under way.
  v1::RunMatchResponse response;
  while (costly.stream->Read(&response) && response.result().frame_index() != 3) {
  }
  ASSERT_TRUE(costly.stream->Read(&response) && response.has_heartbeat()) << response.DebugString();
  EXPECT_TRUE(neighbour.Ask("frame: {}").has_result());
  while (costly.stream->Read(&response) && !response.has_result()) {
  }
  EXPECT_EQ(response.result().frame_index(), 4U);
  EXPECT_GE(server.Metric("hindsight_overruns_total"), 1);
  EXPECT_LT(server.Metric("hindsight_frame_processing_seconds_bucket", "le=\"0.025"),
            server.Metric("hindsight_frame_processing_seconds_count"));
}

TEST(StayingUp, ALevelThatIsStillComingKeepsOnlyItsOwnMatchesWaiting) {
  const ScratchFolder folder;
  folder.Write("levels/other.obj", WallAt(1));
  std::ofstream copy(folder / "levels/range.obj");
  copy << FarTriangles(10) << std::flush;
  const ServerProcess server({"--content", folder.path()});
  EXPECT_TRUE(IsServing(server.address()));

  const v1::SimulateRequest input = RangeMatch(5);
  const auto match = ClientOf(Addressed(server) + ", give_up_ms: 1500, silence_timeout_ms: 1500")
                         .Open(input.setup());
  EXPECT_TRUE(
      RawStream(server.address()).Ask("setup: {ruleset: {}, level_name: other}").has_ready());
  EXPECT_EQ(match->WaitReady(std::chrono::seconds(2)).status().code(),
            absl::StatusCode::kDeadlineExceeded);
  EXPECT_EQ(server.Metric("hindsight_content_loading_files"), 1);
  copy << WallAt(5);
  copy.close();
  EXPECT_EQ(Must(PlayForHits(*match, input, 0, 5)), 0) << "the wall came last";
}

TEST(StayingUp, StandardErrorThatNobodyReadsLosesLinesAndNoMatch) {
  const ScratchFolder folder;
  const std::string pipe = folder / "pipe";
  ASSERT_EQ(mkfifo(pipe.c_str(), S_IRWXU), 0);
  const std::string address = ReserveAddress();
  const std::string metrics = ReserveAddress();
  // Opened for reading too, it has a reader that never reads.
  Process server({"sh", "-c", R"(exec "$0" serve --listen "$1" --metrics-listen "$2" 2<>"$3")",
                  HINDSIGHT_PROGRAM, address, metrics, pipe});
  ASSERT_TRUE(Eventually([&] { return IsServing(address); }));
  const std::string setup = "setup: {ruleset: {}, match_id: " + std::string(2000, 'x') + "}";
  for (int i = 0; i < 300; ++i) ASSERT_TRUE(RawStream(address).Ask(setup).has_ready());
  // Protobuf has a line of its own for a string that is not UTF-8.
  for (int i = 0; i < 3; ++i) {
    CallWithBytes(address, "/hindsight.v1.CombatService/Simulate", "\x0A\x03\x0A\x01\xFF");
  }
  EXPECT_TRUE(RawStream(address).Ask(setup).has_ready());
  EXPECT_GT(MetricAt(metrics, "hindsight_log_lines_dropped_total", "blocked"), 0);
  server.Signal(SIGTERM);
  EXPECT_EQ(server.Wait(), 0);
}

TEST(StayingUp, MetricsListenOnIpv6) {
  if (std::ifstream addresses("/proc/net/if_inet6"); addresses.peek() == EOF) {
    GTEST_SKIP() << "this machine has no IPv6";
  }
  Process server(
      {HINDSIGHT_PROGRAM, "serve", "--listen", "127.0.0.1:0", "--metrics-listen", "[::1]:0"});
  ASSERT_TRUE(Eventually([&] { return absl::StrContains(server.output(), "version="); }));
  const std::string output = server.output();
  const size_t start = output.find("[::1]:");
  ASSERT_NE(start, std::string::npos) << output;
  EXPECT_EQ(MetricAt(output.substr(start, output.find(' ', start) - start), "hindsight_build_info"),
            1);
}

}  // namespace
}  // namespace hindsight
