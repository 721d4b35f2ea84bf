#include "service/rewind/kernels.h"

#include <bit>
#include <cfloat>

// Vectors of unknown size cannot be members of a struct, and nothing here is wider than AVX2.
#define HWY_DISABLED_TARGETS \
  (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV | (HWY_AVX2 - 1))
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "service/rewind/kernels.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace hindsight::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Wide = hn::CappedTag<float, kLanes>;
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
HWY_INLINE Floats Dot(const Points& a, const Points& b) {
  return hn::MulAdd(a.x, b.x, hn::MulAdd(a.y, b.y, a.z * b.z));
}
HWY_INLINE Points Cross(const Points& a, const Points& b) {
  return {hn::MulSub(a.y, b.z, a.z * b.y), hn::MulSub(a.z, b.x, a.x * b.z),
          hn::MulSub(a.x, b.y, a.y * b.x)};
}
HWY_INLINE Floats All(float value) { return hn::Set(Wide(), value); }
HWY_INLINE Points All(const float (&v)[3]) { return {All(v[0]), All(v[1]), All(v[2])}; }
HWY_INLINE Points LoadPoints(const float (&rows)[3][kLanes], int lane) {
  return {hn::Load(Wide(), rows[0] + lane), hn::Load(Wide(), rows[1] + lane),
          hn::Load(Wide(), rows[2] + lane)};
}

HWY_INLINE uint32_t* Append(hn::Mask<Wide> mask, uint32_t first, uint32_t* out) {
  uint8_t bytes[8] = {};
  hn::StoreMaskBits(Wide(), mask, bytes);
  for (unsigned bits = bytes[0]; bits != 0; bits &= bits - 1)
    *out++ = first + std::countr_zero(bits);
  return out;
}

struct Columns {
  Points xyz;
  Floats w;
};

// Turns four floats from each lane's bone into one vector for each of the four.
HWY_INLINE Columns Transposed(const float* const* bones, int offset) {
#if HWY_TARGET == HWY_SCALAR
  const float* row = bones[0] + offset;
  return {{All(row[0]), All(row[1]), All(row[2])}, All(row[3])};
#else
  const Wide d;
  Floats rows[4];
  for (int i = 0; i < 4; ++i) {
#if HWY_MAX_BYTES > 16
    const hn::Half<Wide> half;
    rows[i] =
        hn::Combine(d, hn::LoadU(half, bones[i + 4] + offset), hn::LoadU(half, bones[i] + offset));
#else
    rows[i] = hn::LoadU(d, bones[i] + offset);
#endif
  }
  const Floats xy_even = hn::InterleaveLower(d, rows[0], rows[2]);
  const Floats xy_odd = hn::InterleaveLower(d, rows[1], rows[3]);
  const Floats zw_even = hn::InterleaveUpper(d, rows[0], rows[2]);
  const Floats zw_odd = hn::InterleaveUpper(d, rows[1], rows[3]);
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
  const Points twice = Scale(Cross(q.xyz, v), scale);
  return Add(AddScaled(v, twice, q.w), Cross(q.xyz, twice));
}

}  // namespace

bool CopyBonesKernel(const float* HWY_RESTRICT from, int32_t count, float* HWY_RESTRICT to,
                     BoneBounds& bounds) {
  // Read as integers, floats order by size within each sign, and NaN comes last. So a signed
  // maximum finds the highest value, an unsigned one the lowest, and neither loses a NaN.
  using Quad = hn::CappedTag<float, 4>;
  const Quad d;
  const hn::RebindToSigned<Quad> as_signed;
  const hn::RebindToUnsigned<Quad> as_unsigned;
  bool valid = true;
  for (int lane = 0; lane < 4; lane += static_cast<int>(hn::MaxLanes(d))) {
    auto high = hn::Zero(as_signed);
    auto low = hn::Set(as_unsigned, 0x80000000U);
    auto poison = hn::Zero(d);
    for (int32_t i = lane; i < count * 7; i += 7) {
      const auto position = hn::LoadU(d, from + i);
      const auto rotation = hn::LoadU(d, from + i + 3);
      hn::StoreU(position, d, to + i);
      hn::StoreU(rotation, d, to + i + 3);
      high = hn::Max(high, hn::BitCast(as_signed, position));
      low = hn::Max(low, hn::BitCast(as_unsigned, position));
      poison = hn::Or(poison, rotation * hn::Zero(d));  // NaN unless it is finite
    }
    const auto highest = hn::BitCast(d, high);
    const auto lowest = hn::BitCast(d, low);
    hn::StoreU(highest, d, bounds.high + lane);
    hn::StoreU(lowest, d, bounds.low + lane);
    // The fourth lane holds part of a rotation, which may have any size.
    constexpr auto kMost = static_cast<float>(kMaxCoordinate);
    static constexpr float kLimits[4] = {kMost, kMost, kMost, FLT_MAX};
    const auto limit = hn::LoadU(d, kLimits + lane);
    valid &= hn::AllTrue(
        d, hn::And(hn::And(highest <= limit, hn::Neg(lowest) <= limit), poison == hn::Zero(d)));
  }
  return valid;
}

