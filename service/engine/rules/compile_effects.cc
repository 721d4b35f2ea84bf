#include "service/engine/rules/checker.h"
#include "service/engine/rules/compile_modifiers.h"
#include "service/engine/rules/compile_outcomes.h"

namespace hindsight {
namespace {

constexpr double kDefaultAssistWindowMs = 10'000;
// The longest that `duration_ms` can be.
constexpr double kLongestDurationMs = 1e12;

void CheckStacking(const Place& place, const v1::Effect& given) {
  const bool extends = given.refresh() == v1::Effect::REFRESH_EXTEND;
  place.Field("refresh").Require(!extends || (given.duration_ms() > 0 && given.max_stacks() > 0),
                                 "EXTEND needs a duration_ms, and a max_stacks of 1 or more");
  place.Field("max_duration_ms")
      .Require(given.max_duration_ms() == 0 ||
                   (extends && given.max_duration_ms() >= given.duration_ms()),
               "it needs `refresh: EXTEND`, and must be no less than duration_ms");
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
      .refresh = given.refresh(),
      .max_duration_us =
          Microseconds(given.max_duration_ms() > 0 ? given.max_duration_ms() : kLongestDurationMs),
      .needs_room = given.needs_room()};
  // It lasts, and applies the whole time instead of once a period.
  const bool continuous = !row.instant() && row.period_us == 0;
  row.modifiers = CompileModifiers(place.Field("modifiers"), given.modifiers(), rules, continuous);
  CheckStacking(place, given);
  place.Field("needs_room")
      .Require(!row.needs_room || (row.instant() && !row.modifiers.empty()),
               "only an instant effect with modifiers has this");
  place.Require(!row.infinite || row.duration_us == 0, "it is infinite and also has a duration_ms");
  place.Require(!row.instant() || (row.period_us == 0 && row.max_stacks == 0 &&
                                   given.granted_tags().empty() && given.immunity_tags().empty()),
                "a period, stacks, granted tags and immunity need a duration_ms or `infinite`");
  CheckPeriod(place.Field("period_ms"), row.period_us);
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

std::vector<Index> CompileShields(const Place& place, const Strings& names, const Rules& rules) {
  std::vector<Index> shields;
  for (int i = 0; i < names.size(); ++i) {
    place.At(i).Require(!names[i].empty(), "no vital is named");
    const Index vital = FindVital(place.At(i), rules, names[i]);
    if (vital == kNone) continue;
    place.At(i).Require(vital != kHealth, "Health is always the last layer, and is not listed");
    place.At(i).Require(std::ranges::count(shields, vital) == 0, "it is listed twice");
    shields.push_back(vital);
  }
  return shields;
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
                                                                    : kDefaultAssistWindowMs),
      .outcomes = CompileCommonOutcomes(place.Field("outcomes"), given.outcomes(), rules),
      .shields = CompileShields(place.Field("shields"), given.shields(), rules),
      .rounds_early = given.rounds_early(),
      .min_damage = given.min_damage()};
  place.Field("rounds_early")
      .Require(!given.rounds_early() || rules.source.rounding() != v1::ROUNDING_UNSPECIFIED,
               "the ruleset has no `rounding`");
  for (int i = 0; i < given.hit_reactions_size(); ++i) {
    damage.hit_reactions.push_back(
        CompileReaction(place.Field("hit_reactions").At(i), given.hit_reactions(i), rules));
  }
  return damage;
}

}  // namespace

void CompileEffects(const Place& root, Rules& rules) {
  DefineAll(root.Field("damage_types"), rules.source.damage_types(), rules.damage_types,
            [&](const Place& place, const v1::DamageType& given) {
              return DamageTypeRules{place.Field("id").Find(rules.tags.names(), "tag", given.id()),
                                     FindAttribute(place.Field("resistance_attribute"), rules,
                                                   given.resistance_attribute()),
                                     given.ignores_armor(), given.ignores_shields()};
            });
  DefineAll(root.Field("effects"), rules.source.effects(), rules.effects,
            [&](const Place& place, const v1::Effect& given) {
              return CompileEffect(place, given, rules);
            });
  rules.damage = CompileDamageRules(root.Field("damage"), rules.source.damage(), rules);
}

}  // namespace hindsight
