#include "service/engine/effects/runs.h"

#include "service/engine/effects/attributes.h"

namespace hindsight {

ActionRun* FindRun(Actor& actor, uint64_t sequence) {
  for (ActionRun& run : actor.runs) {
    if (run.sequence == sequence) return &run;
  }
  return nullptr;
}

void Announce(World& world, const Actor& actor, const ActionRun& run, ActionCue::Phase phase) {
  const MoveRules& move = world.rules.moves[run.move];
  ActionCue& cue = *world.cosmetics().add_actions();
  cue.set_phase(phase);
  cue.set_command_id(run.command_id);
  cue.set_actor_id(actor.id);
  cue.set_action(world.rules.actions.names[move.action]);
  cue.set_cue(move.cue);
  cue.set_combo_step(move.combo_step);
  cue.set_time_us(world.clock_us);
}

void EndRun(World& world, const Actor& actor, ActionRun& run, RunEnding ending) {
  if (!run.running) return;
  run.running = false;
  run.interrupted = ending == RunEnding::kInterrupted;
  // A guard that is dropped must not stop a hit later in the same frame.
  if (ending != RunEnding::kFinished) run.end_us = std::min(run.end_us, world.clock_us - 1);
  Announce(world, actor, run,
           run.interrupted ? ActionCue::PHASE_INTERRUPTED : ActionCue::PHASE_ENDED);
}

void InterruptAll(World& world, Actor& actor) {
  for (ActionRun& run : actor.runs) EndRun(world, actor, run, RunEnding::kInterrupted);
}

void InterruptMovesOf(World& world, Actor& actor, Index weapon) {
  bool any = false;
  for (ActionRun& run : actor.runs) {
    if (!run.running || run.needs != weapon || weapon == kNone) continue;
    EndRun(world, actor, run, RunEnding::kInterrupted);
    any = true;
  }
  if (any) Refresh(world, actor);
}

}  // namespace hindsight
