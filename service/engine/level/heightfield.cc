#include "service/engine/level/heightfield.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "absl/strings/str_cat.h"
#include "service/base/assert.h"

namespace hindsight {
namespace {

// The smallest squares that are stored have 8 cells a side, which adds 4% to the heights' memory.
constexpr int kLeafSizeLog2 = 3;
constexpr float kNoHeight = std::numeric_limits<float>::infinity();

bool AreIndependent(const Vec3& a, const Vec3& b, const Vec3& c) {
  constexpr double kShortestStep = 1e-9;
  constexpr double kLeastSine = 1e-3;
  return std::min({Length(a), Length(b), Length(c)}) >= kShortestStep &&
         std::abs(Dot(Cross(a, b), c)) >= kLeastSine * Length(a) * Length(b) * Length(c);
}

}  // namespace

// One ray's descent of the quadtree, in the grid's own coordinates: column, row and height.
class Heightfield::Walk {
 public:
  Walk(const Heightfield& field, const Ray& ray, double range, double radius,
       absl::FunctionRef<double(uint32_t)> visit)
      : field_(field), range_(range), visit_(visit) {
    constexpr double kRelativeRounding = 1e-9;
    const double largest = MaxAbs(ray.origin) + MaxAbs(field.grid_.origin) +
                           Distance(field.bounds_.low, field.bounds_.high);
    for (int axis = 0; axis < 3; ++axis) {
      const Vec3& to_grid = field.to_grid_[axis];
      start_[axis] = Dot(to_grid, ray.origin - field.grid_.origin);
      rate_[axis] = Dot(to_grid, ray.direction);
      padding_[axis] = Length(to_grid) * (radius + largest * kRelativeRounding);
    }
  }

  // `around` holds the heights of a square that contains this one.
  void Enter(Sample first, int size_log2, HeightRange around) {
    if (first.column + 1 >= field_.grid_.columns || first.row + 1 >= field_.rows_) return;
    if (size_log2 >= kLeafSizeLog2) {
      const Layer& layer = field_.layers_[size_log2 - kLeafSizeLog2];
      around = layer.ranges[(first.row >> size_log2) * layer.columns + (first.column >> size_log2)];
    }
    if (!Crosses(first, size_log2, around)) return;
    if (size_log2 == 0) return EnterCell(first);
    // The nearer quarters come first, so that a hit there rules out the others.
    const uint32_t half = 1U << (size_log2 - 1);
    const uint32_t near_column = rate_[0] < 0 ? half : 0;
    const uint32_t near_row = rate_[1] < 0 ? half : 0;
    for (const uint32_t row : {near_row, half - near_row}) {
      for (const uint32_t column : {near_column, half - near_column}) {
        Enter({first.column + column, first.row + row}, size_log2 - 1, around);
      }
    }
  }

 private:
  void EnterCell(Sample cell) {
    if (!Crosses(cell, 0, field_.MeasureSquare(cell, 0))) return;
    const uint32_t first = 2 * (cell.row * (field_.grid_.columns - 1) + cell.column);
    const auto is_hole = [&](Sample corner) { return std::isnan(field_.HeightAt(corner)); };
    for (const uint32_t triangle : {first, first + 1}) {
      const std::array<Sample, 3> corners = field_.CornersOf(triangle);
      if (std::none_of(corners.begin(), corners.end(), is_hole)) range_ = visit_(triangle);
    }
  }

  bool Crosses(Sample first, int size_log2, HeightRange heights) const {
    if (heights.low > heights.high) return false;
    const double size = 1U << size_log2;
    const std::array<double, 3> low = {static_cast<double>(first.column),
                                       static_cast<double>(first.row), heights.low};
    const std::array<double, 3> high = {low[0] + size, low[1] + size, heights.high};
    double enter = 0;
    double leave = range_;
    for (int axis = 0; axis < 3; ++axis) {
      const double to_low = low[axis] - padding_[axis] - start_[axis];
      const double to_high = high[axis] + padding_[axis] - start_[axis];
      if (rate_[axis] == 0) {
        if (to_low > 0 || to_high < 0) return false;
        continue;
      }
      const bool rises = rate_[axis] > 0;
      enter = std::max(enter, (rises ? to_low : to_high) / rate_[axis]);
      leave = std::min(leave, (rises ? to_high : to_low) / rate_[axis]);
    }
    return enter <= leave;
  }

