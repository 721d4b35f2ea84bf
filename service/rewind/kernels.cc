#include "service/rewind/kernels.h"

#include <bit>
#include <cfloat>
#include <cstring>

#include "service/geometry/packed_pose.h"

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
using Ints = hn::RebindToSigned<Wide>;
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

HWY_INLINE uint64_t BitsOf(hn::Mask<Wide> mask) {
  uint8_t bytes[8] = {};
  hn::StoreMaskBits(Wide(), mask, bytes);
  return bytes[0];
}

struct Columns {
  Points xyz;
  Floats w;
};

// Turns the 16 bytes at row_of(lane) for each lane into one vector for each of their four words.
template <typename RowOf>
HWY_INLINE Columns Transposed(RowOf row_of) {
#if HWY_TARGET == HWY_SCALAR
  float row[4];
  std::memcpy(row, row_of(0), sizeof row);
  return {{All(row[0]), All(row[1]), All(row[2])}, All(row[3])};
#else
  const Wide d;
  const auto load = [&](int lane) HWY_ATTR {
    const hn::Full128<uint8_t> bytes;
    return hn::BitCast(hn::Full128<float>(), hn::LoadU(bytes, row_of(lane)));
  };
  const auto row = [&](int lane) HWY_ATTR {
#if HWY_MAX_BYTES > 16
    return hn::Combine(d, load(lane + 4), load(lane));
#else
    return load(lane);
#endif
  };
  const Floats rows[4] = {row(0), row(1), row(2), row(3)};
  const Floats xy_even = hn::InterleaveLower(d, rows[0], rows[2]);
  const Floats xy_odd = hn::InterleaveLower(d, rows[1], rows[3]);
  const Floats zw_even = hn::InterleaveUpper(d, rows[0], rows[2]);
  const Floats zw_odd = hn::InterleaveUpper(d, rows[1], rows[3]);
  return {{hn::InterleaveLower(d, xy_even, xy_odd), hn::InterleaveUpper(d, xy_even, xy_odd),
           hn::InterleaveLower(d, zw_even, zw_odd)},
          hn::InterleaveUpper(d, zw_even, zw_odd)};
#endif
}

// The bits from kFirst on, of the packed bone in each lane.
template <int kFirst, int kCount>
HWY_INLINE hn::Vec<Ints> PackedBits(const Columns& words) {
  const hn::RebindToUnsigned<Wide> d;
  const auto word = [&](int index) HWY_ATTR {
    return hn::BitCast(d, index == 0 ? words.xyz.x : index == 1 ? words.xyz.y : words.xyz.z);
  };
  auto bits = hn::ShiftRight<kFirst % 32>(word(kFirst / 32));
  if constexpr (kFirst % 32 + kCount > 32) {
    bits = hn::Or(bits, hn::ShiftLeft<32 - kFirst % 32>(word(kFirst / 32 + 1)));
  }
  return hn::BitCast(Ints(), hn::And(bits, hn::Set(d, (1U << kCount) - 1)));
}

template <int kFirstField>
HWY_INLINE Points PackedSteps(const Columns& words) {
  constexpr int kBits = packed::kBoneBits;
  const auto steps = [](hn::Vec<Ints> field) HWY_ATTR {
    return hn::ConvertTo(Wide(), field - hn::Set(Ints(), packed::Bias(kBits)));
  };
  return {steps(PackedBits<kFirstField * kBits, kBits>(words)),
          steps(PackedBits<(kFirstField + 1) * kBits, kBits>(words)),
          steps(PackedBits<(kFirstField + 2) * kBits, kBits>(words))};
}

