#include "service/engine/rules/checker.h"

namespace hindsight {
namespace {

// Every actor carries every attribute, and is tested against every threshold.
constexpr int kMaxAttributes = 256;
constexpr size_t kMaxThresholds = 256;

AttributeRules CompileAttribute(const Place& place, const v1::Attribute& given,
                                const Rules& rules) {
  AttributeRules row{
      .base = given.base(),
      .per_level = given.per_level(),
      .derived_from = place.Field("derived_from")
                          .FindWeights(rules.attributes.names, "attribute", given.derived_from()),
      .min = given.has_min() ? given.min() : -kMaxFigure,
      .max = given.has_max() ? given.max() : kMaxFigure,
      .max_attribute = FindAttribute(place.Field("max_attribute"), rules, given.max_attribute()),
      .regeneration_per_second = given.regeneration().percent_per_second() / 100,
      .regeneration_delay_us = Microseconds(given.regeneration().delay_ms()),
      .exhaustion_tag = place.Field("exhaustion.tag")
                            .FindIfNamed(rules.tags.names(), "tag", given.exhaustion().tag()),
      .healing = FindAttribute(place.Field("healing_attribute"), rules, given.healing_attribute())};
  if (given.has_exhaustion()) row.exhausted_until = given.exhaustion().until_percent() / 100;
  const Index self = rules.attributes.names.Find(given.id());
  if (self == kHealth) {
    place.Field("max_attribute")
        .Require(row.max_attribute == kNone || row.max_attribute == kMaxHealth,
                 "Health's maximum is always MaxHealth");
    row.max_attribute = kMaxHealth;
  }
  place.Require(!(row.min > row.max), "min is above max");
  if (row.vital()) {
    place.Require(row.base == 0 && row.per_level == 0 && row.derived_from.empty() &&
                      !given.has_min() && !given.has_max(),
                  "a vital has no formula or bounds of its own; give them to its max_attribute");
  } else if (given.max_attribute().empty()) {
    place.Require(!given.has_regeneration() && !given.has_exhaustion(),
                  "only a vital regenerates or is exhausted; give it a max_attribute");
    place.Require(given.thresholds().empty() && given.healing_attribute().empty(),
                  "only a vital has thresholds or is healed; give it a max_attribute");
  }
  return row;
}

// Places each attribute after those that it derives from. Whatever is left over is in a circle.
void OrderAttributes(const Place& place, Rules& rules) {
  std::vector<bool> placed(rules.attributes.size());
  for (bool progress = true; progress;) {
    progress = false;
    for (Index i = 0; i < rules.attributes.size(); ++i) {
      const Weights& terms = rules.attributes[i].derived_from;
      const auto is_placed = [&](const WeightedIndex& term) -> bool { return placed[term.index]; };
      if (placed[i] || !std::all_of(terms.begin(), terms.end(), is_placed)) continue;
      if (rules.attributes[i].vital()) {
        rules.vitals.push_back(i);
      } else {
        rules.attribute_order.push_back(i);
      }
      placed[i] = true;
      progress = true;
    }
  }
  for (int i = 0; i < rules.source.attributes_size(); ++i) {
    const Index index = rules.attributes.names.Find(rules.source.attributes(i).id());
    if (index == kNone) continue;
    const AttributeRules& row = rules.attributes[index];
    const Place terms = place.At(i).Field("derived_from");
    terms.Require(placed[index], "these attributes derive from each other in a circle");
    for (const WeightedIndex& term : row.derived_from) {
      terms.At(rules.attributes.names[term.index])
          .Require(!rules.attributes[term.index].vital(), "nothing can derive from a vital");
    }
    place.At(i).Require(
        !row.vital() || (index != kMaxHealth && !rules.attributes[row.max_attribute].vital()),
        "a maximum cannot itself be a vital");
    place.At(i)
        .Field("healing_attribute")
        .Require(row.healing == kNone || !rules.attributes[row.healing].vital(),
                 "it cannot be a vital");
  }
}

ThresholdRules CompileThreshold(const Place& place, const v1::Attribute::Threshold& given,
                                Index vital, const Rules& rules) {
  place.Require(!given.effects().empty() || !given.tag().empty(), "needs `effects` or a `tag`");
  place.Require(!given.rising() || given.at() > 0 || given.at_percent() > 0,
                "a vital never rises to 0; give `at` or `at_percent`");
  return {.vital = vital,
          .at = given.at(),
          .at_share = given.at_percent() / 100,
          .rising = given.rising(),
          .effects = place.Field("effects").FindAll(rules.effects.names, "effect", given.effects()),
          .tag = place.Field("tag").FindIfNamed(rules.tags.names(), "tag", given.tag()),
          .required_tags = FindTags(place.Field("required_tags"), rules, given.required_tags()),
          .blocking_tags = FindTags(place.Field("blocking_tags"), rules, given.blocking_tags())};
}

void CompileThresholds(const Place& place, Rules& rules) {
  for (int i = 0; i < rules.source.attributes_size(); ++i) {
    const v1::Attribute& given = rules.source.attributes(i);
    const Index vital = rules.attributes.names.Find(given.id());
    for (int k = 0; k < given.thresholds_size(); ++k) {
      rules.thresholds.push_back(CompileThreshold(place.At(i).Field("thresholds").At(k),
                                                  given.thresholds(k), vital, rules));
    }
  }
  place.Require(rules.thresholds.size() <= kMaxThresholds,
                "a ruleset can have at most 256 thresholds");
}

}  // namespace

void CompileAttributes(const Place& root, Rules& rules) {
  const Place place = root.Field("attributes");
  const auto& given = rules.source.attributes();
  rules.attributes.names.Add("Health");
  rules.attributes.names.Add("MaxHealth");
  NameTable declared;
  for (int i = 0; i < std::min(given.size(), kMaxAttributes); ++i) {
    if (place.At(i).Field("id").Declare(declared, given[i].id())) {
      rules.attributes.names.Add(given[i].id());
    }
  }
  place.Require(given.size() <= kMaxAttributes, "a ruleset can have at most 256 attributes");
  rules.attributes.rows.resize(rules.attributes.size());
  rules.attributes.rows[kHealth].max_attribute = kMaxHealth;
  DefineAll(place, given, rules.attributes, [&](const Place& at, const v1::Attribute& attribute) {
    return CompileAttribute(at, attribute, rules);
  });
  OrderAttributes(place, rules);
  CompileThresholds(place, rules);
}

}  // namespace hindsight
