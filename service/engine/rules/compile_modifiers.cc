#include "service/engine/rules/compile_modifiers.h"

#include "service/engine/rules/compile_scales.h"

namespace hindsight {
namespace {

ModifierRules CompileModifier(const Place& place, const v1::Modifier& given, const Rules& rules) {
  place.Require(given.operation_case() != v1::Modifier::OPERATION_NOT_SET,
                "one of add, multiply and override is needed");
  ModifierRules modifier{
      .attribute =
          place.Field("attribute").Find(rules.attributes.names, "attribute", given.attribute()),
      .operation = given.operation_case(),
      // The three are a oneof, so their sum is the one that is set.
      .value = given.add() + given.multiply() + given.override(),
      .stop_at_attribute =
          FindAttribute(place.Field("stop_at_attribute"), rules, given.stop_at_attribute()),
      .scaled_by =
          CompileScales(place.Field("scaled_by"), given.scaled_by(), rules, ScaleUse::kOnActor),
      .required_tags = FindTags(place.Field("required_tags"), rules, given.required_tags()),
      .blocking_tags = FindTags(place.Field("blocking_tags"), rules, given.blocking_tags())};
  if (given.has_stop_at()) modifier.stop_at = given.stop_at();
  return modifier;
}

void CheckContinuous(const Place& place, const v1::Modifier& given, Index attribute,
                     const Rules& rules) {
  place.Require(attribute == kNone || !rules.attributes[attribute].vital(),
                "a lasting effect or an item cannot hold a vital up or down; modify its maximum, "
                "and fill it with an instant effect; or give this one a period_ms, to add to it at "
                "each tick");
  place.Require(given.bound_case() == v1::Modifier::BOUND_NOT_SET,
                "only an instant or periodic effect stops at a bound; give the attribute a min or "
                "a max");
  place.Field("scaled_by")
      .Require(given.scaled_by().empty(),
               "only an instant or periodic effect has this; use the attribute's derived_from");
}

}  // namespace

std::vector<ModifierRules> CompileModifiers(
    const Place& place, const google::protobuf::RepeatedPtrField<v1::Modifier>& list,
    const Rules& rules, bool is_continuous) {
  std::vector<ModifierRules> modifiers;
  for (int i = 0; i < list.size(); ++i) {
    modifiers.push_back(CompileModifier(place.At(i), list[i], rules));
    if (is_continuous) CheckContinuous(place.At(i), list[i], modifiers.back().attribute, rules);
  }
  return modifiers;
}

}  // namespace hindsight
