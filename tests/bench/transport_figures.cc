// What a frame costs a real server, against streams that do nothing.
#include <deque>

#include "absl/strings/str_cat.h"
#include "tests/bench/figures.h"
#include "tests/bench/pacer.h"

namespace hindsight {
namespace {

constexpr Crowd kTenInArena = {"10", 10, false};
constexpr size_t kSmallMatches = 200;
constexpr size_t kLargeMatches = 50;
// The rest is for bursts, and for the matches of a replica that fails.
constexpr double kShareOfCore = 0.5;

// Each is the median of its rounds.
struct Served {
  double cpu_us = 0;
  double p50_us = 0;
  double p99_us = 0;
  double send_us = 0;
};

// They take turns, a second each.
std::vector<Served> PlayInTurns(std::deque<Pacer>& pacers, int rounds) {
  std::vector<std::vector<Served>> played(pacers.size());
  for (int turn = 0; turn < rounds; ++turn) {
    for (size_t i = 0; i < pacers.size(); ++i) {
      const PacedRound round = pacers[i].Play(kTicksPerSecond);
      played[i].push_back({round.server_us_per_frame, 1000 * round.round_trips.PercentileMs(50),
                           1000 * round.round_trips.PercentileMs(99),
                           1000 * round.sends.PercentileMs(50)});
    }
  }
  std::vector<Served> medians;
  for (const std::vector<Served>& of_pacer : played) {
    Served& median = medians.emplace_back();
    for (double Served::*figure :
         {&Served::cpu_us, &Served::p50_us, &Served::p99_us, &Served::send_us}) {
      std::vector<double> values(of_pacer.size());
      std::ranges::transform(of_pacer, values.begin(), figure);
      median.*figure = Median(values);
    }
  }
  return medians;
}

// Ways of carrying one load, side by side.
class Comparison {
 public:
  Comparison(std::string load, size_t matches) : load_(std::move(load)), matches_(matches) {}

  void AddService(const std::string& name, const MatchPlan& match,
                  uint32_t matches_per_stream = 0) {
    Add(name, MakeServiceCarrier({match, matches_, matches_per_stream}));
  }
  // With the sizes of that match's frames and results.
  void AddEcho(const std::string& name, const MatchPlan& match,
               std::unique_ptr<Carrier> (*make)(const EchoPlan&) = MakeGrpcEchoCarrier) {
    const RecordedMatch recorded = Record(match);
    Add(name, make({matches_, static_cast<size_t>(recorded.frame_bytes),
                    static_cast<size_t>(recorded.result_bytes)}));
  }

  void Run(int rounds, Report& report, TextTable& table) {
    const std::vector<Served> served = PlayInTurns(pacers_, rounds);
    for (size_t i = 0; i < served.size(); ++i) {
      const std::string name = absl::StrCat(load_, "_", names_[i], "_");
      table.Add({load_, names_[i], report.Keep(name + "cpu_us", served[i].cpu_us),
                 report.Keep(name + "p50_us", served[i].p50_us),
                 report.Keep(name + "p99_us", served[i].p99_us),
                 report.Keep(name + "send_us", served[i].send_us)});
    }
    pacers_.clear();
  }

 private:
  void Add(const std::string& name, std::unique_ptr<Carrier> carrier) {
    names_.push_back(name);
    pacers_.emplace_back(std::move(carrier), matches_);
  }

