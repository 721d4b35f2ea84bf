#include "service/engine/attacks/touches.h"

#include "service/engine/attacks/bounces.h"
#include "service/engine/attacks/targets.h"

namespace hindsight {
namespace {

void KeepNearestOfEachBody(std::vector<PartHit>& hits) {
  std::sort(hits.begin(), hits.end(), [](const PartHit& a, const PartHit& b) {
    return std::tie(a.slot, a.distance, a.part) < std::tie(b.slot, b.distance, b.part);
  });
  const auto same_body = [](const PartHit& a, const PartHit& b) { return a.slot == b.slot; };
  hits.erase(std::unique(hits.begin(), hits.end(), same_body), hits.end());
}

// A ball that starts out touching a part gets a normal that only faces back along its path. It
// needs the true one to bounce by, and does not bounce at all unless it is pressing in.
void KeepThoseToBounceOff(const World& world, const PelletPath& path, std::vector<PartHit>& hits) {
  size_t kept = 0;
  for (const PartHit& hit : hits) {
    const std::optional<Vec3> normal =
        hit.normal == -path.ray.direction ? NormalIfPressing(world, path, hit) : hit.normal;
    if (normal) hits[kept++] = {hit.slot, hit.part, hit.distance, *normal};
  }
  hits.resize(kept);
}

// A step can end between an arm and the head behind it. So priority is settled by looking straight
// on from the first touch, with everyone held still.
void SettlePriority(World& world, const Projectile& projectile, const PelletPath& path,
                    SlotFilter admits, PartHit& touch) {
  const Body& body = world.history.track(touch.slot).body();
  const int32_t priority = body.parts()[touch.part].priority;
  if (priority == body.top_priority()) return;
  const int64_t time_us = path.TimeAt(touch.distance);
  const std::optional<PosedBody> touched = world.PoseAt(world.state.actors[touch.slot], time_us);
  if (!touched) return;
  const Ray on{path.ray.At(touch.distance), path.ray.direction};
  double limit = std::min(2 * (touched->reach() + path.radius),
                          BlockedAfter(projectile.pellet) - touch.distance);
  if (path.us_per_length > 0) {
    const auto flight_us = static_cast<double>(projectile.expires_us - path.start_us);
    limit = std::min(limit, flight_us / path.us_per_length - touch.distance);
  }
  if (limit <= 0) return;
  // The touch may be inside a wall that it is passing through.
  for (const Wall& wall :
       WallsAhead(world, world.rules.weapon(projectile.weapon), projectile.pellet,
                  {path.ray, touch.distance + limit, path.radius})) {
    if (wall.distance >= touch.distance) limit = std::min(limit, wall.distance - touch.distance);
  }
  std::vector<PartHit>& ahead = world.scratch.sight_hits;
  ahead.assign(1, {touch.slot, touch.part, 0, touch.normal});
  for (const Slot slot : LivesNear(world, on.origin, on.At(limit), path.radius, time_us, time_us)) {
    const Actor& actor = world.state.actors[slot];
    const std::optional<PosedBody> pose = world.PoseAt(actor, time_us);
    if (!pose || !admits(slot) || time_us > actor.ended_us) continue;
    if (!world.Spend(1 + pose->body().parts().size() / 4)) return;
    for (uint32_t part = 0; part < pose->body().parts().size(); ++part) {
      if (const std::optional<RayHit> hit = Cast(on, path.radius, pose->PartInWorld(part)))
        ahead.push_back({slot, part, hit->distance, hit->normal});
    }
  }
  const PartHit* best = FirstStruck(world, ahead, limit);
  if (best == nullptr || best->slot != touch.slot || body.parts()[best->part].priority <= priority)
    return;
  touch = {touch.slot, best->part, touch.distance + best->distance, best->normal};
}

}  // namespace

void FindTouches(World& world, const Projectile& projectile, const ProjectileRules& kind,
                 const PelletPath& path, double flown, int64_t to_us) {
  std::vector<PartHit>& hits = world.scratch.path_hits;
  hits.clear();
  const bool bounces = kind.bounce.has_value();
  if (bounces && world.obstacle_count == 0) return;
  const Pellet& pellet = projectile.pellet;
  TargetFilter filter = FilterFor(world.rules, projectile.credit, pellet.ignored);
  // A team's own wall is still a wall.
  if (bounces) filter.passed_team = 0;
  const auto admits = [&](Slot slot) {
    const Actor& actor = world.state.actors[slot];
    return filter.Admits(actor, projectile.flown_us) &&
           !std::binary_search(pellet.pierced.begin(), pellet.pierced.end(), actor.id) &&
           (!bounces || world.ArchetypeOf(actor).obstacle);
  };
  world.history.Sweep({{path.ray.At(flown), path.ray.direction},
                       path.length - flown,
                       kind.radius,
                       projectile.flown_us,
                       to_us},
                      admits, hits);
  for (PartHit& hit : hits) hit.distance += flown;
  if (bounces) KeepThoseToBounceOff(world, path, hits);
  std::erase_if(hits, [&](const PartHit& hit) {
    return path.TimeAt(hit.distance) > world.state.actors[hit.slot].ended_us;
  });
  KeepNearestOfEachBody(hits);
  if (bounces) return;
  // Farthest first, since a body is reached only once those touched sooner have been pierced.
  std::sort(hits.begin(), hits.end(),
            [](const PartHit& a, const PartHit& b) { return a.distance > b.distance; });
  for (auto touch = hits.begin(); touch != hits.end() && world.failure.ok(); ++touch) {
    const auto shields = [&](Slot slot) {
      return admits(slot) && std::none_of(touch + 1, hits.end(), [&](const PartHit& sooner) {
               return sooner.slot == slot && sooner.distance < touch->distance;
             });
    };
    SettlePriority(world, projectile, path, shields, *touch);
  }
}

}  // namespace hindsight
