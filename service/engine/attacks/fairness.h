// How far a client's word on time and place is taken. docs/fairness.md gives the reasons.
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
};

// `actor` is null where no player's earlier claims bind. Only an attack is held to the late policy.
RewindTime ChooseRewind(const FairnessRules& fairness, const MatchClock& clock,
                        const v1::Command& command, const Actor* actor, bool is_attack);

// Whether a dead actor's attack still counts.
bool IsTrade(const FairnessRules& fairness, int64_t now_us, const Actor& actor,
             const RewindTime& rewind);

// How much too soon `clocks` is for something that is ready at `ready`, with each clock's slack
// taken off. 0 if it may go ahead.
int64_t TooSoonByUs(const Rules& rules, const TwoClocks& clocks, const TwoClocks& ready);

// BAD_ORIGIN. With no claim, `origin` becomes the shooter's eye.
std::optional<Refusal> ChooseOrigin(FrameContext& context, const Actor& shooter,
                                    const std::optional<Vec3>& claim, int64_t rewind_us,
                                    std::span<const uint32_t> ignored, Vec3& origin);

}  // namespace hindsight