HWY_INLINE Columns UnpackedRotations(const Columns& words) {
  constexpr auto kRotationStep =
      static_cast<float>(std::numbers::sqrt2 / 2 / packed::Bias(packed::kBoneBits));
  const Points rest = Scale(PackedSteps<3>(words), All(kRotationStep));
  const Floats left = All(1) - Dot(rest, rest);
  // No packer leaves so little, and its root would be inexact. The odd size marks it as untrusted.
  const Floats largest = hn::IfThenElse(left > All(0.01F), hn::Sqrt(left), All(2));
  const Floats place = hn::ConvertTo(Wide(), PackedBits<6 * packed::kBoneBits, 2>(words));
  const auto pick = [&](float index, Floats before, Floats after) HWY_ATTR {
    return hn::IfThenElse(place == All(index), largest,
                          hn::IfThenElse(place < All(index), before, after));
  };
  return {{pick(0, rest.x, rest.x), pick(1, rest.x, rest.y), pick(2, rest.y, rest.z)},
          pick(3, rest.z, rest.z)};
}

// The 16 bytes from `offset` on, in each lane's bone.
template <size_t kStride>
HWY_INLINE Columns BoneWords(StoredBones stored, const uint32_t* bones, size_t offset = 0) {
  const uint8_t* bytes = reinterpret_cast<const uint8_t*>(stored.data) + offset;
  return Transposed([&](int lane) { return bytes + bones[lane] * kStride; });
}

constexpr size_t kFloatBoneBytes = packed::kFloatsPerBone * sizeof(float);

HWY_INLINE Points Positions(StoredBones stored, const uint32_t* bones) {
  if (stored.packed_step == 0) return BoneWords<kFloatBoneBytes>(stored, bones).xyz;
  return Scale(PackedSteps<0>(BoneWords<packed::kBoneBytes>(stored, bones)),
               All(stored.packed_step));
}

HWY_INLINE Columns Rotations(StoredBones stored, const uint32_t* bones) {
  if (stored.packed_step == 0) return BoneWords<kFloatBoneBytes>(stored, bones, 3 * sizeof(float));
  return UnpackedRotations(BoneWords<packed::kBoneBytes>(stored, bones));
}

HWY_INLINE Floats Dot(const Columns& a, const Columns& b) {
  return hn::MulAdd(a.w, b.w, Dot(a.xyz, b.xyz));
}

// `scale` is 2 / |q|^2, which spares normalising q.
HWY_INLINE Points Rotate(const Columns& q, Floats scale, const Points& v) {
  const Points once = Cross(q.xyz, v);
  return AddScaled(v, AddScaled(Cross(q.xyz, once), once, q.w), scale);
}

// One line against one body's blend of two poses.
struct Passage {
  // From the line's origin to each lane's bone. A lane that follows no bone is at the root.
  HWY_INLINE Points ToBones(const uint32_t* bones, Floats follows) const {
    const Points blended =
        AddScaled(Scale(Positions(from, bones), All(1 - blend)), Positions(to, bones), All(blend));
    return Sub(Scale(blended, follows), All(line.origin));
  }

  // Seen along the line, the line is a point.
  HWY_INLINE Points Across(const Points& p) const {
    const Points direction = All(line.direction);
    return AddScaled(p, direction, hn::Neg(Dot(p, direction)));
  }

  // Whether the line comes within each part's reach of its bone, however that is turned.
  HWY_INLINE hn::Mask<Wide> IsInReach(const PartGroup& group, int lane) const {
    const Points gap =
        Across(ToBones(group.bone + lane, hn::Load(Wide(), group.follows_bone + lane)));
    const Floats reach = hn::Load(Wide(), group.reach + lane) + All(line.radius);
    return Dot(gap, gap) <= reach * reach;
  }

