#include "service/engine/attacks/blasts.h"

#include "service/engine/attacks/targets.h"
#include "service/engine/effects/attack.h"
#include "service/engine/rules/wire.h"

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

// Sight starts just off what was struck, so that it hides only its far side.
Vec3 SightOrigin(const World& world, const Detonation& detonation) {
  const PelletStop& impact = detonation.impact;
  const double gap = 4 * Hair(detonation.center);
  Vec3 eye = detonation.center + impact.normal * gap;
  if (impact.normal == Vec3{} && world.config.level) {
    // The game put it on a triangle, and did not say from which side. A sheet with two has no
    // front.
    if (const std::optional<Vec3> front = world.config.level->FrontAt(eye, gap))
      return eye + (Length(*front) > 1e-3 ? *front / Length(*front) : world.rules.up) * (2 * gap);
  }
  if (!impact.body) return eye;
  const Actor& struck = world.state.actors[impact.body->slot];
  const std::optional<PosedBody> pose = world.PoseAt(struck, detonation.time_us);
  if (!pose || !world.ArchetypeOf(struck).obstacle) return eye;
  // It can be inside: time is in whole microseconds, and priority can choose a part within another.
  constexpr int kMostLayers = 4;
  const double far = 2 * pose->reach();
  for (int layer = 0; layer < kMostLayers; ++layer) {
    const std::optional<NearestPart> nearest = pose->NearestTo(eye);
    if (!nearest || nearest->distance > gap / 2) break;
    const Ray back{eye + impact.normal * far, -impact.normal};
    const std::optional<RayHit> surface = Cast(back, 0, pose->PartInWorld(nearest->part));
    if (!surface || surface->distance > far + gap) break;
    eye = back.At(surface->distance - gap);
  }
  return eye;
}

bool WentOffOn(const Detonation& detonation, Slot victim) {
  return detonation.impact.body && detonation.impact.body->slot == victim;
}

// From the centre, unless that is on the victim, where the way from it would be only rounding.
Vec3 DirectionTo(const World& world, const Detonation& detonation, Slot victim,
                 const NearestPart& nearest) {
  if (nearest.distance > Hair(detonation.center)) {
    return RayThrough(detonation.center, nearest.point).direction;
  }
  return WentOffOn(detonation, victim) ? -detonation.impact.normal : world.rules.up;
}

// Towards where a guard must face. A guard that stops a rocket stops its blast too.
Vec3 BearingFrom(const Detonation& detonation, Slot victim, const PosedBody& pose) {
  return WentOffOn(detonation, victim) ? -detonation.impact.direction
                                       : detonation.center - pose.root().position;
}

// The ids, in order, of the obstacles around a point that have died or left, such as the barrel
// that is exploding. A life lasts through the moment that ends it, and would smother the blast.
std::vector<uint32_t> WrecksAround(World& world, const Vec3& point, int64_t time_us) {
  std::vector<uint32_t> ids;
  if (world.obstacle_count == 0) return ids;
  // Enough for a root on its bottom face, after a game's rounding to floats.
  const double touching = 1e-3 * world.rules.units_per_meter;
  for (const Slot slot : LivesNear(world, point, point, touching, time_us, time_us)) {
    const Actor& actor = world.state.actors[slot];
    if (actor.alive() || actor.ended_us < time_us || !world.ArchetypeOf(actor).obstacle) continue;
    const std::optional<PosedBody> pose = world.PoseAt(actor, time_us);
    if (pose && NearestWithin(world, *pose, point, touching)) ids.push_back(actor.id);
  }
  return ids;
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
  const Vec3 eye = SightOrigin(world, detonation);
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
    const Vec3 direction = DirectionTo(world, detonation, slot, *nearest);
    attack.Strike(target,
                  {.pellet = detonation.pellet,
                   .hitbox = &world.HitboxOf(target, nearest->part),
                   .point = nearest->point,
                   .normal = -direction,
                   .direction = direction,
                   .distance = nearest->distance,
                   .seen_us = time_us,
                   .falloff = ShareAt(blast, nearest->distance),
                   .bearing = BearingFrom(detonation, slot, *pose),
                   .guarded_by = WentOffOn(detonation, slot) ? detonation.impact.guarded_by : 0});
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
  Detonation detonation{.weapon = weapon,
                        .credit = request.credit(),
                        .center = FromWire(explode.center()),
                        .time_us = request.rewind.used_us};
  if (explode.has_team()) detonation.credit.team = explode.team();
  const std::vector<uint32_t> wrecks =
      WrecksAround(request.world, detonation.center, detonation.time_us);
  detonation.ignored = wrecks;
  Detonate(request.world, detonation);
  return std::nullopt;
}

}  // namespace hindsight
