#include "service/engine/effects/runs.h"

#include "service/engine/effects/attributes.h"

namespace hindsight {
namespace {

bool HasActed(const MoveRules& move, const ActionRun& run, int64_t elapsed_us) {
  const auto has_opened = [&](const Window& window) {
    return !window.empty() && window.from_us <= elapsed_us;
  };
  return run.next_moment > 0 || has_opened(move.active) || has_opened(move.invulnerable) ||
         has_opened(move.parry.window) || has_opened(move.guard.window);
}

}  // namespace

std::optional<bool> GrantOf(const Actor& actor, Index action) {
  const auto grant = std::ranges::find(actor.grants, action, &ActionGrant::action);
  return grant != actor.grants.end() ? std::optional(grant->granted) : std::nullopt;
}

void SetGrant(Actor& actor, Index action, bool granted) {
  if (GrantOf(actor, action) == granted) return;
  std::erase_if(actor.grants, [&](const ActionGrant& old) { return old.action == action; });
  actor.grants.push_back({action, granted});
}

ActionRun* FindRun(Actor& actor, uint64_t sequence) {
  for (ActionRun& run : actor.runs) {
    if (run.sequence == sequence) return &run;
  }
  return nullptr;
}

void EndRun(FrameContext& context, const Actor& actor, ActionRun& run, RunEnding ending) {
  if (!run.running) return;
  run.running = false;
  // A guard that is dropped must not stop a hit later in the same frame.
  if (ending != RunEnding::kFinished) run.end_us = std::min(run.end_us, context.event_us - 1);
  // The recovery of an interrupted move has had its cue.
  if (run.interrupted) return;
  run.interrupted = ending == RunEnding::kInterrupted;
  context.results.AddActionCue(
      run.interrupted ? ActionCue::PHASE_INTERRUPTED : ActionCue::PHASE_ENDED, actor, run,
      context.event_us);
}

void CutShort(FrameContext& context, const Actor& actor, ActionRun& run, RunEnding ending) {
  HINDSIGHT_ASSERT(run.running && ending != RunEnding::kFinished);
  const MoveRules& move = context.rules.moves[run.move];
  const int64_t elapsed_us = context.event_us - run.start_us;
  const bool can_cancel = !run.interrupted && move.combo.Contains(elapsed_us);
  const bool owes_recovery = run.stopped_us != kForeverUs || HasActed(move, run, elapsed_us);
  if (ActionOf(context.rules, run).held || can_cancel || !owes_recovery) {
    EndRun(context, actor, run, ending);
    return;
  }
  run.stopped_us = std::min(run.stopped_us, context.event_us);
  if (!move.combo.empty() && elapsed_us < move.combo.from_us) {
    run.end_us = std::min(run.end_us, run.start_us + move.combo.from_us);
  }
  if (ending != RunEnding::kInterrupted || run.interrupted) return;
  run.interrupted = true;
  context.results.AddActionCue(ActionCue::PHASE_INTERRUPTED, actor, run, context.event_us);
}

void InterruptAll(FrameContext& context, Actor& actor) {
  for (ActionRun& run : actor.runs) EndRun(context, actor, run, RunEnding::kInterrupted);
}

void InterruptMovesOf(FrameContext& context, Actor& actor, Index weapon) {
  bool any = false;
  for (ActionRun& run : actor.runs) {
    if (!run.running || run.required_weapon != weapon || weapon == kNone) continue;
    CutShort(context, actor, run, RunEnding::kInterrupted);
    any = true;
  }
  if (any) Refresh(context, actor);
}

}  // namespace hindsight