  // Whether the line cannot be shown to miss each part's capsule.
  HWY_INLINE hn::Mask<Wide> MayTouch(const uint32_t* parts) const {
    uint32_t bones[kWidth];
#pragma GCC unroll 8
    for (int i = 0; i < kWidth; ++i)
      bones[i] = body.groups()[parts[i] / kLanes].bone[parts[i] % kLanes];
    const auto* capsules = reinterpret_cast<const uint8_t*>(body.capsules().data());
    const auto words = [&](size_t offset) HWY_ATTR {
      return Transposed([&](int i) { return capsules + parts[i] * sizeof(PartCapsule) + offset; });
    };
    const Columns a = Rotations(from, bones);
    const Columns b = Rotations(to, bones);
    const Floats a_excess = Dot(a, a) - All(1);
    const Floats b_excess = Dot(b, b) - All(1);
    const Floats agreement = Dot(a, b);
    // Floats cannot be trusted with rotations of an odd size, or half a turn apart.
    const auto trusted = hn::And(hn::Abs(a_excess) + hn::Abs(b_excess) < All(4e-3F),
                                 hn::Abs(agreement) > All(1e-3F));
    // To first order, blend x |a| / |b|.
    const Floats b_weight =
        hn::CopySign(hn::MulAdd(a_excess - b_excess, All(blend / 2), All(blend)), agreement);
    const Columns q{AddScaled(Scale(a.xyz, All(1 - blend)), b.xyz, b_weight),
                    hn::MulAdd(b.w, b_weight, a.w * All(1 - blend))};
    const auto [local_span, follows] = words(offsetof(PartCapsule, span));
    const auto [local_start, radius] = words(offsetof(PartCapsule, start));
    const Floats scale = (follows + follows) / Dot(q, q);
    const Points span = Across(Rotate(q, scale, local_span));
    const Points start = Across(Add(ToBones(bones, follows), Rotate(q, scale, local_start)));
    const Floats nearest = hn::Neg(Dot(start, span)) / (Dot(span, span) + All(FLT_MIN));
    const Points gap = AddScaled(start, span, hn::Min(hn::Max(nearest, All(0)), All(1)));
    const Floats grown = radius + All(line.radius);
    return hn::Not(hn::And(trusted, Dot(gap, gap) > grown * grown));
  }

  const Body& body;
  StoredBones from;
  StoredBones to;
  float blend;
  const FloatSegment& line;
};

// A word of answers is gathered before any is looked at, so that no branch waits on a vector.
constexpr size_t kGroupsAWord = 64 / kLanes;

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
    const size_t end = static_cast<size_t>(count) * 7;
    size_t i = lane;
#if HWY_MAX_BYTES > 16
    // Every bone but the last goes in one vector, with the first float of the next.
    const hn::RebindToUnsigned<Wide> wide_unsigned;
    auto wide_high = hn::Zero(Ints());
    auto wide_low = hn::Set(wide_unsigned, 0x80000000U);
#pragma GCC unroll 4
    for (int32_t left = count - 1; left > 0; --left, i += 7) {
      const Floats bone = hn::LoadU(Wide(), from + i);
      hn::StoreU(bone, Wide(), to + i);
      wide_high = hn::Max(wide_high, hn::BitCast(Ints(), bone));
      wide_low = hn::Max(wide_low, hn::BitCast(wide_unsigned, bone));
    }
    high = hn::LowerHalf(as_signed, wide_high);
    low = hn::LowerHalf(as_unsigned, wide_low);
    poison = hn::Or(hn::BitCast(d, hn::UpperHalf(as_signed, wide_high)) * hn::Zero(d),
                    hn::BitCast(d, hn::UpperHalf(as_unsigned, wide_low)) * hn::Zero(d));
