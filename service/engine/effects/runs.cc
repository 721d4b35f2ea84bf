#include "service/engine/effects/runs.h"

#include "service/engine/effects/attributes.h"

namespace hindsight {

ActionRun* FindRun(Actor& actor, uint64_t sequence) {
  for (ActionRun& run : actor.runs) {
    if (run.sequence == sequence) return &run;
  }
  return nullptr;
}

void EndRun(FrameContext& context, const Actor& actor, ActionRun& run, RunEnding ending) {
  if (!run.running) return;
  run.running = false;
  run.interrupted = ending == RunEnding::kInterrupted;
  // A guard that is dropped must not stop a hit later in the same frame.
  if (ending != RunEnding::kFinished) run.end_us = std::min(run.end_us, context.event_us - 1);
  context.results.AddActionCue(
      run.interrupted ? ActionCue::PHASE_INTERRUPTED : ActionCue::PHASE_ENDED, actor, run,
      context.event_us);
}

void InterruptAll(FrameContext& context, Actor& actor) {
  for (ActionRun& run : actor.runs) EndRun(context, actor, run, RunEnding::kInterrupted);
}

void InterruptMovesOf(FrameContext& context, Actor& actor, Index weapon) {
  bool any = false;
  for (ActionRun& run : actor.runs) {
    if (!run.running || run.required_weapon != weapon || weapon == kNone) continue;
    EndRun(context, actor, run, RunEnding::kInterrupted);
    any = true;
  }
  if (any) Refresh(context, actor);
}

}  // namespace hindsight
