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

void Owe(const OutcomeRules& outcome, double amount, absl::InlinedVector<OwedOutcome, 1>& owed) {
  // The blow's own come before the common ones, and each list is in order of its rolls.
  const auto place = std::ranges::lower_bound(
      owed, outcome.roll_index, {}, [](const OwedOutcome& one) { return one.outcome->roll_index; });
  if (place != owed.end() && place->outcome == &outcome) {
    place->amount = std::clamp(place->amount + amount, -kMaxFigure, kMaxFigure);
  } else {
    owed.insert(place, {&outcome, amount});
  }
}

}  // namespace

v1::Hit& Attack::AddHit(const Actor& target, const Contact& contact) {
  v1::Hit& hit = context_.results.AddHit(AttributionOf(blow_, target));
  if (contact.hitbox == nullptr) return hit;
  hit.set_pellet(contact.pellet);
  hit.set_hitbox(contact.hitbox->name);
  ToWire(contact.point, hit.mutable_point());
  ToWire(contact.normal, hit.mutable_normal());
  hit.set_distance(contact.distance);
  if (ZoneOf(blow_, contact) != nullptr && !contact.hitbox->tags.empty()) {
    hit.set_zone(context_.rules.tags.names()[contact.hitbox->tags.front()]);
  }
  return hit;
}

HitResult Attack::Strike(Actor& target, const Contact& contact) {
  context_.budget.Charge(kHitCost);
  Victim& victim = VictimFor(target, contact);
  const Meeting meeting{context_, blow_, contact, target};
  const Meeting::Outcomes carried = meeting.CarriedOutcomes(victim.first_pellet);
  v1::Hit& hit = AddHit(target, contact);
  const HitResult result = ResolveDamage(context_, blow_, contact, carried, target, hit);
  hit.set_damage(result.damage);
  if (TraceObserver* observer = context_.results.observer()) {
    const View present(context_.scene, {context_.event_us, context_.event_us}, {});
    observer->OnHit({blow_.credit, victim.slot, &hit,
                     contact.view != nullptr ? contact.view->At(contact.seen_us) : present});
  }

  victim.last_hit = &hit;
  victim.damage += result.damage;
  victim.absorbed += result.absorbed;
  victim.shielded += result.shielded;
  victim.defender_effect = std::max(victim.defender_effect, result.defender_effect);
  double push = 0;
  for (const OutcomeRules* outcome : carried) {
    const bool is_push = outcome->kind == OutcomeRules::Kind::kPush;
    if (!(is_push || outcome->follows_hit()) || !meeting.LetsThrough(*outcome, result)) continue;
    const double amount = meeting.AmountOf(*outcome, result);
    if (is_push) {
      push += amount;
      ListOutcome(*outcome, amount, hit);
    } else {
      Owe(*outcome, amount, victim.owed);
    }
  }
  if (push != 0 && contact.direction != Vec3{}) {
    ToWire(contact.direction * push, hit.mutable_knockback());
    victim.knockback = victim.knockback + contact.direction * push;
  }
  return result;
}

Attack::Victim& Attack::VictimFor(const Actor& target, const Contact& contact) {
  const Slot slot = context_.actors.SlotOf(target);
  // A blast or an area meets each actor once, and may meet thousands.
  if (KindOfHit(blow_, contact) == HitKind::kDirect) {
    for (Victim& known : victims_) {
      if (known.slot == slot) return known;
    }
  }
  Victim& victim = victims_.emplace_back();
  victim.slot = slot;
  victim.direction = contact.direction;
  victim.first_pellet = contact.pellet;
  victim.seen_us = contact.view != nullptr ? contact.seen_us : context_.event_us;
  return victim;
}

void Attack::Finish() {
  for (const Victim& victim : victims_) {
    Actor& target = context_.actors[victim.slot];
    const bool was_alive = target.alive();
    if (was_alive && victim.damage + victim.absorbed > 0) Land(target, victim);
    const bool was_killed = was_alive && !target.alive();
    ApplyEffectIfAllowed(context_, target, victim.defender_effect, blow_.credit);
    for (const OwedOutcome& owed : victim.owed) {
      if (owed.outcome->when.kills && !was_killed) continue;
      Deliver(context_, {blow_, target, *victim.last_hit, victim.direction, victim.seen_us}, owed);
    }
  }
  victims_.clear();
}

void Attack::Land(Actor& target, const Victim& victim) {
  RememberAttacker(target, blow_.credit, context_.event_us);
  if (victim.damage > 0) Hurt(target, victim);
  // A burn that staggered on every tick would be a stun, and a reaction that burned would loop.
  const bool is_tick = blow_.cause == v1::CAUSE_EFFECT || blow_.cause == v1::CAUSE_AREA;
  if (target.alive() && !is_tick) React(target, victim);
}

void Attack::Hurt(Actor& target, const Victim& victim) {
  v1::Damage& damage = context_.results.AddDamage(AttributionOf(blow_, target), victim.damage);
  context_.actors.NoteHurt(target);
  damage.set_shielded(victim.shielded);
  if (victim.knockback != Vec3{}) ToWire(victim.knockback, damage.mutable_knockback());
  if (blow_.damage_type != kNone) {
    damage.set_damage_type(context_.rules.damage_types.names[blow_.damage_type]);
  }
  if (ArchetypeOf(context_.rules, target).keeps_health) {
    const double loss = std::max(victim.damage - victim.shielded, 0.0);
    SetValue(context_, target, kHealth, ValueNow(context_, target, kHealth) - loss);
    const bool is_fatal = DieIfSpent(context_, target, blow_.credit, blow_.name);
    damage.set_health_left(ValueNow(context_, target, kHealth));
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

void DealPlainDamage(FrameContext& context, Actor& target, const Credit& credit, v1::Cause cause,
                     absl::string_view name, double damage, Index damage_type) {
  const Source source = SourceOf(context.rules, context.actors.Find(credit), context.event_us);
  Attack attack(context, {.credit = credit,
                          .source = source,
                          .cause = cause,
                          .name = name,
                          .damage = damage,
                          .damage_type = damage_type});
  attack.Strike(target, {});
  attack.Finish();
}

}  // namespace hindsight
