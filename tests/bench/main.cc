#include <CLI/CLI.hpp>
#include <fstream>
#include <iostream>

#include "absl/functional/function_ref.h"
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

// A stall of either core holds up a round trip, so past this the slowest 1% are the hypervisor's.
constexpr double kMaxStolenPercentForTails = 0.5;
constexpr char kStolenInTransport[] = "stolen_in_transport_percent";
constexpr char kStolenInCapacity[] = "stolen_in_capacity_percent";

constexpr Target kTargets[] = {{"cpu_vs_grpc_echo", 1.3, kAtMost},
                               {"p99_vs_grpc_echo", 1.5, kAtMost},
                               {"tick_vs_embree", 40, kAtLeast},
                               {"tick_vs_bullet", 15, kAtLeast},
                               {"ray_vs_embree", 2.5, kAtLeast},
                               {"ingest_vs_memcpy", 3, kAtMost},
                               {"scale_10x", 12, kAtMost},
                               {"packed_bytes_per_bone", 10.5, kAtMost},
                               {"layers_frame_bytes", 5000, kAtMost},
                               {"layers_time_vs_bones", 2, kAtMost},
                               {"layers_memory_vs_bones", 1.0 / 3, kAtMost}};

// Whether a figure rests on the slowest round trips, and the hypervisor took too much meanwhile.
bool IsNoisy(const Figures& figures, const std::string& name) {
  const bool is_capacity = name.starts_with("matches_");
  if (!is_capacity && !absl::StrContains(name, "p99")) return false;
  return figures.at(is_capacity ? kStolenInCapacity : kStolenInTransport) >
         kMaxStolenPercentForTails;
}

void Print(Figures figures) {
  TextTable targets({"figure", "target", "", "measured"}, 3);
  for (const auto& [name, goal, bound] : kTargets) {
    const auto measured = figures.extract(name);
    if (!measured) continue;
    const bool at_most = bound == kAtMost;
    const bool met = at_most ? measured.mapped() <= goal : measured.mapped() >= goal;
    const char* const verdict = met ? "met" : "MISSED";
    targets.Add({name, (at_most ? "at most " : "at least ") + Figure(goal),
                 IsNoisy(figures, name) ? "NOISY" : verdict, Figure(measured.mapped())});
  }
  TextTable details({"detail", "", "measured"}, 2);
  for (const auto& [name, value] : figures) {
    details.Add({name, IsNoisy(figures, name) ? "NOISY" : "", Figure(value)});
  }
  std::cout << details.Aligned() << "\n" << targets.Aligned();
}

void WriteJson(const Figures& figures, const std::string& path) {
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

double StolenPercentDuring(absl::FunctionRef<void()> work) {
  const CpuTicks before = ReadCpuTicks();
  work();
  const CpuTicks after = ReadCpuTicks();
  return 100 * (after.stolen - before.stolen) / std::max(after.all - before.all, 1.0);
}

int Run(int argc, char** argv) {
  CLI::App app("Compares Hindsight with its peers and its floors, side by side.");
  bool quick = false;
  std::string json;
  std::string only;
  app.add_flag("--quick", quick, "Fewer rounds, no large levels, and no search for capacity");
  app.add_option("--json", json, "Write the figures here too");
  app.add_option("--only", only, "Measure one section")
      ->check(CLI::IsMember({"agreement", "engine", "levels", "transport", "capacity"}));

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
  Figures figures;
  if (starts("agreement")) MeasureAgreement(figures);
  if (starts("engine")) MeasureEngine(quick, figures);
  if (starts("levels", !quick)) MeasureLevels(figures);
  if (starts("transport")) {
    figures[kStolenInTransport] = StolenPercentDuring([&] { MeasureTransport(quick, figures); });
  }
  if (starts("capacity", !quick)) {
    figures[kStolenInCapacity] = StolenPercentDuring([&] { MeasureCapacity(figures); });
  }
  Print(figures);
  if (!json.empty()) WriteJson(figures, json);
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
