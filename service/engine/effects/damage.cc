#include "service/engine/effects/damage.h"

#include "absl/container/inlined_vector.h"
#include "service/engine/effects/attributes.h"
#include "service/engine/effects/defenses.h"
#include "service/engine/effects/effects.h"
#include "service/engine/state/inventory.h"

namespace hindsight {
namespace {

double Rounded(double value, v1::Rounding rounding) {
  constexpr double kEpsilon = 1e-6;
  switch (rounding) {
    case v1::ROUNDING_FLOOR:
      return std::floor(value + kEpsilon);
    case v1::ROUNDING_NEAREST:
      return std::floor(value + 0.5 + kEpsilon);
    case v1::ROUNDING_CEIL:
      // Adding zero turns -0 into 0.
      return std::max(std::ceil(value - kEpsilon), 0.0) + 0.0;
    default:
      return value;
  }
}

// The damage so far. It lists each step that changes it in the hit.
class DamageSteps {
 public:
  DamageSteps(v1::Hit& hit, double base) : hit_(hit) { Note("base", base, base); }

  double damage() const { return damage_; }
  // The product of the factors so far.
  double scale() const { return scale_; }
  bool is_protected() const { return is_protected_; }

  void Scale(absl::string_view name, double factor) {
    if (factor == 1) return;
    scale_ = std::min(scale_ * factor, kMaxFigure);
    Note(name, factor, damage_ * factor);
  }
  void Add(absl::string_view name, double amount) {
    if (amount != 0) Note(name, amount, damage_ + amount);
  }
  void Subtract(absl::string_view name, double amount) {
    if (amount != 0) Note(name, amount, damage_ - amount);
  }
  void ScaleByTags(const TagTree& tree, const Weights& entries, std::span<const Index> tags) {
    if (entries.empty()) return;
    for (const WeightedIndex* entry : SelectByTags(tree, entries, tags)) {
      Scale(tree.names()[entry->index], entry->value);
    }
  }
  // The same two, for what the target is.
  void Protect(absl::string_view name, double factor) {
    Scale(name, factor);
    if (factor == 0) is_protected_ = true;
  }
  void ProtectByTags(const TagTree& tree, const Weights& entries, std::span<const Index> tags) {
    if (entries.empty()) return;
    for (const WeightedIndex* entry : SelectByTags(tree, entries, tags)) {
      Protect(tree.names()[entry->index], entry->value);
    }
  }
  void Round(v1::Rounding rounding) {
    const double rounded = Rounded(damage_, rounding);
    if (rounded != damage_) Note("rounding", rounded - damage_, rounded);
  }
  // For what leaves the damage as it is.
  void List(absl::string_view name, double amount) { Note(name, amount, damage_); }

 private:
  void Note(absl::string_view name, double value, double after) {
    damage_ = after > 0 ? std::min(after, kMaxFigure) : 0;
    AddFactor(hit_, name, value, damage_);
  }

