#include "service/engine/match/match.h"
#include "tests/bench/figures.h"
#include "tests/bench/pacer.h"

namespace hindsight {
namespace {

constexpr size_t kMatches = 50;
constexpr uint64_t kFewestFramesForTails = 1000;

// An echo with the sizes of a usual frame and its result.
EchoPlan EchoLike(const Workload& workload) {
  Match match({.rules = workload.rules(), .resumable = true});
  EchoPlan plan{kMatches};
  for (int tick = 0; tick < 2 * Workload::kTicks; ++tick) {
    const v1::Frame frame = workload.FrameAt(tick);
    v1::FrameResult result;
    if (!match.Step(frame, result).ok()) throw std::runtime_error("a frame was refused");
    if (tick < Workload::kTicks) continue;
    plan.request_bytes += frame.ByteSizeLong();
    plan.response_bytes += result.ByteSizeLong();
  }
  plan.request_bytes /= Workload::kTicks;
  plan.response_bytes /= Workload::kTicks;
  return plan;
}

// The most matches, to within a tenth, for which a one-second round has a p99 under a millisecond.
// A stall of the machine can only fail a round, and would end the search low, so it takes several.
size_t MostMatches(const Workload& workload, int workers) {
  const auto holds = [&](size_t matches) {
    Pacer pacer(MakeServiceCarrier(workload, {matches, workers}), matches,
                workload.options().tick_us, workers);
    constexpr int kMaxRounds = 6;
    for (int round = 0; round < kMaxRounds; ++round) {
      if (pacer.Play(1).due_trips.PercentileMs(99) < 1) return true;
    }
    return false;
  };
  size_t low = 0;
  size_t high = 512;
  while (high - low > std::max<size_t>(low / 10, 1)) {
    const size_t middle = (low + high) / 2;
    (holds(middle) ? low : high) = middle;
  }
  return low;
}

double MibPerMatch(const Workload& workload, bool packs) {
  const auto resident_mib = [&](size_t matches) {
    const Pacer pacer(MakeServiceCarrier(workload, {matches, 1, packs}), matches,
                      workload.options().tick_us);
    return pacer.server().ResidentBytes() / (1 << 20);
  };
  return (resident_mib(kMatches + 1) - resident_mib(1)) / kMatches;
}

}  // namespace

void MeasureTransport(bool quick, Figures& figures) {
  const Workload workload({});
  const EchoPlan echo = EchoLike(workload);
  figures["frame_bytes"] = static_cast<double>(echo.request_bytes);
  figures["result_bytes"] = static_cast<double>(echo.response_bytes);
  std::map<std::string, Pacer> pacers;
  pacers.try_emplace("service", MakeServiceCarrier(workload, {kMatches}), kMatches,
                     Workload::kTickUs);
  pacers.try_emplace("grpc_echo", MakeGrpcEchoCarrier(echo), kMatches, Workload::kTickUs);
  pacers.try_emplace("socket_echo", MakeSocketEchoCarrier(echo), kMatches, Workload::kTickUs);
  if (!quick) {
    pacers.try_emplace("service_packed", MakeServiceCarrier(workload, {kMatches, 1, true}),
                       kMatches, Workload::kTickUs);
    // As a sidecar runs: each frame finds both ends asleep, and their caches cold.
    pacers.try_emplace("service_lone", MakeServiceCarrier(workload, {1}), 1, Workload::kTickUs);
    pacers.try_emplace(
        "service_lone_spinning",
        MakeServiceCarrier(workload, {.matches = 1, .spin_us = 2 * Workload::kTickUs}), 1,
        Workload::kTickUs);
    pacers.try_emplace("grpc_echo_lone",
                       MakeGrpcEchoCarrier({1, echo.request_bytes, echo.response_bytes}), 1,
                       Workload::kTickUs);
  }

  // They take turns, and each figure is the median of its rounds.
  std::map<std::string, std::vector<double>> rounds;
  for (int turn = 0; turn < (quick ? 5 : 15); ++turn) {
    for (auto& [name, pacer] : pacers) {
      const PacedRound round = pacer.Play(1);
      rounds[name + "_cpu_us"].push_back(round.server_us_per_frame);
      rounds[name + "_p50_us"].push_back(1000 * round.round_trips.PercentileMs(50));
      rounds[name + "_send_us"].push_back(1000 * round.sends.PercentileMs(50));
      rounds[name + "_collect_us"].push_back(1000 * round.collects.PercentileMs(50));
      if (round.round_trips.count() < kFewestFramesForTails) continue;
      rounds[name + "_p99_us"].push_back(1000 * round.round_trips.PercentileMs(99));
      rounds[name + "_p999_us"].push_back(1000 * round.round_trips.PercentileMs(99.9));
    }
  }
  for (const auto& [name, values] : rounds) figures[name] = Median(values);
  figures["cpu_vs_grpc_echo"] = figures["service_cpu_us"] / figures["grpc_echo_cpu_us"];
  figures["p99_vs_grpc_echo"] = figures["service_p99_us"] / figures["grpc_echo_p99_us"];
}

void MeasureCapacity(Figures& figures) {
  const Workload small({.actors = 10, .rays = 3, .tick_us = Workload::kTickUs / 2});
  const Workload usual({});
  for (const auto& [name, workload] :
       {std::pair("10_players_128_hz", &small), std::pair("64_players_64_hz", &usual)}) {
    figures[absl::StrCat("matches_per_core_", name)] =
        static_cast<double>(MostMatches(*workload, 1));
    figures[absl::StrCat("mib_per_match_", name)] = MibPerMatch(*workload, /*packs=*/false);
    figures[absl::StrCat("mib_per_match_", name, "_packed")] =
        MibPerMatch(*workload, /*packs=*/true);
  }
  figures["matches_on_two_workers_64_players_64_hz"] = static_cast<double>(MostMatches(usual, 2));
}

}  // namespace hindsight
