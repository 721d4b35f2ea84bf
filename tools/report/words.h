// Quantities as people say and type them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "absl/strings/string_view.h"

namespace hindsight {

// "4 mm", "12 cm" or "6.4 m".
std::string LengthInWords(double meters);
// To a tenth, and with no sign or unit: "31", or "0.5".
std::string MillisecondsIn(int64_t span_us);
// "1 shot", or "2 shots".
std::string Counted(uint64_t count, absl::string_view noun);

// Seconds, "m:ss" or "h:mm:ss", each with any fraction after a point or a comma. Nothing for other
// text.
std::optional<double> ParseClock(absl::string_view text);

}  // namespace hindsight
