// Why a command was judged at the time that it was.
#pragma once

#include <string>

#include "hindsight/v1/commands.pb.h"
#include "hindsight/v1/results.pb.h"

namespace hindsight {

// In full. `now_us` is the time of the command's frame.
std::string RewindReason(const v1::Command& command, const v1::Rewind& rewind, int64_t now_us);

// As a headline. Empty unless a limit that a player would notice has moved it.
std::string ClampHeadline(const v1::Command& command, const v1::Rewind& rewind, int64_t now_us);

}  // namespace hindsight
