#include "tools/inspector/near_miss.h"

#include "service/engine/attacks/targets.h"
#include "service/engine/rules/wire.h"

namespace hindsight {
namespace {

constexpr double kSearchMeters = 5;
constexpr int64_t kOffsetStepUs = 500;

std::optional<int64_t> OffsetThatHits(const World& world, Slot slot, const Trace& trace) {
  const int64_t latest_us = std::min(world.state.now_us, world.state.actors[slot].ended_us);
  const int64_t widest_us = std::min<int64_t>(world.state.now_us - world.HorizonUs(), 2'000'000);
  std::vector<PartHit> hits;
  for (int64_t size_us = kOffsetStepUs; size_us <= widest_us; size_us += kOffsetStepUs) {
    for (const int64_t offset_us : {-size_us, size_us}) {
      const int64_t time_us = trace.time_us + offset_us;
      if (time_us <= world.HorizonUs() || time_us > latest_us) continue;
      world.history.RaycastFirst(
          RayThrough(trace.from, trace.to), Distance(trace.from, trace.to), time_us,
          [&](Slot other) { return other == slot; }, hits);
      if (!hits.empty()) return offset_us;
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Graze> FindNearMiss(const World& world, std::span<const Trace> traces) {
  const double radius = kSearchMeters * world.rules.units_per_meter;
  Graze best;
  best.miss.set_gap(radius);
  const Trace* nearest = nullptr;
  for (const Trace& trace : traces) {
    // Nobody means to hit an ally, or someone behind the muzzle, however near they stand.
    const TargetFilter filter{trace.credit.actor_id, trace.credit.team};
    for (const Slot slot :
         world.history.Near(RayThrough(trace.from, trace.to), Distance(trace.from, trace.to),
                            radius, trace.time_us, trace.time_us)) {
      const Actor& actor = world.state.actors[slot];
      const std::optional<PosedBody> pose = world.PoseAt(actor, trace.time_us);
      if (!pose || !filter.Admits(actor, trace.time_us)) continue;
      for (uint32_t part = 0; part < pose->body().parts().size(); ++part) {
        const Shape shape = pose->PartInWorld(part);
        const Vec3 on_path = NearestOnSegment(trace.from, trace.to, shape);
        const Vec3 on_hitbox = NearestPoint(shape, on_path);
        if (Distance(on_path, on_hitbox) >= best.miss.gap()) continue;
        if (trace.cause == v1::CAUSE_HITSCAN &&
            Dot(on_hitbox - trace.from, trace.to - trace.from) <= 0)
          continue;
        nearest = &trace;
        best.slot = slot;
        best.time_us = trace.time_us;
        best.miss.set_actor_id(actor.id);
        best.miss.set_hitbox(world.HitboxOf(actor, part).name);
        best.miss.set_gap(Distance(on_path, on_hitbox));
        ToWire(on_path, best.miss.mutable_on_path());
        ToWire(on_hitbox, best.miss.mutable_on_hitbox());
      }
    }
  }
  if (nearest == nullptr) return std::nullopt;
  if (const auto offset_us = OffsetThatHits(world, best.slot, *nearest))
    best.miss.set_would_hit_offset_us(*offset_us);
  return best;
}

}  // namespace hindsight
