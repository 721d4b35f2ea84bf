#include "service/engine/rules/checker.h"

namespace hindsight {
namespace {

// Every actor carries every attribute.
constexpr int kMaxAttributes = 256;
constexpr int64_t kShortestPeriodUs = 1000;
constexpr double kDefaultAssistWindowMs = 10'000;

Index FindAttribute(const Place& place, const Rules& rules, absl::string_view name) {
  return place.FindIfNamed(rules.attributes.names, "attribute", name);
}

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
                            .FindIfNamed(rules.tags.names(), "tag", given.exhaustion().tag())};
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
  }
}

ModifierRules CompileModifier(const Place& place, const v1::Modifier& given, const Rules& rules) {
  place.Require(given.operation_case() != v1::Modifier::OPERATION_NOT_SET,
                "one of add, multiply and override is needed");
  // The three are a oneof, so their sum is the one that is set.
  return {place.Field("attribute").Find(rules.attributes.names, "attribute", given.attribute()),
          given.operation_case(), given.add() + given.multiply() + given.override()};
}

EffectRules CompileEffect(const Place& place, const v1::Effect& given, const Rules& rules) {
  EffectRules row{
      .tags = FindTags(place.Field("tags"), rules, given.tags()),
      .duration_us = Microseconds(given.duration_ms()),
      .infinite = given.infinite(),
      .period_us = Microseconds(given.period_ms()),
      .tick_on_apply = given.tick_on_apply(),
      .damage = given.damage(),
      .damage_type = FindDamageType(place.Field("damage_type"), rules, given.damage_type()),
      .granted_tags = FindTags(place.Field("granted_tags"), rules, given.granted_tags()),
      .required_tags = FindTags(place.Field("required_tags"), rules, given.required_tags()),
      .blocking_tags = FindTags(place.Field("blocking_tags"), rules, given.blocking_tags()),
      .immunity_tags = FindTags(place.Field("immunity_tags"), rules, given.immunity_tags()),
      .removes_tags = FindTags(place.Field("removes_tags"), rules, given.removes_tags()),
      .max_stacks = given.max_stacks(),
      .refreshes = given.refresh() != v1::Effect::REFRESH_NEVER};
  // It lasts, and applies the whole time instead of once a period.
  const bool continuous = !row.instant() && row.period_us == 0;
  for (int i = 0; i < given.modifiers_size(); ++i) {
    const Place at = place.Field("modifiers").At(i);
    const ModifierRules modifier = CompileModifier(at, given.modifiers(i), rules);
    at.Require(
        !continuous || modifier.attribute == kNone || !rules.attributes[modifier.attribute].vital(),
        "a lasting effect cannot hold a vital up or down; modify its maximum, or add a "
        "period_ms");
    row.modifiers.push_back(modifier);
  }
  place.Require(!row.infinite || row.duration_us == 0, "it is infinite and also has a duration_ms");
  place.Require(!row.instant() || (row.period_us == 0 && row.max_stacks == 0 &&
                                   given.granted_tags().empty() && given.immunity_tags().empty()),
                "a period, stacks, granted tags and immunity need a duration_ms or `infinite`");
  place.Field("period_ms")
      .Require(row.period_us == 0 || row.period_us >= kShortestPeriodUs, "must be at least 1");
  place.Field("tick_on_apply")
      .Require(!row.tick_on_apply || row.period_us > 0, "needs a period_ms");
  place.Field("damage").Require(!continuous || row.damage == 0,
                                "a lasting effect needs a period_ms to deal damage");
  return row;
}

// A reaction's tag is held by an effect of the same name, so it expires and shows like any other.
Index ReactionEffect(const Place& place, Index tag, int64_t duration_us, Rules& rules) {
  const std::string& name = rules.tags.names()[tag];
  Index effect = rules.effects.names.Add(name);
  if (effect != kNone) {
    rules.effects.rows.push_back(
        {.duration_us = duration_us, .granted_tags = {tag}, .max_stacks = 1});
    return effect;
  }
  effect = rules.effects.names.Find(name);
  place.Require(
      effect >= rules.source.effects_size() && rules.effects[effect].duration_us == duration_us,
      "an effect has this tag as its id, or another reaction holds it for another time");
  return effect;
}

HitReactionRules CompileReaction(const Place& place, const v1::HitReaction& given, Rules& rules) {
  HitReactionRules row{
      .tag = place.Field("tag").Find(rules.tags.names(), "tag", given.tag()),
      .min_damage = given.min_damage(),
      .damage_type = FindDamageType(place.Field("damage_type"), rules, given.damage_type())};
  if (const int64_t duration_us = Microseconds(given.duration_ms());
      duration_us > 0 && row.tag != kNone) {
    row.effects.push_back(ReactionEffect(place, row.tag, duration_us, rules));
  }
  if (const Index effect = FindEffect(place.Field("effect"), rules, given.effect());
      effect != kNone) {
    row.effects.push_back(effect);
  }
  return row;
}

DamageRules CompileDamageRules(const Place& place, const v1::DamageRules& given, Rules& rules) {
  DamageRules damage{
      .source_tag_multipliers = FindTagWeights(place.Field("source_tag_multipliers"), rules,
                                               given.source_tag_multipliers()),
      .target_tag_multipliers = FindTagWeights(place.Field("target_tag_multipliers"), rules,
                                               given.target_tag_multipliers()),
      .critical_chance = FindAttribute(place.Field("critical_chance_attribute"), rules,
                                       given.critical_chance_attribute()),
      .critical_multiplier = given.has_critical_multiplier()
                                 ? given.critical_multiplier()
                                 : DamageRules::kDefaultCriticalMultiplier,
      .block_chance = FindAttribute(place.Field("block_chance_attribute"), rules,
                                    given.block_chance_attribute()),
      .block_multiplier = given.has_block_multiplier() ? given.block_multiplier()
                                                       : DamageRules::kDefaultBlockMultiplier,
      .defense = FindAttribute(place.Field("defense_attribute"), rules, given.defense_attribute()),
      .assist_window_us = Microseconds(given.has_assist_window_ms() ? given.assist_window_ms()
                                                                    : kDefaultAssistWindowMs)};
  for (int i = 0; i < given.hit_reactions_size(); ++i) {
    damage.hit_reactions.push_back(
        CompileReaction(place.Field("hit_reactions").At(i), given.hit_reactions(i), rules));
  }
  return damage;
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
}

void CompileEffects(const Place& root, Rules& rules) {
  DefineAll(root.Field("damage_types"), rules.source.damage_types(), rules.damage_types,
            [&](const Place& place, const v1::DamageType& given) {
              return DamageTypeRules{place.Field("id").Find(rules.tags.names(), "tag", given.id()),
                                     FindAttribute(place.Field("resistance_attribute"), rules,
                                                   given.resistance_attribute()),
                                     given.ignores_armor()};
            });
  DefineAll(root.Field("effects"), rules.source.effects(), rules.effects,
            [&](const Place& place, const v1::Effect& given) {
              return CompileEffect(place, given, rules);
            });
  rules.damage = CompileDamageRules(root.Field("damage"), rules.source.damage(), rules);
}

}  // namespace hindsight
