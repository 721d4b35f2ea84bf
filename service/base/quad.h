// Four numbers side by side, for work on one point or rotation. The compiler gives them whatever
// vectors the CPU target has, and they round as they would one at a time.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#include "service/base/transform.h"

namespace hindsight {

using Quad = float __attribute__((vector_size(16)));
using WideQuad = double __attribute__((vector_size(32)));
using QuadBits = int32_t __attribute__((vector_size(16)));

inline Quad ToQuad(const Vec3& v, float fourth = 0) {
  using Pair = double __attribute__((vector_size(16)));
  using NarrowPair = float __attribute__((vector_size(8)));
  const NarrowPair xy = __builtin_convertvector(Pair{v.x, v.y}, NarrowPair);
  return __builtin_shufflevector(xy, NarrowPair{static_cast<float>(v.z), fourth}, 0, 1, 2, 3);
}

inline Quad ToQuad(const Quat& q) {
  WideQuad wide;
  std::memcpy(&wide, &q, sizeof wide);
  return __builtin_convertvector(wide, Quad);
}

inline Quad Magnitudes(Quad v) {
  return std::bit_cast<Quad>(std::bit_cast<QuadBits>(v) & INT32_MAX);
}

// The sum of the four, in each.
inline Quad Sum(Quad v) {
  v += __builtin_shufflevector(v, v, 1, 0, 3, 2);
  return v + __builtin_shufflevector(v, v, 2, 3, 0, 1);
}

template <int kFirst, int kSecond, int kThird, int kFourth>
inline Quad Shuffled(Quad v) {
  return __builtin_shufflevector(v, v, kFirst, kSecond, kThird, kFourth);
}

inline std::array<Quad, 4> TransposedQuads(const std::array<Quad, 4>& rows) {
  const Quad low01 = __builtin_shufflevector(rows[0], rows[1], 0, 4, 1, 5);
  const Quad low23 = __builtin_shufflevector(rows[2], rows[3], 0, 4, 1, 5);
  const Quad high01 = __builtin_shufflevector(rows[0], rows[1], 2, 6, 3, 7);
  const Quad high23 = __builtin_shufflevector(rows[2], rows[3], 2, 6, 3, 7);
  return {__builtin_shufflevector(low01, low23, 0, 1, 4, 5),
          __builtin_shufflevector(low01, low23, 2, 3, 6, 7),
          __builtin_shufflevector(high01, high23, 0, 1, 4, 5),
          __builtin_shufflevector(high01, high23, 2, 3, 6, 7)};
}

// Of the first three of each. Its fourth is 0.
inline Quad QuadCross(Quad a, Quad b) {
  return Shuffled<1, 2, 0, 3>(a * Shuffled<1, 2, 0, 3>(b) - Shuffled<1, 2, 0, 3>(a) * b);
}

// Of two quaternions.
inline Quad QuadProduct(Quad a, Quad b) {
  const Quad signed_terms = Shuffled<0, 1, 2, 0>(a) * Shuffled<3, 3, 3, 0>(b) +
                            Shuffled<1, 2, 0, 1>(a) * Shuffled<2, 0, 1, 1>(b);
  return (Shuffled<3, 3, 3, 3>(a) * b - Shuffled<2, 0, 1, 2>(a) * Shuffled<1, 2, 0, 2>(b)) +
         signed_terms * Quad{1, 1, 1, -1};
}

// By a quaternion of length 1. The fourth of `v` stays as it is.
inline Quad QuadRotate(Quad rotation, Quad v) {
  const Quad twice = QuadCross(rotation, v + v);
  return v + twice * Shuffled<3, 3, 3, 3>(rotation) + QuadCross(rotation, twice);
}

}  // namespace hindsight
