#include "service/engine/effects/outcomes.h"

#include "service/engine/state/tag_checks.h"

namespace hindsight {
namespace {

using Kind = OutcomeRules::Kind;

bool ComesFromBehind(const Meeting& meeting, const Arc& arc) {
  const auto& [context, blow, contact, target] = meeting;
  const std::optional<PosedBody> pose =
      contact.view != nullptr ? contact.view->At(contact.seen_us).PoseOf(target) : std::nullopt;
  // Every arc holds what is straight above or below, which is behind nobody.
  return pose && Across(contact.bearing, context.rules.up) != Vec3{} &&
         arc.Contains(context.rules.up, -context.scene.FacingOf(target, *pose), contact.bearing);
}

bool AddsDamage(const OutcomeRules* outcome) {
  return outcome->kind == Kind::kDamage && outcome->amount.value > 0;
}

double FactorOfFixedAmount(const Meeting& meeting, const OutcomeRules& outcome,
                           const HitResult& result) {
  const auto& [context, blow, contact, target] = meeting;
  if (outcome.when.kills) return 1;
  if (outcome.is_fixed_once && KindOfHit(blow, contact) == HitKind::kBlastOnStruck) return 0;
  if (outcome.kind == Kind::kFurtherHit && !outcome.to_source) return result.strength;
  return blow.cause == v1::CAUSE_BLAST ? contact.falloff : 1;
}

}  // namespace

bool SourceSatisfies(const Rules& rules, const Source& source, const ConditionRules& when) {
  return TagsAllow(rules, source.tags, when.source_tags, when.unless_source_tags);
}

bool ComesUp(const MatchConfig& config, const Credit& credit, const OutcomeRules& outcome,
             Hasher key) {
  const Dice dice{config.seed, credit.actor_id, credit.roll_key, config.stratum};
  return outcome.chance >= 1 ||
         dice.Roll(Purpose::kOnHit, key.Add(outcome.roll_index).value()) < outcome.chance;
}

bool Meeting::Satisfies(const ConditionRules& when) const {
  const Rules& rules = context.rules;
  if (!when.hits.Has(KindOfHit(blow, contact))) return false;
  if (!when.victims.Has(RelationOf(blow.credit, target))) return false;
  if (when.damage_type != kNone && when.damage_type != blow.damage_type) return false;
  if (!when.zones.empty()) {
    const HitboxRules* hitbox = ZoneOf(blow, contact);
    if (hitbox == nullptr || rules.tags.FirstHeld(hitbox->tags, when.zones) == kNone) return false;
  }
  return SourceSatisfies(rules, blow.source, when) &&
         TagsAllow(rules, target.tags, when.victim_tags, when.unless_victim_tags) &&
         (!when.behind || ComesFromBehind(*this, *when.behind));
}

bool Meeting::HasAnyOutcome() const {
  return std::ranges::any_of(blow.outcomes,
                             [&](const OutcomeRules& outcome) { return Satisfies(outcome.when); });
}

Meeting::Outcomes Meeting::CarriedOutcomes(uint32_t first_pellet) const {
  Outcomes carried;
  const auto consider = [&](const OutcomeRules& outcome) {
    if (outcome.follows_hit() && blow.credit.depth >= kMaxOutcomeDepth) return;
    if (!Satisfies(outcome.when)) return;
    if (outcome.chance < 1 && !ComesUp(context.config, blow.credit, outcome,
                                       Hasher().Add(blow.cause, first_pellet, target.id))) {
      return;
    }
    carried.push_back(&outcome);
  };
  std::ranges::for_each(blow.outcomes, consider);
  const std::vector<OutcomeRules>& common = context.rules.damage.outcomes;
  if (!common.empty() && (blow.damage > 0 || std::ranges::any_of(carried, AddsDamage))) {
    std::ranges::for_each(common, consider);
  }
  return carried;
}

double Meeting::AmountOf(const OutcomeRules& outcome, const HitResult& result) const {
  const AmountRules& amount = outcome.amount;
  const double fixed = amount.value * FactorOfFixedAmount(*this, outcome, result);
  const double sum =
      fixed + amount.of_damage * result.damage + amount.of_raw_damage * result.raw_damage;
  return std::min(inputs().Scaled(sum, amount.scaled_by), amount.max);
}

bool Meeting::LetsThrough(const OutcomeRules& outcome, const HitResult& result) const {
  if (!target.alive()) return false;
  const bool gains_from_obstacle = outcome.kind == Kind::kHeal && outcome.to_source &&
                                   ArchetypeOf(context.rules, target).obstacle;
  if (gains_from_obstacle) return false;
  if (outcome.is_for_friends && RelationOf(blow.credit, target) != Relation::kEnemy) return true;
  const bool is_push = outcome.kind == Kind::kPush || outcome.kind == Kind::kPushSource;
  return result.connected && (is_push || !result.is_protected);
}

}  // namespace hindsight
