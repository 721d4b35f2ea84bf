#include "service/engine/rules/compile_outcomes.h"

#include "absl/strings/match.h"
#include "service/engine/rules/compile_scales.h"

namespace hindsight {
namespace {

using Kind = OutcomeRules::Kind;

constexpr int kMaxOutcomes = 32;
constexpr EnumSet<HitKind> kBlastHits = {HitKind::kSplash, HitKind::kBlastOnStruck};

EnumSet<Relation> CompileVictims(const Place& place, const v1::Condition& given) {
  if (given.victim().empty()) return EnumSet<Relation>::All();
  EnumSet<Relation> victims;
  for (int i = 0; i < given.victim_size(); ++i) {
    const v1::Condition::Relation relation = given.victim(i);
    place.At(i).Require(relation != v1::Condition::RELATION_UNSPECIFIED,
                        "one of SELF, ALLY and ENEMY is needed");
    if (relation == v1::Condition::RELATION_SELF) victims.Add(Relation::kSelf);
    if (relation == v1::Condition::RELATION_ALLY) victims.Add(Relation::kAlly);
    if (relation == v1::Condition::RELATION_ENEMY) victims.Add(Relation::kEnemy);
  }
  return victims;
}

std::optional<HitKind> HitKindOf(v1::Condition::Kind kind) {
  switch (kind) {
    case v1::Condition::KIND_DIRECT:
      return HitKind::kDirect;
    case v1::Condition::KIND_SPLASH:
    case v1::Condition::KIND_BLAST:
      return HitKind::kSplash;
    case v1::Condition::KIND_AREA:
      return HitKind::kArea;
    case v1::Condition::KIND_EFFECT:
      return HitKind::kEffect;
    case v1::Condition::KIND_GAME:
      return HitKind::kGame;
    case v1::Condition::KIND_OUTCOME:
      return HitKind::kOutcome;
    default:
      return std::nullopt;
  }
}

EnumSet<HitKind> CompileHits(const Place& place, const v1::Condition& given,
                             EnumSet<HitKind> possible) {
  if (given.hit().empty()) return possible;
  EnumSet<HitKind> hits;
  for (int i = 0; i < given.hit_size(); ++i) {
    const std::optional<HitKind> kind = HitKindOf(given.hit(i));
    place.At(i).Require(kind && possible.Has(*kind), "no hit here can be of this kind");
    if (kind) hits.Add(*kind);
    if (given.hit(i) == v1::Condition::KIND_BLAST) hits.Add(HitKind::kBlastOnStruck);
  }
  return hits;
}

// `possible` is what the hits of its owner can be.
ConditionRules CompileCondition(const Place& place, const v1::Condition& given, const Rules& rules,
                                EnumSet<HitKind> possible) {
  const auto tags = [&](const char* field, const Strings& names) {
    return FindTags(place.Field(field), rules, names);
  };
  ConditionRules when{
      .victims = CompileVictims(place.Field("victim"), given),
      .hits = CompileHits(place.Field("hit"), given, possible),
      .zones = tags("zones", given.zones()),
      .source_tags = tags("source_tags", given.source_tags()),
      .unless_source_tags = tags("unless_source_tags", given.unless_source_tags()),
      .victim_tags = tags("victim_tags", given.victim_tags()),
      .unless_victim_tags = tags("unless_victim_tags", given.unless_victim_tags()),
      .damage_type = FindDamageType(place.Field("damage_type"), rules, given.damage_type()),
      .kills = given.kills()};
  if (given.from_behind_degrees() > 0) when.behind = CompileArc(given.from_behind_degrees());
  place.Field("zones").Require(given.zones().empty() || when.hits.Has(HitKind::kDirect),
                               "only a direct hit has a zone");
  return when;
}

AmountRules CompileAmount(const Place& place, const v1::Amount& given, const Rules& rules) {
  return {given.value(), given.of_damage(), given.of_raw_damage(),
          CompileScales(place.Field("scaled_by"), given.scaled_by(), rules, ScaleUse::kAtHit),
          given.has_max() ? given.max() : kMaxFigure};
}

Kind KindOfDamage(const v1::HitOutcome& given, bool to_source) {
  if (!given.vital().empty()) return Kind::kDrain;
  const bool is_share = given.damage().of_damage() > 0 || given.damage().of_raw_damage() > 0;
  return to_source || is_share || !given.damage_type().empty() ? Kind::kFurtherHit : Kind::kDamage;
}

// Sets its kind, its default name and what that kind needs.
void CompileKind(const Place& place, const v1::HitOutcome& given, const Rules& rules,
                 OutcomeRules& outcome) {
  const auto with_amount = [&](Kind kind, const char* field, const v1::Amount& amount) {
    outcome.kind = kind;
    outcome.name = field;
    outcome.amount = CompileAmount(place.Field(field), amount, rules);
    place.Field(field).Require(given.has_push() || !(amount.value() < 0),
                               "only a push can be negative");
  };
  switch (given.kind_case()) {
    case v1::HitOutcome::kDamage:
      return with_amount(KindOfDamage(given, outcome.to_source), "damage", given.damage());
    case v1::HitOutcome::kHeal:
      return with_amount(Kind::kHeal, "heal", given.heal());
    case v1::HitOutcome::kPush:
      return with_amount(outcome.to_source ? Kind::kPushSource : Kind::kPush, "push", given.push());
    case v1::HitOutcome::kMultiply:
      outcome.kind = Kind::kMultiply;
      outcome.name = "multiply";
      outcome.amount.value = given.multiply();
      return;
    case v1::HitOutcome::kEffect:
      outcome.kind = Kind::kEffect;
      outcome.name = given.effect();
      outcome.effect = place.Field("effect").Find(rules.effects.names, "effect", given.effect());
      return;
    case v1::HitOutcome::kArea:
      outcome.kind = Kind::kArea;
      outcome.name = given.area();
      outcome.area = place.Field("area").Find(rules.areas.names, "area", given.area());
      return;
    case v1::HitOutcome::KIND_NOT_SET:
      place.Report("one of damage, multiply, heal, push, effect and area is needed");
  }
}

bool IsForFriendsAlone(const v1::HitOutcome& given, const OutcomeRules& outcome) {
  const auto& victims = given.when().victim();
  return victims.empty() ? given.has_heal() && !outcome.to_source
                         : outcome.when.victims == EnumSet{Relation::kAlly};
}

bool IsHealthOrShield(const Rules& rules, const v1::HitOutcome& given) {
  const auto is_it = [&](absl::string_view name) {
    return absl::EqualsIgnoreCase(name, given.vital());
  };
  return given.vital().empty() || is_it(rules.attributes.names[kHealth]) ||
         std::ranges::any_of(rules.source.damage().shields(), is_it);
}

void CheckOutcome(const Place& place, const v1::HitOutcome& given, const Rules& rules,
                  const OutcomeRules& outcome) {
  place.Field("vital").Require(given.vital().empty() || given.has_heal() || given.has_damage(),
                               "only a heal or damage has one");
  place.Field("vital").Require(outcome.kind != Kind::kDrain || outcome.vital != kHealth,
                               "damage comes off Health already; leave this out");
  place.Field("damage_type")
      .Require(given.damage_type().empty() || outcome.kind == Kind::kFurtherHit,
               "only damage with no `vital` has one");
  place.Field("to").Require(!outcome.to_source || outcome.kind != Kind::kMultiply,
                            "a multiplier is for the victim's damage");
  place.Field("when.kills")
      .Require(!outcome.when.kills || outcome.follows_hit(),
               "this outcome is part of the hit, which has not killed yet");
  const bool hurts = outcome.kind == Kind::kDamage || outcome.kind == Kind::kFurtherHit;
  const bool is_for_allies_alone = outcome.when.victims == EnumSet{Relation::kAlly};
  place.Field("when.victim")
      .Require(
          !hurts || outcome.to_source || !is_for_allies_alone || rules.source.friendly_fire() > 0,
          "friendly_fire is 0, so no damage reaches an ally");
  place.Require(outcome.amount.of_damage == 0 || !IsForFriendsAlone(given, outcome) ||
                    rules.source.friendly_fire() > 0,
                "friendly_fire is 0, so an ally takes no damage to have a share of; use "
                "of_raw_damage");
  const bool heals_meter =
      given.has_heal() && !outcome.to_source && !IsHealthOrShield(rules, given);
  place.Field("when.victim")
      .Require(!heals_meter || !given.when().victim().empty(),
               "this vital is neither Health nor a shield, so say whom it is for: ALLY or ENEMY");
}

OutcomeRules CompileOutcome(const Place& place, const v1::HitOutcome& given, const Rules& rules,
                            EnumSet<HitKind> possible) {
  OutcomeRules outcome{
      .when = CompileCondition(place.Field("when"), given.when(), rules, possible),
      .is_for_friends = !given.when().victim().empty(),
      .to_source = given.to() == v1::HitOutcome::RECIPIENT_SOURCE,
      .chance = given.has_chance() ? given.chance() : 1,
      .vital =
          given.vital().empty() ? kHealth : FindVital(place.Field("vital"), rules, given.vital()),
      .damage_type = FindDamageType(place.Field("damage_type"), rules, given.damage_type())};
  CompileKind(place, given, rules, outcome);
  if (!given.name().empty()) outcome.name = given.name();
  if (given.when().victim().empty() && outcome.to_source) {
    outcome.when.victims = {Relation::kEnemy};
  } else if (given.when().victim().empty() && given.has_heal()) {
    outcome.when.victims = {Relation::kSelf, Relation::kAlly};
    outcome.is_for_friends = true;
  }
  CheckOutcome(place, given, rules, outcome);
  return outcome;
}

// Beside a heal for allies, an effect or a gain for the source could be meant for either side.
void CheckAudiences(const Place& place, const OutcomeList& list,
                    const std::vector<OutcomeRules>& outcomes) {
  const bool heals_allies = std::ranges::any_of(outcomes, [](const OutcomeRules& outcome) {
    return outcome.kind == Kind::kHeal && !outcome.to_source &&
           outcome.when.victims.Has(Relation::kAlly);
  });
  if (!heals_allies) return;
  for (int i = 0; i < std::ssize(outcomes); ++i) {
    const OutcomeRules& outcome = outcomes[i];
    const bool needs_harm = outcome.when.kills || outcome.amount.of_damage > 0;
    const bool is_doubtful = (outcome.kind == Kind::kEffect || outcome.to_source) && !needs_harm;
    place.At(i)
        .Field("when.victim")
        .Require(
            !is_doubtful || !list[i].when().victim().empty(),
            "this list heals allies too, so say which hits have this outcome: ALLY, ENEMY or both");
  }
}

std::vector<OutcomeRules> CompileOutcomes(const Place& place, const OutcomeList& list,
                                          const Rules& rules, EnumSet<HitKind> possible,
                                          size_t first_roll_index) {
  place.Require(list.size() <= kMaxOutcomes, "a list can have at most 32 outcomes");
  std::vector<OutcomeRules> outcomes;
  for (int i = 0; i < std::min(list.size(), kMaxOutcomes); ++i) {
    outcomes.push_back(CompileOutcome(place.At(i), list[i], rules, possible));
    outcomes.back().roll_index = first_roll_index + i;
  }
  return outcomes;
}

// `damage`, `knockback`, the blast's two and `on_hit`, as outcomes.
std::vector<OutcomeRules> PlainOutcomes(const Place& place, const v1::Weapon& given,
                                        const Rules& rules) {
  std::vector<OutcomeRules> outcomes;
  const auto add = [&](Kind kind, EnumSet<HitKind> hits, double value) {
    if (value == 0) return;
    outcomes.push_back({.kind = kind, .when = {.hits = hits}, .amount = {.value = value}});
  };
  add(Kind::kDamage, {HitKind::kDirect}, given.damage());
  add(Kind::kPush, {HitKind::kDirect}, given.knockback());
  add(Kind::kDamage, kBlastHits, given.blast().damage());
  add(Kind::kPush, kBlastHits, given.blast().knockback());
  // A blast passes by those for whom it has no outcome, but a plain one always says whom it
  // reached.
  if (given.has_blast() && given.blast().damage() == 0 && given.outcomes().empty()) {
    outcomes.push_back({.kind = Kind::kDamage, .when = {.hits = kBlastHits}});
  }
  for (int i = 0; i < given.on_hit_size(); ++i) {
    const v1::EffectChance& on_hit = given.on_hit(i);
    const Place at = place.Field("on_hit").At(i).Field("effect");
    outcomes.push_back({.kind = Kind::kEffect,
                        .chance = on_hit.has_chance() ? on_hit.chance() : 1,
                        .roll_index = static_cast<size_t>(i),
                        .effect = at.Find(rules.effects.names, "effect", on_hit.effect())});
  }
  return outcomes;
}

// The actor that a rocket strikes is hit twice. A share is of each hit, and only one of them kills.
void GiveOnce(OutcomeRules& outcome) {
  if (outcome.when.kills) return;
  outcome.is_fixed_once = true;
  if (!outcome.amount.has_share()) outcome.when.hits = {HitKind::kDirect, HitKind::kSplash};
}

bool IsLeftAtEnd(const v1::HitOutcome& given, const v1::Weapon& weapon) {
  v1::Condition of_victim = given.when();
  of_victim.clear_source_tags();
  of_victim.clear_unless_source_tags();
  return given.has_area() && !weapon.has_melee() && of_victim.ByteSizeLong() == 0 &&
         given.to() == v1::HitOutcome::RECIPIENT_UNSPECIFIED;
}

}  // namespace

ConditionRules CompileTest(const Place& place, const v1::Condition& given, const Rules& rules,
                           EnumSet<HitKind> possible) {
  place.Field("kills").Require(!given.kills(), "this is tested before any damage");
  return CompileCondition(place, given, rules, possible);
}

void CompileWeaponOutcomes(const Place& place, const v1::Weapon& given, const Rules& rules,
                           WeaponRules& weapon) {
  const EnumSet<HitKind> possible =
      given.has_blast() ? EnumSet{HitKind::kDirect, HitKind::kSplash, HitKind::kBlastOnStruck}
                        : EnumSet{HitKind::kDirect};
  weapon.outcomes = PlainOutcomes(place, given, rules);
  std::vector<OutcomeRules> listed = CompileOutcomes(place.Field("outcomes"), given.outcomes(),
                                                     rules, possible, given.on_hit_size());
  CheckAudiences(place.Field("outcomes"), given.outcomes(), listed);
  for (int i = 0; i < std::ssize(listed); ++i) {
    const v1::HitOutcome& written = given.outcomes(i);
    if (written.when().hit().empty() && !written.has_multiply()) GiveOnce(listed[i]);
    auto& list = IsLeftAtEnd(written, given) ? weapon.end_outcomes : weapon.outcomes;
    list.push_back(std::move(listed[i]));
  }
}

std::vector<OutcomeRules> CompileAreaOutcomes(const Place& place, const OutcomeList& list,
                                              const Rules& rules) {
  std::vector<OutcomeRules> outcomes =
      CompileOutcomes(place, list, rules, {HitKind::kArea}, /*first_roll_index=*/0);
  CheckAudiences(place, list, outcomes);
  return outcomes;
}

std::vector<OutcomeRules> CompileCommonOutcomes(const Place& place, const OutcomeList& list,
                                                const Rules& rules) {
  // Past those of any weapon.
  constexpr size_t kFirstRollIndex = size_t{1} << 31;
  std::vector<OutcomeRules> outcomes =
      CompileOutcomes(place, list, rules, EnumSet<HitKind>::All(), kFirstRollIndex);
  for (OutcomeRules& outcome : outcomes) outcome.is_common = true;
  return outcomes;
}

}  // namespace hindsight
