#include "service/engine/state/source.h"

#include "service/engine/state/tag_checks.h"
#include "service/engine/state/vitals.h"

namespace hindsight {

Source SourceOf(const Rules& rules, const Actor* actor, int64_t time_us, int64_t held_us) {
  Source source{.is_fixed = true, .held_us = held_us};
  if (actor == nullptr) return source;
  const std::span<const Index> tags = TagsOf(rules, *actor, time_us);
  source.tags.assign(tags.begin(), tags.end());
  for (const Index attribute : rules.source_attributes) {
    source.values.push_back(ValueAt(rules, *actor, attribute, time_us));
  }
  return source;
}

std::optional<double> ValueOf(const Rules& rules, const Source& source, Index attribute) {
  if (source.values.empty()) return std::nullopt;
  const auto found = std::ranges::lower_bound(rules.source_attributes, attribute);
  HINDSIGHT_ASSERT(found != rules.source_attributes.end() && *found == attribute);
  return source.values[found - rules.source_attributes.begin()];
}

double ScaleInputs::FactorOf(const ScaleRules& scale) const {
  constexpr double kUsPerMs = 1000;
  switch (scale.input) {
    case ScaleRules::Input::kAttribute: {
      const std::optional<double> value = ValueOf(rules, source, scale.attribute);
      return value ? scale.FactorAt(*value) : 1;
    }
    case ScaleRules::Input::kVictimAttribute:
      return victim != nullptr ? scale.FactorAt(ValueAt(rules, *victim, scale.attribute, time_us))
                               : 1;
    case ScaleRules::Input::kTimeHeld:
      return scale.FactorAt(static_cast<double>(source.held_us) / kUsPerMs);
    case ScaleRules::Input::kDistance:
      return scale.FactorAt(distance);
  }
  return 1;
}

double ScaleInputs::Scaled(double value, const Scales& scales) const {
  for (const ScaleRules& scale : scales) {
    value = std::clamp(value * FactorOf(scale), -kMaxFigure, kMaxFigure);
  }
  return value;
}

int64_t ScaleInputs::ScaledUs(int64_t span_us, const Scales& scales) const {
  if (span_us == 0 || scales.empty()) return span_us;
  return std::max<int64_t>(std::llround(Scaled(static_cast<double>(span_us), scales)), 1);
}

uint32_t MagazineOf(const Rules& rules, const Actor& actor, const WeaponRules& weapon,
                    int64_t time_us) {
  if (weapon.magazine == 0 || weapon.scaling.magazine.empty()) return weapon.magazine;
  const Source source = SourceOf(rules, &actor, time_us);
  const double rounds = ScaleInputs{rules, source}.Scaled(weapon.magazine, weapon.scaling.magazine);
  return static_cast<uint32_t>(std::clamp<double>(std::round(rounds), 1, UINT32_MAX));
}

}  // namespace hindsight
