#pragma once

#include <string>

#include "google/protobuf/message.h"
#include "service/content/document.h"

namespace hindsight {

// Compares the fields that `expected` gives, as tests/scenarios/README.md describes. Returns a line
// for each that differs.
std::string Mismatches(const Node& expected, const google::protobuf::Message& actual,
                       double tolerance, const std::string& path = "");

}  // namespace hindsight
