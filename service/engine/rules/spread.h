#pragma once

#include <array>
#include <optional>

#include "service/base/vec3.h"
#include "service/engine/rules/curve.h"
#include "service/engine/rules/random.h"

namespace hindsight {

// Turns a designer's density curve into pellet directions.
class SpreadPattern {
 public:
  // A flat density.
  SpreadPattern();
  // Nothing if the curve has no area between 0 and 1. The density must not be negative.
  static std::optional<SpreadPattern> From(const Curve& density);

  // The radius ratio below which this share of the pellets fall.
  double RadiusRatio(double share) const;

  // `aim` has length 1. Each pellet has a sector of its own, so a shot never clumps.
  Vec3 Direction(const Vec3& aim, double half_angle_degrees, const Dice& dice, uint32_t pellet,
                 uint32_t pellets) const;

 private:
  static constexpr int kBins = 256;
  // The share of pellets up to the outer edge of each bin.
  std::array<double, kBins> cumulative_;
};

}  // namespace hindsight
