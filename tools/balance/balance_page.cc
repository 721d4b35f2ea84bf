#include <set>

#include "absl/strings/str_format.h"
#include "tools/balance/balance.h"
#include "tools/balance/charts.h"

namespace hindsight {
namespace {

constexpr int kChartSteps = 20;

// It has no script. A choice is a row of radio buttons, each of which shows the panel after it.
constexpr char kHead[] = R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><title>Balance</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<style>
body { font: 14px/1.45 system-ui, sans-serif; color: #222; max-width: 1100px; margin: 2em auto; padding: 0 1em }
.choice { display: flex; flex-wrap: wrap; align-items: center; gap: 0 6px }
.choice > label { margin-right: 14px; cursor: pointer }
.choice > div { display: none; order: 1; width: 100%; margin-top: 1em }
.choice > input:checked + label + div { display: flex; flex-wrap: wrap; gap: 1.5em }
svg { font-size: 12px }
.chart { width: 100% }
.grid { stroke: #e2e2e2 }
.axis { font-size: 13px; font-weight: bold }
figure { width: 220px; margin: 0; text-align: center }
.pattern { border: 1px solid #ddd; stroke-linecap: round }
.body { fill: #b9c3d1; stroke: #b9c3d1 }
.holes { stroke: #c2182b; stroke-width: 3; opacity: 0.75 }
.bar { stroke: #222 }
pre { overflow-x: auto; font-size: 12px }
</style>
)";

// Names, and the panel of each.
using Panels = std::vector<std::pair<std::string, std::string>>;

std::string Choice(const std::string& id, const Panels& panels, size_t chosen) {
  std::string html = absl::StrFormat(R"(<section class="choice" id="%s">)", id);
  for (size_t i = 0; i < panels.size(); ++i) {
    absl::StrAppendFormat(
        &html,
        R"(<input type="radio" name="%s" id="%s-%d"%s><label for="%s-%d">%s</label><div>%s</div>)",
        id, id, i, i == chosen ? " checked" : "", id, i, HtmlEscaped(panels[i].first),
        panels[i].second);
  }
  return html + "</section>\n";
}

std::string UnitOf(const Rules& rules) {
  if (rules.units_per_meter == 1) return "m";
  return rules.units_per_meter == 100 ? "cm" : "units";
}

std::string LabelOf(const BalanceRow& row) {
  return row.action.empty() ? row.weapon : absl::StrCat(row.weapon, " (", row.action, ")");
}

// The first that was asked for, or else the one at the body's middle.
const Zone& MainZone(const ProvingGround& ground) {
  return ground.matchup.zones.empty()
             ? *std::ranges::min_element(ground.zones, {}, &Zone::off_center)
             : ground.zones.front();
}

// Closer together near the muzzle, where reach and falloff begin.
std::vector<double> ChartRanges(std::span<const double> ranges) {
  std::set<double> all(ranges.begin(), ranges.end());
  const double farthest = *all.rbegin();
  for (int step = 1; step < kChartSteps; ++step) {
    all.insert(std::round(100 * farthest * std::pow(1.0 * step / kChartSteps, 1.5)) / 100);
  }
  return {all.begin(), all.end()};
}

using Reading = std::optional<double> (*)(const Expectation&);

// `suffix` is for the other ruleset, whose lines are dashed. Those that are the same are left out.
void AddSeries(std::span<const BalanceRow> rows, Reading read, const std::string& suffix,
               std::vector<Series>& series) {
  std::vector<Series> added;
  for (const BalanceRow& row : rows) {
    if (added.empty() || added.back().label != LabelOf(row)) added.push_back({LabelOf(row)});
    added.back().points.emplace_back(row.range, read(row.figures));
  }
  for (Series& line : added) {
    const auto has_value = [](const auto& point) { return point.second.has_value(); };
    const auto twin = std::ranges::find(series, line.label, &Series::label);
    if (std::ranges::none_of(line.points, has_value) ||
        (twin != series.end() && twin->points == line.points)) {
      continue;
    }
    line.colour = twin != series.end() ? twin->colour : static_cast<size_t>(&line - added.data());
    line.is_dashed = !suffix.empty();
    line.label += suffix;
    series.push_back(std::move(line));
  }
}

// A weapon that takes a minute at some range must not flatten the rest.
double CeilingOf(std::span<const Series> series) {
  constexpr double kTimesTheSlowestBest = 2;
  double slowest_best = 0;
  for (const Series& line : series) {
    double best = kMaxFigure;
    for (const auto& [range, value] : line.points) best = std::min(best, value.value_or(best));
    slowest_best = std::max(slowest_best, best);
  }
  return std::max(kTimesTheSlowestBest * slowest_best, 1.0);
}

std::string Charts(const Balance& balance, const Balance* other, std::span<const double> ranges,
                   uint32_t fights) {
  const Zone& zone = MainZone(balance.ground);
  const std::vector<double> steps = ChartRanges(ranges);
  const std::vector<BalanceRow> rows = BalanceRows(balance.ground, {&zone, 1}, steps, fights);
  std::vector<BalanceRow> other_rows;
  if (other != nullptr) {
    const auto same = std::ranges::find(other->ground.zones, zone.name, &Zone::name);
    if (same != other->ground.zones.end()) {
      other_rows = BalanceRows(other->ground, {&*same, 1}, steps, fights);
    }
  }
  const Rules& rules = *balance.ground.rules;
  const std::string range_label =
      UnitOf(rules) == "units"
          ? absl::StrCat("Range (units, ", Figure(rules.units_per_meter), " to a metre)")
          : absl::StrCat("Range (", UnitOf(rules), ")");
  const auto chart = [&](const std::string& label, Reading read, bool has_ceiling) {
    std::vector<Series> series;
    AddSeries(rows, read, "", series);
    AddSeries(other_rows, read, ", other rules", series);
    return LineChart(series, {range_label, label, has_ceiling ? CeilingOf(series) : kMaxFigure});
  };
  const Reading per_second = [](const Expectation& figures) {
    return figures.damage_per_second > 0 ? figures.damage_per_second : std::nullopt;
  };
  const Reading seconds = [](const Expectation& figures) {
    return figures.time_to_kill_ms ? std::optional(*figures.time_to_kill_ms / 1000) : std::nullopt;
  };
  const Reading first = [](const Expectation& figures) {
    return figures.damage > 0 ? std::optional(figures.damage) : std::nullopt;
  };
  return absl::StrCat(
      "<h2>Aimed at ", HtmlEscaped(zone.name), "</h2>",
      Choice("chart",
             {{"Damage a second", chart("Damage a second (health/s)", per_second, false)},
              {"Time to kill", chart("Time to kill (s)", seconds, true)},
              {"First attack", chart("Damage of the first attack (health)", first, false)}},
             0));
}

std::string PatternsAt(const Balance& balance, const std::string& zone_name, double range,
                       const std::string& suffix) {
  const auto zone = std::ranges::find(balance.ground.zones, zone_name, &Zone::name);
  std::string html;
  for (const BalanceRow& row : balance.rows) {
    if (row.zone != zone_name || row.range != range) continue;
    const std::vector<Vec3>& pellets = row.figures.pellets;
    const bool has_spread = std::ranges::any_of(
        pellets, [&](const Vec3& pellet) { return Distance(pellet, zone->mark.direction) > 1e-6; });
    if (!has_spread) continue;
    html += PatternOnBody(*balance.ground.rules, zone->mark, range, pellets,
                          absl::StrFormat("%s%s: %.0f%% of shots hit", LabelOf(row), suffix,
                                          row.figures.hit_percent));
  }
  return html;
}

std::string Patterns(const Balance& balance, const Balance* other, std::span<const double> ranges) {
  const std::string& zone = MainZone(balance.ground).name;
  Panels panels;
  bool has_any = false;
  for (const double range : ranges) {
    std::string html = PatternsAt(balance, zone, range, "");
    if (other != nullptr) html += PatternsAt(*other, zone, range, ", other rules");
    has_any = has_any || !html.empty();
    panels.emplace_back(absl::StrCat(Figure(range), " ", UnitOf(*balance.ground.rules)),
                        std::move(html));
  }
  if (!has_any) return "";
  return "<h2>Where pellets land, with bloom</h2>" + Choice("range", panels, ranges.size() / 2);
}

}  // namespace

std::string BalancePage(const Balance& balance, const Balance* other,
                        std::span<const double> ranges, uint32_t fights) {
  std::string page = absl::StrCat(
      kHead, "<h1>", HtmlEscaped(balance.name), " against ",
      HtmlEscaped(balance.ground.matchup.target), "</h1><p>Each figure is the mean of ", fights,
      " fights with perfect aim, at the weapon's best pace, against a target that stands still.",
      other != nullptr ? " The other rules are " + HtmlEscaped(other->name) + "." : "", "\n",
      Charts(balance, other, ranges, fights), Patterns(balance, other, ranges));
  if (other != nullptr) {
    absl::StrAppend(&page, "<h2>What differs</h2><pre>",
                    HtmlEscaped(BalanceChanges(balance.rows, other->rows).Aligned()), "</pre>");
  }
  return absl::StrCat(page, "<h2>Every zone</h2><pre>",
                      HtmlEscaped(BalanceTable(balance.rows).Aligned()), "</pre>\n");
}

}  // namespace hindsight
