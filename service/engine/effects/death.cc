#include "service/engine/effects/death.h"

#include "service/engine/effects/attributes.h"
#include "service/engine/effects/effects.h"
#include "service/engine/effects/runs.h"

namespace hindsight {

void RememberAttacker(const World& world, Actor& victim, uint32_t attacker_id) {
  // The killer and eight others.
  constexpr size_t kMostAttackers = 9;
  if (attacker_id == 0 || attacker_id == victim.id) return;
  victim.attackers.reserve(kMostAttackers);
  std::erase_if(victim.attackers, [&](const Attacker& a) { return a.actor_id == attacker_id; });
  if (victim.attackers.size() >= kMostAttackers) victim.attackers.erase(victim.attackers.begin());
  victim.attackers.push_back({attacker_id, world.clock_us});
}

void Die(World& world, Actor& actor, const Credit& killer, absl::string_view weapon) {
  constexpr int kMostAssists = 8;
  // The dead do not regenerate, so what they have by now is fixed first.
  for (const Index vital : world.rules.vitals) {
    SetValue(world, actor, vital, vital == kHealth ? 0 : ValueNow(world, actor, vital));
  }
  actor.ended_us = world.state.now_us;
  if (world.rules.fairness.trade_window_us > 0) actor.tags_at_death = actor.tags;
  InterruptAll(world, actor);
  EndEffects(actor, [](const EffectState&) { return true; });
  Refresh(world, actor);

  v1::CosmeticBatch::Death& death = *world.cosmetics().add_deaths();
  death.set_actor_id(actor.id);
  death.set_life(actor.life);
  death.set_killer_id(killer.actor_id);
  death.set_weapon(weapon.data(), weapon.size());
  auto& assists = *death.mutable_assist_ids();
  for (const Attacker& attacker : actor.attackers) {
    if (attacker.actor_id != killer.actor_id &&
        world.clock_us - attacker.time_us <= world.rules.damage.assist_window_us) {
      assists.Add(attacker.actor_id);
    }
  }
  if (assists.size() > kMostAssists) assists.erase(assists.begin(), assists.end() - kMostAssists);
}

bool DieIfSpent(World& world, Actor& actor, const Credit& killer, absl::string_view weapon) {
  if (!actor.alive() || !world.ArchetypeOf(actor).keeps_health) return false;
  if (ValueNow(world, actor, kHealth) > 0) return false;
  Die(world, actor, killer, weapon);
  return true;
}

bool DieIfDrained(World& world, Actor& actor, const Credit& killer, absl::string_view effect) {
  if (!DieIfSpent(world, actor, killer, effect)) return false;
  const double health = actor.introduced ? actor.attributes[kHealth].reported
                                         : MaximumOf(world.rules, actor, kHealth);
  // A life that begins with no maximum has lost nothing.
  if (health <= 0) return true;
  v1::Damage& damage = *world.result->add_damages();
  damage.set_command_id(killer.command_id);
  damage.set_source_id(killer.actor_id);
  damage.set_target_id(actor.id);
  damage.set_target_life(actor.life);
  damage.set_cause(v1::CAUSE_ATTRIBUTE);
  damage.set_weapon(effect.data(), effect.size());
  damage.set_amount(health);
  damage.set_health_left(0);
  damage.set_fatal(true);
  return true;
}

}  // namespace hindsight
