#include "tools/balance/charts.h"

#include "absl/strings/str_format.h"
#include "service/engine/attacks/sight.h"
#include "tools/report/text_table.h"
#include "tools/report/words.h"

namespace hindsight {
namespace {

// Okabe and Ito's palette, which colour-blind readers can tell apart, and three more.
constexpr std::array kColours = {"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00",
                                 "#56b4e9", "#222222", "#8d6e63", "#6a4c93", "#8a8a00"};

// In pixels.
constexpr double kPlotWidth = 640;
constexpr double kPlotHeight = 340;
constexpr double kLeftMargin = 70;
constexpr double kTopMargin = 16;
constexpr double kLabelRoom = 300;
constexpr double kBottomMargin = 50;
constexpr double kLabelHeight = 17;
constexpr double kPatternSize = 220;

// 1, 2 or 5 times a power of ten, of which about five reach the value.
double TickStep(double largest) {
  const double rough = std::max(largest, 1e-6) / 6;
  const double power = std::pow(10, std::floor(std::log10(rough)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= rough) return factor * power;
  }
  return 10 * power;
}

struct Scale {
  explicit Scale(double largest)
      : step(TickStep(largest)),
        ticks(std::max(static_cast<int>(std::ceil(largest / step - 1e-9)), 1)) {}
  double ShareOf(double value) const { return value / (step * ticks); }

