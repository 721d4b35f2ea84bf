// Times on a match's clock, in whole microseconds.
#pragma once

#include <cmath>
#include <cstdint>

namespace hindsight {

// The largest time accepted from outside. Every time up to it is exact as a double.
inline constexpr int64_t kMaxTimeUs = int64_t{1} << 53;
// Beyond any time accepted from outside, yet safe to add a duration to.
inline constexpr int64_t kForeverUs = int64_t{1} << 60;
inline constexpr int64_t kNeverUs = -kForeverUs;

inline constexpr double kUsPerSecond = 1e6;

inline bool IsValidTime(int64_t time_us) { return time_us >= -kMaxTimeUs && time_us <= kMaxTimeUs; }
inline double Seconds(int64_t span_us) { return static_cast<double>(span_us) / kUsPerSecond; }

// Rounds up, but not a span that only rounding has put past a whole microsecond.
inline int64_t CeilUs(double span_us) {
  constexpr double kEpsilonUs = 1e-6;
  return static_cast<int64_t>(std::ceil(span_us - kEpsilonUs));
}

}  // namespace hindsight
