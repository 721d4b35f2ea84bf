#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "service/engine/geometry/triangle.h"
#include "service/engine/level/bvh.h"

namespace hindsight {

// As Level.Heightfield in geometry.proto.
struct HeightGrid {
  Vec3 origin;
  Vec3 column_step;
  Vec3 row_step;
  Vec3 height_step;
  uint32_t columns = 0;
  std::vector<float> heights;
  bool flip_diagonals = false;
};

// Terrain, as triangles that are made only when asked for. Like Bvh it finds candidates, in no
// fixed order, and the caller decides every hit. Any number of threads may query at once.
class Heightfield {
 public:
  // INVALID_ARGUMENT says what is wrong with the grid, in words that follow its name.
  static absl::StatusOr<Heightfield> Build(HeightGrid grid);

  // The triangles that a ball may touch on its way. `visit` returns how far along still matters.
  void AlongRay(const Ray& ray, double range, double radius,
                absl::FunctionRef<double(uint32_t)> visit) const;

  // Two to a cell, row after row, counting those that a hole takes out.
  uint32_t triangle_count() const { return 2 * (grid_.columns - 1) * (rows_ - 1); }
  // For one that AlongRay has given.
  Triangle TriangleAt(uint32_t triangle) const;

  const HeightGrid& grid() const { return grid_; }
  const Bounds& bounds() const { return bounds_; }

 private:
  // Empty, with `low` above `high`, where there are only holes.
  struct HeightRange {
    float low;
    float high;
  };
  // The ranges of squares of cells, row after row.
  struct Layer {
    uint32_t columns = 0;
    std::vector<HeightRange> ranges;
  };
  struct Sample {
    uint32_t column;
    uint32_t row;
  };
  class Walk;

  explicit Heightfield(HeightGrid grid);
  void BuildLayers();
  // Of a square of 2^size_log2 cells a side, from its heights.
  HeightRange MeasureSquare(Sample first, int size_log2) const;
  std::array<Sample, 3> CornersOf(uint32_t triangle) const;
  float HeightAt(Sample sample) const {
    return grid_.heights[size_t{sample.row} * grid_.columns + sample.column];
  }
  Vec3 PointAt(Sample sample, double height) const;

  HeightGrid grid_;
  uint32_t rows_ = 0;
  // A dot product with each gives an offset's column, row and height.
  std::array<Vec3, 3> to_grid_;
  bool is_mirrored_ = false;
  // A quadtree. Each layer's squares are twice as wide as those before, and the last has one.
  std::vector<Layer> layers_;
  Bounds bounds_;
};

}  // namespace hindsight
