#include "service/base/portable_math.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

namespace hindsight {
namespace {

double NaturalLog(double value) {
  int exponent = 0;
  double mantissa = std::frexp(value, &exponent);
  if (mantissa < std::numbers::sqrt2 / 2) {
    mantissa *= 2;
    --exponent;
  }
  // The series of atanh, which converges fast for a mantissa this near 1.
  const double ratio = (mantissa - 1) / (mantissa + 1);
  double sum = 0;
#pragma GCC unroll 12
  for (int n = 23; n >= 1; n -= 2) sum = sum * (ratio * ratio) + 1.0 / n;
  return 2 * ratio * sum + exponent * std::numbers::ln2;
}

double NaturalExp(double value) {
  if (value < -690) return 0;
  value = std::min(value, 690.0);
  const double twos = std::floor(value / std::numbers::ln2 + 0.5);
  const double rest = value - twos * std::numbers::ln2;
  double sum = 1;
#pragma GCC unroll 14
  for (int n = 14; n >= 1; --n) sum = 1 + sum * (rest * (1.0 / n));
  return std::ldexp(sum, static_cast<int>(twos));
}

// A rational approximation of asin(x) / x - 1, for x up to a half. The coefficients are fdlibm's.
float ArcSineExcess(float x_squared) {
  constexpr std::array kNumerator = {3.4793309169e-05F, 7.9153501429e-04F,  -4.0055535734e-02F,
                                     2.0121252537e-01F, -3.2556581497e-01F, 1.6666667163e-01F};
  constexpr std::array kDenominator = {7.7038154006e-02F, -6.8828397989e-01F, 2.0209457874e+00F,
                                       -2.4033949375e+00F, 1.0F};
  const auto evaluate = [&](const auto& coefficients) {
    float sum = 0;
    for (const float coefficient : coefficients) sum = sum * x_squared + coefficient;
    return sum;
  };
  return x_squared * evaluate(kNumerator) / evaluate(kDenominator);
}

}  // namespace

SinCos SinCosOf(double radians) {
  const double quarters = std::floor(radians / (std::numbers::pi / 2) + 0.5);
  const double rest = radians - quarters * (std::numbers::pi / 2);
  double sine = 1;
  double cosine = 1;
#pragma GCC unroll 8
  for (int n = 16; n >= 2; n -= 2) {
    sine = 1 - sine * (rest * rest * (1.0 / (n * (n + 1))));
    cosine = 1 - cosine * (rest * rest * (1.0 / (n * (n - 1))));
  }
  sine *= rest;
  switch (static_cast<long long>(quarters) & 3) {
    case 0:
      return {sine, cosine};
    case 1:
      return {cosine, -sine};
    case 2:
      return {-sine, -cosine};
    default:
      return {-cosine, sine};
  }
}

double Power(double base, double exponent) {
  if (exponent == 0 || base == 1) return 1;
  if (base == 0) return 0;
  return NaturalExp(exponent * NaturalLog(base));
}

float ArcCosine(float cosine) {
  // Their sum is a right angle, to twice a float's precision.
  constexpr float kRightAngle = 1.5707962513F;
  constexpr float kRightAngleRest = 7.5497894159e-08F;
  if (std::abs(cosine) < 0.5F) {
    return kRightAngle - (cosine - (kRightAngleRest - cosine * ArcSineExcess(cosine * cosine)));
  }
  if (cosine == 1) return 0;
  // Nearer the ends, it goes by the sine of half the angle to that end.
  const float sine_squared = (1 - std::abs(cosine)) / 2;
  const float sine = std::sqrt(sine_squared);
  const float excess = ArcSineExcess(sine_squared) * sine;
  if (cosine < 0) return 2 * kRightAngle - 2 * (sine + (excess - kRightAngleRest));
  // Half of a float's digits square exactly, which recovers what the square root rounded off.
  constexpr uint32_t kLeadingDigits = 0xfffff000;
  const auto leading = std::bit_cast<float>(std::bit_cast<uint32_t>(sine) & kLeadingDigits);
  const float rest = (sine_squared - leading * leading) / (sine + leading);
  return 2 * (leading + (excess + rest));
}

}  // namespace hindsight
