// The real program, over real sockets.
#include <sys/resource.h>

#include <csignal>
#include <thread>

#include "grpc/health/v1/health.grpc.pb.h"
#include "tests/chaos/chaos.h"
#include "tests/server/rpc/raw_client.h"
#include "tests/support/random_match.h"
#include "tests/support/recordings.h"

namespace hindsight {
namespace {

using testing::HasSubstr;

constexpr char kEmptySetup[] = "setup: {ruleset: {}}";

std::string Addressed(const ServerProcess& server) {
  return "addresses: ['" + server.address() + "']";
}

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
  EXPECT_TRUE(Eventually(
      [&] { return server.Metric("grpc_server_handled_total", "grpc_code=\"OK\"") == 16; }));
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

TEST(Service, ReflectionDescribesTheServiceAndHealth) {
  const ServerProcess server;
  for (const std::string symbol : {"hindsight.v1.CombatService", "grpc.health.v1.Health"}) {
    const std::string file_containing_symbol =
        std::string{'\x22', static_cast<char>(symbol.size())} + symbol;
    EXPECT_THAT(CallWithBytes(server.address(),
                              "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo",
                              file_containing_symbol),
                HasSubstr(".proto"));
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

TEST(Service, EachLimitsRefusalNamesItsFlag) {
  const std::string setup =
      "setup: {ruleset: {rigs: [{id: r, bones: [a, b], hitboxes: [&h {sphere: {radius: 1}}, *h]}], "
      "archetypes: [{id: a, rig: r}]}, level: {blocks: [{}, {}]}}\n";
  auto request =
      FromYaml<v1::SimulateRequest>(setup +
                                    "frames: [{spawns: [{actor_id: 1, archetype: a}, {actor_id: 2, "
                                    "archetype: a}], commands: [{}, {}]}, {}]");
  request.mutable_setup()->set_match_id(std::string(2 << 20, 'x'));
  for (int i = 1; i < 20'000; ++i) {
    request.add_frames()->set_time_us(i);
    request.mutable_frames()->rbegin()->add_poses()->set_actor_id(1);
  }
  EXPECT_OK(CallSimulate(ServerProcess().address(), request));
  for (const std::string flag :
       {"max-actors", "max-bones", "max-hitboxes", "max-frame-commands", "max-frame-work",
        "max-history-mib", "max-inline-level", "max-message-mib", "max-simulate-frames"}) {
    const ServerProcess server({"--" + flag, "1"});
    EXPECT_THAT(CallSimulate(server.address(), request), NamesLimit(flag));
    EXPECT_EQ(server.Metric("hindsight_limits_reached_total", flag), 1);
  }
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

TEST(Service, AMatchMovesWithTheRulesAndLevelThatItBeganWithAndItsPartsReplay) {
  const ScratchFolder folder;
  std::filesystem::copy(kSampleContent, folder / "content",
                        std::filesystem::copy_options::recursive);
  auto input = FromYaml<v1::SimulateRequest>(R"(
    setup: {ruleset_name: minimal, level_name: arena}
    frames: [{spawns: [{actor_id: 1, archetype: dummy}, {actor_id: 2, archetype: dummy}],
              poses: [{actor_id: 1, position: [0, 0, 1]}, {actor_id: 2, position: [10, 0, 1]}]},
             {time_us: 1000000, commands: [{actor_id: 1, fire: {weapon: rifle, direction: [1, 0, 0]}}]}])");
  const std::vector<v1::FrameResult> expected = PlayUnbroken(input);
  ASSERT_EQ(expected[1].damages_size(), 1);
  const std::vector<std::string> flags = {"--content", folder / "content", "--record",
                                          folder / "recordings"};
  std::array<ServerProcess, 2> servers = {ServerProcess(flags), ServerProcess(flags)};
  auto match =
      ClientOf("addresses: ['" + servers[0].address() + "', '" + servers[1].address() + "']")
          .Open(input.setup());
  EXPECT_OK(PlayExpecting(*match, input, expected, 0, 1));

  const int first = match->stats().address() == servers[0].address() ? 0 : 1;
  ServerProcess& second = servers[1 - first];
  folder.Write("content/rulesets/minimal.yaml", "tags: [Changed]");
  folder.Write("content/rulesets/duel.yaml", "broken: [");
  folder.Write("content/levels/arena.yaml", "scale: 0.1");
  EXPECT_TRUE(Eventually([&] { return second.Metric("hindsight_content_broken_files") == 1; }));
  const double loads = second.Metric("hindsight_content_reloads_total");
  second.Signal(SIGHUP);
  EXPECT_TRUE(
      Eventually([&] { return second.Metric("hindsight_content_reloads_total") >= loads + 5; }));
  servers[first].Signal(SIGTERM);
  EXPECT_EQ(servers[first].Wait(), 0);
  EXPECT_OK(PlayExpecting(*match, input, expected, 1));
  EXPECT_EQ(second.Metric("hindsight_resumes_total"), 1);
  EXPECT_EQ(RawStream(second.address())
                .Ask("setup: {ruleset_name: minimal, return_ruleset: true}")
                .ready()
                .ruleset()
                .tags(0),
            "Changed");
  EXPECT_TRUE(RawStream(second.address()).Ask("setup: {ruleset_name: duel}").has_ready())
      << "the last good version";

  match.reset();
  second.Signal(SIGTERM);
  second.Wait();
  std::vector<std::filesystem::path> parts = folder.Files("recordings");
  std::erase_if(parts, [](const auto& part) {
    return !Must(RecordingReader::Open(part)).header().has_level();
  });
  const auto replay = ReplayAll({parts});
  EXPECT_EQ(std::tuple(parts.size(), replay->frames(), replay->differing_frames()),
            std::tuple(2, 2, 0));
}

TEST(Chaos, MatchesBehindHaproxyGetAnUnbrokenRunsResults) {
  const ChaosReport report =
      Must(RunChaos({.faults = 6, .players = 10, .silence_timeout_ms = 1500}));
  for (const std::vector<double>& pauses : report.pauses_ms) EXPECT_FALSE(pauses.empty());
}

}  // namespace
}  // namespace hindsight
