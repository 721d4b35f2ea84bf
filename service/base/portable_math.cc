#include "service/base/portable_math.h"

#include <algorithm>
#include <cmath>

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

}  // namespace hindsight
