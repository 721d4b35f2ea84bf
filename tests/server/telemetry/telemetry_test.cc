#include <unistd.h>
#include "absl/strings/match.h"
#include "service/server/telemetry/log.h"
#include "service/server/telemetry/log_writer.h"
#include "service/server/telemetry/match_meter.h"
#include "tests/support/fixtures.h"
#include "tests/support/random_match.h"

namespace hindsight {
namespace {

TEST(Log, AClientsTextCannotForgeALine) {
  std::string out;
  const auto sink = [&](const std::string& line) {
    out = line;
    return true;
  };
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
  Log log(Log::Format::kText, [&](const std::string&) {
    ++lines;
    return true;
  });
  for (int i = 0; i < 20'000; ++i) log.WriteLimited(Log::Level::kWarning, "flood");
  EXPECT_THAT(lines, testing::AllOf(testing::Ge(100), testing::Lt(10'000)));
  EXPECT_EQ(lines + log.dropped_for_rate(), 20'000U);
}

TEST(Log, LinesThatNobodyReadsAreDroppedCountedAndToldOf) {
  std::array<int, 2> pipe_ends = {};
  ASSERT_EQ(pipe(pipe_ends.data()), 0);
  LogWriter writer(pipe_ends[1]);
  Log log(Log::Format::kText, [&](const std::string& line) { return writer.Write(line); });
  for (int i = 0; i < 20'000; ++i) log.Write(Log::Level::kInfo, "unread");
  EXPECT_GT(log.dropped_by_sink(), 10'000U);

  std::string text;
  std::array<char, 4096> block = {};
  while (!absl::StrContains(text, "dropped_before=")) {
    text.append(block.data(), read(pipe_ends[0], block.data(), block.size()));
    log.Write(Log::Level::kInfo, "read");
  }
}

TEST(Metrics, OnePlayerCountsOnceASecondHoweverOftenItIsRefused) {
  Metrics metrics;
  ContentCache content;
  const SessionHost host{&content};
  Session session(host);
  v1::MatchReady ready;
  ASSERT_OK(session.Open(FromYaml<v1::MatchSetup>("ruleset: {}"), ready));
  MatchMeter meter(metrics, session);
  const auto frame = FromYaml<v1::Frame>("commands: [{actor_id: 1}, {actor_id: 1}, {actor_id: 2}]");
  const auto result = FromYaml<v1::FrameResult>(
      "verdicts: [&fast {outcome: TOO_FAST, rewind: {}}, *fast, {outcome: ACCEPTED, rewind: {}}]");
  const auto start = std::chrono::steady_clock::now();
  for (int tick = 0; tick < 30; ++tick) {
    meter.CountPlayers(frame, result, start + tick * std::chrono::milliseconds(100));
  }
  EXPECT_EQ(metrics.player_seconds.Value(), 6);
  EXPECT_EQ(metrics.refused_player_seconds.Value(), 3);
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
    ContentCache content;
    std::optional<MatchMeter> meter;
    v1::SimulateResponse response;
    ASSERT_OK(Simulate({&content}, RandomMatch({}), response,
                       [&](const Session& session, const v1::FrameResult& result) {
                         if (!meter) meter.emplace(metrics, session);
                         meter->Count(session.usage(), result);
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

TEST(Metrics, EachSkippedPartIsCountedUnderItsKind) {
  v1::SimulateRequest request;
  *request.mutable_setup() = RandomMatch({}).setup();
  v1::Frame& frame = *request.add_frames();
  frame.add_poses()->set_actor_id(9);
  for (int i = 0; i < 2; ++i) frame.add_spawns();
  frame.mutable_despawns()->Resize(3, 9);
  frame.mutable_deaths()->Resize(4, 9);
  Metrics metrics;
  ContentCache content;
  v1::SimulateResponse response;
  ASSERT_OK(Simulate({&content}, request, response,
                     [&](const Session& session, const v1::FrameResult& result) {
                       MatchMeter(metrics, session).Count(session.usage(), result);
                       return absl::OkStatus();
                     }));
  std::map<std::string, double> counts;
  for (const prometheus::MetricFamily& family : metrics.Collect()) {
    if (family.name != "hindsight_skipped_total") continue;
    for (const auto& series : family.metric) counts[series.label[0].value] = series.counter.value;
  }
  EXPECT_EQ(counts, (decltype(counts){{"pose", 1},
                                      {"spawn", 2},
                                      {"despawn", 3},
                                      {"death", 4},
                                      {"time", 0},
                                      {"work", 0},
                                      {"history", 0},
                                      {"carrier", 0}}));
}

}  // namespace
}  // namespace hindsight
