#pragma once

#include <array>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace hindsight {

struct ChaosPlan {
  uint64_t seed = 1;
  int faults = 210;
  int rollouts = 10;
  uint32_t players = 64;
  uint32_t silence_timeout_ms = 250;
};

struct ChaosReport {
  static constexpr std::array kFaultNames = {"SIGKILL", "SIGSTOP", "SIGTERM"};
  uint64_t frames = 0;
  int rollouts = 0;
  // For each kind of fault, the longest that any frame waited while its match moved.
  std::array<std::vector<double>, kFaultNames.size()> pauses_ms;
};

// Plays two bot matches at 64 Hz against three real servers behind HAProxy, and at seeded moments
// kills, freezes or rolls a server that has a match. Then each rollout changes the level, the token
// and the certificate twice: once by rolling the servers, and once by draining even the last. Every
// result is compared with an engine's that runs unbroken beside it; a lost or changed one is an
// error.
absl::StatusOr<ChaosReport> RunChaos(const ChaosPlan& plan);

}  // namespace hindsight