  double step;
  int ticks;
};

std::string Grid(const Scale& across, const Scale& upward, const ChartAxes& axes) {
  std::string svg;
  for (int tick = 0; tick <= across.ticks; ++tick) {
    const double x = kPlotWidth * tick / across.ticks;
    absl::StrAppendFormat(
        &svg,
        R"(<path class="grid" d="M%.1f 0V%.0f"/><text x="%.1f" y="%.0f" text-anchor="middle">%s</text>)",
        x, kPlotHeight, x, kPlotHeight + 18, Figure(across.step * tick));
  }
  for (int tick = 0; tick <= upward.ticks; ++tick) {
    const double y = kPlotHeight - kPlotHeight * tick / upward.ticks;
    absl::StrAppendFormat(
        &svg,
        R"(<path class="grid" d="M0 %.1fH%.0f"/><text x="-8" y="%.1f" text-anchor="end">%s</text>)",
        y, kPlotWidth, y + 4, Figure(upward.step * tick));
  }
  absl::StrAppendFormat(
      &svg,
      R"svg(<text class="axis" x="%.0f" y="%.0f" text-anchor="middle">%s</text>)svg"
      R"svg(<text class="axis" transform="translate(-54 %.0f) rotate(-90)" text-anchor="middle">%s</text>)svg",
      kPlotWidth / 2, kPlotHeight + 40, HtmlEscaped(axes.x_label), kPlotHeight / 2,
      HtmlEscaped(axes.y_label));
  return svg;
}

std::string StrokeOf(const Series& series) {
  return absl::StrFormat(R"(fill="none" stroke="%s" stroke-width="2"%s)",
                         kColours[series.colour % kColours.size()],
                         series.is_dashed ? R"( stroke-dasharray="6 4")" : "");
}

std::string Line(const Series& series, const Scale& across, const Scale& upward) {
  std::string path;
  std::string dots;
  bool is_drawing = false;
  for (const auto& [range, value] : series.points) {
    if (value) {
      const double x = kPlotWidth * across.ShareOf(range);
      const double y = kPlotHeight * (1 - upward.ShareOf(*value));
      absl::StrAppendFormat(&path, "%c%.1f %.1f", is_drawing ? 'L' : 'M', x, y);
      absl::StrAppendFormat(
          &dots, R"(<circle cx="%.1f" cy="%.1f" r="1.5"><title>%s: %s at %s</title></circle>)", x,
          y, HtmlEscaped(series.label), Figure(*value), Figure(range));
    }
    is_drawing = value.has_value();
  }
  return absl::StrFormat(R"(<g class="series" %s><path d="%s"/>%s</g>)", StrokeOf(series), path,
                         dots);
}

// As a capsule is seen: a line with round ends. A box is its six faces.
std::string Silhouette(const Shape& shape, absl::FunctionRef<std::string(const Vec3&)> place,
                       double pixels_per_unit) {
  if (const auto* capsule = std::get_if<Capsule>(&shape)) {
    return absl::StrFormat(R"(<path d="M%sL%s" stroke-width="%.1f"/>)", place(capsule->a),
                           place(capsule->b), 2 * capsule->radius * pixels_per_unit);
  }
  const Box& box = std::get<Box>(shape);
  std::string faces;
  for (int axis = 0; axis < 3; ++axis) {
    const auto edge = [&](int turn) {
      return AlongAxis((axis + turn) % 3, box.half_extents[(axis + turn) % 3]);
    };
    for (const Vec3& middle : {edge(0), -edge(0)}) {
      std::string corners;
      for (const Vec3& corner :
           {edge(1) + edge(2), edge(1) - edge(2), -edge(1) - edge(2), edge(2) - edge(1)}) {
        absl::StrAppend(&corners, corners.empty() ? "M" : "L",
                        place(box.placement.ToParent(middle + corner)));
      }
      absl::StrAppend(&faces, R"(<path stroke-width="0.5" d=")", corners, R"(Z"/>)");
    }
  }
  return faces;
}

}  // namespace

std::string LineChart(std::span<const Series> series, const ChartAxes& axes) {
  double farthest = 0;
  double highest = 0;
  for (const Series& line : series) {
    for (const auto& [range, value] : line.points) {
      farthest = std::max(farthest, range);
      highest = std::max(highest, value.value_or(0));
    }
  }
  const Scale across(farthest > 0 ? farthest : 1);
  // So that the highest line is not drawn on the edge.
  constexpr double kHeadroom = 1.01;
  const Scale upward(highest > 0 ? kHeadroom * std::min(highest, axes.highest) : 1);
  const double height =
      std::max(kPlotHeight + kBottomMargin, kLabelHeight * static_cast<double>(series.size() + 1));
  std::string svg = absl::StrFormat(
      R"(<svg class="chart" role="img" aria-label="%s" viewBox="%.0f %.0f %.0f %.0f">%s<svg width="%.0f" height="%.0f">)",
      HtmlEscaped(axes.y_label), -kLeftMargin, -kTopMargin, kLeftMargin + kPlotWidth + kLabelRoom,
      kTopMargin + height, Grid(across, upward, axes), kPlotWidth + 3, kPlotHeight + 3);
  for (const Series& line : series) svg += Line(line, across, upward);
  svg += "</svg>";
  double y = 0;
  for (const Series& line : series) {
    absl::StrAppendFormat(
        &svg, R"(<path d="M%.0f %.0fh26" %s/><text class="label" x="%.0f" y="%.0f">%s</text>)",
        kPlotWidth + 20, y + 4, StrokeOf(line), kPlotWidth + 52, y + 8, HtmlEscaped(line.label));
    y += kLabelHeight;
  }
  return svg + "</svg>";
}

std::string PatternOnBody(const Rules& rules, const Mark& mark, double range,
                          std::span<const Vec3> pellets, const std::string& title) {
  const Vec3 muzzle = mark.point - mark.direction * range;
  const SightAxes axes = AxesOfSight(mark.point - mark.direction, mark.point, rules.up);
  std::vector<Vec3> holes;
  for (const Vec3& pellet : pellets) {
    // One that flies off sideways never meets the plane.
    constexpr double kLeastAhead = 0.1;
    const double ahead = Dot(pellet, mark.direction);
    if (ahead > kLeastAhead) holes.push_back(muzzle + pellet * (range / ahead));
  }
  double half_width = 0;
  const auto take_in = [&](const Vec3& point) {
    half_width = std::max({half_width, std::abs(Dot(point - mark.point, axes.side)),
                           std::abs(Dot(point - mark.point, axes.top))});
  };
  std::ranges::for_each(holes, take_in);
  for (const Shape& shape : mark.shapes) {
    for (const Vec3& outward : {axes.side, -axes.side, axes.top, -axes.top}) {
      take_in(FarthestPoint(shape, outward));
    }
  }
  const double pixels_per_unit = 0.47 * kPatternSize / half_width;
  const auto place = [&](const Vec3& point) {
    const Vec3 offset = (point - mark.point) * pixels_per_unit;
    return absl::StrFormat("%.1f %.1f", Dot(offset, axes.side), -Dot(offset, axes.top));
  };

  std::string svg = absl::StrFormat(
      R"(<figure><svg class="pattern" role="img" viewBox="%.0f %.0f %.0f %.0f"><g class="body">)",
      -kPatternSize / 2, -kPatternSize / 2, kPatternSize, kPatternSize);
  for (const Shape& shape : mark.shapes) svg += Silhouette(shape, place, pixels_per_unit);
  svg += R"(</g><path class="holes" d=")";
  for (const Vec3& hole : holes) absl::StrAppend(&svg, "M", place(hole), "h0");
  const double bar_meters = TickStep(2 * half_width / rules.units_per_meter);
  absl::StrAppendFormat(
      &svg,
      R"("/><path class="bar" d="M-104 104h%.1f"/><text x="-104" y="99">%s</text></svg>)"
      "<figcaption>%s</figcaption></figure>",
      bar_meters * rules.units_per_meter * pixels_per_unit, LengthInWords(bar_meters),
      HtmlEscaped(title));
  return svg;
}

}  // namespace hindsight
