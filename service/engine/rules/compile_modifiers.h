#pragma once

#include <vector>

#include "service/engine/rules/checker.h"

namespace hindsight {

// `is_continuous`: they hold for as long as an effect lasts or an item is held.
std::vector<ModifierRules> CompileModifiers(
    const Place& place, const google::protobuf::RepeatedPtrField<v1::Modifier>& list,
    const Rules& rules, bool is_continuous);

}  // namespace hindsight