size_t CullSpheresKernel(std::span<const SphereGroup> spheres, const FloatSegment& segment,
                         uint32_t* indices) {
  const Points origin = All(segment.origin);
  const Points direction = All(segment.direction);
  const Floats back = All(-segment.length);
  const Floats margin = All(segment.radius);
  uint32_t* out = indices;
  uint32_t first = 0;
  for (const SphereGroup& group : spheres) {
    for (int lane = 0; lane < kLanes; lane += kWidth, first += kWidth) {
      const Points offset = Sub(origin, LoadPoints(group.center, lane));
      const Floats along = hn::Neg(hn::Min(hn::Max(Dot(offset, direction), back), All(0)));
      const Points gap = AddScaled(offset, direction, along);
      const Floats radius = hn::Load(Wide(), group.radius + lane) + margin;
      out = Append(Dot(gap, gap) <= radius * radius, first, out);
    }
  }
  return out - indices;
}

size_t CullPartsKernel(const Body& body, const float* from_bones, const float* to_bones,
                       float blend, const FloatSegment& line, uint32_t* indices) {
  static constexpr float kIdentity[7] = {0, 0, 0, 0, 0, 0, 1};
  const Points direction = All(line.direction);
  const auto across = [&](const Points& p)
                          HWY_ATTR { return AddScaled(p, direction, hn::Neg(Dot(p, direction))); };
  uint32_t* out = indices;
  uint32_t first = 0;
  for (const PartGroup& group : body.groups()) {
    for (int lane = 0; lane < kLanes; lane += kWidth, first += kWidth) {
      const float* from[kWidth];
      const float* to[kWidth];
      for (int i = 0; i < kWidth; ++i) {
        const ptrdiff_t bone = group.bone[lane + i];
        from[i] = bone == kRootBone ? kIdentity : from_bones + bone * 7;
        to[i] = bone == kRootBone ? kIdentity : to_bones + bone * 7;
      }
      const Columns a = Transposed(from, 3);
      const Columns b = Transposed(to, 3);
      const Floats a_norm = Dot(a, a);
      const Floats b_norm = Dot(b, b);
      const Floats agreement = Dot(a, b);
      const Floats a_weight = All(1 - blend);
      const Floats b_weight = hn::CopySign(All(blend) * hn::Sqrt(a_norm / b_norm), agreement);
      const Columns q{AddScaled(Scale(a.xyz, a_weight), b.xyz, b_weight),
                      hn::MulAdd(b.w, b_weight, a.w * a_weight)};
      const Floats scale = All(2) / Dot(q, q);
      const Points position =
          AddScaled(Scale(Transposed(from, 0).xyz, a_weight), Transposed(to, 0).xyz, All(blend));

      // Seen along the line, the line is a point and each capsule's spine is a segment.
      const Points start = across(
          Add(Sub(position, All(line.origin)), Rotate(q, scale, LoadPoints(group.start, lane))));
      const Points span = across(Rotate(q, scale, LoadPoints(group.span, lane)));
      const Floats nearest = hn::Neg(Dot(start, span)) / (Dot(span, span) + All(FLT_MIN));
      const Points gap = AddScaled(start, span, hn::Min(hn::Max(nearest, All(0)), All(1)));
      const Floats radius = hn::Load(Wide(), group.radius + lane) + All(line.radius);

      // Floats cannot be trusted with rotations of an odd size, or half a turn apart.
      const auto sized = hn::And(hn::Min(a_norm, b_norm) > All(1e-6F),  //
                                 hn::Max(a_norm, b_norm) < All(1e6F));
      const auto trusted = hn::And(sized, agreement * agreement > All(1e-6F) * a_norm * b_norm);
      out = Append(hn::Not(hn::And(trusted, Dot(gap, gap) > radius * radius)), first, out);
    }
  }
  while (out != indices && out[-1] >= body.parts().size()) --out;
  return out - indices;
}

}  // namespace hindsight::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hindsight {

HWY_EXPORT(CopyBonesKernel);
HWY_EXPORT(CullSpheresKernel);
HWY_EXPORT(CullPartsKernel);

std::vector<int64_t> UsableSimdTargets() {
  std::vector<int64_t> targets;
  for (int64_t left = hwy::SupportedTargets() & HWY_TARGETS; left != 0; left &= left - 1) {
    targets.push_back(left & -left);
  }
  return targets;
}

bool CopyBones(const float* from, int32_t count, float* to, BoneBounds& bounds) {
  return HWY_DYNAMIC_DISPATCH(CopyBonesKernel)(from, count, to, bounds);
}

size_t CullSpheres(std::span<const SphereGroup> spheres, const FloatSegment& segment,
                   uint32_t* indices) {
  return HWY_DYNAMIC_DISPATCH(CullSpheresKernel)(spheres, segment, indices);
}

size_t CullParts(const Body& body, const float* from_bones, const float* to_bones, float blend,
                 const FloatSegment& line, uint32_t* indices) {
  return HWY_DYNAMIC_DISPATCH(CullPartsKernel)(body, from_bones, to_bones, blend, line, indices);
}

}  // namespace hindsight
#endif
