#pragma once

#include "service/engine/attacks/request.h"

namespace hindsight {

std::optional<Refusal> ControlProjectiles(Request& request);

}  // namespace hindsight
