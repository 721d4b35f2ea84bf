// Ending and announcing actions, which damage and death need as much as commands do.
#pragma once

#include "service/engine/state/world.h"

namespace hindsight {

using ActionCue = v1::CosmeticBatch::ActionCue;

inline const ActionRules& ActionOf(const Rules& rules, const ActionRun& run) {
  return rules.actions[rules.moves[run.move].action];
}

inline bool HoldsCancellingTag(const Rules& rules, const Actor& actor, const ActionRun& run) {
  return rules.tags.FirstHeld(actor.tags, ActionOf(rules, run).cancelled_by_tags) != kNone;
}

// Null if it has been forgotten.
ActionRun* FindRun(Actor& actor, uint64_t sequence);

void Announce(World& world, const Actor& actor, const ActionRun& run, ActionCue::Phase phase);

enum class RunEnding { kFinished, kStopped, kInterrupted };

// Follow it with Refresh.
void EndRun(World& world, const Actor& actor, ActionRun& run, RunEnding ending);
void InterruptAll(World& world, Actor& actor);
// For a weapon that has been put away or lost. It does its own Refresh.
void InterruptMovesOf(World& world, Actor& actor, Index weapon);

}  // namespace hindsight
