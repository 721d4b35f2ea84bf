#include "service/engine/attacks/pushes.h"

#include <limits>

#include "service/base/erase_if.h"
#include "service/engine/attacks/bounces.h"
#include "service/engine/attacks/touches.h"

namespace hindsight {
namespace {

// Slower than this, two things that lie together differ only by rounding.
constexpr double kSlowestPushMetersPerSecond = 0.01;

bool PushDuring(FrameContext& context, Projectile& projectile, const FlightStep& step,
                Bodies bodies) {
  const Scene& scene = context.scene;
  const PelletPath& path = step.path;
  const Vec3 velocity = path.ray.direction * (path.length / Seconds(step.to_us - step.from_us));
  HitboxHits hits =
      FindTouches(FlightViews(context, projectile), projectile, step, bodies, context.budget);
  EraseIf(hits, [&](const HitboxHit& hit) {
    const Vec3 surface = scene.SurfaceVelocity(
        scene.actors()[hit.slot], hit.hitbox, path.ray.At(hit.distance), path.TimeAt(hit.distance));
    return Dot(surface - velocity, hit.normal) <
           kSlowestPushMetersPerSecond * context.rules.units_per_meter;
  });
  const std::optional<HitboxHit> push =
      scene.FirstStruck(hits, std::numeric_limits<double>::infinity());
  if (!push) return false;
  const int64_t time_us = std::min(path.TimeAt(push->distance), step.to_us);
  Bounce(scene, projectile, {path, {push->distance, push->normal, push}, time_us, velocity},
         context.budget);
  return true;
}

void RecallFlight(FrameContext& context, Projectile& projectile, int64_t since_us) {
  const ProjectileRules& kind = KindOf(context.rules, projectile);
  const FlightViews views(context, projectile);
  std::optional<int64_t> met_us;
  double flown_since = 0;
  for (int64_t time_us = since_us;
       time_us < projectile.flown_us && context.budget.Charge(kFlightStepCost);) {
    const FlightStep step = StepOfArc(projectile, kind, time_us, projectile.flown_us);
    if (!met_us &&
        !FindTouches(views, projectile, step, Bodies::kPosedLate, context.budget).empty()) {
      met_us = time_us;
    }
    if (met_us) flown_since += step.finished_length;
    time_us = step.to_us;
  }
  if (!met_us) return;
  projectile.flown_us = *met_us;
  projectile.pellet.travelled = std::max(projectile.pellet.travelled - flown_since, 0.0);
}

}  // namespace

bool PushIfMet(FrameContext& context, Projectile& projectile, const Vec3& from, int64_t from_us) {
  HINDSIGHT_ASSERT(projectile.resting);
  const int64_t to_us = projectile.flown_us;
  if (!context.actors.has_obstacles() || from_us == to_us) return false;
  const Attachment& attachment = projectile.attachment;
  const Actor* support = context.actors.Find(Credit{attachment.actor_id, attachment.serial});
  if (support != nullptr && context.scene.TeleportsBetween(*support, from_us, to_us)) return false;
  const double radius = KindOf(context.rules, projectile).radius;
  return PushDuring(
      context, projectile,
      StepBetween(context.rules, from, projectile.arc_position, from_us, to_us, radius),
      Bodies::kAll);
}

bool RecallIfMetLate(FrameContext& context, Projectile& projectile, int64_t since_us) {
  const ProjectileRules& kind = KindOf(context.rules, projectile);
  const int64_t from_us = std::max(since_us, projectile.expires_us - kind.lifetime_us);
  // Its earlier arcs are not kept. Most are the short hops of a roll, so until this one began, it
  // is taken to have lain at its start.
  const int64_t lay_until_us = projectile.resting ? projectile.flown_us : projectile.arc_us;
  if (kind.bounce && from_us < lay_until_us && projectile.attachment.actor_id == 0) {
    const Vec3 place = projectile.arc_position;
    const FlightStep lying =
        StepBetween(context.rules, place, place, from_us, lay_until_us, kind.radius);
    if (PushDuring(context, projectile, lying, Bodies::kPosedLate)) return true;
  }
  if (!projectile.resting) RecallFlight(context, projectile, std::max(from_us, projectile.arc_us));
  return false;
}

}  // namespace hindsight
