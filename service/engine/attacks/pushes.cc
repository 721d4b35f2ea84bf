#include "service/engine/attacks/pushes.h"

#include <limits>

#include "service/base/erase_if.h"
#include "service/engine/attacks/bounces.h"
#include "service/engine/attacks/resting.h"
#include "service/engine/attacks/surroundings.h"
#include "service/engine/attacks/touches.h"

namespace hindsight {
namespace {

// The step of a grenade that lies where it is, or where its support takes it. Nothing if it has
// no length in time, or its support teleported meanwhile.
std::optional<FlightStep> StepAtRest(const Scene& scene, const Projectile& projectile,
                                     int64_t from_us, int64_t to_us) {
  if (from_us >= to_us) return std::nullopt;
  const Attachment& attachment = projectile.attachment;
  const Actor* support = scene.actors().Find(Credit{attachment.actor_id, attachment.serial});
  if (support != nullptr && scene.TeleportsBetween(*support, from_us, to_us)) return std::nullopt;
  return StepBetween(scene.rules(), RestingPlaceAt(scene, projectile, from_us),
                     RestingPlaceAt(scene, projectile, to_us), from_us, to_us,
                     KindOf(scene.rules(), projectile).radius);
}

// The first time that an obstacle moves into it, if it lies still for this long.
std::optional<Collision> FindPush(FrameContext& context, const Projectile& projectile,
                                  int64_t from_us, int64_t to_us, Bodies bodies) {
  const Scene& scene = context.scene;
  if (!context.actors.has_obstacles() || projectile.stuck) return std::nullopt;
  const std::optional<FlightStep> step = StepAtRest(scene, projectile, from_us, to_us);
  if (!step) return std::nullopt;
  const PelletPath& path = step->path;
  const Vec3 velocity = path.ray.direction * (path.length / Seconds(to_us - from_us));
  HitboxHits hits =
      FindTouches(FlightViews(context, projectile), projectile, *step, bodies, context.budget);
  EraseIf(hits, [&](const HitboxHit& hit) {
    const Actor& actor = scene.actors()[hit.slot];
    if (!ArchetypeOf(context.rules, actor).obstacle ||
        NextResponse(context.rules, projectile, actor) != Response::kBounce) {
      return true;
    }
    const Vec3 surface = scene.SurfaceVelocity(actor, hit.hitbox, path.ray.At(hit.distance),
                                               path.TimeAt(hit.distance));
    return Dot(surface - velocity, hit.normal) <
           kSlowestPushMetersPerSecond * context.rules.units_per_meter;
  });
  const std::optional<HitboxHit> push =
      scene.FirstStruck(hits, std::numeric_limits<double>::infinity());
  if (!push) return std::nullopt;
  return Collision{path,
                   {push->distance, push->normal, push},
                   std::min(path.TimeAt(push->distance), to_us),
                   velocity};
}

bool CanBeSetOff(const Rules& rules, const Projectile& projectile) {
  const auto stops_at = [&](ContactKind kind) {
    return NextResponse(rules.weapon(projectile.weapon), projectile.pellet, kind) ==
           Response::kStop;
  };
  return !projectile.stuck && (stops_at(ContactKind::kEnemy) || stops_at(ContactKind::kAlly) ||
                               stops_at(ContactKind::kObstacle));
}

bool PushResting(FrameContext& context, Projectile& projectile, int64_t from_us, Bodies bodies) {
  HINDSIGHT_ASSERT(projectile.resting);
  // Or two obstacles could pass it to and fro for ever, with no time going by.
  const int64_t pause_us = projectile.bounces >= kMaxBounces ? kFlightStepUs : 0;
  const std::optional<Collision> push =
      FindPush(context, projectile, std::max(from_us, projectile.arc_us + pause_us),
               projectile.flown_us, bodies);
  if (push) Bounce(context.scene, projectile, *push, context.budget);
  return push.has_value();
}

void RecallFlight(FrameContext& context, Projectile& projectile, int64_t since_us) {
  const ProjectileRules& kind = KindOf(context.rules, projectile);
  const FlightViews views(context, projectile);
  for (int64_t time_us = since_us;
       time_us < projectile.flown_us && context.budget.Charge(kFlightStepCost);) {
    const FlightStep step = StepOfArc(projectile, kind, time_us, projectile.flown_us);
    if (!FindTouches(views, projectile, step, Bodies::kPosedLate, context.budget).empty()) {
      context.budget.Charge(TakeBackCost(projectile.flown_us - step.to_us));
      return TakeBack(projectile, kind, time_us);
    }
    time_us = step.to_us;
  }
}

}  // namespace

std::optional<Tread> FindTread(FrameContext& context, const Projectile& projectile, int64_t from_us,
                               Bodies bodies) {
  HINDSIGHT_ASSERT(projectile.resting);
  if (!CanBeSetOff(context.rules, projectile)) return std::nullopt;
  const std::optional<FlightStep> step = StepAtRest(
      context.scene, projectile, std::max(from_us, projectile.arc_us), projectile.flown_us);
  if (!step) return std::nullopt;
  HitboxHits hits =
      FindTouches(FlightViews(context, projectile), projectile, *step, bodies, context.budget);
  EraseIf(hits, [&](const HitboxHit& hit) {
    return NextResponse(context.rules, projectile, context.actors[hit.slot]) != Response::kStop;
  });
  if (hits.empty()) return std::nullopt;
  return Tread{*step, std::move(hits)};
}

bool PushIfMet(FrameContext& context, Projectile& projectile, int64_t from_us) {
  return PushResting(context, projectile, from_us, Bodies::kAll);
}

bool RecallIfMetLate(FrameContext& context, Projectile& projectile, int64_t since_us) {
  const ProjectileRules& kind = KindOf(context.rules, projectile);
  const int64_t from_us = std::max(since_us, projectile.expires_us - kind.lifetime_us);
  // Its earlier arcs are not kept, so it is enough that this one starts where nothing has swept.
  const ContactRules& contacts = context.rules.weapon(projectile.weapon).contacts;
  if (contacts[ContactKind::kObstacle].response == Response::kBounce && projectile.rides.empty()) {
    const std::optional<Collision> sweep =
        FindPush(context, projectile, from_us, projectile.arc_us, Bodies::kPosedLate);
    if (sweep && sweep->impact.body) {
      CarryToStartOfArc(context.scene, projectile, *sweep->impact.body, sweep->time_us);
      return true;
    }
  }
  if (projectile.resting) {
    const std::optional<Tread> tread = FindTread(context, projectile, from_us, Bodies::kPosedLate);
    if (!tread) return PushResting(context, projectile, from_us, Bodies::kPosedLate);
    projectile.flown_us = tread->step.from_us;
    return false;
  }
  RecallFlight(context, projectile, std::max(from_us, projectile.arc_us));
  return false;
}

}  // namespace hindsight
