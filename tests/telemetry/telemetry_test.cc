#include "service/telemetry/log.h"
#include "service/telemetry/match_meter.h"
#include "tests/support/fixtures.h"
#include "tests/support/random_match.h"

namespace hindsight {
namespace {

TEST(Log, AClientsTextCannotForgeALine) {
  std::string out;
  const auto sink = [&](const std::string& line) { out = line; };
  Log(Log::Format::kText, sink)
      .Write(Log::Level::kInfo, "began", {{"match_id", "a\n\x1b level=\"error\"\xff"}});
  EXPECT_THAT(
      out, testing::EndsWith(" event=began match_id=\"a\\n\\u001b level=\\\"error\\\"\\ufffd\"\n"));
  Log(Log::Format::kJson, sink).Write(Log::Level::kError, "began", {{"match_id", "\"}🔥"}});
  FileProblems problems;
  EXPECT_EQ(ParseDocument(out, "line", problems)->Find("match_id")->text, "\"}🔥");
}

TEST(Log, AFloodIsCutOff) {
  int lines = 0;
  Log log(Log::Format::kText, [&](const std::string&) { ++lines; });
  for (int i = 0; i < 20'000; ++i) log.WriteLimited(Log::Level::kWarning, "flood");
  EXPECT_THAT(lines, testing::AllOf(testing::Ge(100), testing::Lt(10'000)));
}

TEST(Metrics, InlineRulesetsAddNoSeriesAndAMatchLeavesNoGaugeBehind) {
  Metrics metrics;
  const auto series_count = [&] {
    size_t count = 0;
    for (const prometheus::MetricFamily& family : metrics.Collect()) count += family.metric.size();
    return count;
  };
  const size_t before = series_count();
  {
    Library library;
    std::optional<MatchMeter> meter;
    v1::SimulateResponse response;
    ASSERT_OK(Simulate({&library}, RandomMatch({}), response,
                       [&](const Session& session, const v1::FrameResult& result) {
                         if (!meter) meter.emplace(metrics, session);
                         meter->Count(*session.match(), result);
                         return absl::OkStatus();
                       }));
    EXPECT_GT(metrics.actors.Value(), 0);
  }
  EXPECT_EQ(series_count(), before);
  EXPECT_EQ(metrics.frames.Value(), 500);
  EXPECT_GT(metrics.SeriesFor("")->other_hits.count->Value(), 0);
  EXPECT_EQ(metrics.actors.Value() + metrics.history_bytes.Value() +
                metrics.SeriesFor("")->other_pools.size->Value(),
            0);
}

}  // namespace
}  // namespace hindsight
