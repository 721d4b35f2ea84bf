// Matches that move between real servers.
#include <csignal>
#include <fstream>
#include <optional>

#include "service/content/levels/level_file.h"
#include "tests/chaos/chaos.h"
#include "tests/server/rpc/raw_client.h"
#include "tests/support/certificates.h"
#include "tests/support/random_match.h"
#include "tests/support/range_match.h"
#include "tests/support/recordings.h"
#include "tests/support/sample_files.h"

namespace hindsight {
namespace {

using testing::Contains;
using testing::HasSubstr;

// The new level has one more triangle, which stops every shot.
class Rollout : public testing::Test {
 protected:
  // Starts a match on a server with the old level.
  void Begin(int triangles, const std::string& options = "", bool pins_level = false) {
    const std::string old_level = folder_.Write("old/levels/range.obj", FarTriangles(triangles));
    folder_.Write("new/levels/range.obj", FarTriangles(triangles) + WallAt(5));
    if (pins_level) input_.mutable_setup()->set_level_hash(Must(LoadLevel(old_level))->hash());
    old_ = Start("old", old_address_);
    match_ =
        ClientOf(absl::StrCat("addresses: ['", old_address_, "', '", new_address_, "'], ", options))
            .Open(input_.setup());
    ASSERT_EQ(Must(PlayForHits(*match_, input_, 0, 25)), 25);
  }

  std::unique_ptr<ServerProcess> Start(const std::string& content, const std::string& address) {
    auto server = std::make_unique<ServerProcess>(
        std::vector<std::string>{"--content", folder_ / content, "--record", folder_ / "by_servers",
                                 "--drain-timeout-seconds", "600"},
        address);
    // Which spares the wait for the files to settle.
    server->Signal(SIGHUP);
    return server;
  }

  std::vector<std::filesystem::path> RecordingsIn(const std::string& subfolder) const {
    std::vector<std::filesystem::path> files = folder_.Files(subfolder);
    std::erase_if(files, [](const auto& file) { return file.extension() != ".hsrec"; });
    return files;
  }

