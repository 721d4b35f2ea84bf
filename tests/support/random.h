#pragma once

#include "service/base/transform.h"
#include "service/engine/rules/random.h"

namespace hindsight {

// The same sequence under every compiler and library. Braces keep the draws in order.
class Random {
 public:
  explicit Random(uint64_t seed) : dice_{seed} {}

  double Between(double low, double high) {
    return low + (high - low) * dice_.Roll(Purpose::kOnHit, draws_++);
  }
  uint32_t Below(size_t count) {
    return static_cast<uint32_t>(Between(0, static_cast<double>(count)));
  }
  bool Chance(double share) { return Between(0, 1) < share; }
  Vec3 Within(double half) {
    return {Between(-half, half), Between(-half, half), Between(-half, half)};
  }
  Quat Rotation() {
    return Normalized({Between(-1, 1), Between(-1, 1), Between(-1, 1), Between(-1, 1)});
  }

 private:
  Dice dice_;
  uint64_t draws_ = 0;
};

}  // namespace hindsight
