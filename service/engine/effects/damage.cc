#include "service/engine/effects/damage.h"

#include "absl/container/inlined_vector.h"
#include "service/engine/effects/attributes.h"
#include "service/engine/effects/defenses.h"
#include "service/engine/effects/effects.h"
#include "service/engine/state/inventory.h"
#include "service/engine/state/tag_checks.h"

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
  bool is_protected() const { return is_protected_; }

  void Scale(absl::string_view name, double factor) {
    if (factor != 1) Note(name, factor, damage_ * factor);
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

 private:
  void Note(absl::string_view name, double value, double after) {
    damage_ = after > 0 ? std::min(after, kMaxFigure) : 0;
    v1::Hit::Factor& factor = *hit_.add_factors();
    factor.set_name(name.data(), name.size());
    factor.set_value(value);
    factor.set_damage_after(damage_);
  }

  v1::Hit& hit_;
  double damage_ = 0;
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
      Refresh(context, target);
    } else {
      item.durability = left;
      MarkItemChanged(context.actors, target, item);
    }
  }
}

}  // namespace

HitOutcome ResolveDamage(FrameContext& context, const Blow& blow, const Contact& contact,
                         Actor& target, v1::Hit& hit) {
  const Rules& rules = context.rules;
  const DamageRules& common = rules.damage;
  const Actor* source = context.actors.Find(blow.credit);
  // A blast strikes the whole body, and no one hitbox.
  const HitboxRules* hitbox = blow.cause == v1::CAUSE_BLAST ? nullptr : contact.hitbox;
  const bool is_attack = blow.weapon != nullptr;
  const auto rolls_under = [&](Purpose purpose, const Actor* actor, Index chance) {
    if (!is_attack || actor == nullptr || chance == kNone) return false;
    const Dice dice{context.config.seed, blow.credit.actor_id, blow.credit.roll_key};
    const uint64_t index = Hasher().Add(blow.cause, contact.pellet, target.id).value();
    return dice.Roll(purpose, index) < ValueNow(context, *actor, chance);
  };
  DamageSteps steps(hit, blow.damage);
  const auto turned_aside = [&](absl::string_view reason) {
    steps.Scale(reason, 0);
    return HitOutcome{.connected = false};
  };

  // First, how hard it arrives.
  steps.Scale("damage_scale", blow.damage_scale);
  steps.Scale("falloff", contact.falloff);
  steps.Scale("penetration", contact.penetration_scale);
  if (hitbox != nullptr) {
    steps.ProtectByTags(rules.tags, blow.weapon->tag_multipliers, hitbox->tags);
  }
  if (source != nullptr) {
    const std::span<const Index> tags = TagsOf(context.rules, *source, context.clock.now_us);
    steps.ScaleByTags(rules.tags, common.source_tag_multipliers, tags);
    if (is_attack) steps.ScaleByTags(rules.tags, blow.weapon->source_tag_multipliers, tags);
  }
  if (rolls_under(Purpose::kCritical, source, common.critical_chance)) {
    steps.Scale("critical", common.critical_multiplier);
  }

  // Then whether it counts at all. This comes before every cost to the target, so that an ally's
  // stray shot wears no armour and drains no guard.
  if (!target.alive()) return turned_aside("life_ended");
  if (target.id != blow.credit.actor_id && AreAllies(blow.credit.team, target)) {
    if (rules.source.friendly_fire() == 0) return turned_aside("friendly_fire");
    steps.Scale("friendly_fire", rules.source.friendly_fire());
  }
  const DamageTypeRules type =
      blow.damage_type != kNone ? rules.damage_types[blow.damage_type] : DamageTypeRules{};
  if (type.tag != kNone && IsImmune(rules, target, {&type.tag, 1})) return turned_aside("immune");

  // Then what the player did about it. A guard pays for the blow as it arrives, whatever armour is
  // behind it.
  HitOutcome outcome;
  if (is_attack && !target.runs.empty()) {
    const Defense defense = Defend(context, blow, contact, target, steps.damage(), outcome);
    steps.Scale(defense.name, defense.damage_scale);
    if (!outcome.connected) return outcome;
    outcome.connected = defense.damage_scale > 0;
  }

  // Then what the target is. Shares come before the flat defence, so that it is worth the same
  // against every type, and armour wears only by what would really have hurt.
  steps.ProtectByTags(rules.tags, common.target_tag_multipliers, target.tags);
  if (is_attack) steps.ProtectByTags(rules.tags, blow.weapon->target_tag_multipliers, target.tags);
  if (rolls_under(Purpose::kBlock, &target, common.block_chance)) {
    steps.Protect("block", common.block_multiplier);
  }
  if (type.resistance != kNone) {
    steps.Protect("resistance", std::max(1 - ValueNow(context, target, type.resistance), 0.0));
  }
  if (is_attack && common.defense != kNone && steps.damage() > 0) {
    steps.Subtract("defense", ValueNow(context, target, common.defense));
  }
  if (!type.ignores_armor && !rules.source.armors().empty()) {
    const double before_armor = steps.damage();
    WearArmor(context, blow, hitbox, target, steps);
    outcome.absorbed = before_armor - steps.damage();
  }

  steps.Round(rules.source.rounding());
  outcome.damage = steps.damage();
  outcome.is_protected = steps.is_protected();
  return outcome;
}

}  // namespace hindsight
