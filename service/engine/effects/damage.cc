#include "service/engine/effects/damage.h"

#include "absl/container/inlined_vector.h"
#include "service/engine/effects/attributes.h"
#include "service/engine/effects/defenses.h"
#include "service/engine/effects/effects.h"
#include "service/engine/state/inventory.h"

namespace hindsight {
namespace {

double Rounded(double value, v1::Rounding rounding) {
  constexpr double kForgiven = 1e-6;
  switch (rounding) {
    case v1::ROUNDING_FLOOR:
      return std::floor(value + kForgiven);
    case v1::ROUNDING_NEAREST:
      return std::floor(value + 0.5 + kForgiven);
    case v1::ROUNDING_CEIL:
      return std::max(std::ceil(value - kForgiven), 0.0) + 0.0;
    default:
      return value;
  }
}

// A running figure that writes down each change to it.
class Tally {
 public:
  Tally(v1::Hit& hit, double base) : hit_(hit) { Note("base", base, base); }

  double damage() const { return damage_; }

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
};

bool Covers(const Rules& rules, const ArmorRules& armor, const HitboxRules* zone) {
  if (zone == nullptr) return armor.covers_zoneless;
  return armor.covers.empty() || rules.tags.FirstHeld(zone->tags, armor.covers) != kNone;
}

// In the order of their definitions, whichever rows name them.
absl::InlinedVector<ItemState*, 8> ArmorOver(const Rules& rules, Actor& actor,
                                             const HitboxRules* zone) {
  absl::InlinedVector<ItemState*, 8> pieces;
  for (ItemState& item : actor.items) {
    const ArmorRules* armor = rules.items[item.item].armor();
    if (armor != nullptr && item.count > 0 && Covers(rules, *armor, zone)) pieces.push_back(&item);
  }
  const auto order = [&](const ItemState* piece) {
    return std::pair(rules.items[piece->item].armor()->layer, piece->item);
  };
  std::sort(pieces.begin(), pieces.end(),
            [&](const ItemState* a, const ItemState* b) { return order(a) < order(b); });
  return pieces;
}

void WearArmor(World& world, const Blow& blow, const HitboxRules* zone, Actor& target,
               Tally& tally) {
  for (ItemState* piece : ArmorOver(world.rules, target, zone)) {
    ItemState& item = *piece;
    const ArmorRules* armor = world.rules.items[item.item].armor();
    const double share =
        armor->absorb * (1 - (blow.weapon != nullptr ? blow.weapon->armor_penetration : 0));
    const double points =
        armor->vital != kNone ? ValueNow(world, target, armor->vital) : item.durability;
    double absorbed =
        std::min(Rounded(tally.damage() * share, armor->absorb_rounding), tally.damage());
    if (armor->wear > 0) absorbed = std::min(absorbed, points / armor->wear);
    tally.Subtract(world.rules.items.names[item.item], absorbed);

    const double left =
        std::max(points - Rounded(absorbed * armor->wear, armor->wear_rounding), 0.0);
    if (left == points) continue;
    if (armor->vital != kNone) {
      SetValue(world, target, armor->vital, left);
      Refresh(world, target);
    } else {
      item.durability = left;
      MarkChanged(world, target, item);
    }
  }
}

}  // namespace

Landing ResolveDamage(World& world, const Blow& blow, const Contact& contact, Actor& target,
                      v1::Hit& hit) {
  const Rules& rules = world.rules;
  const DamageRules& common = rules.damage;
  const Actor* source = world.Find(blow.credit);
  const HitboxRules* zone = blow.cause == v1::CAUSE_BLAST ? nullptr : contact.hitbox;
  const bool is_attack = blow.weapon != nullptr;
  const auto happens = [&](Purpose purpose, const Actor* actor, Index chance) {
    if (!is_attack || actor == nullptr || chance == kNone) return false;
    const Dice dice{world.config.seed, blow.credit.actor_id, blow.credit.roll_key};
    const uint64_t index = Hasher().Add(blow.cause, contact.pellet, target.id).value();
    return dice.Roll(purpose, index) < ValueNow(world, *actor, chance);
  };
  Tally tally(hit, blow.damage);
  const auto turned_aside = [&](absl::string_view reason) {
    tally.Scale(reason, 0);
    return Landing{.connected = false};
  };

  // First, how hard it arrives.
  tally.Scale("damage_scale", blow.damage_scale);
  tally.Scale("falloff", contact.falloff);
  tally.Scale("penetration", contact.penetration_scale);
  if (zone != nullptr) tally.ScaleByTags(rules.tags, blow.weapon->tag_multipliers, zone->tags);
  if (source != nullptr) {
    const std::span<const Index> tags = world.TagsOf(*source);
    tally.ScaleByTags(rules.tags, common.source_tag_multipliers, tags);
    if (is_attack) tally.ScaleByTags(rules.tags, blow.weapon->source_tag_multipliers, tags);
  }
  if (happens(Purpose::kCritical, source, common.critical_chance)) {
    tally.Scale("critical", common.critical_multiplier);
  }

  // Then whether it counts at all. This comes before every cost to the target, so that an ally's
  // stray shot wears no armour and drains no guard.
  if (!target.alive()) return turned_aside("life_ended");
  if (target.id != blow.credit.actor_id && AreAllies(blow.credit.team, target)) {
    if (rules.source.friendly_fire() == 0) return turned_aside("friendly_fire");
    tally.Scale("friendly_fire", rules.source.friendly_fire());
  }
  const DamageTypeRules type =
      blow.damage_type != kNone ? rules.damage_types[blow.damage_type] : DamageTypeRules{};
  if (type.tag != kNone && IsImmune(rules, target, {&type.tag, 1})) return turned_aside("immune");

  // Then what the player did about it. A guard pays for the blow as it arrives, whatever armour is
  // behind it.
  Landing landing;
  if (is_attack && !target.runs.empty()) {
    const Defense defense = Defend(world, blow, contact, target, tally.damage(), landing);
    if (!landing.connected) tally.Scale(defense.name, 0);
    if (!landing.connected) return landing;
    tally.Scale(defense.name, defense.damage_scale);
    landing.connected = defense.damage_scale > 0;
  }

  // Then what the target is. Shares come before the flat defence, so that it is worth the same
  // against every type, and armour wears only by what would really have hurt.
  tally.ScaleByTags(rules.tags, common.target_tag_multipliers, target.tags);
  if (is_attack) tally.ScaleByTags(rules.tags, blow.weapon->target_tag_multipliers, target.tags);
  if (happens(Purpose::kBlock, &target, common.block_chance)) {
    tally.Scale("block", common.block_multiplier);
  }
  if (type.resistance != kNone) {
    tally.Scale("resistance", std::max(1 - ValueNow(world, target, type.resistance), 0.0));
  }
  if (is_attack && common.defense != kNone && tally.damage() > 0) {
    tally.Subtract("defense", ValueNow(world, target, common.defense));
  }
  if (!type.ignores_armor && !rules.source.armors().empty())
    WearArmor(world, blow, zone, target, tally);

  tally.Round(rules.source.rounding());
  landing.damage = tally.damage();
  return landing;
}

}  // namespace hindsight
