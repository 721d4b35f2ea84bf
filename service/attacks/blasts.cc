#include "service/attacks/blasts.h"

#include "service/attacks/targets.h"
#include "service/effects/attack.h"
#include "service/rules/wire.h"

namespace hindsight {
namespace {

double ShareAt(const BlastRules& blast, double distance) {
  if (distance <= blast.inner_radius) return 1;
  return (blast.outer_radius - distance) / (blast.outer_radius - blast.inner_radius);
}

void AnnounceBlast(World& world, const Detonation& detonation, const WeaponRules& weapon,
                   double radius) {
  v1::CosmeticBatch::Detonation& cue = *world.cosmetics().add_detonations();
  cue.set_command_id(detonation.credit.command_id);
  cue.set_source_id(detonation.credit.actor_id);
  cue.set_cue(weapon.cue);
  cue.set_time_us(detonation.time_us);
  ToWire(detonation.center, cue.mutable_center());
  cue.set_radius(radius);
}

}  // namespace

void Detonate(World& world, const Detonation& detonation) {
  const WeaponRules& weapon = world.rules.weapon(detonation.weapon);
  const BlastRules blast = weapon.blast.value_or(BlastRules{});
  AnnounceBlast(world, detonation, weapon, blast.outer_radius);
  Blow blow = WeaponBlow(world.rules, detonation.weapon, v1::CAUSE_BLAST, detonation.credit,
                         detonation.damage_scale);
  blow.damage = blast.damage;
  blow.knockback = blast.knockback;
  Attack attack(world, blow);

  const Vec3& center = detonation.center;
  // Sight starts just off the wall that was struck, so that the wall hides only its far side.
  const Vec3 eye = center + detonation.normal * (4 * Hair(center));
  const TargetFilter filter{.ignored = detonation.ignored};
  for (const Slot slot : LivesNear(world, center, center, blast.outer_radius,
                                   std::min(detonation.time_us, world.clock_us),
                                   std::max(detonation.time_us, world.clock_us))) {
    Actor& target = world.state.actors[slot];
    // A player predicts their own movement, so a rocket jump is judged from where they are now.
    const int64_t time_us = target.id == blow.credit.actor_id ? world.clock_us : detonation.time_us;
    if (!target.alive() || !filter.Admits(target, time_us)) continue;
    const std::optional<PosedBody> pose = world.PoseAt(target, time_us);
    if (!pose) continue;
    const std::optional<NearestPart> nearest =
        NearestWithin(world, *pose, center, blast.outer_radius);
    if (!nearest || ShareAt(blast, nearest->distance) <= 0) continue;
    if (!AnyPartInSight(world, eye, target, *pose, detonation.time_us, filter)) continue;
    const Vec3 direction = UnitVector(nearest->point - center).value_or(world.rules.up);
    attack.Strike(target, {.pellet = detonation.pellet,
                           .hitbox = &world.HitboxOf(target, nearest->part),
                           .point = nearest->point,
                           .normal = -direction,
                           .direction = direction,
                           .distance = nearest->distance,
                           .seen_us = time_us,
                           .falloff = ShareAt(blast, nearest->distance)});
  }
  attack.Finish();
}

Objection Explode(Request& request) {
  const v1::Explode& explode = request.command.explode();
  const Rules& rules = request.world.rules;
  RETURN_IF_REFUSED(CheckPoint("center", explode.center()));
  Index weapon = kNone;
  RETURN_IF_REFUSED(
      FindName(rules.items.names, "weapon", explode.weapon(), v1::OUTCOME_UNKNOWN_WEAPON, weapon));
  if (rules.items[weapon].weapon() == nullptr || !rules.weapon(weapon).blast) {
    return Refuse(v1::OUTCOME_UNKNOWN_WEAPON, Quoted(explode.weapon()), " has no blast");
  }
  request.Rewind(nullptr, false);
  Detonate(request.world, {.weapon = weapon,
                           .credit = request.credit(),
                           .center = FromWire(explode.center()),
                           .time_us = request.rewind.used_us});
  return std::nullopt;
}

}  // namespace hindsight
