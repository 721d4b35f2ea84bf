// Protobuf refuses a whole message for one string that is not UTF-8, and a name may come from a
// player. With its bad bytes spelt out, such a name is merely unknown, and is refused alone.
#pragma once

#include "hindsight/v1/frame.pb.h"

namespace hindsight::sdk {

bool HasInvalidText(const v1::Frame& frame);
// Each string that is not UTF-8 becomes ASCII, with escapes such as \xff.
void EscapeInvalidText(v1::Frame& frame);

}  // namespace hindsight::sdk
