#include "service/engine/match/run_timers.h"

#include "service/engine/attacks/actions.h"
#include "service/engine/attacks/areas.h"
#include "service/engine/effects/attributes.h"
#include "service/engine/effects/effects.h"

namespace hindsight {
namespace {

// Ticks and thresholds are the only timers that have no end, so they alone are left out when work
// runs short.
void Tick(FrameContext& context, Actor& actor, Index effect) {
  if (context.budget.BeginTask({actor.id})) {
    TickEffect(context, actor, effect);
    return;
  }
  context.shortfalls.Add(Shortfalls::Kind::kTicksSkipped, actor.id);
  SkipOverdueTicks(context, actor, effect);
}

void CrossThreshold(FrameContext& context, Actor& actor) {
  if (!context.budget.BeginTask({actor.id})) {
    context.shortfalls.Add(Shortfalls::Kind::kTicksSkipped, actor.id);
    context.event_us = context.clock.now_us;
  }
  Refresh(context, actor);
}

// False if the actor has none that is due by `time_us`.
bool FireNextTimer(FrameContext& context, Actor& actor, int64_t time_us) {
  const Timer timer = NextTimer(context.rules, actor);
  if (timer.due_us > time_us) return false;

  context.event_us = std::max(timer.due_us, context.settled_us);
  switch (timer.kind) {
    case Timer::Kind::kEffectTick:
      Tick(context, actor, timer.index);
      break;
    case Timer::Kind::kEffectEnd:
      ExpireEffect(context, actor, timer.index);
      break;
    case Timer::Kind::kMoment:
      PlayMoment(context, actor, timer.index);
      break;
    case Timer::Kind::kActionEnd:
      FinishRun(context, actor, timer.index);
      break;
    case Timer::Kind::kVital:
      ExhaustOrRecover(context, actor, timer.index);
      break;
    case Timer::Kind::kThreshold:
      CrossThreshold(context, actor);
      break;
  }
  context.budget.Charge(TimerCost(actor.effects.size()));
  context.event_us = context.clock.now_us;
  return true;
}

}  // namespace

void RunTimers(FrameContext& context) {
  const int64_t now_us = context.clock.now_us;
  while (true) {
    const int64_t area_us = context.areas.next_due_us();
    if (Actor* actor = context.actors.TakeDueTimer(std::min(area_us, now_us))) {
      FireNextTimer(context, *actor, now_us);
      context.actors.Reschedule(*actor);
    } else if (area_us <= now_us) {
      FireAreaTimer(context);
    } else {
      break;
    }
  }
  context.settled_us = now_us;
}

void CatchUpAreas(FrameContext& context) {
  if (context.areas.next_due_us() <= context.clock.now_us) RunTimers(context);
}

void RunEarlierTimers(FrameContext& context, Actor& actor) {
  while (FireNextTimer(context, actor, context.clock.now_us - 1)) {
  }
}

}  // namespace hindsight
