#include "tools/inspector/near_miss.h"

#include "service/engine/attacks/targets.h"
#include "service/engine/rules/wire.h"

namespace hindsight {
namespace {

constexpr double kSearchMeters = 5;
constexpr int64_t kOffsetStepUs = 500;
constexpr int64_t kWidestOffsetUs = 2'000'000;

std::optional<int64_t> OffsetThatHits(const Match& match, Slot slot, const Trace& trace) {
  const int64_t latest_us = std::min(match.clock().now_us, match.actors()[slot].ended_us);
  const int64_t widest_us =
      std::min<int64_t>(match.clock().now_us - match.clock().horizon_us, kWidestOffsetUs);
  const auto is_target = [&](const Actor& actor) { return &actor == &match.actors()[slot]; };
  WorkBudget unlimited;
  for (int64_t size_us = kOffsetStepUs; size_us <= widest_us; size_us += kOffsetStepUs) {
    for (const int64_t offset_us : {-size_us, size_us}) {
      const int64_t time_us = trace.view.seen_us() + offset_us;
      if (time_us <= match.clock().horizon_us || time_us > latest_us) continue;
      const HitboxHits hits = trace.view.At(time_us).RaycastFirst(
          RayThrough(trace.from, trace.to), Distance(trace.from, trace.to), is_target, unlimited);
      if (!hits.empty()) return offset_us;
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<NearMiss> FindNearMiss(const Match& match, std::span<const Trace> traces) {
  const double radius = kSearchMeters * match.rules().units_per_meter;
  NearMiss best;
  best.details.set_gap(radius);
  for (const Trace& trace : traces) {
    // Nobody means to hit an ally, or someone behind the muzzle, however near they stand.
    const TargetFilter filter(match.rules(), trace.credit, Passage::kShot);
    for (const Slot slot : trace.view.LivesNear(trace.from, trace.to, radius)) {
      const Actor& actor = match.actors()[slot];
      const std::optional<PosedBody> pose = trace.view.PoseOf(actor);
      if (!pose || !filter.Admits(actor, trace.view.seen_us()) ||
          AreAllies(trace.credit.team, actor)) {
        continue;
      }
      pose->ForEachHitbox([&](const PosedHitbox& hitbox) {
        const Shape& shape = hitbox.shape;
        const Vec3 on_path = NearestOnSegment(trace.from, trace.to, shape);
        const Vec3 on_hitbox = NearestPoint(shape, on_path);
        if (Distance(on_path, on_hitbox) >= best.details.gap()) return;
        if (trace.cause == v1::CAUSE_HITSCAN &&
            Dot(on_hitbox - trace.from, trace.to - trace.from) <= 0) {
          return;
        }
        best.trace = &trace;
        best.slot = slot;
        best.details.set_actor_id(actor.id);
        best.details.set_hitbox(HitboxOf(match.rules(), actor, hitbox.index).name);
        best.details.set_gap(Distance(on_path, on_hitbox));
        ToWire(on_path, best.details.mutable_on_path());
        ToWire(on_hitbox, best.details.mutable_on_hitbox());
      });
    }
  }
  if (best.trace == nullptr) return std::nullopt;
  if (const auto offset_us = OffsetThatHits(match, best.slot, *best.trace)) {
    best.details.set_would_hit_offset_us(*offset_us);
  }
  return best;
}

}  // namespace hindsight
