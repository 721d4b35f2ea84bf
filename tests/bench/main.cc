#include <CLI/CLI.hpp>
#include <fstream>
#include <iostream>

#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "tests/bench/carriers.h"
#include "tests/bench/figures.h"
#include "tools/report/text_table.h"

namespace hindsight {
namespace {

enum Bound : uint8_t { kAtMost, kAtLeast };

struct Target {
  const char* figure;
  double goal;
  Bound bound;
};

constexpr Target kTargets[] = {{"duel_vs_ring", 4, kAtLeast},
                               {"shooter_vs_ring", 3, kAtLeast},
                               {"scale_10x_worst", 14, kAtMost},
                               {"small_cpu_vs_grpc_echo", 0.6, kAtMost},
                               {"clips_cpu_vs_bones_echo", 1.2, kAtMost}};

void Print(const Report& report) {
  for (const auto& [title, table] : report.tables) {
    std::cout << title << "\n" << table.Aligned() << "\n";
  }
  TextTable targets({"figure", "target", "", "measured"}, 3);
  for (const auto& [name, goal, bound] : kTargets) {
    const auto measured = report.figures.find(name);
    if (measured == report.figures.end()) continue;
    const bool at_most = bound == kAtMost;
    const bool met = at_most ? measured->second <= goal : measured->second >= goal;
    targets.Add({name, (at_most ? "at most " : "at least ") + Figure(goal), met ? "met" : "MISSED",
                 Figure(measured->second)});
  }
  if (targets.row_count() > 0) std::cout << targets.Aligned();
}

void WriteJson(const std::map<std::string, double>& figures, const std::string& path) {
  const auto member = [](std::string* out, const auto& figure) {
    absl::StrAppendFormat(out, "  \"%s\": %.6g", figure.first, figure.second);
  };
  if (!(std::ofstream(path) << "{\n"
                            << absl::StrJoin(figures, ",\n", member) << "\n}" << std::endl)) {
    throw std::runtime_error("cannot write " + path);
  }
}

// The machine's CPU time so far, and how much of it a hypervisor gave to others.
struct CpuTicks {
  double all = 0;
  double stolen = 0;
};

CpuTicks ReadCpuTicks() {
  constexpr int kStealColumn = 8;
  std::ifstream stat("/proc/stat");
  std::string label;
  stat >> label;
  CpuTicks ticks;
  for (int column = 1; column <= kStealColumn; ++column) {
    double count = 0;
    stat >> count;
    ticks.all += count;
    if (column == kStealColumn) ticks.stolen = count;
  }
  return ticks;
}

// A stall of either core holds up a round trip, so the slowest of those may be the hypervisor's.
void NoteStolenTime(const CpuTicks& before, Report& report) {
  constexpr double kMaxPercentForTails = 0.5;
  const CpuTicks after = ReadCpuTicks();
  const double percent =
      100 * (after.stolen - before.stolen) / std::max(after.all - before.all, 1.0);
  report.figures["stolen_percent"] = percent;
  if (percent <= kMaxPercentForTails) return;
  std::cerr << "The hypervisor took " << Figure(percent) << "% of the time, so p99 says little\n";
}

int Run(int argc, char** argv) {
  CLI::App app("Compares Hindsight with its peers and its floors, side by side.");
  bool quick = false;
  std::string json;
  std::string only;
  app.add_flag("--quick", quick, "The targets' figures alone, from fewer rounds");
  app.add_option("--json", json, "Write the figures here too");
  app.add_option("--only", only, "Measure one section")
      ->check(CLI::IsMember({"peers", "engine", "levels", "transport", "fleet"}));

  std::string kind;
  std::string address;
  EchoPlan plan;
  CLI::App& echo = *app.add_subcommand("echo")->group("");
  echo.add_option("kind", kind);
  echo.add_option("address", address);
  echo.add_option("matches", plan.matches);
  echo.add_option("request_bytes", plan.request_bytes);
  echo.add_option("response_bytes", plan.response_bytes);
  CLI11_PARSE(app, argc, argv);
  if (echo.parsed()) {
    (kind == "grpc" ? ServeGrpcEcho : ServeSocketEcho)(address, plan);
    return 0;
  }

  const auto starts = [&](const std::string& section, bool by_default = true) {
    const bool wanted = only.empty() ? by_default : only == section;
    if (wanted) std::cerr << "Measuring " << section << "\n";
    return wanted;
  };
  Report report;
  const CpuTicks at_start = ReadCpuTicks();
  if (starts("peers")) MeasurePeers(quick, report);
  if (starts("engine")) MeasureEngine(quick, report);
  if (starts("levels", !quick)) MeasureLevels(report);
  if (starts("transport")) MeasureTransport(quick, report);
  if (starts("fleet", !quick)) MeasureFleet(report);
  NoteStolenTime(at_start, report);
  Print(report);
  if (!json.empty()) WriteJson(report.figures, json);
  return 0;
}

}  // namespace

std::unique_ptr<Process> StartEcho(const std::string& kind, const std::string& address,
                                   const EchoPlan& plan) {
  auto echo = std::make_unique<Process>(std::vector<std::string>{
      std::filesystem::read_symlink("/proc/self/exe"), "echo", kind, address,
      std::to_string(plan.matches), std::to_string(plan.request_bytes),
      std::to_string(plan.response_bytes)});
  if (!Eventually([&] { return absl::StrContains(echo->output(), "listening"); })) {
    throw std::runtime_error("the echo did not start: " + echo->output());
  }
  return echo;
}

}  // namespace hindsight

int main(int argc, char** argv) {
  try {
    return hindsight::Run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << error.what() << "\n";
    return 1;
  }
}
