#pragma once

#include <cstdint>

#include "service/base/hash.h"

namespace hindsight {

// These numbers are part of every draw, so they never change.
enum class Purpose : uint8_t {
  kSpreadRadius = 1,
  kSpreadAzimuth = 2,
  kCritical = 3,
  kBlock = 4,
  kOnHit = 5,
};

// One of `count` plays of the same match. Between them, each draw falls once in every `count`th of
// its range, as in a Latin hypercube. So a chance of 25% comes up in exactly a quarter of them.
struct Stratum {
  uint32_t index = 0;
  uint32_t count = 1;
};

// In [0, 1), from a hash.
inline double ShareOf(uint64_t bits) {
  // A double holds 53 bits exactly, so only the top 53 are used.
  constexpr int kDroppedBits = 64 - 53;
  return static_cast<double>(bits >> kDroppedBits) * 0x1p-53;
}
double StratifiedShareOf(uint64_t bits, const Stratum& stratum);

// The randomness of one command. A draw depends on its key alone, never on the draws before it, so
// a refused shot or a new rule shifts nobody else's luck.
struct Dice {
  uint64_t seed = 0;
  uint32_t actor_id = 0;
  uint64_t command_id = 0;
  Stratum stratum;

  // In [0, 1).
  double Roll(Purpose purpose, uint64_t index) const {
    const uint64_t bits = Hasher().Add(seed, purpose, actor_id, command_id, index).value();
    return stratum.count == 1 ? ShareOf(bits) : StratifiedShareOf(bits, stratum);
  }
};

}  // namespace hindsight
