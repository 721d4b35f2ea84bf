// ./dev chaos [--quick] [SEED]
#include <algorithm>
#include <cstdio>

#include "absl/strings/numbers.h"
#include "tests/chaos/chaos.h"

int main(int argc, char** argv) {
  hindsight::ChaosPlan plan;
  for (const std::string& argument : std::vector<std::string>(argv + 1, argv + argc)) {
    if (argument == "--quick") {
      plan.faults = 30;
      plan.rollouts = 2;
    } else if (!absl::SimpleAtoi(argument, &plan.seed)) {
      std::fputs("usage: chaos [--quick] [SEED]\n", stderr);
      return 2;
    }
  }
  absl::StatusOr<hindsight::ChaosReport> report = hindsight::RunChaos(plan);
  if (!report.ok()) {
    std::fprintf(stderr, "FAILED with seed %lu: %s\n", plan.seed,
                 report.status().ToString().c_str());
    return 1;
  }
  std::printf("%d faults, %d rollouts, %lu frames of %u players: no result lost or changed.\n\n",
              plan.faults, report->rollouts, report->frames, plan.players);
  std::printf("fault    moves  pause p50 ms  p99 ms\n");
  for (size_t kind = 0; kind < report->pauses_ms.size(); ++kind) {
    std::vector<double>& pauses = report->pauses_ms[kind];
    std::sort(pauses.begin(), pauses.end());
    std::printf("%s  %5zu  %12.1f  %6.1f\n", hindsight::ChaosReport::kFaultNames[kind],
                pauses.size(), pauses[pauses.size() / 2], pauses[pauses.size() * 99 / 100]);
  }
  std::printf("\nA frozen server is given up on after the silence timeout, here %u ms.\n",
              plan.silence_timeout_ms);
}
