// The C library's transcendental functions give other last bits on other CPUs. These use only
// arithmetic that IEEE 754 fixes, so whatever reaches a result must come from here.
#pragma once

#include <numbers>

namespace hindsight {

struct SinCos {
  double sin = 0;
  double cos = 1;
};

// Good to about 1e-15 for angles within a few turns.
SinCos SinCosOf(double radians);

// For a base of 0 or more. Good to about 1e-13 of the result, which is capped at 1e300.
double Power(double base, double exponent);

// In single precision, and NaN outside -1 to 1. It rounds as fdlibm's acosf does.
float ArcCosine(float cosine);

constexpr double Radians(double degrees) { return degrees * (std::numbers::pi / 180); }

}  // namespace hindsight
