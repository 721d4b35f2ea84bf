#include "absl/strings/str_format.h"
#include "service/base/status_macros.h"
#include "tools/balance/balance.h"

namespace hindsight {
namespace {

constexpr int kCurvePoints = 60;
// In pixels. The SVG markup below has the same sizes.
constexpr int kChartWidth = 360;
constexpr int kChartHeight = 200;
constexpr int kPatternRadius = 100;
// About this many pellets are drawn, in whole shots.
constexpr uint32_t kPatternPellets = 400;
constexpr std::array kColours = {"#d1495b", "#00798c", "#edae49", "#6a4c93", "#3a7d44", "#8d6e63"};

constexpr char kHead[] = R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><title>Balance</title>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
body { font: 14px system-ui, sans-serif; color: #222; margin: 2em }
section { display: flex; flex-wrap: wrap; gap: 2em; align-items: flex-start }
svg { font-size: 11px; overflow: visible; margin: 1em 0 2.5em 3em }
td, th { padding: 3px 10px; text-align: right; border-bottom: 1px solid #ddd }
th:first-child { text-align: left }
small { color: #666 }
</style>
)";

const char* ColourOf(size_t zone) { return kColours[zone % kColours.size()]; }

absl::StatusOr<std::string> FalloffChart(const BalanceRange& range, Index weapon, double farthest) {
  std::vector<std::vector<double>> curves(range.zones().size());
  double max_damage = 1;
  for (size_t zone = 0; zone < curves.size(); ++zone) {
    for (int i = 0; i <= kCurvePoints; ++i) {
      ASSIGN_OR_RETURN(const Duel duel,
                       range.Fight(weapon, zone, farthest * i / kCurvePoints, /*max_shots=*/1));
      curves[zone].push_back(duel.damage);
      max_damage = std::max(max_damage, duel.damage);
    }
  }
  std::string svg = absl::StrFormat(
      R"(<svg width="360" height="200" role="img"><path d="M0 0V200H360" fill="none" stroke="#999"/>)"
      R"(<text x="-6" y="4" text-anchor="end">%s</text><text x="-6" y="214" text-anchor="end">0</text>)"
      R"(<text x="360" y="214" text-anchor="end">%s</text>)"
      R"(<text x="180" y="228" text-anchor="middle">damage by range</text>)",
      Figure(max_damage), Figure(farthest));
  for (size_t zone = 0; zone < curves.size(); ++zone) {
    absl::StrAppendFormat(&svg, R"(<polyline fill="none" stroke-width="2" stroke="%s" points=")",
                          ColourOf(zone));
    for (int i = 0; i <= kCurvePoints; ++i) {
      absl::StrAppendFormat(&svg, "%d,%.1f ", kChartWidth * i / kCurvePoints,
                            kChartHeight * (1 - curves[zone][i] / max_damage));
    }
    svg += "\"/>";
  }
  return svg + "</svg>";
}

std::string PatternChart(const BalanceRange& range, Index weapon) {
  const WeaponRules& rules = range.rules().weapon(weapon);
  const double half_angle = rules.spread.half_angle_degrees;
  if (half_angle == 0) return "";
  std::string svg = absl::StrFormat(
      R"(<svg width="200" height="200" role="img"><circle cx="100" cy="100" r="100" fill="none" stroke="#999"/>)"
      R"(<text x="100" y="228" text-anchor="middle">pellets within %s&deg;, one shot in red</text>)",
      Figure(half_angle));
  uint32_t drawn = 0;
  const int shots = static_cast<int>(kPatternPellets / rules.pellets) + 1;
  for (const auto& [right, up] : range.Pattern(weapon, shots)) {
    const bool is_first_shot = drawn < rules.pellets;
    ++drawn;
    absl::StrAppendFormat(&svg, R"(<circle cx="%.1f" cy="%.1f" %s/>)",
                          kPatternRadius * (1 + right / half_angle),
                          kPatternRadius * (1 - up / half_angle),
                          is_first_shot ? R"(r="3.5" fill="#d1495b")" : R"(r="1.5" opacity=".3")");
  }
  return svg + "</svg>";
}

absl::StatusOr<std::string> KillTable(const BalanceRange& range, Index weapon,
                                      const std::vector<double>& ranges) {
  std::string html = "<table><tr><th>zone, by range";
  for (const double distance : ranges) html += "<th>" + Figure(distance);
  for (size_t zone = 0; zone < range.zones().size(); ++zone) {
    absl::StrAppendFormat(&html, R"(<tr><th style="color: %s">%s)", ColourOf(zone),
                          HtmlEscaped(range.zones()[zone]));
    for (const double distance : ranges) {
      ASSIGN_OR_RETURN(const Duel duel, range.Fight(weapon, zone, distance));
      absl::StrAppendFormat(
          &html, "<td>%s<br><small>%s%s</small>", Figure(duel.damage),
          duel.shots_to_kill ? absl::StrCat(*duel.shots_to_kill, " to kill") : "no kill",
          duel.time_to_kill_ms ? absl::StrFormat(", %.0f ms", *duel.time_to_kill_ms) : "");
    }
  }
  return html + "</table>";
}

}  // namespace

absl::StatusOr<std::string> BalancePage(const BalanceRange& range,
                                        const std::vector<double>& ranges) {
  std::string page =
      absl::StrCat(kHead, "<h1>Balance against ", HtmlEscaped(range.target()),
                   "</h1><p>Every pellet lands, and each weapon keeps its best pace.\n");
  const double farthest = *std::max_element(ranges.begin(), ranges.end());
  for (const Index weapon : range.weapons()) {
    ASSIGN_OR_RETURN(const std::string falloff, FalloffChart(range, weapon, farthest));
    ASSIGN_OR_RETURN(const std::string table, KillTable(range, weapon, ranges));
    absl::StrAppend(&page, "<h2>", HtmlEscaped(range.rules().items.names[weapon]), "</h2><section>",
                    table, falloff, PatternChart(range, weapon), "</section>\n");
  }
  return page;
}

}  // namespace hindsight
