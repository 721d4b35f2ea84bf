// How far a client's word on time is taken. docs/fairness.md gives the reasons.
#pragma once

#include "hindsight/v1/commands.pb.h"
#include "service/engine/state/frame_context.h"

namespace hindsight {

// MALFORMED, for a command's time and latency.
std::optional<Refusal> CheckTimes(const v1::Command& command);

struct RewindTime {
  int64_t asked_us = 0;
  int64_t used_us = 0;
  v1::Rewind::Limit limit = v1::Rewind::LIMIT_UNSPECIFIED;
  // The late policy refuses it.
  bool too_late = false;
  // What rates and cooldowns are measured on. Its asked time is lowered but never raised.
  TwoClocks clocks;
  // What the waits that it starts are counted from. That is earlier if a hitch kept it queued.
  TwoClocks counts_from;
  // Its drawn_between, if that is believed. Otherwise they are equal.
  int64_t drawn_from_us = 0;
  int64_t drawn_to_us = 0;
};

// Empty once history no longer reaches back to its start.
DrawnSpan DrawnSpanOf(const FrameContext& context, int64_t from_us, int64_t to_us);

// `actor` is null where no player's earlier claims bind. Only an attack is held to the late policy.
RewindTime ChooseRewind(const FairnessRules& fairness, const MatchClock& clock,
                        const v1::Command& command, const Actor* actor, bool is_attack);

// Whether a dead actor's attack still counts.
bool IsTrade(const FairnessRules& fairness, int64_t now_us, const Actor& actor,
             const RewindTime& rewind);

// How much too soon `clocks` is for something that is ready at `ready`, with each clock's slack
// taken off. 0 if it may go ahead.
int64_t TooSoonByUs(const Rules& rules, const TwoClocks& clocks, const TwoClocks& ready);

}  // namespace hindsight
