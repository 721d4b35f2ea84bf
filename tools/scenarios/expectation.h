#pragma once

#include <string>
#include <vector>

#include "google/protobuf/message.h"
#include "service/content/document.h"

namespace hindsight {

// An expectation that was not met.
struct Mismatch {
  int line = 0;
  std::string text;
};
using Mismatches = std::vector<Mismatch>;

// Compares the fields that `expected` gives, as docs/testing.md describes.
Mismatches Compare(const Node& expected, const google::protobuf::Message& actual, double tolerance,
                   const std::string& path = "");

}  // namespace hindsight
