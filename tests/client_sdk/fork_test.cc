#include "absl/strings/str_split.h"
#include "tests/server/rpc/raw_client.h"

namespace hindsight {
namespace {

TEST(Fork, BeforeTheFirstMatchWorksAndAfterItFailsAtOnceWithTheCause) {
  const ServerProcess server;
  const ScratchFolder recordings;
  // The child that was forked late leaks what it inherited, on purpose.
  Process game({"env", "ASAN_OPTIONS=detect_leaks=0", HINDSIGHT_FORKING_GAME, server.address(),
                recordings.path()});
  EXPECT_EQ(game.Wait(), 0);
  const auto refused = [](const std::string& who) {
    return testing::StartsWith(who + ": FAILED_PRECONDITION: this process was forked");
  };
  const std::vector<std::string> lines = absl::StrSplit(game.output(), '\n', absl::SkipEmpty());
  EXPECT_THAT(lines, testing::ElementsAre("early child: OK", "a child left with 0", "parent: OK",
                                          refused("late child, old match"),
                                          refused("late child, new match"),
                                          refused("late child, new client"), "a child left with 0",
                                          "parent again: OK"));
  EXPECT_EQ(recordings.Files().size(), 2U);
}

}  // namespace
}  // namespace hindsight
