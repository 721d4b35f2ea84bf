#pragma once

#include <filesystem>
#include <optional>

namespace hindsight {

// The cores that this process may run on, or its CPU quota rounded up if that is less.
unsigned UsableCores();

// In cores: the tightest quota of this process's cgroup and those above it, in version 1 or 2.
// /proc and /sys are looked for under `root`.
std::optional<double> CpuQuota(const std::filesystem::path& root = "/");

}  // namespace hindsight
