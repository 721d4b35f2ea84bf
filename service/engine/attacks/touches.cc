#include "service/engine/attacks/touches.h"

#include <algorithm>
#include <tuple>

#include "service/base/erase_if.h"
#include "service/engine/attacks/bounces.h"
#include "service/engine/attacks/targets.h"

namespace hindsight {

namespace {

// And of each hitbox of an obstacle.
void KeepNearestOfEachBody(const Scene& scene, HitboxHits& hits) {
  const auto part = [&](const HitboxHit& hit) {
    const bool has_walls = ArchetypeOf(scene.rules(), scene.actors()[hit.slot]).obstacle;
    return std::pair(hit.slot, has_walls ? hit.hitbox : 0);
  };
  std::sort(hits.begin(), hits.end(), [&](const HitboxHit& a, const HitboxHit& b) {
    return std::tuple(part(a), a.distance, a.hitbox) < std::tuple(part(b), b.distance, b.hitbox);
  });
  const auto same_part = [&](const HitboxHit& a, const HitboxHit& b) { return part(a) == part(b); };
  hits.erase(std::unique(hits.begin(), hits.end(), same_part), hits.end());
}

// The hitbox that pinched it, and those on the bone that it rests on.
bool PassesThrough(const Scene& scene, const Projectile& projectile, const HitboxHit& hit) {
  const Actor& actor = scene.actors()[hit.slot];
  const LifeHitbox& pincher = projectile.pinched_by;
  if (actor.serial == pincher.serial && hit.hitbox == pincher.hitbox) return true;
  const Attachment& support = projectile.attachment;
  const size_t hitboxes = ArchetypeOf(scene.rules(), actor).rig->hitboxes.size();
  return actor.serial == support.serial && support.hitbox < hitboxes &&
         scene.BoneOf(actor, hit.hitbox) == scene.BoneOf(actor, support.hitbox);
}

bool Bounces(const Scene& scene, const Projectile& projectile, const HitboxHit& hit) {
  return NextResponse(scene.rules(), projectile, scene.actors()[hit.slot]) == Response::kBounce;
}

// A ball that starts out touching a hitbox gets a normal that only faces back along its path. It
// needs the true one to bounce by, and does not bounce at all unless it is pressing in.
HitboxHits WithTrueBounces(const Scene& scene, const Projectile& projectile, const PelletPath& path,
                           const HitboxHits& hits) {
  HitboxHits kept;
  for (const HitboxHit& hit : hits) {
    if (PassesThrough(scene, projectile, hit)) continue;
    const bool needs_normal = hit.normal == -path.ray.direction && Bounces(scene, projectile, hit);
    const std::optional<Vec3> normal =
        needs_normal ? NormalIfPressing(scene, path, hit) : hit.normal;
    if (normal) kept.push_back({hit.slot, hit.hitbox, hit.distance, *normal});
  }
  return kept;
}

// Against the bodies where the scene has them.
HitboxHits SweepStep(const FlightViews& views, const Projectile& projectile, const FlightStep& step,
                     ActorFilter admits, WorkBudget& budget) {
  const Scene& scene = views.scene();
  const PelletPath& path = step.path;
  const MovingBall ball{.path = {path.ray.At(step.flown), path.ray.direction},
                        .length = path.length - step.flown,
                        .radius = path.radius,
                        .from_us = step.from_us,
                        .to_us = step.to_us};
  HitboxHits hits = scene.Sweep(ball, admits, budget, views.drawn());
  for (HitboxHit& hit : hits) hit.distance += step.flown;
  return WithTrueBounces(scene, projectile, path, hits);
}

HitboxHits SweepInEachFrame(const FlightViews& views, const Projectile& projectile,
                            const FlightStep& step, ActorFilter admits, WorkBudget& budget) {
  const View view = views.AlongArc(step.from_us);
  const auto is_ashore = [&](const Actor& actor) {
    return admits(actor) && view.FrameOf(actor) == nullptr;
  };
  HitboxHits hits = SweepStep(views, projectile, step, is_ashore, budget);
  for (const Leg& leg : views.LegsOf(step)) {
    const auto is_aboard = [&](const Actor& actor) {
      const CarrierFrame* frame = view.FrameOf(actor);
      return frame != nullptr && frame->carrier == leg.carrier && admits(actor);
    };
    for (const HitboxHit& hit : SweepStep(views, projectile, leg.step, is_aboard, budget)) {
      hits.push_back({hit.slot, hit.hitbox,
                      step.path.DistanceAbreastOf(leg.step.path, hit.distance),
                      Rotate(leg.to_arc, hit.normal)});
    }
  }
  return hits;
}

// How far past a touch the projectile could go, up to `limit`, before a wall stops it.
double RoomPast(const Scene& scene, const Projectile& projectile, const PelletPath& path,
                const HitboxHit& touch, double limit, WorkBudget& budget) {
  // The touch may be inside a wall that it is passing through.
  const WeaponRules& weapon = scene.rules().weapon(projectile.weapon);
  const PelletPath longer{path.ray, touch.distance + limit, path.radius};
  for (const Wall& wall : WallsAhead(scene, weapon, projectile.pellet, longer, budget)) {
    if (wall.distance >= touch.distance) limit = std::min(limit, wall.distance - touch.distance);
  }
  return limit;
}

// A step can end between an arm and the head behind it. So priority is settled by looking straight
// on from the first touch, with everyone held still. Returns the hit that counts.
HitboxHit ByPriority(const FlightViews& views, const Projectile& projectile, const PelletPath& path,
                     const HitboxHit& touch, ActorFilter admits, WorkBudget& budget) {
  const Scene& scene = views.scene();
  const Actor& target = scene.actors()[touch.slot];
  const int32_t priority = scene.PriorityOf(touch);
  if (priority == ArchetypeOf(scene.rules(), target).rig->body.top_priority()) return touch;
  const int64_t time_us = path.TimeAt(touch.distance);
  const View view = views.AlongArc(time_us);
  const std::optional<PosedBody> touched = view.PoseOf(target);
  if (!touched) return touch;

  double limit = std::min(2 * (touched->reach() + path.radius),
                          BlockedAfter(projectile.pellet) - touch.distance);
  if (path.us_per_length > 0) {
    const auto flight_us = static_cast<double>(projectile.expires_us - path.start_us);
    limit = std::min(limit, flight_us / path.us_per_length - touch.distance);
  }
  if (limit <= 0) return touch;
  limit = RoomPast(scene, projectile, path, touch, limit, budget);

  const Ray onward{path.ray.At(touch.distance),
                   views.ApproachTo(target, time_us, {path.ray.direction}).direction};
  HitboxHits ahead = {{touch.slot, touch.hitbox, 0, touch.normal}};
  for (const Slot slot : view.LivesNear(onward.origin, onward.At(limit), path.radius)) {
    const Actor& actor = scene.actors()[slot];
    const std::optional<PosedBody> pose = view.PoseOf(actor);
    if (!pose || !admits(actor) || time_us > actor.ended_us) continue;
    // Which further bodies the cull lets through differs after a restore, and the work must not.
    const Vec3& root = pose->root().position;
    if (Distance(root, NearestOnSegment(onward.origin, onward.At(limit), root)) >
        pose->reach() + path.radius) {
      continue;
    }
    if (!budget.Charge(PosedBodyCost(pose->effort()))) return touch;
    pose->ForEachHitboxNear(
        {onward.origin, onward.At(limit), path.radius}, [&](const PosedHitbox& hitbox) {
          const std::optional<RayHit> hit = Cast(onward, path.radius, hitbox.shape);
          if (!hit || HasPierced(projectile.pellet, actor, hitbox.index)) return;
          ahead.push_back({slot, hitbox.index, hit->distance, hit->normal});
        });
  }
  const std::optional<HitboxHit> best = scene.FirstStruck(ahead, limit);
  if (!best || best->slot != touch.slot || scene.PriorityOf(*best) <= priority) return touch;
  // It may come at a fellow rider aslant of its arc, which then has no point on that hitbox.
  const double further = onward.direction == path.ray.direction ? best->distance : 0;
  return {touch.slot, best->hitbox, touch.distance + further, best->normal};
}

}  // namespace

HitboxHits FindTouches(const FlightViews& views, const Projectile& projectile,
                       const FlightStep& step, Bodies bodies, WorkBudget& budget) {
  const Scene& scene = views.scene();
  const PelletPath& path = step.path;
  const Rules& rules = scene.rules();
  const Actors& actors = scene.actors();
  const WeaponRules& weapon = rules.weapon(projectile.weapon);
  if (weapon.contacts.passes_bodies() && !actors.has_obstacles()) return {};

  const Pellet& pellet = projectile.pellet;
  const TargetFilter filter(rules, projectile.credit, weapon, pellet.ignored);
  const auto admits = [&](const Actor& actor) {
    return filter.Admits(actor, step.from_us) &&
           (bodies == Bodies::kAll || scene.WasPosedLate(actor)) &&
           !std::binary_search(pellet.pierced.begin(), pellet.pierced.end(), actor.id);
  };
  HitboxHits hits = SweepInEachFrame(views, projectile, step, admits, budget);
  EraseIf(hits, [&](const HitboxHit& hit) {
    return path.TimeAt(hit.distance) > actors[hit.slot].ended_us ||
           HasPierced(pellet, actors[hit.slot], hit.hitbox);
  });
  KeepNearestOfEachBody(scene, hits);

  // Farthest first, since a body is reached only once those touched sooner have been pierced.
  std::sort(hits.begin(), hits.end(),
            [](const HitboxHit& a, const HitboxHit& b) { return a.distance > b.distance; });
  for (size_t i = 0; i < hits.size() && budget.ok(); ++i) {
    if (Bounces(scene, projectile, hits[i])) continue;
    const auto shields = [&](const Actor& actor) {
      const auto is_pierced_sooner = [&](const HitboxHit& other) {
        return other.slot == actors.SlotOf(actor) && other.distance < hits[i].distance;
      };
      return admits(actor) && std::none_of(hits.begin() + i + 1, hits.end(), is_pierced_sooner);
    };
    hits[i] = ByPriority(views, projectile, path, hits[i], shields, budget);
  }
  return hits;
}

}  // namespace hindsight
