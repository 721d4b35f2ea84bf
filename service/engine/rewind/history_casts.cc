// History's rays and sweeps.
#include "service/engine/rewind/internal/history_storage.h"
#include "service/engine/rewind/internal/hitbox_sweep.h"

namespace hindsight {

SlotList History::Near(const MovingBall& ball, const DrawnSpan& drawn) const {
  HINDSIGHT_ASSERT(storage_->is_frame_finished);
  MovingBall grown = ball;
  if (drawn.Overlaps(ball.from_us, ball.to_us)) grown.radius += drawn.max_stray;
  const std::span<const Slot> slots = storage_->broad_phase.Near(grown, /*by_reach=*/true);
  return {slots.begin(), slots.end()};
}

SlotList History::Touching(const MovingBall& ball, const DrawnSpan& drawn) const {
  HINDSIGHT_ASSERT(storage_->is_frame_finished);
  const std::span<const Slot> slots = storage_->broad_phase.Near(ball, /*by_reach=*/false);
  SlotList touching(slots.begin(), slots.end());
  if (!drawn.Overlaps(ball.from_us, ball.to_us)) return touching;
  // The trees know only the true motions.
  const SlotList on_chords = Near(ball, drawn);
  SlotList both;
  std::ranges::set_union(touching, on_chords, std::back_inserter(both));
  return both;
}

CastResult History::Raycast(const Ray& ray, double range, int64_t time_us, SlotFilter accept,
                            const DrawnSpan& drawn) const {
  if (drawn.Overlaps(time_us, time_us)) return RaycastAsDrawn(ray, range, time_us, accept, drawn);
  return storage_->Cast({ray, range, time_us, accept, /*stops_at_first=*/false});
}

CastResult History::RaycastFirst(const Ray& ray, double range, int64_t time_us, SlotFilter accept,
                                 const DrawnSpan& drawn) const {
  if (drawn.Overlaps(time_us, time_us)) return RaycastAsDrawn(ray, range, time_us, accept, drawn);
  return storage_->Cast({ray, range, time_us, accept, /*stops_at_first=*/true});
}

CastResult History::RaycastAsDrawn(const Ray& ray, double range, int64_t time_us, SlotFilter accept,
                                   const DrawnSpan& drawn) const {
  // This many exact tests cost about as much as the kernel does for a body.
  constexpr size_t kHitboxesPerBody = 4;
  const auto is_near = [&](const PosedBody& pose, double margin) {
    const Vec3& root = pose.root().position;
    return Distance(root, NearestOnSegment(ray.origin, ray.At(range), root)) <=
           pose.reach() + margin;
  };
  CastResult result;
  for (const Slot slot : Near({ray, range, 0, time_us, time_us}, drawn)) {
    const std::optional<PosedBody> truly = accept(slot) ? PoseAt(slot, time_us) : std::nullopt;
    if (!truly || !is_near(*truly, drawn.max_stray)) continue;
    ++result.bodies_tested;
    const std::optional<PosedBody> pose = PoseAt(slot, time_us, drawn);
    if (!pose || !is_near(*pose, 0)) continue;
    result.bodies_tested += pose->effort() / kHitboxesPerBody;
    pose->Raycast(ray, range, slot, result.hits);
  }
  return result;
}

CastResult History::Sweep(const MovingBall& ball, SlotFilter accept, const DrawnSpan& drawn) const {
  CastResult result;
  for (const Slot slot : Touching(ball, drawn)) {
    if (!accept(slot)) continue;
    const Body& body = storage_->TrackOf(slot).body();
    const auto sweep = [&](const Motion& motion, int64_t from_us, int64_t to_us) {
      SweepBody(ball, {slot, body, motion, from_us, to_us}, result);
    };
    ForEachMotion(slot, ball.from_us, ball.to_us, sweep, drawn);
  }
  return result;
}

}  // namespace hindsight
