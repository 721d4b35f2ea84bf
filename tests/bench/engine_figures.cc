// All that the engine does with a frame, and so what the embedded SDK costs.
#include "absl/strings/str_cat.h"
#include "tests/bench/figures.h"
#include "tests/bench/recorded_match.h"

namespace hindsight {
namespace {

// One small match says little of its ruleset, so several with other seeds are averaged.
std::vector<RecordedMatch> RecordSeveral(MatchPlan plan, bool quick) {
  constexpr uint32_t kMostIfQuick = 6;
  const uint32_t count =
      std::min(kSixHundredForty.bots / plan.crowd.bots, quick ? kMostIfQuick : UINT32_MAX);
  std::vector<RecordedMatch> matches;
  for (; matches.size() < count; ++plan.seed) {
    matches.push_back(Record(plan));
  }
  return matches;
}

// By crowd. They take turns, so that a noisy moment does not fall on one. Recording is the first.
std::vector<double> MedianFrameUs(const std::vector<std::vector<RecordedMatch>>& crowds,
                                  int rounds) {
  std::vector<std::vector<double>> means(crowds.size());
  for (int round = 0; round < rounds; ++round) {
    for (size_t i = 0; i < crowds.size(); ++i) {
      double total_us = 0;
      for (const RecordedMatch& match : crowds[i]) {
        total_us += round == 0 ? match.engine_us : TimeReplay(match);
      }
      means[i].push_back(total_us / static_cast<double>(crowds[i].size()));
    }
  }
  std::vector<double> medians(crowds.size());
  std::ranges::transform(means, medians.begin(), Median);
  return medians;
}

}  // namespace

void MeasureEngine(bool quick, Report& report) {
  std::vector<Crowd> crowds = {kTen, kSixtyFour, kSixHundredForty};
  if (!quick) crowds.push_back(kDenseCrowd);
  std::vector<std::string> header = {"ruleset", "posed by"};
  for (const Crowd& crowd : crowds) header.emplace_back(crowd.name);
  header.emplace_back("640 / 64");
  TextTable table(header, 2);

  const int ticks = kWarmTicks + (quick ? 2 : 4) * kTicksPerSecond;
  double worst_scale = 0;
  for (const char* ruleset : kRulesets) {
    for (const bool by_bones : {false, true}) {
      std::vector<std::vector<RecordedMatch>> matches;
      matches.reserve(crowds.size());
      for (const Crowd& crowd : crowds) {
        matches.push_back(RecordSeveral({ruleset, crowd, by_bones, ticks}, quick));
      }
      // By bones, recording pushes the most out of the cache, and a replay costs the least.
      const std::vector<double> frame_us = MedianFrameUs(matches, quick && !by_bones ? 1 : 3);
      const char* const posing = by_bones ? "bones" : "clips";
      const std::string name = absl::StrCat("engine_", ruleset, "_", posing, "_");
      std::vector<std::string> row = {ruleset, posing};
      for (size_t i = 0; i < crowds.size(); ++i) {
        row.push_back(report.Keep(absl::StrCat(name, crowds[i].name, "_us"), frame_us[i]));
      }
      const double scale = frame_us[2] / frame_us[1];
      worst_scale = std::max(worst_scale, scale);
      row.push_back(report.Keep(name + "scale_10x", scale));
      table.Add(std::move(row));
    }
  }
  report.figures["scale_10x_worst"] = worst_scale;
  report.tables.emplace_back("The engine, in microseconds a frame, by actors", std::move(table));
}

}  // namespace hindsight
