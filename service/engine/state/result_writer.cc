#include "service/engine/state/result_writer.h"

#include "service/engine/rules/wire.h"

namespace hindsight {

namespace {

template <typename Entry>
void SetAttribution(const Attribution& attribution, Entry& entry) {
  entry.set_command_id(attribution.credit.command_id);
  entry.set_source_id(attribution.credit.actor_id);
  entry.set_target_id(attribution.target.id);
  entry.set_target_life(attribution.target.life);
  if constexpr (!std::is_same_v<Entry, v1::Healing>) entry.set_cause(attribution.cause);
  entry.set_weapon(attribution.weapon.data(), attribution.weapon.size());
}

}  // namespace

v1::Verdict& ResultWriter::AddVerdict(uint64_t command_id) {
  v1::Verdict& verdict = *result_.add_verdicts();
  verdict.set_command_id(command_id);
  return verdict;
}

void ResultWriter::AddProblem(v1::Problem::Kind kind, uint32_t actor_id, std::string detail) {
  v1::Problem& problem = *result_.add_problems();
  problem.set_kind(kind);
  problem.set_actor_id(actor_id);
  problem.set_detail(std::move(detail));
}

v1::Hit& ResultWriter::AddHit(const Attribution& attribution) {
  v1::Hit& hit = *result_.add_hits();
  SetAttribution(attribution, hit);
  return hit;
}

v1::Damage& ResultWriter::AddDamage(const Attribution& attribution, double amount) {
  HINDSIGHT_ASSERT(amount > 0);
  v1::Damage& damage = *result_.add_damages();
  SetAttribution(attribution, damage);
  damage.set_amount(amount);
  return damage;
}

void ResultWriter::AddHealing(const Attribution& attribution, Index vital, double amount) {
  HINDSIGHT_ASSERT(amount > 0);
  v1::Healing& healing = *result_.add_heals();
  SetAttribution(attribution, healing);
  healing.set_vital(rules_.attributes.names[vital]);
  healing.set_amount(amount);
}

v1::ActorChange& ResultWriter::AddChange(const Actor& actor) {
  v1::ActorChange& change = *result_.add_changes();
  change.set_actor_id(actor.id);
  change.set_life(actor.life);
  return change;
}

void ResultWriter::AddPoolChange(Index pool, uint32_t left) {
  v1::PoolChange& change = *result_.add_pools();
  change.set_pool(rules_.pools.names[pool]);
  change.set_left(left);
}

ShotCue& ResultWriter::AddShot(const Credit& credit, const WeaponRules& weapon,
                               const Vec3& origin) {
  ShotCue& shot = *cosmetics().add_shots();
  shot.set_command_id(credit.command_id);
  shot.set_shooter_id(credit.actor_id);
  shot.set_cue(weapon.cue);
  ToWire(origin, shot.mutable_origin());
  return shot;
}

ShotCue& ResultWriter::AddImpacts(const Credit& credit, const WeaponRules& weapon,
                                  const Vec3& origin) {
  ShotCue& shot = AddShot(credit, weapon, origin);
  shot.set_impacts_only(true);
  return shot;
}

ShotCue& ResultWriter::ContinueShot(const Credit& credit, const WeaponRules& weapon,
                                    const Vec3& origin) {
  if (!cosmetics().shots().empty()) {
    ShotCue& last = *cosmetics().mutable_shots()->rbegin();
    const bool is_same = last.command_id() == credit.command_id &&
                         last.shooter_id() == credit.actor_id && last.cue() == weapon.cue;
    if (is_same) return last;
  }
  return AddImpacts(credit, weapon, origin);
}

FlightCue& ResultWriter::AddFlight(FlightCue::Kind kind, const Projectile& projectile,
                                   int64_t time_us, const Vec3& position) {
  FlightCue& cue = *cosmetics().add_flights();
  cue.set_kind(kind);
  cue.set_projectile_id(projectile.id);
  cue.set_owner_id(projectile.credit.actor_id);
  cue.set_cue(rules_.weapon(projectile.weapon).cue);
  cue.set_time_us(time_us);
  ToWire(position, cue.mutable_position());
  return cue;
}

void ResultWriter::AddDetonation(const Credit& credit, const WeaponRules& weapon, int64_t time_us,
                                 const Vec3& center, double radius) {
  v1::CosmeticBatch::Detonation& cue = *cosmetics().add_detonations();
  cue.set_command_id(credit.command_id);
  cue.set_source_id(credit.actor_id);
  cue.set_cue(weapon.cue);
  cue.set_time_us(time_us);
  ToWire(center, cue.mutable_center());
  cue.set_radius(radius);
}

void ResultWriter::AddAreaCue(const AreaState& area) {
  v1::CosmeticBatch::AreaCue& cue = *cosmetics().add_areas();
  cue.set_area_id(area.id);
  cue.set_owner_id(area.credit.actor_id);
  cue.set_cue(rules_.areas[area.area].cue);
  cue.set_time_us(area.is_over ? area.ends_us : area.start_us);
  ToWire(area.center, cue.mutable_center());
  cue.set_radius(rules_.areas[area.area].radius);
  cue.set_ends_us(area.ends_us);
  cue.set_ended(area.is_over);
}

void ResultWriter::AddActionCue(ActionCue::Phase phase, const Actor& actor, const ActionRun& run,
                                int64_t time_us, Index event_tag) {
  const MoveRules& move = rules_.moves[run.move];
  ActionCue& cue = *cosmetics().add_actions();
  cue.set_phase(phase);
  cue.set_command_id(run.command_id);
  cue.set_actor_id(actor.id);
  cue.set_action(rules_.actions.names[move.action]);
  cue.set_cue(move.cue);
  cue.set_combo_step(move.combo_step);
  if (event_tag != kNone) cue.set_event(rules_.tags.names()[event_tag]);
  cue.set_time_us(time_us);
}

void ResultWriter::AddReaction(const Actor& actor, const Credit& source, Index tag,
                               const Vec3& direction) {
  v1::CosmeticBatch::Reaction& cue = *cosmetics().add_reactions();
  cue.set_actor_id(actor.id);
  cue.set_source_id(source.actor_id);
  cue.set_tag(rules_.tags.names()[tag]);
  ToWire(direction, cue.mutable_direction());
}

void ResultWriter::AddDeath(const Actor& actor, const Credit& killer, absl::string_view weapon,
                            std::span<const uint32_t> assist_ids) {
  v1::CosmeticBatch::Death& death = *cosmetics().add_deaths();
  death.set_actor_id(actor.id);
  death.set_life(actor.life);
  death.set_killer_id(killer.actor_id);
  death.set_weapon(weapon.data(), weapon.size());
  death.mutable_assist_ids()->Add(assist_ids.begin(), assist_ids.end());
}

void AddFactor(v1::Hit& hit, absl::string_view name, double value, double damage_after) {
  v1::Hit::Factor& factor = *hit.add_factors();
  factor.set_name(name.data(), name.size());
  factor.set_value(value);
  factor.set_damage_after(damage_after);
}

void AddImpact(ShotCue& shot, const Vec3& point, const Vec3& normal, const std::string& surface,
               uint32_t actor_id) {
  v1::CosmeticBatch::Impact& impact = *shot.add_impacts();
  ToWire(point, impact.mutable_point());
  ToWire(normal, impact.mutable_normal());
  if (!surface.empty()) impact.set_surface(surface);
  impact.set_actor_id(actor_id);
}

}  // namespace hindsight
