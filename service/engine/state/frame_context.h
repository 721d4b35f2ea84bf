#pragma once

#include <cstdint>
#include <vector>

#include "service/engine/state/actors.h"
#include "service/engine/state/config.h"
#include "service/engine/state/live_areas.h"
#include "service/engine/state/live_projectiles.h"
#include "service/engine/state/refusal.h"
#include "service/engine/state/result_writer.h"
#include "service/engine/state/scene.h"
#include "service/engine/state/shortfalls.h"
#include "service/engine/state/work.h"

namespace hindsight {

// What the rules work with while they resolve one frame, and no longer. Code that only reads takes
// the Rules or the Scene instead.
struct FrameContext {
  const MatchConfig& config;
  const Rules& rules;
  const Scene& scene;
  const MatchClock clock;

  Actors& actors;
  LiveProjectiles& projectiles;
  LiveAreas& areas;
  std::vector<PendingSwing>& swings;

  ResultWriter results;
  WorkBudget budget{config.limits.max_frame_work()};
  Shortfalls shortfalls;
  // The time of what is being resolved: the frame's own, or an earlier one while a timer fires.
  int64_t event_us = clock.now_us;
  // Timers have been run up to this time, so no event is given an earlier one.
  int64_t settled_us = clock.previous_us;
  // The lives that are under a VitalsHold, the innermost last.
  absl::InlinedVector<const Actor*, 2> held;
};

}  // namespace hindsight