  const std::string load_;
  const size_t matches_;
  std::vector<std::string> names_;
  std::deque<Pacer> pacers_;
};

// A server under some matches of one ruleset.
struct Loaded {
  double matches = 0;
  double share_of_core = 0;
  double p99_us = 0;
  double resident_bytes = 0;
};

Loaded Load(const char* ruleset, const Crowd& crowd, size_t matches) {
  constexpr int kRounds = 3;
  const MatchPlan match{ruleset, crowd, /*by_bones=*/false, kWarmTicks + kRounds * kTicksPerSecond};
  std::deque<Pacer> pacers;
  pacers.emplace_back(MakeServiceCarrier({match, matches}), matches);
  const Served served = PlayInTurns(pacers, kRounds).front();
  const auto count = static_cast<double>(matches);
  return {count, count * served.cpu_us / kTickUs, served.p99_us,
          pacers.front().server().ResidentBytes()};
}

// On the line through two loads.
size_t MatchesForShare(const Loaded& a, const Loaded& b) {
  const double share_each = (b.share_of_core - a.share_of_core) / (b.matches - a.matches);
  const double matches = b.matches + (kShareOfCore - b.share_of_core) / share_each;
  // Noise can make the line almost level.
  return std::lround(std::clamp(matches, 1.0, 8 * b.matches));
}

}  // namespace

void MeasureTransport(bool quick, Report& report) {
  TextTable table({"load", "carrier", "server CPU", "round trip p50", "p99", "in Submit"}, 2);
  const int rounds = quick ? 3 : 9;
  const int ticks = kWarmTicks + rounds * kTicksPerSecond;

  const MatchPlan ten{"shooter", kTenInArena, /*by_bones=*/false, ticks};
  Comparison small("200_matches_of_10", kSmallMatches);
  small.AddService("clips", ten);
  small.AddEcho("grpc_echo", ten);
  if (!quick) {
    small.AddService("clips_stream_each", ten, /*matches_per_stream=*/1);
    small.AddEcho("socket_echo", ten, MakeSocketEchoCarrier);
  }
  small.Run(rounds, report, table);

  const MatchPlan clips{"shooter", kSixtyFour, /*by_bones=*/false, ticks};
  const MatchPlan bones{"shooter", kSixtyFour, /*by_bones=*/true, ticks};
  Comparison large("50_matches_of_64", kLargeMatches);
  large.AddService("clips", clips);
  large.AddEcho("bones_grpc_echo", bones);
  if (!quick) {
    large.AddService("clips_stream_each", clips, /*matches_per_stream=*/1);
    large.AddService("bones", bones);
    large.AddEcho("bones_socket_echo", bones, MakeSocketEchoCarrier);
  }
  large.Run(rounds, report, table);

  if (!quick) {
    // As a sidecar runs: each frame finds both ends asleep, and their caches cold.
    Comparison lone("1_match_of_64", 1);
    lone.AddService("clips", clips);
    lone.AddService("bones", bones);
    lone.AddService("bones_stream_each", bones, /*matches_per_stream=*/1);
    lone.AddEcho("bones_grpc_echo", bones);
    lone.Run(rounds, report, table);
  }

  std::map<std::string, double>& figures = report.figures;
  figures["small_cpu_vs_grpc_echo"] =
      figures["200_matches_of_10_clips_cpu_us"] / figures["200_matches_of_10_grpc_echo_cpu_us"];
  figures["clips_cpu_vs_bones_echo"] =
      figures["50_matches_of_64_clips_cpu_us"] / figures["50_matches_of_64_bones_grpc_echo_cpu_us"];
  report.tables.emplace_back("Serving `shooter`, in microseconds a frame", std::move(table));
}

void MeasureFleet(Report& report) {
  TextTable table(
      {"ruleset", "players", "matches", "% of a core", "scaled to 50%", "p99 in us", "MiB each"},
      1);
  for (const Crowd& crowd : {kTenInArena, kSixtyFour}) {
    for (const char* ruleset : kRulesets) {
      const size_t few = crowd.bots == kSixtyFour.bots ? 2 : 20;
      const Loaded first = Load(ruleset, crowd, few);
      // A match costs less in company, so a guess by proportion is low, and a line through two is
      // near.
      const Loaded second = Load(ruleset, crowd, std::max(few + 1, MatchesForShare({}, first)));
      const Loaded last = Load(ruleset, crowd, std::max(few + 1, MatchesForShare(first, second)));
      const double bytes_each =
          (last.resident_bytes - first.resident_bytes) / (last.matches - first.matches);
      const std::string name = absl::StrCat("fleet_", ruleset, "_", crowd.name, "_");
      table.Add({ruleset, crowd.name, report.Keep(name + "matches", last.matches),
                 report.Keep(name + "core_percent", 100 * last.share_of_core),
                 report.Keep(name + "matches_a_core",
                             std::floor(last.matches * kShareOfCore / last.share_of_core)),
                 report.Keep(name + "p99_us", last.p99_us),
                 report.Keep(name + "mib_each", bytes_each / (1 << 20))});
    }
  }
  report.tables.emplace_back("Matches by clips that take about half a core", std::move(table));
}

}  // namespace hindsight
