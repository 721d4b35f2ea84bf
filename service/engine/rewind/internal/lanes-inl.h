// Vectors of points, and the loads that fill them, for the kernels. Highway includes this once for
// each CPU target.
#if defined(HINDSIGHT_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef HINDSIGHT_LANES_INL_H
#undef HINDSIGHT_LANES_INL_H
#else
#define HINDSIGHT_LANES_INL_H
#endif

#include <hwy/highway.h>

#include <array>
#include <cstring>

#include "service/engine/rewind/internal/hitbox_layout.h"

HWY_BEFORE_NAMESPACE();
namespace hindsight::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Wide = hn::CappedTag<float, kLanes>;
using Ints = hn::RebindToSigned<Wide>;
using Words = hn::RebindToUnsigned<Wide>;
using Floats = hn::Vec<Wide>;
constexpr int kWidth = static_cast<int>(hn::MaxLanes(Wide()));

struct Points {
  Floats x, y, z;
};

HWY_INLINE Points Add(const Points& a, const Points& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
HWY_INLINE Points Sub(const Points& a, const Points& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
HWY_INLINE Points Scale(const Points& p, Floats s) { return {p.x * s, p.y * s, p.z * s}; }
HWY_INLINE Points AddScaled(const Points& a, const Points& b, Floats s) {
  return {hn::MulAdd(b.x, s, a.x), hn::MulAdd(b.y, s, a.y), hn::MulAdd(b.z, s, a.z)};
}
HWY_INLINE Points SubScaled(const Points& a, const Points& b, Floats s) {
  return {hn::NegMulAdd(b.x, s, a.x), hn::NegMulAdd(b.y, s, a.y), hn::NegMulAdd(b.z, s, a.z)};
}
HWY_INLINE Floats Dot(const Points& a, const Points& b) {
  return hn::MulAdd(a.x, b.x, hn::MulAdd(a.y, b.y, a.z * b.z));
}
HWY_INLINE Points Cross(const Points& a, const Points& b) {
  return {hn::MulSub(a.y, b.z, a.z * b.y), hn::MulSub(a.z, b.x, a.x * b.z),
          hn::MulSub(a.x, b.y, a.y * b.x)};
}
HWY_INLINE Floats All(float value) { return hn::Set(Wide(), value); }

HWY_INLINE uint64_t BitsOf(hn::Mask<Wide> mask) {
  uint8_t bytes[8] = {};
  hn::StoreMaskBits(Wide(), mask, bytes);
  return bytes[0];
}

// For each byte, the indices of its set bits, a byte each. It stands in for Highway's Compress,
// which in 1.0.3 copies a table of its own to the stack on every call under AVX2.
inline constexpr std::array<uint64_t, 256> kIndicesOfBits = [] {
  std::array<uint64_t, 256> table = {};
  for (uint32_t byte = 0; byte < 256; ++byte) {
    for (uint64_t bit = 8; bit-- > 0;) {
      if ((byte >> bit & 1) != 0) table[byte] = table[byte] << 8 | bit;
    }
  }
  return table;
}();

HWY_INLINE hn::Vec<Words> WordsOfBytes(const void* bytes) {
  return hn::PromoteTo(Words(),
                       hn::LoadU(hn::Rebind<uint8_t, Words>(), static_cast<const uint8_t*>(bytes)));
}

struct Columns {
  Points xyz;
  Floats w;
};

// Sixteen bytes for each lane, in the order that Transposed wants.
struct Rows {
  Floats first, second, third, fourth;
};

template <typename RowOf>
HWY_INLINE Rows LoadRows(RowOf row_of) {
#if HWY_TARGET == HWY_SCALAR
  float row[4];
  std::memcpy(row, row_of(0), sizeof row);
  return {All(row[0]), All(row[1]), All(row[2]), All(row[3])};
#else
  const auto load = [&](int lane) HWY_ATTR {
    const auto* bytes = reinterpret_cast<const uint8_t*>(row_of(lane));
    return hn::BitCast(hn::Full128<float>(), hn::LoadU(hn::Full128<uint8_t>(), bytes));
  };
  const auto row = [&](int lane) HWY_ATTR {
#if HWY_MAX_BYTES > 16
    return hn::Combine(Wide(), load(lane + 4), load(lane));
#else
    return load(lane);
#endif
  };
  return {row(0), row(1), row(2), row(3)};
#endif
}

// One vector for each of the rows' four words.
HWY_INLINE Columns Transposed(const Rows& rows) {
#if HWY_TARGET == HWY_SCALAR
  return {{rows.first, rows.second, rows.third}, rows.fourth};
#else
  const Wide d;
  const Floats xy_even = hn::InterleaveLower(d, rows.first, rows.third);
  const Floats xy_odd = hn::InterleaveLower(d, rows.second, rows.fourth);
  const Floats zw_even = hn::InterleaveUpper(d, rows.first, rows.third);
  const Floats zw_odd = hn::InterleaveUpper(d, rows.second, rows.fourth);
  return {{hn::InterleaveLower(d, xy_even, xy_odd), hn::InterleaveUpper(d, xy_even, xy_odd),
           hn::InterleaveLower(d, zw_even, zw_odd)},
          hn::InterleaveUpper(d, zw_even, zw_odd)};
#endif
}

HWY_INLINE Floats Dot(const Columns& a, const Columns& b) {
  return hn::MulAdd(a.w, b.w, Dot(a.xyz, b.xyz));
}

// `scale` is 2 / |q|^2, which spares normalising q.
HWY_INLINE Points Rotate(const Columns& q, Floats scale, const Points& v) {
  const Points once = Cross(q.xyz, v);
  return AddScaled(v, AddScaled(Cross(q.xyz, once), once, q.w), scale);
}

}  // namespace hindsight::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
