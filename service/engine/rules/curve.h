#pragma once

#include <vector>

#include "hindsight/v1/geometry.pb.h"

namespace hindsight {

// A v1::Curve whose points are in order. With no points it is 1 everywhere.
class Curve {
 public:
  Curve() = default;
  explicit Curve(const v1::Curve& curve);

  double At(double x) const;
  // The integral from an arbitrary origin, so only differences mean anything. It is exact, not
  // sampled, so even the narrowest spike counts.
  double AreaUpTo(double x) const;

 private:
  struct Point {
    double x;
    double y;
    // The integral from the first point to this one.
    double area;
  };
  // The first point past x.
  std::vector<Point>::const_iterator After(double x) const;
  double AreaBetween(const Point& from, const Point& to, double x) const;

  std::vector<Point> points_;
  v1::Curve::Interpolation interpolation_ = v1::Curve::INTERPOLATION_UNSPECIFIED;
};

}  // namespace hindsight
