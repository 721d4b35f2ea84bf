#pragma once

#include <cstdint>
#include <memory>

#include "service/engine/level/level.h"
#include "service/engine/rules/random.h"
#include "service/engine/rules/rules.h"
#include "service/engine/state/limits.h"

namespace hindsight {

// What is fixed when a match begins.
struct MatchConfig {
  std::shared_ptr<const Rules> rules;
  // Null for an empty world.
  std::shared_ptr<const Level> level;
  uint64_t seed = 0;
  v1::MatchLimits limits = DefaultMatchLimits();
  // Keeps what checkpoints need, and puts a digest in each result.
  bool resumable = false;
  // For a tool that plays one match many times, to average its luck.
  Stratum stratum;
};

}  // namespace hindsight
