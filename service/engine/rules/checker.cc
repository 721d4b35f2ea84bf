#include "service/engine/rules/checker.h"

#include <cmath>

#include "service/base/assert.h"

namespace hindsight {
namespace {

constexpr size_t kMaxProblems = 100;

}  // namespace

Place Place::Extended(std::string path) const {
  Place place(*problems_);
  place.path_ = std::move(path);
  return place;
}

Place Place::Field(absl::string_view name) const {
  return Extended(absl::StrCat(path_, path_.empty() ? "" : ".", name));
}

Place Place::At(int index) const { return Extended(absl::StrCat(path_, "[", index, "]")); }

Place Place::At(absl::string_view key) const {
  const std::string quoted = Quoted(key);
  return Extended(absl::StrCat(path_, "[", quoted.substr(1, quoted.size() - 2), "]"));
}

void Place::Report(std::string message) const {
  RuleProblem problem{path_, std::move(message)};
  if (problems_->size() < kMaxProblems &&
      std::find(problems_->begin(), problems_->end(), problem) == problems_->end()) {
    problems_->push_back(std::move(problem));
  }
}

Index Place::Find(const NameTable& table, absl::string_view kind, absl::string_view name) const {
  const Index index = table.Find(name);
  if (index == kNone && problems_->size() < kMaxProblems) {
    Report(name.empty() ? absl::StrCat("no ", kind, " is named")
                        : absl::StrCat("the ", kind, " ", Quoted(name), " is not declared",
                                       DidYouMean(name, table.all())));
  }
  return index;
}

std::vector<Index> Place::FindAll(const NameTable& table, absl::string_view kind,
                                  const Strings& names) const {
  std::vector<Index> found;
  for (int i = 0; i < names.size(); ++i) {
    if (const Index index = At(i).Find(table, kind, names[i]); index != kNone) {
      found.push_back(index);
    }
  }
  return found;
}

Weights Place::FindWeights(const NameTable& table, absl::string_view kind,
                           const NumberMap& map) const {
  Weights weights;
  for (const auto* entry : SortedEntries(map)) {
    const Index index = At(entry->first).Find(table, kind, entry->first);
    if (index != kNone) weights.push_back({index, entry->second});
  }
  std::sort(weights.begin(), weights.end(),
            [](const WeightedIndex& a, const WeightedIndex& b) { return a.index < b.index; });
  return weights;
}

bool Place::Declare(NameTable& table, absl::string_view name) const {
  if (!name.empty() && table.Add(name) != kNone) return true;
  Report(name.empty() ? "a name is needed" : absl::StrCat(Quoted(name), " is declared twice"));
  return false;
}

int64_t Microseconds(double milliseconds) {
  constexpr double kLongestMs = 1e12;
  constexpr double kUsPerMs = 1000;
  if (!(milliseconds > 0 && milliseconds <= kLongestMs)) return 0;
  return std::max<int64_t>(std::llround(milliseconds * kUsPerMs), 1);
}

void CheckPeriod(const Place& place, int64_t period_us) {
  constexpr int64_t kShortestPeriodUs = 1000;
  place.Require(period_us == 0 || period_us >= kShortestPeriodUs, "must be at least 1");
}

TagList FindTags(const Place& place, const Rules& rules, const Strings& names) {
  return place.FindAll(rules.tags.names(), "tag", names);
}

Weights FindTagWeights(const Place& place, const Rules& rules, const NumberMap& map) {
  return place.FindWeights(rules.tags.names(), "tag", map);
}

Index FindEffect(const Place& place, const Rules& rules, absl::string_view name) {
  return place.FindIfNamed(rules.effects.names, "effect", name);
}

Index FindAttribute(const Place& place, const Rules& rules, absl::string_view name) {
  return place.FindIfNamed(rules.attributes.names, "attribute", name);
}

Index FindDamageType(const Place& place, const Rules& rules, absl::string_view name) {
  return place.FindIfNamed(rules.damage_types.names, "damage type", name);
}

Index FindVital(const Place& place, const Rules& rules, absl::string_view name) {
  HINDSIGHT_ASSERT(!rules.attributes.rows.empty());
  const Index index = FindAttribute(place, rules, name);
  if (index != kNone && !rules.attributes[index].vital()) {
    place.Report(absl::StrCat(Quoted(name), " is not a vital: it has no max_attribute"));
  }
  return index;
}

Weights FindVitalWeights(const Place& place, const Rules& rules, const NumberMap& map) {
  // Called only to report each key that is not a vital.
  for (const auto* entry : SortedEntries(map)) {
    FindVital(place.At(entry->first), rules, entry->first);
  }
  return place.FindWeights(rules.attributes.names, "attribute", map);
}

Curve CompileCurve(const Place& place, const v1::Curve& curve, bool may_be_negative) {
  place.Require(!curve.points().empty(), "a curve needs at least one point");
  for (int i = 0; i < curve.points_size(); ++i) {
    const Place point = place.Field("points").At(i);
    point.Require(may_be_negative || !(curve.points(i).y() < 0), "y must not be negative here");
    if (i > 0 && !(curve.points(i - 1).x() <= curve.points(i).x())) {
      point.Report("points must be in order of x");
      return {};
    }
  }
  return Curve(curve);
}

Arc CompileArc(double degrees) {
  if (!(degrees > 0 && degrees < 360)) return {};
  // Keeps a direction exactly on the edge inside the arc, despite rounding.
  constexpr double kCosEpsilon = 1e-12;
  return {SinCosOf(Radians(degrees / 2)).cos - kCosEpsilon};
}

Sides CompileSides(v1::Side side) {
  return {.allies = side == v1::SIDE_EVERYONE || side == v1::SIDE_ALLIES,
          .enemies = side == v1::SIDE_EVERYONE || side == v1::SIDE_ENEMIES};
}

}  // namespace hindsight
