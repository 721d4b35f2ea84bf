#include "service/engine/effects/attack.h"

#include "service/engine/effects/attributes.h"
#include "service/engine/effects/death.h"
#include "service/engine/effects/effects.h"
#include "service/engine/effects/runs.h"
#include "service/engine/rules/wire.h"

namespace hindsight {
namespace {

// A hit is a few hundred bytes of result, so it counts for more than a step.
constexpr uint64_t kWorkPerHit = 16;

// Hit and Damage begin with the same fields.
void Attribute(const Blow& blow, const Actor& target, auto& record) {
  record.set_command_id(blow.credit.command_id);
  record.set_source_id(blow.credit.actor_id);
  record.set_target_id(target.id);
  record.set_target_life(target.life);
  record.set_cause(blow.cause);
  if (blow.name != nullptr) record.set_weapon(*blow.name);
}

void InterruptChannels(World& world, Actor& actor) {
  bool any = false;
  for (ActionRun& run : actor.runs) {
    if (!run.running || !ActionOf(world.rules, run).channelled) continue;
    EndRun(world, actor, run, RunEnding::kInterrupted);
    any = true;
  }
  if (any) Refresh(world, actor);
}

}  // namespace

Blow WeaponBlow(const Rules& rules, Index weapon, v1::Cause cause, const Credit& credit,
                double damage_scale) {
  const WeaponRules& given = rules.weapon(weapon);
  return {.credit = credit,
          .cause = cause,
          .name = &rules.items.names[weapon],
          .weapon = &given,
          .damage = given.damage,
          .damage_type = given.damage_type,
          .damage_scale = damage_scale,
          .knockback = given.knockback};
}

Landing Attack::Strike(Actor& target, const Contact& contact) {
  world_.Spend(kWorkPerHit);
  v1::Hit& hit = *world_.result->add_hits();
  Attribute(blow_, target, hit);
  if (contact.hitbox != nullptr) {
    hit.set_pellet(contact.pellet);
    hit.set_hitbox(contact.hitbox->name);
    ToWire(contact.point, hit.mutable_point());
    ToWire(contact.normal, hit.mutable_normal());
    hit.set_distance(contact.distance);
    if (blow_.cause != v1::CAUSE_BLAST && !contact.hitbox->tags.empty()) {
      hit.set_zone(world_.rules.tags.names()[contact.hitbox->tags.front()]);
    }
  }
  const Landing landing = ResolveDamage(world_, blow_, contact, target, hit);
  hit.set_damage(landing.damage);

  // A blast meets each actor once, and may meet thousands.
  const Slot slot = world_.SlotOf(target);
  auto* victim = blow_.cause == v1::CAUSE_BLAST
                     ? victims_.end()
                     : std::find_if(victims_.begin(), victims_.end(),
                                    [&](const Victim& known) { return known.slot == slot; });
  if (victim == victims_.end()) {
    victim = &victims_.emplace_back(
        Victim{.slot = slot, .direction = contact.direction, .first_pellet = contact.pellet});
  }
  victim->total.damage += landing.damage;
  victim->total.connected |= landing.connected;
  victim->total.defender_effect = std::max(victim->total.defender_effect, landing.defender_effect);
  if (landing.connected && blow_.knockback > 0) {
    const double push = blow_.knockback * (blow_.cause == v1::CAUSE_BLAST ? contact.falloff : 1);
    victim->knockback = victim->knockback + contact.direction * push;
  }
  return landing;
}

void Attack::Finish() {
  for (const Victim& victim : victims_) {
    Actor& target = world_.state.actors[victim.slot];
    if (target.alive() && victim.total.damage > 0) Hurt(target, victim);
    ApplyEffectIfAllowed(world_, target, victim.total.defender_effect, blow_.credit);
    if (victim.total.connected && blow_.weapon != nullptr) ApplyOnHitEffects(target, victim);
  }
  victims_.clear();
}

void Attack::Hurt(Actor& target, const Victim& victim) {
  v1::Damage& damage = *world_.result->add_damages();
  Attribute(blow_, target, damage);
  damage.set_amount(victim.total.damage);
  if (victim.knockback != Vec3{}) ToWire(victim.knockback, damage.mutable_knockback());
  if (blow_.damage_type != kNone) {
    damage.set_damage_type(world_.rules.damage_types.names[blow_.damage_type]);
  }
  RememberAttacker(world_, target, blow_.credit.actor_id);
  if (world_.ArchetypeOf(target).keeps_health) {
    SetValue(world_, target, kHealth, ValueNow(world_, target, kHealth) - victim.total.damage);
    damage.set_health_left(ValueNow(world_, target, kHealth));
    damage.set_fatal(DieIfSpent(world_, target, blow_.credit, damage.weapon()));
    if (damage.fatal()) return;
  }
  InterruptChannels(world_, target);
  // A burn that staggered on every tick would be a stun, and a reaction that burned would loop.
  if (blow_.cause != v1::CAUSE_EFFECT) React(target, victim);
}

void Attack::React(Actor& target, const Victim& victim) {
  for (const HitReactionRules& reaction : world_.rules.damage.hit_reactions) {
    if (victim.total.damage < reaction.min_damage) continue;
    if (reaction.damage_type != kNone && reaction.damage_type != blow_.damage_type) continue;
    v1::CosmeticBatch::Reaction& cue = *world_.cosmetics().add_reactions();
    cue.set_actor_id(target.id);
    cue.set_source_id(blow_.credit.actor_id);
    cue.set_tag(world_.rules.tags.names()[reaction.tag]);
    ToWire(victim.direction, cue.mutable_direction());
    for (const Index effect : reaction.effects) {
      ApplyEffectIfAllowed(world_, target, effect, blow_.credit);
    }
    return;
  }
}

void Attack::ApplyOnHitEffects(Actor& target, const Victim& victim) {
  const Dice dice{world_.config.seed, blow_.credit.actor_id, blow_.credit.roll_key};
  for (size_t i = 0; i < blow_.weapon->on_hit.size(); ++i) {
    const auto& [effect, chance] = blow_.weapon->on_hit[i];
    const uint64_t index = Hasher().Add(blow_.cause, victim.first_pellet, target.id, i).value();
    if (dice.Roll(Purpose::kOnHit, index) < chance) {
      ApplyEffectIfAllowed(world_, target, effect, blow_.credit);
    }
  }
}

}  // namespace hindsight
