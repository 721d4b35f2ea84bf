#include "tools/inspector/findings.h"

namespace hindsight {
namespace {

// The latest life of that id. Null for none.
Victim* VictimWithId(std::vector<Victim>& victims, uint32_t id) {
  const auto found = std::find_if(victims.rbegin(), victims.rend(),
                                  [&](const Victim& victim) { return victim.id == id; });
  return found != victims.rend() ? &*found : nullptr;
}

}  // namespace

bool IsDirect(v1::Cause cause) {
  return cause == v1::CAUSE_HITSCAN || cause == v1::CAUSE_PROJECTILE || cause == v1::CAUSE_MELEE;
}

Victim::Importance Victim::importance() const {
  if (is_opponent() && fatal) return Importance::kKilledOpponent;
  if (is_opponent()) return damage() > 0 ? Importance::kHurtOpponent : Importance::kMetOpponent;
  if (is_obstacle) {
    return direct_hits > 0 || damage() > 0 ? Importance::kMetObstacle : Importance::kUnimportant;
  }
  if (relation == Relation::kSelf) return Importance::kUnimportant;
  if (damage() > 0 || healed > 0) return Importance::kChangedAlly;
  return direct_hits > 0 ? Importance::kMetAlly : Importance::kUnimportant;
}

void Findings::AddHit(const HitTrace& trace, int64_t now_us) {
  const Rules& rules = trace.view.scene().rules();
  const Actor& actor = trace.view.scene().actors()[trace.target];
  const v1::Hit& hit = *trace.hit;
  Victim* victim = VictimWithId(victims, actor.id);
  if (victim == nullptr || victim->serial != actor.serial) {
    victim =
        &victims.emplace_back(Victim{.slot = trace.target,
                                     .serial = actor.serial,
                                     .id = actor.id,
                                     .archetype = rules.archetypes.names[actor.archetype],
                                     .relation = RelationOf(trace.credit, actor),
                                     .is_obstacle = ArchetypeOf(rules, actor).obstacle,
                                     .hit = hit,
                                     .dead_for_us = std::max<int64_t>(now_us - actor.ended_us, 0),
                                     .has_left = actor.gone() && actor.gone_us == actor.ended_us});
  }
  const bool may_replace = IsDirect(hit.cause()) || victim->hit.damage() == 0;
  if (may_replace && hit.damage() > victim->hit.damage()) victim->hit = hit;
  if (IsDirect(hit.cause())) ++victim->direct_hits;
}

void Findings::AddDamage(const v1::Damage& damage) {
  Victim* victim = VictimWithId(victims, damage.target_id());
  if (victim == nullptr) return;
  if (damage.fatal()) victim->fatal = damage;
  if (IsDirect(damage.cause()) || damage.cause() == v1::CAUSE_BLAST) {
    victim->own_damage += damage.amount();
  } else {
    victim->later_damage += damage.amount();
    victim->later_name = damage.weapon();
  }
}

void Findings::AddHealing(const v1::Healing& healing) {
  if (Victim* victim = VictimWithId(victims, healing.target_id())) {
    victim->healed += healing.amount();
  }
}

const Victim* Findings::MainVictim() const {
  const auto main = std::ranges::max_element(victims, {}, [](const Victim& victim) {
    return std::pair(victim.importance(), victim.damage());
  });
  return main != victims.end() && main->importance() != Victim::Importance::kUnimportant ? &*main
                                                                                         : nullptr;
}

bool Findings::HasMetOpponent() const { return std::ranges::any_of(victims, &Victim::is_opponent); }

}  // namespace hindsight
