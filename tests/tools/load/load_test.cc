#include <csignal>

#include "client_sdk/src/core/backend.h"
#include "service/content/ruleset_file.h"
#include "tests/support/process.h"
#include "tools/load/open_loop.h"

namespace hindsight {
namespace {

LoadPlan ThreeMatches(double seconds) {
  LoadPlan plan{.matches = 3, .bots = {.bots = 2, .tick_rate = 8}, .seconds = seconds};
  *plan.setup.mutable_ruleset() =
      SelfContained(*Must(LoadRuleset(kSampleContent / "rulesets/shooter.yaml")));
  return plan;
}

TEST(Load, AnAnswerThatIsWaitingToBeReadIsNotOverdue) {
  LoadPlan plan = ThreeMatches(1);
  std::vector<uint64_t> overdue;
  plan.on_progress = [&](const LoadTotals& totals) { overdue.push_back(totals.frames_overdue); };
  // The embedded engine has answered by the time that Submit returns.
  Must(RunOpenLoop(Must(sdk::CreateClient(sdk::MakeEmbeddedBackend, {}, nullptr)), plan));
  EXPECT_THAT(overdue, testing::ElementsAre(0));
}

TEST(Load, FramesAreOverdueWhileTheServerIsFrozen) {
  const ServerProcess server;
  v1::ClientOptions options;
  options.add_addresses(server.address());
  options.set_silence_timeout_ms(60'000);
  LoadPlan plan = ThreeMatches(2);
  uint64_t most_overdue = 0;
  plan.on_progress = [&](const LoadTotals& totals) {
    most_overdue = totals.frames_overdue;
    server.Signal(totals.seconds < 2 ? SIGSTOP : SIGCONT);
  };
  const LoadTotals totals = Must(RunOpenLoop(Must(sdk::Client::Create(options)), plan));
  // Of each match's eight frames in that second, one is sent after the count and one is too new.
  EXPECT_GE(most_overdue, 3U * 6);
  EXPECT_EQ(totals.frames_overdue, 0U);
}

}  // namespace
}  // namespace hindsight
