#pragma once

#include <string>

#include "absl/strings/string_view.h"

namespace hindsight {

inline constexpr size_t kLongestQuote = 128;

// Outside text made safe to put in a message: quoted, escaped and cut short.
std::string Quoted(absl::string_view text);

}  // namespace hindsight
