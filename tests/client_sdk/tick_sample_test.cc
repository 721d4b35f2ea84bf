// The manual's sample tick, compiled and run.
#include <chrono>
#include <deque>

#include "hindsight/client.h"
#include "service/content/text.h"
#include "tests/support/fixtures.h"

namespace hindsight::tick_sample {
namespace {

std::vector<uint64_t> applied;

void Apply(const v1::FrameResult& result) { applied.push_back(result.frame_index()); }

// `unsent` holds this tick's frame, after any that the SDK had no room for.
absl::Status Tick(hindsight::sdk::Match& match, std::deque<v1::Frame>& unsent,
                  std::chrono::microseconds budget) {
  const auto deadline = std::chrono::steady_clock::now() + budget;
  v1::FrameResult result;
  for (;;) {
    absl::Status sent;
    while (sent.ok() && !unsent.empty()) {
      sent = match.Submit(unsent.front());
      if (sent.ok()) unsent.pop_front();
    }
    const v1::MatchStats stats = match.stats();
    const bool is_owed = stats.frames_resolved() < stats.frames_submitted();
    if (!is_owed && stats.results_waiting() == 0) return sent;

    const auto left = std::chrono::duration_cast<std::chrono::microseconds>(
        deadline - std::chrono::steady_clock::now());
    const absl::StatusOr<bool> arrived = match.Wait(result, left);
    if (!arrived.ok() || !*arrived) return arrived.status();
    Apply(result);
  }
}

std::string SampleIn(const std::filesystem::path& file) {
  const std::string text = Must(ReadFile(kSourceDir / file));
  const size_t start = text.find("// `unsent` holds");
  return text.substr(start, text.find("\n}\n", start) - start);
}

TEST(TickSample, IsTheOneInTheManual) {
  EXPECT_EQ(SampleIn("docs/integration.md"), SampleIn("tests/client_sdk/tick_sample_test.cc"));
}

TEST(TickSample, RecoversOnceUnreadResultsHaveFilledTheBuffer) {
  const auto options = FromYaml<v1::ClientOptions>("max_buffered_mib: 1");
  const auto match = Must(sdk::Client::Create(options, [](sdk::Severity, const std::string&) {
                     })).Open(FromYaml<v1::MatchSetup>("ruleset: {}"));
  uint64_t submitted = 0;
  while (match->Submit({}).ok()) ++submitted;
  ASSERT_OK(match->status());

  applied.clear();
  std::deque<v1::Frame> unsent(1);
  EXPECT_OK(Tick(*match, unsent, {}));
  EXPECT_TRUE(unsent.empty());
  ASSERT_EQ(applied.size(), submitted + 1);
  EXPECT_EQ(applied.back(), submitted);
}

}  // namespace
}  // namespace hindsight::tick_sample
