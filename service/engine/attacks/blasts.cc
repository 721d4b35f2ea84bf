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

// Sight starts just off what was struck, so that it hides only its far side.
Vec3 SightOrigin(const Scene& scene, const Detonation& detonation) {
  const PelletStop& impact = detonation.impact;
  const double gap = 4 * Epsilon(detonation.center);
  Vec3 eye = detonation.center + impact.normal * gap;
  if (impact.normal == Vec3{} && scene.level() != nullptr) {
    // The game put it on a triangle, and did not say from which side. A sheet with two has no
    // front.
    if (const std::optional<Vec3> front = scene.level()->FrontAt(eye, gap)) {
      constexpr double kCancelledOut = 1e-3;
      const Vec3 side = Length(*front) > kCancelledOut ? *front / Length(*front) : scene.rules().up;
      return eye + side * (2 * gap);
    }
  }
  if (!impact.body) return eye;
  const Actor& struck = scene.actors()[impact.body->slot];
  const std::optional<PosedBody> pose = scene.PoseAt(struck, detonation.time_us);
  if (!pose || !ArchetypeOf(scene.rules(), struck).obstacle) return eye;
  // It can be inside: time is in whole microseconds, and priority can choose a hitbox within
  // another.
  constexpr int kMaxLayers = 4;
  const double far = 2 * pose->reach();
  for (int layer = 0; layer < kMaxLayers; ++layer) {
    const std::optional<NearestHitbox> nearest = pose->NearestTo(eye);
    if (!nearest || nearest->distance > gap / 2) break;
    const Ray back{eye + impact.normal * far, -impact.normal};
    const std::optional<RayHit> surface = Cast(back, 0, pose->HitboxAt(nearest->hitbox).shape);
    if (!surface || surface->distance > far + gap) break;
    eye = back.At(surface->distance - gap);
  }
  return eye;
}

bool WentOffOn(const Detonation& detonation, Slot victim) {
  return detonation.impact.body && detonation.impact.body->slot == victim;
}

// From the centre, unless that is on the victim, where the way from it would be only rounding.
Vec3 DirectionTo(const Rules& rules, const Detonation& detonation, Slot victim,
                 const NearestHitbox& nearest) {
  if (nearest.distance > Epsilon(detonation.center)) {
    return RayThrough(detonation.center, nearest.point).direction;
  }
  return WentOffOn(detonation, victim) ? -detonation.impact.normal : rules.up;
}

// Towards where a guard must face. A guard that stops a rocket stops its blast too.
Vec3 BearingFrom(const Detonation& detonation, Slot victim, const PosedBody& pose) {
  return WentOffOn(detonation, victim) ? -detonation.impact.direction
                                       : detonation.center - pose.root().position;
}

// The ids, in order, of the obstacles around a point that have died or left, such as the barrel
// that is exploding. A life lasts through the moment that ends it, and would smother the blast.
std::vector<uint32_t> WrecksAround(FrameContext& context, const Vec3& point, int64_t time_us) {
  std::vector<uint32_t> ids;
  if (!context.actors.has_obstacles()) return ids;
  // Enough for a root on its bottom face, after a game's rounding to floats.
  constexpr double kTouchingMeters = 1e-3;
  const double touching = kTouchingMeters * context.rules.units_per_meter;
  for (const Slot slot : context.scene.LivesNear(point, point, touching, time_us, time_us)) {
    const Actor& actor = context.actors[slot];
    if (actor.alive() || actor.ended_us < time_us || !ArchetypeOf(context.rules, actor).obstacle) {
      continue;
    }
    const std::optional<PosedBody> pose = context.scene.PoseAt(actor, time_us);
    if (pose && NearestWithin(*pose, point, touching, context.budget)) ids.push_back(actor.id);
  }
  return ids;
}

}  // namespace

void Detonate(FrameContext& context, const Detonation& detonation) {
  const WeaponRules& weapon = context.rules.weapon(detonation.weapon);
  HINDSIGHT_ASSERT(weapon.blast.has_value());
  const BlastRules blast = weapon.blast.value_or(BlastRules{});
  context.results.AddDetonation(detonation.credit, weapon, detonation.time_us, detonation.center,
                                blast.outer_radius);
  Blow blow = WeaponBlow(context.rules, detonation.weapon, v1::CAUSE_BLAST, detonation.credit,
                         detonation.damage_scale);
  blow.damage = blast.damage;
  blow.knockback = blast.knockback;
  Attack attack(context, blow);

  const Vec3& center = detonation.center;
  const Vec3 eye = SightOrigin(context.scene, detonation);
  const TargetFilter filter{.ignored = detonation.ignored};
  const Sight sight(context.scene, context.budget, detonation.time_us, filter);
  for (const Slot slot : context.scene.LivesNear(center, center, blast.outer_radius,
                                                 std::min(detonation.time_us, context.event_us),
                                                 std::max(detonation.time_us, context.event_us))) {
    Actor& target = context.actors[slot];
    // A player predicts their own movement, so a rocket jump is judged from where they are now.
    const int64_t time_us =
        target.id == blow.credit.actor_id ? context.event_us : detonation.time_us;
    if (!target.alive() || !filter.Admits(target, time_us)) continue;
    const std::optional<PosedBody> pose = context.scene.PoseAt(target, time_us);
    if (!pose) continue;
    const std::optional<NearestHitbox> nearest =
        NearestWithin(*pose, center, blast.outer_radius, context.budget);
    if (!nearest || ShareAt(blast, nearest->distance) <= 0) continue;
    if (!sight.SeesAnyHitbox(eye, target, *pose)) continue;
    const Vec3 direction = DirectionTo(context.rules, detonation, slot, *nearest);
    attack.Strike(target,
                  {.pellet = detonation.pellet,
                   .hitbox = &HitboxOf(context.rules, target, nearest->hitbox),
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

std::optional<Refusal> Explode(Request& request) {
  const v1::Explode& explode = request.command.explode();
  const Rules& rules = request.context.rules;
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
      WrecksAround(request.context, detonation.center, detonation.time_us);
  detonation.ignored = wrecks;
  Detonate(request.context, detonation);
  return std::nullopt;
}

}  // namespace hindsight
