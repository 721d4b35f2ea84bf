#pragma once

#include "service/engine/attacks/request.h"

namespace hindsight {

std::optional<Refusal> Activate(Request& request);
std::optional<Refusal> Stop(Request& request);

// The timers of actor.runs[index].
void PlayMoment(FrameContext& context, Actor& actor, Index index);
void FinishRun(FrameContext& context, Actor& actor, Index index);

}  // namespace hindsight
