#include "service/engine/rules/spread.h"

#include <algorithm>

#include "service/base/portable_math.h"

namespace hindsight {

SpreadPattern::SpreadPattern() {
  for (int bin = 0; bin < kBins; ++bin) cumulative_[bin] = (bin + 1.0) / kBins;
}

std::optional<SpreadPattern> SpreadPattern::From(const Curve& density) {
  const double start = density.AreaUpTo(0);
  const double total = density.AreaUpTo(1) - start;
  if (!(total > 0)) return std::nullopt;
  SpreadPattern pattern;
  double share = 0;
  for (double& edge : pattern.cumulative_) {
    share = std::clamp((density.AreaUpTo(edge) - start) / total, share, 1.0);
    edge = share;
  }
  return pattern;
}

double SpreadPattern::RadiusRatio(double share) const {
  const auto* const bin = std::upper_bound(cumulative_.begin(), cumulative_.end(), share);
  if (bin == cumulative_.end()) return 1;
  const double below = bin == cumulative_.begin() ? 0 : *(bin - 1);
  const double whole_bins = static_cast<double>(bin - cumulative_.begin());
  const double fraction_of_bin = (share - below) / (*bin - below);
  return (whole_bins + fraction_of_bin) / kBins;
}

Vec3 SpreadPattern::Direction(const Vec3& aim, double half_angle_degrees, const Dice& dice,
                              uint32_t pellet, uint32_t pellets) const {
  if (half_angle_degrees == 0) return aim;
  const double ratio = RadiusRatio(dice.Roll(Purpose::kSpreadRadius, pellet));
  const double turns = (pellet + dice.Roll(Purpose::kSpreadAzimuth, pellet)) / pellets;
  const SinCos off_aim = SinCosOf(Radians(half_angle_degrees) * ratio);
  const SinCos around = SinCosOf(Radians(360) * turns);
  // Any axis gives a perpendicular, as long as it is not nearly parallel to the aim.
  constexpr double kNearlyParallelCos = 0.9;
  const Vec3 axis = std::abs(aim.z) < kNearlyParallelCos ? Vec3{0, 0, 1} : Vec3{1, 0, 0};
  const Vec3 side = Cross(axis, aim);
  const Vec3 right = side / Length(side);
  return aim * off_aim.cos + (right * around.cos + Cross(aim, right) * around.sin) * off_aim.sin;
}

}  // namespace hindsight
