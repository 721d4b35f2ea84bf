#include "service/engine/rules/compile_scales.h"

#include <set>

namespace hindsight {
namespace {

using Input = ScaleRules::Input;

constexpr int kMaxScales = 16;

ScaleRules InputOf(const Place& place, const v1::Scale& given, const Rules& rules) {
  const auto attribute = [&](Input input, const char* field, const std::string& name) {
    const Index index = place.Field(field).Find(rules.attributes.names, "attribute", name);
    return ScaleRules{input, index, {}, index != kNone ? rules.attributes.names[index] : ""};
  };
  if (given.has_attribute()) return attribute(Input::kAttribute, "attribute", given.attribute());
  if (given.has_victim_attribute()) {
    return attribute(Input::kVictimAttribute, "victim_attribute", given.victim_attribute());
  }
  if (given.by() == v1::Scale::MEASURE_UNSPECIFIED) {
    place.Report("one of attribute, victim_attribute and by is needed");
    return {};
  }
  place.Require(given.has_curve(), "a measure needs a curve");
  if (given.by() == v1::Scale::MEASURE_TIME_HELD) return {Input::kTimeHeld, kNone, {}, "time_held"};
  return {Input::kDistance, kNone, {}, "distance"};
}

ScaleRules CompileScale(const Place& place, const v1::Scale& given, const Rules& rules,
                        ScaleUse use) {
  ScaleRules scale = InputOf(place, given, rules);
  if (given.has_curve()) {
    scale.curve = CompileCurve(place.Field("curve"), given.curve(), /*may_be_negative=*/false);
  }
  if (use == ScaleUse::kOnActor) {
    place.Require(scale.input == Input::kAttribute, "a modifier can read only `attribute`");
  }
  if (use == ScaleUse::kAtLaunch) {
    place.Require(scale.input == Input::kAttribute || scale.input == Input::kTimeHeld,
                  "this number is fixed at the launch, before there is a distance or a victim");
  }
  return scale;
}

class AttributeSet {
 public:
  void Add(const Scales& scales) {
    for (const ScaleRules& scale : scales) {
      if (scale.input == Input::kAttribute) Add(scale.attribute);
    }
  }
  void Add(const std::vector<OutcomeRules>& outcomes) {
    for (const OutcomeRules& outcome : outcomes) Add(outcome.amount.scaled_by);
  }
  void Add(const WeaponScalingRules& scaling) {
    const auto& [damage, fire_interval, magazine, reload, speed, critical_chance, spread] = scaling;
    for (const Scales* scales :
         {&damage, &fire_interval, &magazine, &reload, &speed, &critical_chance, &spread}) {
      Add(*scales);
    }
  }
  void Add(Index attribute) {
    if (attribute != kNone) attributes_.insert(attribute);
  }

  std::vector<Index> InOrder() const { return {attributes_.begin(), attributes_.end()}; }

 private:
  std::set<Index> attributes_;
};

}  // namespace

Scales CompileScales(const Place& place, const google::protobuf::RepeatedPtrField<v1::Scale>& list,
                     const Rules& rules, ScaleUse use) {
  place.Require(list.size() <= kMaxScales, "a list can have at most 16 scales");
  Scales scales;
  for (int i = 0; i < std::min(list.size(), kMaxScales); ++i) {
    scales.push_back(CompileScale(place.At(i), list[i], rules, use));
  }
  return scales;
}

void CompileWeaponScaling(const Place& place, const v1::WeaponScaling& given, const Rules& rules,
                          WeaponScalingRules& scaling) {
  const auto add = [&](const char* field, const auto& list, ScaleUse use, Scales& scales) {
    const Scales more = CompileScales(place.Field(field), list, rules, use);
    scales.insert(scales.end(), more.begin(), more.end());
  };
  add("damage", given.damage(), ScaleUse::kAtHit, scaling.damage);
  add("fire_interval", given.fire_interval(), ScaleUse::kAtLaunch, scaling.fire_interval);
  add("magazine", given.magazine(), ScaleUse::kAtLaunch, scaling.magazine);
  add("reload", given.reload(), ScaleUse::kAtLaunch, scaling.reload);
  add("speed", given.speed(), ScaleUse::kAtLaunch, scaling.speed);
  add("critical_chance", given.critical_chance(), ScaleUse::kAtHit, scaling.critical_chance);
  add("spread", given.spread(), ScaleUse::kAtLaunch, scaling.spread);
}

void ListSourceAttributes(Rules& rules) {
  AttributeSet read;
  read.Add(rules.damage.critical_chance);
  read.Add(rules.damage.outcomes);
  for (const AreaRules& area : rules.areas.rows) read.Add(area.outcomes);
  for (const ItemRules& item : rules.items.rows) {
    if (item.weapon() == nullptr) continue;
    read.Add(item.weapon()->scaling);
    read.Add(item.weapon()->outcomes);
  }
  rules.source_attributes = read.InOrder();
}

}  // namespace hindsight