  v1::Hit& hit_;
  double damage_ = 0;
  double scale_ = 1;
  bool is_protected_ = false;
};

bool Covers(const Rules& rules, const ArmorRules& armor, const HitboxRules* hitbox) {
  if (hitbox == nullptr) return armor.covers_zoneless;
  return armor.covers.empty() || rules.tags.FirstHeld(hitbox->tags, armor.covers) != kNone;
}

// In the order of their definitions, whichever rows name them.
absl::InlinedVector<ItemState*, 8> ArmorOver(const Rules& rules, Actor& actor,
                                             const HitboxRules* hitbox) {
  absl::InlinedVector<ItemState*, 8> pieces;
  for (ItemState& item : actor.items) {
    const ArmorRules* armor = rules.items[item.item].armor();
    if (armor != nullptr && item.count > 0 && Covers(rules, *armor, hitbox)) {
      pieces.push_back(&item);
    }
  }
  const auto order = [&](const ItemState* piece) {
    return std::pair(rules.items[piece->item].armor()->layer, piece->item);
  };
  std::sort(pieces.begin(), pieces.end(),
            [&](const ItemState* a, const ItemState* b) { return order(a) < order(b); });
  return pieces;
}

void WearArmor(FrameContext& context, const Blow& blow, const HitboxRules* hitbox, Actor& target,
               DamageSteps& steps) {
  for (ItemState* piece : ArmorOver(context.rules, target, hitbox)) {
    ItemState& item = *piece;
    const ArmorRules* armor = context.rules.items[item.item].armor();
    const double share =
        armor->absorb * (1 - (blow.weapon != nullptr ? blow.weapon->armor_penetration : 0));
    const double points =
        armor->vital != kNone ? ValueNow(context, target, armor->vital) : item.durability;
    double absorbed =
        std::min(Rounded(steps.damage() * share, armor->absorb_rounding), steps.damage());
    if (armor->wear > 0) absorbed = std::min(absorbed, points / armor->wear);
    steps.Subtract(context.rules.items.names[item.item], absorbed);

    const double left =
        std::max(points - Rounded(absorbed * armor->wear, armor->wear_rounding), 0.0);
    if (left == points) continue;
    if (armor->vital != kNone) {
      SetValue(context, target, armor->vital, left);
      Refresh(context, target, blow.credit, blow.name);
    } else {
      item.durability = left;
      MarkItemChanged(context.actors, target, item);
    }
  }
}

// Returns how much they took.
double WearShields(FrameContext& context, const Blow& blow, bool is_bypassed, Actor& target,
                   DamageSteps& steps) {
  double left = is_bypassed ? 0 : steps.damage();
  const double reaching = left;
  for (const Index shield : context.rules.damage.shields) {
    const double points = ValueNow(context, target, shield);
    const double taken = std::min(points, left);
    SetValue(context, target, shield, points - taken);
    DelayRegeneration(context, target, shield);
    if (taken > 0) steps.List(context.rules.attributes.names[shield], taken);
    left -= taken;
  }
  Refresh(context, target, blow.credit, blow.name);
  return reaching - left;
}

double BaseOf(const Blow& blow, const Meeting::Outcomes& carried) {
  double base = blow.damage;
  for (const OutcomeRules* outcome : carried) {
    const bool is_plain = outcome->kind == OutcomeRules::Kind::kDamage && outcome->name.empty();
    if (is_plain) base += outcome->amount.value;
  }
  return base;
}

double RollFor(const Meeting& meeting, Purpose purpose, bool is_per_shot) {
  const auto& [context, blow, contact, target] = meeting;
  const Dice dice{context.config.seed, blow.credit.actor_id, blow.credit.roll_key,
                  context.config.stratum};
  return dice.Roll(purpose,
                   is_per_shot ? 0 : Hasher().Add(blow.cause, contact.pellet, target.id).value());
}

bool IsCritical(const Meeting& meeting, const WeaponRules& weapon) {
  const Rules& rules = meeting.context.rules;
  double chance = weapon.critical.chance;
  if (rules.damage.critical_chance != kNone) {
    chance += ValueOf(rules, meeting.blow.source, rules.damage.critical_chance).value_or(0);
  }
  return chance > 0 && RollFor(meeting, Purpose::kCritical, weapon.critical.per_shot) <
                           meeting.inputs().Scaled(chance, weapon.scaling.critical_chance);
}

// How hard it arrives.
void ApplyAttackersSide(const Meeting& meeting, const Meeting::Outcomes& carried,
                        DamageSteps& steps) {
  const auto& [context, blow, contact, target] = meeting;
  const Rules& rules = context.rules;
  const WeaponRules* weapon = blow.weapon;
  for (const OutcomeRules* outcome : carried) {
    if (outcome->kind != OutcomeRules::Kind::kDamage || outcome->name.empty()) continue;
    const AmountRules& amount = outcome->amount;
    steps.Add(outcome->name,
              std::min(meeting.inputs().Scaled(amount.value, amount.scaled_by), amount.max));
  }
  if (weapon != nullptr) {
    steps.Scale("damage_scale", blow.damage_scale);
    for (const ScaleRules& scale : weapon->scaling.damage) {
      steps.Scale(scale.name, meeting.inputs().FactorOf(scale));
    }
    steps.Scale("falloff", contact.falloff);
    steps.Scale("penetration", contact.penetration_scale);
    if (const HitboxRules* hitbox = ZoneOf(blow, contact)) {
      steps.ProtectByTags(rules.tags, weapon->tag_multipliers, hitbox->tags);
    }
  }
  // A share of other damage has been scaled once already.
  if (blow.cause != v1::CAUSE_OUTCOME) {
    steps.ScaleByTags(rules.tags, rules.damage.source_tag_multipliers, blow.source.tags);
  }
  if (weapon == nullptr) return;
  steps.ScaleByTags(rules.tags, weapon->source_tag_multipliers, blow.source.tags);
  if (IsCritical(meeting, *weapon)) steps.Scale("critical", weapon->critical.multiplier);
}

// What the target is. Shares come before the flat defence, so that it is worth the same against
// every type.
void ApplyTargetsSide(const Meeting& meeting, const Meeting::Outcomes& carried, Index resistance,
                      DamageSteps& steps) {
  const auto& [context, blow, contact, target] = meeting;
  const Rules& rules = context.rules;
  const DamageRules& common = rules.damage;
  const bool is_attack = blow.weapon != nullptr;
  for (const OutcomeRules* outcome : carried) {
    if (outcome->kind != OutcomeRules::Kind::kMultiply) continue;
    steps.Protect(outcome->name, outcome->amount.value);
  }
  steps.ProtectByTags(rules.tags, common.target_tag_multipliers, target.tags);
  if (is_attack) steps.ProtectByTags(rules.tags, blow.weapon->target_tag_multipliers, target.tags);
  if (is_attack && common.block_chance != kNone &&
      RollFor(meeting, Purpose::kBlock, /*is_per_shot=*/false) <
          ValueNow(context, target, common.block_chance)) {
    steps.Protect("block", common.block_multiplier);
  }
  if (resistance != kNone) {
    steps.Protect("resistance", std::max(1 - ValueNow(context, target, resistance), 0.0));
  }
  if (is_attack && common.defense != kNone && steps.damage() > 0) {
    steps.Subtract("defense", ValueNow(context, target, common.defense));
  }
}

}  // namespace

HitResult ResolveDamage(FrameContext& context, const Blow& blow, const Contact& contact,
                        const Meeting::Outcomes& carried, Actor& target, v1::Hit& hit) {
  const Rules& rules = context.rules;
  const DamageRules& common = rules.damage;
  const Meeting meeting{context, blow, contact, target};
  DamageSteps steps(hit, BaseOf(blow, carried));
  ApplyAttackersSide(meeting, carried, steps);
  const bool has_damage = steps.damage() > 0;
  if (common.rounds_early) steps.Round(rules.source.rounding());
  HitResult result{.raw_damage = steps.damage(), .strength = steps.scale()};
  const auto turned_aside = [&](absl::string_view reason) {
    steps.Scale(reason, 0);
    result.connected = false;
    return result;
  };

  // Whether it counts at all. This comes before every cost to the target, so that an ally's stray
  // shot wears no armour and drains no guard.
  if (!target.alive()) return turned_aside("life_ended");
  const bool is_ally = RelationOf(blow.credit, target) == Relation::kAlly;
  if (is_ally) {
    if (rules.source.friendly_fire() == 0) return turned_aside("friendly_fire");
    steps.Scale("friendly_fire", rules.source.friendly_fire());
  }
  const DamageTypeRules type =
      blow.damage_type != kNone ? rules.damage_types[blow.damage_type] : DamageTypeRules{};
  if (type.tag != kNone && IsImmune(rules, target, {&type.tag, 1})) return turned_aside("immune");

  // What the player did about it. A guard pays for the blow as it arrives, whatever armour is
  // behind it, but not for an ally's healing.
  const bool is_help =
      is_ally && !has_damage && std::ranges::any_of(carried, &OutcomeRules::is_for_friends);
  if (blow.weapon != nullptr && !target.runs.empty() && !is_help) {
    const Defense defense = Defend(context, blow, contact, target, steps.damage(), result);
    steps.Scale(defense.name, defense.damage_scale);
    if (!result.connected) return result;
    result.connected = defense.damage_scale > 0;
  }

  ApplyTargetsSide(meeting, carried, type.resistance, steps);
  result.is_protected = steps.is_protected();
  if (common.rounds_early) steps.Round(rules.source.rounding());
  if (has_damage && result.connected && !result.is_protected) {
    steps.Add("min_damage", std::max(common.min_damage - steps.damage(), 0.0));
  }

  // The layers, which wear only by what would really have hurt.
  if (!type.ignores_armor && !rules.source.armors().empty()) {
    const double before_armor = steps.damage();
    WearArmor(context, blow, ZoneOf(blow, contact), target, steps);
    result.absorbed = before_armor - steps.damage();
  }
  steps.Round(rules.source.rounding());
  result.damage = steps.damage();
  if (!common.shields.empty() && result.damage + result.absorbed > 0) {
    result.shielded = WearShields(context, blow, type.ignores_shields, target, steps);
  }
  return result;
}

}  // namespace hindsight
