#include "service/engine/effects/leave_areas.h"

namespace hindsight {
namespace {

Vec3 Dropped(const Scene& scene, const Vec3& point, double drop) {
  if (drop == 0 || scene.level() == nullptr) return point;
  const Ray down{point, -scene.rules().up};
  const std::optional<LevelHit> floor = scene.level()->Raycast(down, drop);
  return floor ? down.At(floor->distance) : point;
}

}  // namespace

void LeaveArea(FrameContext& context, Index area, const Credit& credit, const Source& source,
               const Vec3& point, int64_t time_us) {
  const AreaRules& kind = context.rules.areas[area];
  const bool has_work = context.budget.Charge(NewAreaCost(context.areas.all().size()));
  if (!has_work || !InRange(point / 2)) return;
  if (AreaState* oldest = context.areas.InTheWayOf(credit.actor_id, kind.pool)) {
    EndArea(context, *oldest, context.event_us);
  }
  context.results.AddAreaCue(context.areas.Add(
      {.area = area,
       .credit = credit,
       .source = source,
       .center = Dropped(context.scene, point, kind.drop),
       .start_us = time_us,
       .ends_us = time_us + kind.lifetime_us,
       .next_tick_us = kind.period_us > 0 ? time_us + kind.period_us : kForeverUs}));
}

void EndArea(FrameContext& context, AreaState& area, int64_t time_us) {
  context.areas.End(area, time_us);
  context.results.AddAreaCue(area);
}

}  // namespace hindsight
