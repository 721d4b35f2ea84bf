#include "service/engine/attacks/targets.h"

namespace hindsight {

const PartHit* FirstStruck(const World& world, std::span<const PartHit> hits, double limit) {
  const auto& actors = world.state.actors;
  const PartHit* first = nullptr;
  for (const PartHit& hit : hits) {
    if (hit.distance >= limit) continue;
    if (first == nullptr || hit.distance < first->distance ||
        (hit.distance == first->distance &&
         TieOrder(actors[hit.slot]) < TieOrder(actors[first->slot]))) {
      first = &hit;
    }
  }
  if (first == nullptr || hits.size() == 1) return first;

  for (const PartHit& hit : hits) {
    if (hit.slot != first->slot) limit = std::min(limit, hit.distance);
  }
  const std::vector<BodyPart>& parts = world.history.track(first->slot).body().parts();
  const auto rank = [&](const PartHit& hit) {
    return std::tuple(-int64_t{parts[hit.part].priority}, hit.distance, hit.part);
  };
  const PartHit* best = first;
  for (const PartHit& hit : hits) {
    const bool in_time = hit.distance < limit || hit.distance == first->distance;
    if (hit.slot == first->slot && in_time && rank(hit) < rank(*best)) best = &hit;
  }
  return best;
}

std::optional<Vec3> SeenFrom(World& world, const Vec3& from, const Vec3& to, int64_t time_us,
                             const TargetFilter& filter, const Actor* looked_at) {
  const double margin = Hair(from) + Hair(to);
  const double range = Distance(from, to) - 2 * margin;
  if (range <= 0 || (!world.config.level && world.obstacle_count == 0)) return to;
  world.Spend(1);
  Ray ray = RayThrough(from, to);
  ray.origin = ray.At(margin);
  const std::optional<LevelHit> wall =
      world.config.level ? world.config.level->Raycast(ray, range + 2 * margin) : std::nullopt;
  if (wall && wall->distance <= range) return std::nullopt;
  const Vec3 seen = wall ? ray.At(wall->distance - margin) : to;
  if (world.obstacle_count == 0) return seen;
  const auto blocks = [&](Slot slot) {
    const Actor& actor = world.state.actors[slot];
    return &actor != looked_at && world.ArchetypeOf(actor).obstacle &&
           filter.Admits(actor, time_us);
  };
  world.scratch.sight_hits.clear();
  world.history.RaycastFirst(ray, range, time_us, blocks, world.scratch.sight_hits);
  return world.scratch.sight_hits.empty() ? std::optional(seen) : std::nullopt;
}

std::span<const Slot> LivesNear(World& world, const Vec3& from, const Vec3& to, double radius,
                                int64_t from_us, int64_t to_us) {
  const std::span<const Slot> near =
      world.history.Near(RayThrough(from, to), Distance(from, to), radius, from_us, to_us);
  std::vector<Slot>& slots = world.scratch.nearby;
  slots.assign(near.begin(), near.end());
  std::sort(slots.begin(), slots.end(), [&](Slot a, Slot b) {
    return TieOrder(world.state.actors[a]) < TieOrder(world.state.actors[b]);
  });
  return slots;
}

std::optional<NearestPart> NearestWithin(World& world, const PosedBody& pose, const Vec3& point,
                                         double radius) {
  if (Distance(pose.root().position, point) > pose.reach() + radius) return std::nullopt;
  if (!world.Spend(1 + pose.body().parts().size() / 4)) return std::nullopt;
  const std::optional<NearestPart> nearest = pose.NearestTo(point);
  return nearest && nearest->distance <= radius ? nearest : std::nullopt;
}

bool AnyPartInSight(World& world, const Vec3& eye, const Actor& actor, const PosedBody& pose,
                    int64_t time_us, const TargetFilter& filter) {
  for (uint32_t part = 0; part < pose.body().parts().size(); ++part) {
    const Shape shape = pose.PartInWorld(part);
    const auto sees = [&](const Vec3& point) {
      return InSight(world, eye, point, time_us, filter, &actor);
    };
    const Capsule spine = EnclosingCapsule(shape);
    const Vec3 middle = (spine.a + spine.b) / 2;
    if (sees(NearestPoint(shape, eye)) || sees(middle) || sees(spine.a) || sees(spine.b))
      return true;
    // Then its outline, which is all that shows over or around cover.
    const Vec3 view = RayThrough(eye, middle).direction;
    const Vec3 side =
        UnitVector(Cross(view, world.rules.up))
            .value_or(RayThrough({}, Cross(view, {view.z, -view.x, view.y})).direction);
    const Vec3 top = Cross(side, view);
    const double far = 16 * (Distance(spine.a, spine.b) + spine.radius);
    for (const Vec3& outwards : {top, side, -side, -top}) {
      // A little inside, so that cover which is flush with it hides it.
      if (sees(Lerp(middle, NearestPoint(shape, middle + outwards * far), 0.95))) return true;
    }
  }
  return false;
}

}  // namespace hindsight
