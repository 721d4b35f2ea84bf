#include "service/server/rpc/cores.h"

#include <sched.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <string>
#include <vector>

#include "absl/strings/str_split.h"

namespace hindsight {
namespace {

// A cgroup with no quota has "max" or -1 for it.
std::optional<double> QuotaOf(const std::filesystem::path& cgroup) {
  double quota_us = 0;
  double period_us = 0;
  std::ifstream(cgroup / "cpu.max") >> quota_us >> period_us;
  std::ifstream(cgroup / "cpu.cfs_quota_us") >> quota_us;
  std::ifstream(cgroup / "cpu.cfs_period_us") >> period_us;
  if (quota_us <= 0 || period_us <= 0) return std::nullopt;
  return quota_us / period_us;
}

}  // namespace

std::optional<double> CpuQuota(const std::filesystem::path& root) {
  std::optional<double> tightest;
  std::ifstream memberships(root / "proc/self/cgroup");
  for (std::string line; std::getline(memberships, line);) {
    // ID:CONTROLLERS:PATH, where version 2 names no controllers.
    const std::vector<std::string> fields = absl::StrSplit(line, absl::MaxSplits(':', 2));
    if (fields.size() != 3) continue;
    const std::vector<std::string> controllers = absl::StrSplit(fields[1], ',');
    const bool is_version_1 = std::count(controllers.begin(), controllers.end(), "cpu") > 0;
    if (!is_version_1 && !fields[1].empty()) continue;
    // A container often has its own cgroup at the top of the mount, whatever its path says.
    const std::filesystem::path mount =
        root / (is_version_1 ? "sys/fs/cgroup/cpu" : "sys/fs/cgroup");
    for (auto path = std::filesystem::path(fields[2]).relative_path();; path = path.parent_path()) {
      if (const std::optional<double> quota = QuotaOf(mount / path)) {
        tightest = std::min(*quota, tightest.value_or(*quota));
      }
      if (path.empty()) break;
    }
  }
  return tightest;
}

unsigned UsableCores() {
  cpu_set_t allowed;
  const double cores =
      sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
  return static_cast<unsigned>(std::ceil(std::min(cores, CpuQuota().value_or(cores))));
}

}  // namespace hindsight