#endif
    for (; i < end; i += 7) {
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

HWY_FLATTEN void BoundPackedBonesKernel(const uint8_t* bones, int32_t count, float step,
                                        BoneBounds& bounds) {
  const auto least = [](Floats a, Floats b) HWY_ATTR { return hn::Min(a, b); };
  const auto most = [](Floats a, Floats b) HWY_ATTR { return hn::Max(a, b); };
  Points low = {All(0), All(0), All(0)};
  Points high = low;
  for (int32_t first = 0; first < count; first += kWidth) {
    const Points steps = PackedSteps<0>(Transposed(
        [&](int lane) { return bones + std::min(first + lane, count - 1) * packed::kBoneBytes; }));
    low = {least(low.x, steps.x), least(low.y, steps.y), least(low.z, steps.z)};
    high = {most(high.x, steps.x), most(high.y, steps.y), most(high.z, steps.z)};
  }
  const auto lowest = [&](Floats v)
                          HWY_ATTR { return hn::GetLane(hn::MinOfLanes(Wide(), v)) * step; };
  const auto highest = [&](Floats v)
                           HWY_ATTR { return hn::GetLane(hn::MaxOfLanes(Wide(), v)) * step; };
  bounds = {{lowest(low.x), lowest(low.y), lowest(low.z)},
            {highest(high.x), highest(high.y), highest(high.z)}};
}

size_t CullSpheresKernel(const SphereGroup* groups, std::span<const uint32_t> chosen,
                         const FloatSegment& segment, float age_us, uint32_t* indices) {
  const Points origin = All(segment.origin);
  const Points direction = All(segment.direction);
  const Floats length = All(segment.length);
  const Floats margin = All(segment.radius);
  uint32_t* out = indices;
  for (size_t first = 0; first < chosen.size(); first += kGroupsAWord) {
    uint64_t bits = 0;
    for (size_t i = 0; i < std::min(chosen.size() - first, kGroupsAWord); ++i) {
      const SphereGroup& group = groups[chosen[first + i]];
      for (int lane = 0; lane < kLanes; lane += kWidth) {
        const Points offset = Sub(LoadPoints(group.center, lane), origin);
        const Floats along = hn::Min(hn::Max(Dot(offset, direction), All(0)), length);
        const Points gap = AddScaled(offset, direction, hn::Neg(along));
        const Floats growth = hn::Min(hn::Load(Wide(), group.speed + lane) * All(age_us),
                                      hn::Load(Wide(), group.path + lane));
        const Floats radius = hn::Load(Wide(), group.radius + lane) + margin + growth;
        bits |= BitsOf(Dot(gap, gap) <= radius * radius) << (i * kLanes + lane);
      }
    }
    for (; bits != 0; bits &= bits - 1) {
      const unsigned bit = std::countr_zero(bits);
      *out++ = chosen[first + bit / kLanes] * kLanes + bit % kLanes;
    }
  }
  return out - indices;
}

HWY_FLATTEN size_t CullPartsKernel(const Body& body, StoredBones from, StoredBones to, float blend,
                                   const FloatSegment& line, uint32_t* indices) {
  const Passage passage{body, from, to, blend, line};
  const std::vector<PartGroup>& groups = body.groups();
  size_t in_reach = 0;
  for (size_t first = 0; first < groups.size(); first += kGroupsAWord) {
    uint64_t bits = 0;
    for (size_t i = 0; i < std::min(groups.size() - first, kGroupsAWord); ++i) {
      for (int lane = 0; lane < kLanes; lane += kWidth) {
        bits |= BitsOf(passage.IsInReach(groups[first + i], lane)) << (i * kLanes + lane);
      }
    }
    for (; bits != 0; bits &= bits - 1)
      indices[in_reach++] = first * kLanes + std::countr_zero(bits);
  }

  // Few parts are left, so the costly test usually takes one vector.
  std::fill_n(indices + in_reach, kWidth, 0);
  uint32_t* out = indices;
  for (size_t first = 0; first < in_reach; first += kWidth) {
    const uint64_t filled = (uint64_t{1} << std::min<size_t>(in_reach - first, kWidth)) - 1;
    for (uint64_t bits = BitsOf(passage.MayTouch(indices + first)) & filled; bits != 0;
         bits &= bits - 1) {
      *out++ = indices[first + std::countr_zero(bits)];
    }
  }
  return out - indices;
}

}  // namespace hindsight::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hindsight {

HWY_EXPORT(CopyBonesKernel);
HWY_EXPORT(BoundPackedBonesKernel);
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

void BoundPackedBones(const uint8_t* bones, int32_t count, float step, BoneBounds& bounds) {
  HWY_DYNAMIC_DISPATCH(BoundPackedBonesKernel)(bones, count, step, bounds);
}

size_t CullSpheres(const SphereGroup* groups, std::span<const uint32_t> chosen,
                   const FloatSegment& segment, float age_us, uint32_t* indices) {
  return HWY_DYNAMIC_DISPATCH(CullSpheresKernel)(groups, chosen, segment, age_us, indices);
}

size_t CullParts(const Body& body, StoredBones from, StoredBones to, float blend,
                 const FloatSegment& line, uint32_t* indices) {
  return HWY_DYNAMIC_DISPATCH(CullPartsKernel)(body, from, to, blend, line, indices);
}

}  // namespace hindsight
#endif
