// Four numbers side by side, for work on one point or rotation. The compiler gives them whatever
// vectors the CPU target has, and they round as they would one at a time.
#pragma once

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

}  // namespace hindsight
