#include "tools/import/silhouette.h"

#include "service/base/portable_math.h"

namespace hindsight {
namespace {

constexpr double kMostCellsAcross = 320;
// Around the mesh, as a share of its radius, so that a hitbox that sticks out is still met.
constexpr double kRoomAround = 1.4;

// The whole numbers from `low` to `high` that are on a grid of this width, as a half-open range.
std::pair<size_t, size_t> CellsBetween(double low, double high, size_t width) {
  const auto clamped = [&](double place) {
    return static_cast<size_t>(place > 0 ? std::min(place, static_cast<double>(width)) : 0);
  };
  return {clamped(std::ceil(low)), clamped(std::floor(high) + 1)};
}

}  // namespace

Silhouette::Silhouette(const SkinnedModel& model, std::span<const Vec3> points,
                       std::span<const uint8_t> labels, const Vec3& direction, double spacing)
    : direction_(direction), spacing_(spacing) {
  Vec3 low = Splat(HUGE_VAL);
  Vec3 high = -low;
  for (const Vec3& point : points) {
    low = Min(low, point);
    high = Max(high, point);
  }
  const double radius = kRoomAround * Distance(low, high) / 2;
  if (!InRange(radius)) return;
  spacing_ = std::max(spacing, 2 * radius / kMostCellsAcross);
  width_ = static_cast<size_t>(2 * radius / spacing_) + 1;
  // Askew, so that the rows do not line up with a box's edges.
  const Vec3 across = UnitVector(Cross(direction, {0.36, 0.48, 0.8})).value_or(Vec3{0.8, -0.6, 0});
  const Vec3 down = Cross(direction, across);
  column_step_ = across * spacing_;
  row_step_ = down * spacing_;
  first_origin_ = (low + high) / 2 - (across + down + direction * 2) * radius;
  cells_.resize(width_ * width_);

  std::vector<Vec3> on_grid;
  on_grid.reserve(points.size());
  for (const Vec3& point : points) on_grid.push_back(OnGrid(point));
  for (size_t i = 0; i < model.triangles().size(); ++i) {
    const auto& [a, b, c] = model.triangles()[i];
    Draw(on_grid[a], on_grid[b], on_grid[c], labels[i]);
  }
}

Vec3 Silhouette::OnGrid(const Vec3& point) const {
  const Vec3 offset = point - first_origin_;
  const double per_step = 1 / (spacing_ * spacing_);
  return {Dot(offset, column_step_) * per_step, Dot(offset, row_step_) * per_step,
          Dot(offset, direction_)};
}

void Silhouette::Draw(const Vec3& a, const Vec3& b, const Vec3& c, uint8_t label) {
  const auto twice_area = [](const Vec3& p, const Vec3& q, const Vec3& r) {
    return Cross(q - p, r - p).z;
  };
  const double whole = twice_area(a, b, c);
  if (whole == 0) return;
  const Vec3 low = Min(a, Min(b, c));
  const Vec3 high = Max(a, Max(b, c));
  const auto [first_column, end_column] = CellsBetween(low.x, high.x, width_);
  const auto [first_row, end_row] = CellsBetween(low.y, high.y, width_);
  for (size_t row = first_row; row < end_row; ++row) {
    for (size_t column = first_column; column < end_column; ++column) {
      const Vec3 p{static_cast<double>(column), static_cast<double>(row), 0};
      const Vec3 shares =
          Vec3{twice_area(p, b, c), twice_area(a, p, c), twice_area(a, b, p)} / whole;
      if (shares.x < 0 || shares.y < 0 || shares.z < 0) continue;
      Cell& cell = cells_[row * width_ + column];
      cell.labels |= uint64_t{1} << label;
      const double distance = Dot(shares, {a.z, b.z, c.z});
      if (distance >= cell.first_distance) continue;
      cell.first_distance = distance;
      cell.first_label = label;
    }
  }
}

Ray Silhouette::RayOf(size_t cell) const {
  const size_t row = cell / width_;
  const size_t column = cell % width_;
  return {first_origin_ + column_step_ * static_cast<double>(column) +
              row_step_ * static_cast<double>(row),
          direction_};
}

std::vector<size_t> Silhouette::CellsNear(const Shape& shape, double margin) const {
  const Capsule around = EnclosingCapsule(shape);
  const auto flat = [&](const Vec3& point) { return Across(OnGrid(point), {0, 0, 1}); };
  const Vec3 a = flat(around.a);
  const Vec3 b = flat(around.b);
  const double radius = (around.radius + margin) / spacing_;
  const auto [first_column, end_column] =
      CellsBetween(std::min(a.x, b.x) - radius, std::max(a.x, b.x) + radius, width_);
  const auto [first_row, end_row] =
      CellsBetween(std::min(a.y, b.y) - radius, std::max(a.y, b.y) + radius, width_);
  std::vector<size_t> near;
  for (size_t row = first_row; row < end_row; ++row) {
    for (size_t column = first_column; column < end_column; ++column) {
      const Vec3 p{static_cast<double>(column), static_cast<double>(row), 0};
      if (Distance(p, NearestOnSegment(a, b, p)) <= radius) near.push_back(row * width_ + column);
    }
  }
  return near;
}

Vec3 DirectionOfView(size_t index, double offset, const Vec3& up, const Vec3& forward) {
  constexpr double kSteepestDegrees = 30;
  // Steps that share no pattern with each other, or with the times of the poses.
  constexpr double kTurnStep = 0.7548776662466927;
  constexpr double kRiseStep = 0.5698402909980532;
  const double place = static_cast<double>(index) + offset;
  const SinCos turn = SinCosOf(Radians(360) * std::fmod(place * kTurnStep, 1));
  const SinCos rise =
      SinCosOf(Radians(kSteepestDegrees) * (2 * std::fmod(place * kRiseStep, 1) - 1));
  return (forward * turn.cos + Cross(up, forward) * turn.sin) * rise.cos + up * rise.sin;
}

}  // namespace hindsight
