#include "service/engine/effects/death.h"

#include "service/engine/effects/attributes.h"
#include "service/engine/effects/effects.h"
#include "service/engine/effects/runs.h"
#include "service/engine/effects/thresholds.h"

namespace hindsight {
namespace {

constexpr size_t kMaxAssists = 8;
// The killer too.
constexpr size_t kMaxAttackers = kMaxAssists + 1;

using ActorIds = absl::InlinedVector<uint32_t, kMaxAttackers>;

ActorIds Assists(const Rules& rules, const Actor& victim, const Credit& killer, int64_t time_us) {
  ActorIds ids;
  for (const Attacker& attacker : victim.attackers) {
    const bool is_recent = time_us - attacker.time_us <= rules.damage.assist_window_us;
    if (is_recent && attacker.actor_id != killer.actor_id) ids.push_back(attacker.actor_id);
  }
  if (ids.size() > kMaxAssists) ids.erase(ids.begin(), ids.end() - kMaxAssists);
  return ids;
}

}  // namespace

void RememberAttacker(Actor& victim, const Credit& attacker, int64_t time_us) {
  const uint32_t attacker_id = attacker.actor_id;
  if (attacker_id == 0 || attacker_id == victim.id || AreAllies(attacker.team, victim)) return;
  victim.attackers.reserve(kMaxAttackers);
  std::erase_if(victim.attackers, [&](const Attacker& a) { return a.actor_id == attacker_id; });
  if (victim.attackers.size() >= kMaxAttackers) victim.attackers.erase(victim.attackers.begin());
  victim.attackers.push_back({attacker_id, time_us});
}

void Die(FrameContext& context, Actor& actor, const Credit& killer, absl::string_view weapon) {
  HINDSIGHT_ASSERT(actor.alive());
  // The dead do not regenerate, so what they have by now is fixed first.
  for (const Index vital : context.rules.vitals) {
    SetValue(context, actor, vital, vital == kHealth ? 0 : ValueNow(context, actor, vital));
  }
  actor.ended_us = context.clock.now_us;
  if (context.rules.fairness.trade_window_us > 0) actor.tags_at_death = actor.tags;
  actor.thresholds.clear();
  InterruptAll(context, actor);
  EndEffects(actor, [](const EffectState&) { return true; });
  Refresh(context, actor);

  context.results.AddDeath(actor, killer, weapon,
                           Assists(context.rules, actor, killer, context.event_us));
}

bool DieIfSpent(FrameContext& context, Actor& actor, const Credit& killer,
                absl::string_view weapon) {
  if (!actor.alive() || IsHeld(context, actor)) return false;
  if (!context.rules.thresholds.empty()) CrossThresholds(context, actor, killer);
  if (!ArchetypeOf(context.rules, actor).keeps_health) return false;
  if (ValueNow(context, actor, kHealth) > 0) return false;
  Die(context, actor, killer, weapon);
  return true;
}

bool DieIfDrained(FrameContext& context, Actor& actor, const Credit& killer,
                  absl::string_view effect) {
  if (!DieIfSpent(context, actor, killer, effect)) return false;
  const double health = actor.introduced ? actor.attributes[kHealth].reported
                                         : MaximumOf(context.rules, actor, kHealth);
  // A life that begins with no maximum has lost nothing.
  if (health <= 0) return true;
  v1::Damage& damage =
      context.results.AddDamage({killer, actor, v1::CAUSE_ATTRIBUTE, effect}, health);
  context.actors.NoteHurt(actor);
  damage.set_health_left(0);
  damage.set_fatal(true);
  return true;
}

}  // namespace hindsight
