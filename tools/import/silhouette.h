#pragma once

#include <optional>
#include <span>
#include <vector>

#include "service/engine/geometry/shape.h"
#include "tools/import/skinned_model.h"

namespace hindsight {

// A square grid of parallel rays at a posed mesh, and what each meets. Triangles have labels from 0
// to 63.
class Silhouette {
 public:
  struct Cell {
    bool meets_mesh() const { return labels != 0; }

    // A bit for each label that the ray passes through.
    uint64_t labels = 0;
    uint8_t first_label = 0;
    double first_distance = HUGE_VAL;
  };

  // `labels` is by triangle. `spacing` is widened if the pose would need too many rays.
  Silhouette(const SkinnedModel& model, std::span<const Vec3> points,
             std::span<const uint8_t> labels, const Vec3& direction, double spacing);

  const std::vector<Cell>& cells() const { return cells_; }
  Ray RayOf(size_t cell) const;
  // The cells whose rays come within `margin` of the capsule around a shape.
  std::vector<size_t> CellsNear(const Shape& shape, double margin) const;

 private:
  // Its column, its row and its distance along the rays.
  Vec3 OnGrid(const Vec3& point) const;
  void Draw(const Vec3& a, const Vec3& b, const Vec3& c, uint8_t label);

  Vec3 direction_;
  // From one cell to the next.
  Vec3 column_step_;
  Vec3 row_step_;
  Vec3 first_origin_;
  double spacing_;
  size_t width_ = 0;
  std::vector<Cell> cells_;
};

// The way that shots come at a standing body: from all round, and a little above or below.
Vec3 DirectionOfView(size_t index, double offset, const Vec3& up, const Vec3& forward);

}  // namespace hindsight
