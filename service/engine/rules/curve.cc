#include "service/engine/rules/curve.h"

#include <algorithm>

namespace hindsight {

Curve::Curve(const v1::Curve& curve) : interpolation_(curve.interpolation()) {
  for (const v1::Curve::Point& given : curve.points()) {
    Point point{given.x(), given.y(), 0};
    if (!points_.empty()) point.area = AreaBetween(points_.back(), point, point.x);
    points_.push_back(point);
  }
}

std::vector<Curve::Point>::const_iterator Curve::After(double x) const {
  return std::partition_point(points_.begin(), points_.end(),
                              [&](const Point& point) { return point.x <= x; });
}

double Curve::At(double x) const {
  if (points_.empty()) return 1;
  const auto to = After(x);
  if (to == points_.begin()) return to->y;
  const auto from = to - 1;
  if (to == points_.end() || interpolation_ == v1::Curve::INTERPOLATION_STEP) return from->y;
  double t = (x - from->x) / (to->x - from->x);
  if (interpolation_ == v1::Curve::INTERPOLATION_SMOOTH) t = t * t * (3 - 2 * t);
  return from->y + (to->y - from->y) * t;
}

double Curve::AreaBetween(const Point& from, const Point& to, double x) const {
  if (x == from.x) return from.area;
  const double t = (x - from.x) / (to.x - from.x);
  double mean_rise = t / 2;
  if (interpolation_ == v1::Curve::INTERPOLATION_SMOOTH) mean_rise = t * t * (1 - t / 2);
  if (interpolation_ == v1::Curve::INTERPOLATION_STEP) mean_rise = 0;
  return from.area + (x - from.x) * (from.y + (to.y - from.y) * mean_rise);
}

double Curve::AreaUpTo(double x) const {
  if (points_.empty()) return x;
  const auto to = After(x);
  if (to == points_.begin()) return (x - to->x) * to->y;
  const auto from = to - 1;
  if (to == points_.end()) return from->area + (x - from->x) * from->y;
  return AreaBetween(*from, *to, x);
}

}  // namespace hindsight
