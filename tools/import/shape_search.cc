#include "tools/import/shape_search.h"

#include <vector>

namespace hindsight {
namespace {

// As shares of the shape's girth.
constexpr double kFirstStep = 0.2;
constexpr double kLastStep = 0.02;
constexpr int kMostPassesPerStep = 6;
// As a share of a box's longest side. Rays cannot tell a plate from a solid that others fill out,
// but blades and blasts can.
constexpr double kThinnest = 0.35;

using Axes = std::array<Vec3, 3>;
constexpr Axes kBoneAxes = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

// The directions in which the points spread most, next most and least, by power iteration.
Axes PrincipalAxes(std::span<const Vec3> points) {
  constexpr int kIterations = 40;
  Vec3 mean;
  for (const Vec3& point : points) mean = mean + point / static_cast<double>(points.size());
  Axes covariance = {};
  for (const Vec3& point : points) {
    for (int row = 0; row < 3; ++row) {
      covariance[row] = covariance[row] + (point - mean) * (point - mean)[row];
    }
  }
  const auto spread = [&](const Vec3& v) {
    return Vec3{Dot(covariance[0], v), Dot(covariance[1], v), Dot(covariance[2], v)};
  };
  Vec3 first{0.48, 0.64, 0.6};
  for (int i = 0; i < kIterations; ++i) first = UnitVector(spread(first)).value_or(first);
  Vec3 second = UnitVector(Cross(first, {0.6, -0.48, 0.64})).value_or(Vec3{0.8, 0, -0.75});
  for (int i = 0; i < kIterations; ++i) {
    second = UnitVector(Across(spread(second), first)).value_or(second);
  }
  second = UnitVector(Across(second, first)).value_or(second);
  return {first, second, Cross(first, second)};
}

// It leaves out the few farthest points, so that a horn or a buckle does not count.
Box BoxAlong(const Axes& axes, std::span<const Vec3> points) {
  constexpr size_t kPointsPerOutlier = 100;
  Vec3 center;
  Vec3 half_extents;
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<double> places;
    for (const Vec3& point : points) places.push_back(Dot(point, axes[axis]));
    std::ranges::sort(places);
    const double low = places[places.size() / kPointsPerOutlier];
    const double high = places[places.size() - 1 - places.size() / kPointsPerOutlier];
    center = center + axes[axis] * ((low + high) / 2);
    half_extents = half_extents + AlongAxis(axis, (high - low) / 2);
  }
  return {{center, RotationOnto(axes[0], axes[1], axes[2])},
          Max(half_extents, Splat(kThinnest * MaxAbs(half_extents)))};
}

double GirthOf(const Shape& shape) {
  if (const auto* capsule = std::get_if<Capsule>(&shape)) return capsule->radius;
  const Vec3& half = std::get<Box>(shape).half_extents;
  return (half.x + half.y + half.z) / 3;
}

int MovesOf(ShapeKind kind) {
  constexpr std::array kMoves = {4, 8, 6, 9};
  return kMoves[static_cast<size_t>(kind)];
}

// The radius, each axis of one end, each of the other, and the radius with the length kept.
Capsule Moved(Capsule capsule, bool is_sphere, int move, double step) {
  if (move == 0 || move == 7) capsule.radius += step / 2;
  if (move >= 1 && move <= 3) capsule.a = capsule.a + AlongAxis(move - 1, step);
  if (move >= 4 && move <= 6) capsule.b = capsule.b + AlongAxis(move - 4, step);
  if (move == 7) {
    const Vec3 inwards = UnitVector(capsule.b - capsule.a).value_or(Vec3{}) * (step / 2);
    capsule = {capsule.a + inwards, capsule.b - inwards, capsule.radius};
  }
  if (is_sphere) capsule.b = capsule.a;
  return capsule;
}

// Each of the six faces, and then a turn about each axis.
Box Moved(Box box, int move, double step) {
  const Vec3 axis = AlongAxis(move % 3, 1);
  if (move >= 6) {
    const Vec3 turn = axis * (step / GirthOf(box) / 2);
    box.placement.rotation = Normalized(box.placement.rotation * Quat{turn.x, turn.y, turn.z, 1});
    return box;
  }
  box.half_extents = box.half_extents + axis * (step / 2);
  box.placement.position = box.placement.ToParent(axis * (move < 3 ? step / 2 : -step / 2));
  return box;
}

bool IsSolid(const Shape& shape, double least) {
  if (const auto* capsule = std::get_if<Capsule>(&shape)) return capsule->radius >= least;
  const Vec3& half = std::get<Box>(shape).half_extents;
  return std::min({half.x, half.y, half.z}) >= std::max(least, kThinnest * MaxAbs(half));
}

double ValueOf(const Shape& shape, std::span<const ValuedRay> rays) {
  double value = 0;
  const auto* capsule = std::get_if<Capsule>(&shape);
  for (const auto& [ray, worth] : rays) {
    if (capsule == nullptr) {
      if (Cast(ray, 0, shape)) value += worth;
      continue;
    }
    // Seen along the ray, which is several times quicker than a cast.
    const Vec3 a = Across(capsule->a - ray.origin, ray.direction);
    const Vec3 b = Across(capsule->b - ray.origin, ray.direction);
    if (LengthSquared(NearestOnSegment(a, b, Vec3{})) <= capsule->radius * capsule->radius) {
      value += worth;
    }
  }
  return value;
}

}  // namespace

Shape GuessShape(ShapeKind kind, std::span<const Vec3> points) {
  if (kind == ShapeKind::kAlignedBox) return BoxAlong(kBoneAxes, points);
  const Box box = BoxAlong(PrincipalAxes(points), points);
  const Vec3& half = box.half_extents;
  if (kind == ShapeKind::kTurnedBox) return box;
  if (kind == ShapeKind::kSphere) {
    return Capsule{box.placement.position, box.placement.position, GirthOf(box)};
  }
  const double radius = (half.y + half.z) / 2;
  const Vec3 end{std::max(half.x - radius, radius / 4), 0, 0};
  return Capsule{box.placement.ToParent(-end), box.placement.ToParent(end), radius};
}

ValuedShape ImproveShape(ShapeKind kind, const Shape& start, std::span<const ValuedRay> rays) {
  const double girth = GirthOf(start);
  ValuedShape best{start, ValueOf(start, rays)};
  const auto try_move = [&](int move, double step) {
    const auto* capsule = std::get_if<Capsule>(&best.shape);
    const Shape shape = capsule != nullptr
                            ? Shape(Moved(*capsule, kind == ShapeKind::kSphere, move, step))
                            : Shape(Moved(std::get<Box>(best.shape), move, step));
    if (!IsSolid(shape, kLastStep * girth)) return false;
    const double value = ValueOf(shape, rays);
    if (value <= best.value) return false;
    best = {shape, value};
    return true;
  };
  double step = kFirstStep * girth;
  while (step > kLastStep * girth) {
    bool has_gained = true;
    for (int pass = 0; pass < kMostPassesPerStep && has_gained; ++pass) {
      has_gained = false;
      for (int move = 0; move < MovesOf(kind); ++move) {
        if (try_move(move, step) || try_move(move, -step)) has_gained = true;
      }
    }
    step /= 2;
  }
  return best;
}

}  // namespace hindsight
