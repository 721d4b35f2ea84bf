#include "service/engine/rules/random.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "service/base/assert.h"

namespace hindsight {
namespace {

// A permutation of the numbers below `count`, which `key` chooses. Each step permutes those below
// the next power of two, and the steps repeat until they land in range.
uint64_t Shuffled(uint64_t number, uint32_t count, uint64_t key) {
  constexpr int kRounds = 4;
  const uint64_t mask = std::bit_ceil(uint64_t{count}) - 1;
  const int half_width = (std::popcount(mask) + 1) / 2;
  do {
    for (int round = 0; round < kRounds; ++round) {
      const uint64_t bits = Hasher().Add(key, round).value();
      number = (number * (bits | 1) + (bits >> 32)) & mask;
      number ^= number >> half_width;
    }
  } while (number >= count);
  return number;
}

}  // namespace

double StratifiedShareOf(uint64_t bits, const Stratum& stratum) {
  HINDSIGHT_ASSERT(stratum.index < stratum.count);
  const auto slice = static_cast<double>(Shuffled(stratum.index, stratum.count, bits));
  const double within = ShareOf(Hasher().Add(bits, slice).value());
  return std::min((slice + within) / stratum.count, std::nextafter(1.0, 0.0));
}

}  // namespace hindsight
