#include "service/engine/match/run_timers.h"

#include "service/engine/attacks/actions.h"
#include "service/engine/effects/attributes.h"
#include "service/engine/effects/effects.h"

namespace hindsight {
namespace {

// False if the actor has none that is due by `time_us`, or the frame has run out of work.
bool FireNextTimer(World& world, Actor& actor, int64_t time_us) {
  const Timer timer = NextTimer(world.rules, actor);
  if (timer.due_us > time_us || !world.Spend(4 + actor.effects.size() / 8)) return false;
  world.clock_us = std::max(timer.due_us, world.state.previous_us);
  switch (timer.kind) {
    case Timer::Kind::kEffectTick:
      TickEffect(world, actor, timer.index);
      break;
    case Timer::Kind::kEffectEnd:
      ExpireEffect(world, actor, timer.index);
      break;
    case Timer::Kind::kMoment:
      PlayMoment(world, actor, timer.index);
      break;
    case Timer::Kind::kActionEnd:
      FinishRun(world, actor, timer.index);
      break;
    case Timer::Kind::kVital:
      TurnVital(world, actor, timer.index);
      break;
  }
  world.clock_us = world.state.now_us;
  return true;
}

}  // namespace

void RunTimers(World& world) {
  while (const std::optional<Slot> slot = world.timers.PopDue(world.state.now_us)) {
    Actor& actor = world.state.actors[*slot];
    FireNextTimer(world, actor, world.state.now_us);
    if (!world.failure.ok()) return;
    world.Reschedule(actor);
  }
}

void RunEarlierTimers(World& world, Actor& actor) {
  while (FireNextTimer(world, actor, world.state.now_us - 1)) {
  }
}

}  // namespace hindsight
