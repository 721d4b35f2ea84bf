#pragma once

#include "service/engine/attacks/request.h"

namespace hindsight {

Objection Activate(Request& request);
Objection Stop(Request& request);

// The timers of actor.runs[index].
void PlayMoment(World& world, Actor& actor, Index index);
void FinishRun(World& world, Actor& actor, Index index);

}  // namespace hindsight