  const ScratchFolder folder_;
  const std::string old_address_ = ReserveAddress();
  const std::string new_address_ = ReserveAddress();
  v1::SimulateRequest input_ = RangeMatch(60);
  std::unique_ptr<ServerProcess> old_;
  std::unique_ptr<sdk::Match> match_;
};

TEST_F(Rollout, ADrainHandsALargeLevelOver) {
  // Packed, it is in several pieces.
  Begin(190'000);
  const auto successor = Start("new", new_address_);
  old_->Signal(SIGTERM);
  EXPECT_EQ(old_->Wait(), 0);
  EXPECT_THAT(old_->output(), HasSubstr("matches_cut_off=0"));
  EXPECT_EQ(Must(PlayForHits(*match_, input_, 25, 60)), 35);
  EXPECT_EQ(match_->stats().level_changes(), 0U);
  EXPECT_EQ(successor->Metric("hindsight_level_handovers_total"), 1);
  EXPECT_EQ(successor->Metric("grpc_server_handled_total", "NotFound"), 0) << "no match was lost";
}

TEST_F(Rollout, AReplicaWhoseLevelIsStillComingDoesNotKeepAMatchFromOneThatIsReady) {
  Begin(100);
  std::ofstream endless_copy(folder_ / "new/levels/range.obj", std::ios::app);
  const auto stuck = Start("new", new_address_);
  old_.reset();
  ASSERT_TRUE(
      Eventually([&] { return stuck->Metric("grpc_server_handled_total", "Unavailable") > 0; }));
  old_ = Start("old", old_address_);
  EXPECT_EQ(Must(PlayForHits(*match_, input_, 25, 60)), 35);
  EXPECT_EQ(match_->stats().address(), old_address_);
}

TEST_F(Rollout, ASmallLevelIsHandedOverEvenAfterACrash) {
  Begin(100);
  const auto successor = Start("new", new_address_);
  old_.reset();
  EXPECT_EQ(Must(PlayForHits(*match_, input_, 25, 60)), 35);
}

TEST_F(Rollout, ALoneReplicaKeepsItsMatchWhileItDrainsAndGetsItBackWithItsLevel) {
  Begin(2000);
  old_->Signal(SIGTERM);
  // By then the client has long since found no taker, and has fetched the level.
  ASSERT_TRUE(
      Eventually([&] { return old_->Metric("grpc_server_handled_total", "Unavailable") > 12; }));
  EXPECT_EQ(Must(PlayForHits(*match_, input_, 25, 40)), 15);
  old_->Signal(SIGTERM);
  EXPECT_EQ(old_->Wait(), 0);
  EXPECT_THAT(old_->output(), HasSubstr("matches_cut_off=1"));
  const auto restarted = Start("new", old_address_);
  EXPECT_EQ(Must(PlayForHits(*match_, input_, 40, 60)), 20);
}

TEST_F(Rollout, AfterACrashTheMatchGoesOnUnderTheNewLevelAndBothEndsSaySo) {
  Begin(2000);
  const auto successor = Start("new", new_address_);
  ASSERT_TRUE(Eventually([&] {
    return std::filesystem::exists(folder_ / "by_servers") &&
           folder_.Files("by_servers").size() == 2 &&
           Replay::Open({RecordingsIn("by_servers")}).ok() &&
           ReplayAll({RecordingsIn("by_servers")})->frames() == 25;
  }));
  old_.reset();
  EXPECT_EQ(Must(PlayForHits(*match_, input_, 25, 60)), 0);
  EXPECT_EQ(match_->stats().level_changes(), 1U);
  EXPECT_EQ(match_->stats().divergences(), 0U);
  EXPECT_EQ(successor->Metric("hindsight_level_changes_total"), 1);

  match_.reset();
  successor->Signal(SIGTERM);
  successor->Wait();
  EXPECT_THAT(successor->output(), HasSubstr("event=level_changed"));
  const auto replay = ReplayAll({RecordingsIn("by_servers")});
  EXPECT_EQ(std::pair(replay->frames(), replay->differing_frames()), std::pair(60UL, 0UL));
  EXPECT_THAT(replay->notes(), Contains(HasSubstr("the level changed")));
}

TEST_F(Rollout, AMatchThatPinnedItsLevelFailsRatherThanTakeAnother) {
  Begin(2000, "give_up_ms: 5000", /*pins_level=*/true);
  const auto successor = Start("new", new_address_);
  old_.reset();
  EXPECT_EQ(PlayForHits(*match_, input_, 25, 60).status().code(), absl::StatusCode::kUnavailable);
  EXPECT_GT(successor->Metric("grpc_server_handled_total", "NotFound"), 0);
}

TEST_F(Rollout, TheSdksRecordingHasItsLevelWhateverBecomesOfTheContent) {
  for (const int triangles : {100, 2000}) {
    const std::string kept = absl::StrCat("by_sdk_", triangles);
    Begin(triangles, "record_folder: " + folder_ / kept);
    const size_t files = triangles > 1024 ? 2 : 1;
    ASSERT_TRUE(Eventually([&] {
      return std::filesystem::exists(folder_ / kept) && folder_.Files(kept).size() == files;
    }));
    match_.reset();
    old_.reset();
    const auto replay = ReplayAll({RecordingsIn(kept), folder_ / "new"});
    EXPECT_EQ(std::pair(replay->frames(), replay->differing_frames()), std::pair(25UL, 0UL));
  }
}

TEST(Moves, AMatchOutlivesTheRotationOfItsToken) {
  const ScratchFolder folder;
  const std::vector<std::string> flags = {"--token-file", folder.Write("tokens", "old")};
  auto server = std::make_unique<ServerProcess>(flags, ReserveAddress());
  const std::string address = server->address();
  const v1::SimulateRequest input = RandomMatch({.frames = 100});
  const std::vector<v1::FrameResult> expected = PlayUnbroken(input);
  const auto match =
      ClientOf(Addressed(*server) + ", bearer_token_file: " + folder.Write("token", "old"))
          .Open(input.setup());
  EXPECT_OK(PlayExpecting(*match, input, expected, 0, 50));
  folder.Write("tokens", "new");
  server.reset();
  server = std::make_unique<ServerProcess>(flags, address);
  EXPECT_TRUE(Eventually(
      [&] { return server->Metric("grpc_server_handled_total", "Unauthenticated") > 0; }));
  folder.Write("token", "new");
  EXPECT_OK(PlayExpecting(*match, input, expected, 50));
}

TEST(Moves, OneNameSpreadsMatchesOverItsAddressesAndGetsPastAFullOne) {
  const ScratchFolder folder;
  MakeCertificate(folder, "fleet", {.names = "DNS:fleet.test"});
  const std::string first = ReserveAddress();
  const std::string port = first.substr(first.find(':'));
  std::vector<std::unique_ptr<ServerProcess>> servers;
  std::string hosts;
  for (const std::string ip : {"127.0.0.1", "127.0.0.2", "127.0.0.3"}) {
    hosts += ip + " fleet.test\n";
    servers.push_back(std::make_unique<ServerProcess>(
        std::vector<std::string>{"--content", kSampleContent, "--max-matches",
                                 servers.empty() ? "2" : "100", "--tls-cert", folder / "fleet.pem",
                                 "--tls-key", folder / "fleet.key"},
        ip + port));
  }
  // A sanitizer would object to how nss_wrapper otherwise opens libc.
  Process load({"env", "LD_PRELOAD=libnss_wrapper.so",
                "NSS_WRAPPER_HOSTS=" + folder.Write("hosts", hosts),
                "NSS_WRAPPER_DISABLE_DEEPBIND=1", HINDSIGHT_PROGRAM, "load", "--address",
                "fleet.test" + port, "--matches", "30", "--bots", "2", "--seconds", "0.25",
                "--tls-ca", folder / "fleet.pem"});
  ASSERT_EQ(load.Wait(), 0) << load.output();
  EXPECT_GE(servers[0]->Metric("hindsight_limits_reached_total", "max-matches"), 1);
  EXPECT_GE(servers[1]->Metric("hindsight_matches_started_total"), 9);
  EXPECT_GE(servers[2]->Metric("hindsight_matches_started_total"), 9);
}

TEST(Moves, AMatchMovesWithTheRulesAndLevelThatItBeganWithAndItsPartsReplay) {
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
      Must(RunChaos({.faults = 6, .rollouts = 1, .players = 10, .silence_timeout_ms = 1500}));
  EXPECT_EQ(report.rollouts, 1);
  for (const std::vector<double>& pauses : report.pauses_ms) EXPECT_FALSE(pauses.empty());
}

}  // namespace
}  // namespace hindsight
