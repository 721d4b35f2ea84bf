// The real program, over real sockets.
#include <sys/resource.h>

#include <csignal>
#include <thread>

#include "grpc/health/v1/health.grpc.pb.h"
#include "tests/server/rpc/raw_client.h"
#include "tests/support/hostile_match.h"
#include "tests/support/random_match.h"

namespace hindsight {
namespace {

using testing::HasSubstr;

constexpr char kEmptySetup[] = "setup: {ruleset: {}}";

testing::Matcher<absl::Status> NamesLimit(const std::string& flag) {
  return Fails(absl::StatusCode::kResourceExhausted, "--" + flag);
}

TEST(Service, ManyMatchesAtOnceEachGetTheirOwnResultsAndAreCounted) {
  const ServerProcess server;
  const sdk::Client client = ClientOf(Addressed(server));
  std::atomic<int> hits = 0;
  {
    std::vector<std::jthread> games;
    for (uint64_t seed = 1; seed <= 16; ++seed) {
      games.emplace_back([&, seed] {
        const v1::SimulateRequest input = RandomMatch({.seed = seed, .frames = 200});
        const std::vector<v1::FrameResult> expected = PlayUnbroken(input);
        for (const v1::FrameResult& result : expected) hits += result.hits_size();
        EXPECT_OK(PlayExpecting(*client.Open(input.setup()), input, expected));
      });
    }
  }
  EXPECT_EQ(server.Metric("hindsight_frames_total"), 16 * 200);
  EXPECT_EQ(server.Metric("hindsight_hits_total"), hits);
  EXPECT_TRUE(Eventually([&] {
    return server.Metric("grpc_server_handled_total", "\"OK\",grpc_method=\"RunMatch\"") == 16;
  }));
  EXPECT_EQ(server.Metric("hindsight_matches") + server.Metric("hindsight_actors"), 0);
}

int64_t TimesThisThreadSlept() {
  rusage usage = {};
  getrusage(RUSAGE_THREAD, &usage);
  return usage.ru_nvcsw;
}

TEST(Service, SpinningEndsStayAwakeAndStillHeedResultsTimeoutsAndSigterm) {
  const std::string an_hour_us = "3600000000";
  ServerProcess server({"--workers", "1", "--spin-us", an_hour_us});
  {
    const sdk::Client client = ClientOf(Addressed(server) + ", spin_us: " + an_hour_us);
    const v1::SimulateRequest input = RandomMatch({.frames = 50});
    const std::unique_ptr<sdk::Match> match = client.Open(input.setup());
    EXPECT_OK(PlayExpecting(*match, input, PlayUnbroken(input)));

    EXPECT_TRUE(Eventually([&] {
      v1::FrameResult result;
      const int64_t slept = TimesThisThreadSlept();
      return !Must(match->Wait(result, std::chrono::milliseconds(20))) &&
             TimesThisThreadSlept() == slept;
    }));
    const double used_seconds = server.CpuSeconds();
    EXPECT_TRUE(Eventually([&] { return server.CpuSeconds() > used_seconds + 1; }));
  }
  server.Signal(SIGTERM);
  EXPECT_EQ(server.Wait(), 0);
}

TEST(Service, AnAddressInUseIsAnErrorAndSigtermIsACleanExit) {
  const ScratchFolder folder;
  for (const std::string& listen : {std::string("127.0.0.1:0"), "unix:" + folder / "socket"}) {
    ServerProcess server({}, listen);
    Process second(
        {HINDSIGHT_PROGRAM, "serve", "--listen", server.address(), "--metrics-listen", ""});
    EXPECT_EQ(second.Wait(), 1);
    EXPECT_THAT(second.output(), HasSubstr("in use"));
    EXPECT_TRUE(IsServing(server.address()));
    server.Signal(SIGTERM);
    EXPECT_EQ(server.Wait(), 0);
  }
}

TEST(Service, ReflectionDescribesTheServiceAndHealthOnTheMainPortAlone) {
  const ServerProcess server({"--health-listen", "127.0.0.1:0"});
  const std::string method = "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo";
  for (const std::string symbol : {"hindsight.v1.CombatService", "grpc.health.v1.Health"}) {
    const std::string file_containing_symbol =
        std::string{'\x22', static_cast<char>(symbol.size())} + symbol;
    EXPECT_THAT(CallWithBytes(server.address(), method, file_containing_symbol),
                HasSubstr(".proto"));
    EXPECT_EQ(CallWithBytes(server.Logged("health"), method, file_containing_symbol), "");
  }
}

TEST(Service, HealthAnswersByNameAndTellsAWatcherOfADrain) {
  using grpc::health::v1::HealthCheckResponse;
  ServerProcess server;
  const auto health = grpc::health::v1::Health::NewStub(PlainChannel(server.address()));
  grpc::health::v1::HealthCheckRequest request;
  HealthCheckResponse response;
  grpc::ClientContext check;
  request.set_service("another.Service");
  EXPECT_EQ(health->Check(&check, request, &response).error_code(), grpc::StatusCode::NOT_FOUND);

  const RawStream running(server.address());
  running.Ask(kEmptySetup);
  grpc::ClientContext watch;
  request.set_service("hindsight.v1.CombatService");
  const auto news = health->Watch(&watch, request);
  EXPECT_TRUE(news->Read(&response) && response.status() == HealthCheckResponse::SERVING);
  server.Signal(SIGTERM);
  EXPECT_TRUE(news->Read(&response) && response.status() == HealthCheckResponse::NOT_SERVING);
  running.stream->WritesDone();
  EXPECT_EQ(server.Wait(), 0) << "a watcher must not keep the server from leaving";
}

TEST(Service, AClientThatCancelsIsNotCountedAsASuccess) {
  const ServerProcess server;
  EXPECT_TRUE(RawStream(server.address()).Ask(kEmptySetup).has_ready());
  EXPECT_TRUE(Eventually(
      [&] { return server.Metric("grpc_server_handled_total", "grpc_code=\"Canceled\"") == 1; }));
  EXPECT_EQ(server.Metric("grpc_server_handled_total"), 1);
}

TEST(Service, ANumberWithALeadingZeroIsDecimal) {
  EXPECT_EQ(ServerProcess({"--max-matches", "0100"}).Metric("hindsight_matches_limit"), 100);
}

TEST(Service, EachLimitOnACallFailsItAndNamesItsFlag) {
  auto request = FromYaml<v1::SimulateRequest>(
      "{setup: {ruleset: {rigs: [{id: r, bones: [a, b], hitboxes: [&h {sphere: {radius: 1}}, "
      "*h]}]}, "
      "level: {blocks: [{}, {}]}}, frames: [{}, {}]}");
  request.mutable_setup()->set_match_id(std::string(2 << 20, 'x'));
  EXPECT_OK(CallSimulate(ServerProcess().address(), request));
  for (const std::string flag : {"max-bones", "max-hitboxes", "max-inline-level", "max-message-mib",
                                 "max-simulate-frames"}) {
    const ServerProcess server({"--" + flag, "1"});
    EXPECT_THAT(CallSimulate(server.address(), request), NamesLimit(flag));
    EXPECT_EQ(server.Metric("hindsight_limits_reached_total", flag), 1);
  }
}

TEST(Service, EachLimitOnAFrameIsCountedAndEndsNothing) {
  const ServerProcess server;
  for (uint64_t seed = 1; seed <= 16; ++seed) {
    EXPECT_OK(CallSimulate(server.address(), HostileMatch({.seed = seed, .frames = 1200})));
  }
  for (const std::string flag : {"max-actors", "max-frame-commands", "max-frame-pellets",
                                 "max-frame-work", "max-projectiles", "max-history-mib"}) {
    EXPECT_GT(server.Metric("hindsight_limits_reached_total", flag), 0) << flag;
  }
  EXPECT_GT(server.Metric("hindsight_commands_total", "over_limit"), 0);
  EXPECT_GT(server.Metric("hindsight_skipped_total", "time"), 0);
  EXPECT_GT(server.Metric("hindsight_history_thinnings_total"), 0);
}

TEST(Service, StreamsThatSayNothingAreEndedAndAQuietMatchCarriesOn) {
  const ServerProcess server(
      {"--setup-timeout-seconds", "1", "--idle-timeout-seconds", "1", "--max-matches", "2"});
  const v1::SimulateRequest input = RandomMatch({.frames = 100});
  const std::vector<v1::FrameResult> expected = PlayUnbroken(input);
  const auto match = ClientOf(Addressed(server)).Open(input.setup());
  EXPECT_OK(PlayExpecting(*match, input, expected, 0, 50));
  EXPECT_THAT(RawStream(server.address()).AwaitEnd(), NamesLimit("setup-timeout-seconds"));
  EXPECT_TRUE(Eventually([&] { return match->stats().resumes() > 0; }));
  EXPECT_OK(PlayExpecting(*match, input, expected, 50));

  const ServerProcess small({"--max-matches", "1"});
  const RawStream first(small.address());
  EXPECT_TRUE(first.Ask(kEmptySetup).has_ready());
  EXPECT_THAT(RawStream(small.address()).AwaitEnd(), NamesLimit("max-matches"));
}

TEST(Service, AClientThatStopsReadingIsHeldBackAndHoldsUpNobody) {
  const ServerProcess server({"--workers", "1", "--idle-timeout-seconds", "2"});
  const RawStream deaf(server.address());
  deaf.Ask(kEmptySetup);
  v1::RunMatchRequest noisy;
  for (int i = 0; i < 1000; ++i) {
    noisy.mutable_frame()->add_commands()->mutable_reload()->set_weapon(std::string(50, 'x'));
  }
  // All of it would be 120 MB in and as much out. The writes block instead, until the server gives
  // up.
  int written = 0;
  std::jthread writer([&] {
    while (written < 2000 && deaf.stream->Write(noisy)) ++written;
  });
  EXPECT_TRUE(RawStream(server.address()).Ask(kEmptySetup).has_ready());
  writer.join();
  EXPECT_LT(written, 1000);
}

TEST(Service, ADrainRefusesNewMatchesTellsOldOnesAndEndsWhenTheyLeave) {
  ServerProcess server({"--health-listen", "127.0.0.1:0", "--drain-timeout-seconds", "600"});
  const RawStream running(server.address());
  running.Ask(kEmptySetup);
  server.Signal(SIGTERM);
  v1::RunMatchResponse notice;
  EXPECT_TRUE(running.stream->Read(&notice) && notice.has_draining());
  EXPECT_TRUE(Eventually(
      [&] { return !IsServing(server.address()) && !IsServing(server.Logged("health")); }));
  EXPECT_THAT(RawStream(server.address()).AwaitEnd(),
              Fails(absl::StatusCode::kUnavailable, "shutting down"));
  EXPECT_TRUE(running.Ask("frame: {}").has_result());
  running.stream->WritesDone();
  EXPECT_EQ(server.Wait(), 0);

  ServerProcess impatient({"--drain-timeout-seconds", "1"});
  const RawStream stubborn(impatient.address());
  stubborn.Ask(kEmptySetup);
  impatient.Signal(SIGTERM);
  EXPECT_EQ(impatient.Wait(), 0);
  EXPECT_THAT(impatient.output(), HasSubstr("matches_cut_off=1"));
}

}  // namespace
}  // namespace hindsight
