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
  // Exact, so that the narrowest spike keeps its weight. Only differences have a meaning.
  double AreaUpTo(double x) const;

 private:
  struct Point {
    double x;
    double y;
    double area;
  };
  // The first point past x.
  std::vector<Point>::const_iterator After(double x) const;
  double AreaBetween(const Point& from, const Point& to, double x) const;

  std::vector<Point> points_;
  v1::Curve::Interpolation interpolation_ = v1::Curve::INTERPOLATION_UNSPECIFIED;
};

}  // namespace hindsight
