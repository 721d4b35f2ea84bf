// The same traces through every peer, at every load.
#include <chrono>
#include <functional>
#include <set>

#include "absl/strings/str_cat.h"
#include "tests/bench/contenders.h"
#include "tests/bench/figures.h"

namespace hindsight {
namespace {

// Below this, a peer is doing some other job. In the dense crowd bodies overlap, and hits tie.
constexpr double kLeastAgreementPercent = 85;

// Each trace's number, with each actor that it struck.
using Hits = std::vector<std::pair<uint32_t, uint32_t>>;

struct Round {
  // A tick, on average.
  double poses_us = 0;
  double rays_us = 0;
  double others_us = 0;
  Hits of_rays;
  Hits of_others;
};

class Stopwatch {
 public:
  // Since the last lap.
  double LapUs() {
    const auto before = std::exchange(last_, std::chrono::steady_clock::now());
    return std::chrono::duration<double, std::micro>(last_ - before).count();
  }

 private:
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

void TraceOthers(const Traces::Tick& tick, Contender& contender, uint32_t& number,
                 std::vector<uint32_t>& struck, Hits& hits) {
  const auto keep = [&] {
    ++number;
    for (const uint32_t actor : struck) hits.emplace_back(number, actor);
    struck.clear();
  };
  for (const Traces::Shot& step : tick.flight_steps) {
    if (const std::optional<uint32_t> actor = contender.Sweep(step)) struck.push_back(*actor);
    keep();
  }
  for (const Traces::Swing& swing : tick.swings) {
    contender.Swing(swing, struck);
    keep();
  }
  for (const Traces::Blast& blast : tick.blasts) {
    contender.Blast(blast, struck);
    keep();
  }
}

Round Play(const Traces& traces, RayContender& contender) {
  auto* const does_all = dynamic_cast<Contender*>(&contender);
  const auto timed_ticks = static_cast<double>(traces.ticks.size() - kWarmTicks);
  Round round;
  std::vector<uint32_t> struck;
  uint32_t rays = 0;
  uint32_t others = 0;
  for (int64_t index = 0; index < std::ssize(traces.ticks); ++index) {
    const Traces::Tick& tick = traces.ticks[index];
    // A server has just parsed its poses, and so has them in the cache.
    const std::vector<Traces::ActorPose> parsed = tick.poses;
    Stopwatch stopwatch;
    contender.Ingest(index);
    if (index < kWarmTicks) continue;
    round.poses_us += stopwatch.LapUs() / timed_ticks;
    for (const Traces::Shot& ray : tick.rays) {
      ++rays;
      if (const auto actor = contender.Cast(ray)) round.of_rays.emplace_back(rays, *actor);
    }
    if (!tick.rays.empty()) round.rays_us += stopwatch.LapUs() / timed_ticks;
    if (does_all == nullptr) continue;
    const uint32_t before = others;
    TraceOthers(tick, *does_all, others, struck, round.of_others);
    if (others > before) round.others_us += stopwatch.LapUs() / timed_ticks;
  }
  return round;
}

// Of the hits that either found, those that both did.
double AgreementPercent(const Round& ours, const Round& theirs, bool rays_only) {
  size_t both = 0;
  size_t either = 0;
  for (Hits Round::*kind : {&Round::of_rays, &Round::of_others}) {
    if (rays_only && kind == &Round::of_others) continue;
    std::set all((ours.*kind).begin(), (ours.*kind).end());
    all.insert((theirs.*kind).begin(), (theirs.*kind).end());
    either += all.size();
    both += (ours.*kind).size() + (theirs.*kind).size() - all.size();
  }
  return either > 0 ? 100.0 * static_cast<double>(both) / static_cast<double>(either) : 100;
}

struct Peer {
  const char* name;
  std::function<std::unique_ptr<RayContender>(const Traces&)> make;
  bool rays_only;
};

// They take turns, and each time is the median of its rounds.
std::vector<Round> PlayInTurns(const Traces& traces, const std::vector<Peer>& peers, int rounds) {
  std::vector<std::vector<Round>> played(peers.size());
  for (int round = 0; round < rounds; ++round) {
    for (size_t i = 0; i < peers.size(); ++i) {
      played[i].push_back(Play(traces, *peers[i].make(traces)));
    }
  }
  std::vector<Round> medians;
  for (const std::vector<Round>& of_peer : played) {
    Round& median = medians.emplace_back(of_peer.front());
    for (double Round::*time : {&Round::poses_us, &Round::rays_us, &Round::others_us}) {
      std::vector<double> times(of_peer.size());
      std::ranges::transform(of_peer, times.begin(), time);
      median.*time = Median(times);
    }
  }
  return medians;
}

void Compare(const std::string& load, const Traces& traces, int rounds, Report& report,
             TextTable& table) {
  std::vector<Peer> peers = {{"hindsight", MakeHistoryContender, false},
                             {"ring", MakeRingContender, false}};
  const auto has_rays = [](const Traces::Tick& tick) { return !tick.rays.empty(); };
  if (std::ranges::any_of(traces.ticks, has_rays)) {
    peers.push_back({"bullet", MakeBulletContender, true});
    peers.push_back({"embree", MakeEmbreeContender, true});
  }
  const std::vector<Round> played = PlayInTurns(traces, peers, rounds);
  const Round& ours = played.front();
  for (size_t i = 0; i < peers.size(); ++i) {
    const Round& theirs = played[i];
    const bool rays_only = peers[i].rays_only;
    const std::string name = absl::StrCat(load, "_", peers[i].name, "_");
    const double agreement = AgreementPercent(ours, theirs, rays_only);
    if (agreement < kLeastAgreementPercent && !load.ends_with(kDenseCrowd.name)) {
      throw std::runtime_error(absl::StrCat(name, "agreement is only ", agreement, "%"));
    }
    const double our_traces_us = ours.rays_us + (rays_only ? 0 : ours.others_us);
    const double their_traces_us = theirs.rays_us + theirs.others_us;
    table.Add({load, peers[i].name, report.Keep(name + "poses_us", theirs.poses_us),
               report.Keep(name + "rays_us", theirs.rays_us),
               rays_only ? "" : report.Keep(name + "sweeps_and_blasts_us", theirs.others_us),
               report.Keep(name + "traces_ratio", their_traces_us / our_traces_us),
               report.Keep(name + "tick_ratio",
                           (theirs.poses_us + their_traces_us) / (ours.poses_us + our_traces_us)),
               report.Keep(name + "same_hits_percent", agreement)});
  }
}

}  // namespace

void MeasurePeers(bool quick, Report& report) {
  TextTable table({"load", "peer", "poses", "rays", "sweeps, blasts", "traces / ours",
                   "tick / ours", "same hits %"},
                  2);
  const std::vector<Crowd> crowds =
      quick ? std::vector{kSixtyFour}
            : std::vector{kTen, kSixtyFour, kSixHundredForty, kDenseCrowd};
  for (const char* ruleset : {"shooter", "rpg", "duel"}) {
    for (const Crowd& crowd : crowds) {
      const bool is_large = crowd.bots > kSixtyFour.bots;
      const int seconds = is_large ? 2 : quick ? 8 : 30;
      const Traces traces =
          TracesOf({ruleset, crowd, /*by_bones=*/true, kWarmTicks + seconds * kTicksPerSecond});
      Compare(absl::StrCat(ruleset, "_", crowd.name), traces, is_large || quick ? 3 : 7, report,
              table);
    }
  }
  for (const uint32_t rays : {16U, 128U}) {
    Compare(absl::StrCat("rifles_", rays), TracesOfRifles(rays, 2 * kWarmTicks), quick ? 3 : 7,
            report, table);
  }
  report.figures["duel_vs_ring"] = report.figures["duel_64_ring_traces_ratio"];
  report.figures["shooter_vs_ring"] = report.figures["shooter_64_ring_traces_ratio"];
  report.tables.emplace_back("History against its peers, in microseconds a tick", std::move(table));
}

}  // namespace hindsight
