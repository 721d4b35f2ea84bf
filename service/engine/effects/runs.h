// Which actions an actor has, and how they end. Damage and death need this as much as commands do.
#pragma once

#include "service/engine/state/frame_context.h"

namespace hindsight {

inline const ActionRules& ActionOf(const Rules& rules, const ActionRun& run) {
  return rules.actions[rules.moves[run.move].action];
}

inline bool HoldsCancellingTag(const Rules& rules, const Actor& actor, const ActionRun& run) {
  return rules.tags.FirstHeld(actor.tags, ActionOf(rules, run).cancelled_by_tags) != kNone;
}

// Nothing if SetActions has never named it.
std::optional<bool> GrantOf(const Actor& actor, Index action);
// Follow it with Refresh.
void SetGrant(Actor& actor, Index action, bool granted);

// Null if it has been forgotten.
ActionRun* FindRun(Actor& actor, uint64_t sequence);

enum class RunEnding { kFinished, kStopped, kInterrupted };

// Follow it with Refresh.
void EndRun(FrameContext& context, const Actor& actor, ActionRun& run, RunEnding ending);
// As EndRun, for a player who gives a move up. One that has begun to act goes on as its own
// recovery, or giving it up would be a way to act more often.
void CutShort(FrameContext& context, const Actor& actor, ActionRun& run, RunEnding ending);
void InterruptAll(FrameContext& context, Actor& actor);
// For a weapon that has been put away or lost. It does its own Refresh.
void InterruptMovesOf(FrameContext& context, Actor& actor, Index weapon);

}  // namespace hindsight