  const Heightfield& field_;
  std::array<double, 3> start_;
  std::array<double, 3> rate_;
  std::array<double, 3> padding_;
  double range_;
  absl::FunctionRef<double(uint32_t)> visit_;
};

absl::StatusOr<Heightfield> Heightfield::Build(HeightGrid grid) {
  const size_t count = grid.heights.size();
  if (grid.columns < 2 || count % grid.columns != 0 || count / grid.columns < 2) {
    return absl::InvalidArgumentError(
        absl::StrCat("has ", count, " heights in ", grid.columns,
                     " columns, and needs whole rows, at least two each way"));
  }
  absl::Status out_of_range =
      absl::InvalidArgumentError("has a number that is not finite, or reaches beyond 1e9");
  for (const Vec3& vector : {grid.origin, grid.column_step, grid.row_step, grid.height_step}) {
    if (!InRange(vector)) return out_of_range;
  }
  if (!AreIndependent(grid.column_step, grid.row_step, grid.height_step)) {
    return absl::InvalidArgumentError(
        "needs a column_step, a row_step and a height_step that do not lie in one plane");
  }
  Heightfield field(std::move(grid));
  const HeightRange whole = field.layers_.back().ranges.front();
  if (whole.low > whole.high) return absl::InvalidArgumentError("has nothing but holes");
  if (std::isinf(whole.low) || std::isinf(whole.high) || !InRange(field.bounds_.low) ||
      !InRange(field.bounds_.high)) {
    return out_of_range;
  }
  return field;
}

Heightfield::Heightfield(HeightGrid grid)
    : grid_(std::move(grid)), rows_(static_cast<uint32_t>(grid_.heights.size() / grid_.columns)) {
  const double volume = Dot(Cross(grid_.column_step, grid_.row_step), grid_.height_step);
  to_grid_ = {Cross(grid_.row_step, grid_.height_step) / volume,
              Cross(grid_.height_step, grid_.column_step) / volume,
              Cross(grid_.column_step, grid_.row_step) / volume};
  is_mirrored_ = volume < 0;
  BuildLayers();

  const HeightRange whole = layers_.back().ranges.front();
  bounds_ = {PointAt({0, 0}, whole.low), PointAt({0, 0}, whole.low)};
  for (const float height : {whole.low, whole.high}) {
    for (const uint32_t row : {0U, rows_ - 1}) {
      for (const uint32_t column : {0U, grid_.columns - 1}) {
        const Vec3 corner = PointAt({column, row}, height);
        bounds_ = Union(bounds_, {corner, corner});
      }
    }
  }
}

void Heightfield::BuildLayers() {
  constexpr uint32_t kLeafSize = 1U << kLeafSizeLog2;
  Layer leaves{.columns = (grid_.columns - 2) / kLeafSize + 1};
  leaves.ranges.reserve(size_t{leaves.columns} * ((rows_ - 2) / kLeafSize + 1));
  for (uint32_t row = 0; row + 1 < rows_; row += kLeafSize) {
    for (uint32_t column = 0; column + 1 < grid_.columns; column += kLeafSize) {
      leaves.ranges.push_back(MeasureSquare({column, row}, kLeafSizeLog2));
    }
  }
  layers_.push_back(std::move(leaves));
  while (layers_.back().ranges.size() > 1) {
    const Layer& below = layers_.back();
    const size_t rows_below = below.ranges.size() / below.columns;
    Layer layer{.columns = (below.columns + 1) / 2};
    layer.ranges.resize(layer.columns * ((rows_below + 1) / 2), {kNoHeight, -kNoHeight});
    for (size_t row = 0; row < rows_below; ++row) {
      for (size_t column = 0; column < below.columns; ++column) {
        const HeightRange& part = below.ranges[row * below.columns + column];
        HeightRange& range = layer.ranges[row / 2 * layer.columns + column / 2];
        range = {std::min(range.low, part.low), std::max(range.high, part.high)};
      }
    }
    layers_.push_back(std::move(layer));
  }
}

Heightfield::HeightRange Heightfield::MeasureSquare(Sample first, int size_log2) const {
  const uint32_t last_column = std::min(first.column + (1U << size_log2), grid_.columns - 1);
  const uint32_t last_row = std::min(first.row + (1U << size_log2), rows_ - 1);
  HeightRange range{kNoHeight, -kNoHeight};
  for (uint32_t row = first.row; row <= last_row; ++row) {
    for (uint32_t column = first.column; column <= last_column; ++column) {
      // Each keeps its first argument if the second is NaN.
      range.low = std::min(range.low, HeightAt({column, row}));
      range.high = std::max(range.high, HeightAt({column, row}));
    }
  }
  return range;
}

void Heightfield::AlongRay(const Ray& ray, double range, double radius,
                           absl::FunctionRef<double(uint32_t)> visit) const {
  const int root_size_log2 = kLeafSizeLog2 + static_cast<int>(layers_.size()) - 1;
  Walk(*this, ray, range, radius, visit).Enter({0, 0}, root_size_log2, {});
}

std::array<Heightfield::Sample, 3> Heightfield::CornersOf(uint32_t triangle) const {
  HINDSIGHT_ASSERT(triangle < triangle_count());
  const uint32_t column = triangle / 2 % (grid_.columns - 1);
  const uint32_t row = triangle / 2 / (grid_.columns - 1);
  const std::array<Sample, 4> ring = {
      {{column, row}, {column + 1, row}, {column + 1, row + 1}, {column, row + 1}}};
  const uint32_t first = 2 * (triangle % 2) + (grid_.flip_diagonals ? 1 : 0);
  return {ring[first], ring[(first + 1) % 4], ring[(first + 2) % 4]};
}

Vec3 Heightfield::PointAt(Sample sample, double height) const {
  return grid_.origin + grid_.column_step * sample.column + grid_.row_step * sample.row +
         grid_.height_step * height;
}

Triangle Heightfield::TriangleAt(uint32_t triangle) const {
  const std::array<Sample, 3> corners = CornersOf(triangle);
  Triangle points;
  for (size_t i = 0; i < points.size(); ++i) points[i] = PointAt(corners[i], HeightAt(corners[i]));
  if (is_mirrored_) std::swap(points[1], points[2]);
  return points;
}

}  // namespace hindsight
