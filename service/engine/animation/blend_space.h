#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/status/statusor.h"

namespace hindsight {

// Weighs clips by direction and speed, as animation.proto says.
class BlendSpace {
 public:
  struct Entry {
    int32_t clip = 0;
    std::optional<double> direction_degrees;
    double speed = 0;
  };
  struct WeightedClip {
    int32_t clip = 0;
    double weight = 0;
  };
  using Weights = absl::InlinedVector<WeightedClip, 8>;

  static constexpr size_t kMaxEntries = 64;

  static absl::StatusOr<BlendSpace> Of(std::vector<Entry> entries);

  // Each is above 0, and they add up to 1. A speed outside the rings counts as the nearest ring's.
  Weights At(double direction_degrees, double speed) const;

 private:
  // The entries of one speed, in order of direction from 0 to 360.
  using Ring = std::vector<Entry>;

  // Shares `weight` among a ring's clips, and returns what is left for a slower ring.
  double Share(size_t ring, double direction_degrees, double weight, Weights& weights) const;

  // The slowest first.
  std::vector<Ring> rings_;
};

}  // namespace hindsight
