// The drawings of the balance page, as SVG.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tools/balance/marks.h"

namespace hindsight {

struct Series {
  std::string label;
  // Into the palette.
  size_t colour = 0;
  bool is_dashed = false;
  // A point with no value breaks the line.
  std::vector<std::pair<double, std::optional<double>>> points;
};

struct ChartAxes {
  std::string x_label;
  std::string y_label;
  // Higher values run off the top.
  double highest = kMaxFigure;
};

// With a key at its side.
std::string LineChart(std::span<const Series> series, const ChartAxes& axes);

// Where pellets of these directions meet the plane of the mark, on its body as the shooter sees it.
std::string PatternOnBody(const Rules& rules, const Mark& mark, double range,
                          std::span<const Vec3> pellets, const std::string& title);

}  // namespace hindsight
