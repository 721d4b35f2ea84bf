#pragma once

#include <string>

namespace hindsight {

// A JSON Schema for ruleset files, made from the proto, for completion in editors.
std::string RulesetJsonSchema();

}  // namespace hindsight
