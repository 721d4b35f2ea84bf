#pragma once

#include "hindsight/v1/ruleset.pb.h"
#include "service/content/message_reader.h"

namespace hindsight {

// Reports each `[]` or `null` that looks as if it removed something inherited. Protobuf reads both
// as unset, so the parent's value would stay.
void CheckEmptyOverrides(const v1::Ruleset& ruleset, const MessageReader& reader,
                         FileProblems& problems);

}  // namespace hindsight
