#include "service/engine/effects/attack.h"

#include "service/engine/effects/attributes.h"
#include "service/engine/effects/death.h"
#include "service/engine/effects/effects.h"
#include "service/engine/effects/runs.h"
#include "service/engine/rules/wire.h"

namespace hindsight {
namespace {

Attribution AttributionOf(const Blow& blow, const Actor& target) {
  return {blow.credit, target, blow.cause, blow.name};
}

void InterruptChannels(FrameContext& context, Actor& actor) {
  bool any = false;
  for (ActionRun& run : actor.runs) {
    if (!run.running || !ActionOf(context.rules, run).channelled) continue;
    EndRun(context, actor, run, RunEnding::kInterrupted);
    any = true;
  }
  if (any) Refresh(context, actor);
}

}  // namespace

Blow WeaponBlow(const Rules& rules, Index weapon, v1::Cause cause, const Credit& credit,
                double damage_scale) {
  const WeaponRules& given = rules.weapon(weapon);
  return {.credit = credit,
          .cause = cause,
          .name = rules.items.names[weapon],
          .weapon = &given,
          .damage = given.damage,
          .damage_type = given.damage_type,
          .damage_scale = damage_scale,
          .knockback = given.knockback};
}

HitOutcome Attack::Strike(Actor& target, const Contact& contact) {
  context_.budget.Charge(kHitCost);
  v1::Hit& hit = context_.results.AddHit(AttributionOf(blow_, target));
  if (contact.hitbox != nullptr) {
    hit.set_pellet(contact.pellet);
    hit.set_hitbox(contact.hitbox->name);
    ToWire(contact.point, hit.mutable_point());
    ToWire(contact.normal, hit.mutable_normal());
    hit.set_distance(contact.distance);
    if (blow_.cause != v1::CAUSE_BLAST && !contact.hitbox->tags.empty()) {
      hit.set_zone(context_.rules.tags.names()[contact.hitbox->tags.front()]);
    }
  }
  const HitOutcome outcome = ResolveDamage(context_, blow_, contact, target, hit);
  hit.set_damage(outcome.damage);

  Victim& victim = VictimFor(target, contact);
  victim.damage += outcome.damage;
  victim.absorbed += outcome.absorbed;
  victim.takes_effects |= outcome.connected && !outcome.is_protected;
  victim.defender_effect = std::max(victim.defender_effect, outcome.defender_effect);
  if (outcome.connected && blow_.knockback > 0) {
    const double strength =
        blow_.knockback * (blow_.cause == v1::CAUSE_BLAST ? contact.falloff : 1);
    const Vec3 push = contact.direction * strength;
    ToWire(push, hit.mutable_knockback());
    victim.knockback = victim.knockback + push;
  }
  return outcome;
}

Attack::Victim& Attack::VictimFor(const Actor& target, const Contact& contact) {
  const Slot slot = context_.actors.SlotOf(target);
  // A blast meets each actor once, and may meet thousands.
  if (blow_.cause != v1::CAUSE_BLAST) {
    for (Victim& known : victims_) {
      if (known.slot == slot) return known;
    }
  }
  return victims_.emplace_back(
      Victim{.slot = slot, .direction = contact.direction, .first_pellet = contact.pellet});
}

void Attack::Finish() {
  for (const Victim& victim : victims_) {
    Actor& target = context_.actors[victim.slot];
    if (target.alive() && victim.damage + victim.absorbed > 0) Land(target, victim);
    ApplyEffectIfAllowed(context_, target, victim.defender_effect, blow_.credit);
    if (victim.takes_effects && blow_.weapon != nullptr) ApplyOnHitEffects(target, victim);
  }
  victims_.clear();
}

void Attack::Land(Actor& target, const Victim& victim) {
  RememberAttacker(target, blow_.credit, context_.event_us);
  if (victim.damage > 0) Hurt(target, victim);
  // A burn that staggered on every tick would be a stun, and a reaction that burned would loop.
  if (target.alive() && blow_.cause != v1::CAUSE_EFFECT) React(target, victim);
}

void Attack::Hurt(Actor& target, const Victim& victim) {
  v1::Damage& damage = context_.results.AddDamage(AttributionOf(blow_, target), victim.damage);
  context_.actors.NoteHurt(target);
  if (victim.knockback != Vec3{}) ToWire(victim.knockback, damage.mutable_knockback());
  if (blow_.damage_type != kNone) {
    damage.set_damage_type(context_.rules.damage_types.names[blow_.damage_type]);
  }
  if (ArchetypeOf(context_.rules, target).keeps_health) {
    SetValue(context_, target, kHealth, ValueNow(context_, target, kHealth) - victim.damage);
    damage.set_health_left(ValueNow(context_, target, kHealth));
    const bool is_fatal = DieIfSpent(context_, target, blow_.credit, blow_.name);
    damage.set_fatal(is_fatal);
    if (is_fatal) return;
  }
  InterruptChannels(context_, target);
}

void Attack::React(Actor& target, const Victim& victim) {
  for (const HitReactionRules& reaction : context_.rules.damage.hit_reactions) {
    if (victim.damage + victim.absorbed < reaction.min_damage) continue;
    if (reaction.damage_type != kNone && reaction.damage_type != blow_.damage_type) continue;
    context_.results.AddReaction(target, blow_.credit, reaction.tag, victim.direction);
    for (const Index effect : reaction.effects) {
      ApplyEffectIfAllowed(context_, target, effect, blow_.credit);
    }
    return;
  }
}

void Attack::ApplyOnHitEffects(Actor& target, const Victim& victim) {
  const Dice dice{context_.config.seed, blow_.credit.actor_id, blow_.credit.roll_key};
  for (size_t i = 0; i < blow_.weapon->on_hit.size(); ++i) {
    const auto& [effect, chance] = blow_.weapon->on_hit[i];
    const uint64_t index = Hasher().Add(blow_.cause, victim.first_pellet, target.id, i).value();
    if (dice.Roll(Purpose::kOnHit, index) < chance) {
      ApplyEffectIfAllowed(context_, target, effect, blow_.credit);
    }
  }
}

}  // namespace hindsight
