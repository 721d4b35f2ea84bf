// The loops that take in a pose. In one pass they copy its bones, check them, and find the box
//
//   low = min(0, every position),   high = max(0, every position),
//
// which holds the root and every bone. Copying in 512-bit vectors is slower than in 256-bit ones.
#include "service/engine/rewind/internal/kernels.h"

#include <cfloat>

#include "service/engine/rewind/internal/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "service/engine/rewind/internal/ingest_kernels.cc"
#include <hwy/foreach_target.h>

#include "service/engine/rewind/internal/bones-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hindsight::HWY_NAMESPACE {

namespace {

bool CopyBones(const float* HWY_RESTRICT from, int32_t count, float* HWY_RESTRICT to,
               BoneBounds& bounds) {
  // Read as integers, floats order by size within each sign, and NaN comes last. So a signed
  // maximum finds the highest value, an unsigned one the lowest, and neither loses a NaN.
  constexpr uint32_t kNegativeZero = 0x80000000U;
  constexpr size_t kStride = packed::kFloatsPerBone;
  using Four = hn::CappedTag<float, 4>;
  const Four d;
  const hn::RebindToSigned<Four> as_signed;
  const hn::RebindToUnsigned<Four> as_unsigned;
  bool valid = true;
  for (int lane = 0; lane < 4; lane += static_cast<int>(hn::MaxLanes(d))) {
    auto high = hn::Zero(as_signed);
    auto low = hn::Set(as_unsigned, kNegativeZero);
    auto poison = hn::Zero(d);
    const size_t end = static_cast<size_t>(count) * kStride;
    size_t i = lane;
#if HWY_MAX_BYTES > 16
    // Every bone but the last goes in one vector, with the first float of the next.
    const hn::RebindToUnsigned<Wide> wide_unsigned;
    auto wide_high = hn::Zero(Ints());
    auto wide_low = hn::Set(wide_unsigned, kNegativeZero);
    const auto copy = [&](size_t at) HWY_ATTR {
      const Floats bone = hn::LoadU(Wide(), from + at);
      hn::StoreU(bone, Wide(), to + at);
      wide_high = hn::Max(wide_high, hn::BitCast(Ints(), bone));
      wide_low = hn::Max(wide_low, hn::BitCast(wide_unsigned, bone));
    };
    for (; i + 3 * kStride < end; i += 3 * kStride) {
      copy(i);
      copy(i + kStride);
      copy(i + 2 * kStride);
    }
    for (; i + kStride < end; i += kStride) copy(i);
    high = hn::LowerHalf(as_signed, wide_high);
    low = hn::LowerHalf(as_unsigned, wide_low);
    poison = hn::Or(hn::BitCast(d, hn::UpperHalf(as_signed, wide_high)) * hn::Zero(d),
                    hn::BitCast(d, hn::UpperHalf(as_unsigned, wide_low)) * hn::Zero(d));
#endif
    for (; i < end; i += kStride) {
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
    hn::StoreU(highest, d, reinterpret_cast<float*>(&bounds.high) + lane);
    hn::StoreU(lowest, d, reinterpret_cast<float*>(&bounds.low) + lane);
    // The fourth lane holds a component of a rotation, which may have any size.
    constexpr auto kMax = static_cast<float>(kMaxCoordinate);
    static constexpr float kLimits[4] = {kMax, kMax, kMax, FLT_MAX};
    const auto limit = hn::LoadU(d, kLimits + lane);
    valid &= hn::AllTrue(
        d, hn::And(hn::And(highest <= limit, hn::Neg(lowest) <= limit), poison == hn::Zero(d)));
  }
  return valid;
}

HWY_FLATTEN void BoundPackedBones(const uint8_t* bones, int32_t count, float step,
                                  BoneBounds& bounds) {
  const auto least = [](Floats a, Floats b) HWY_ATTR { return hn::Min(a, b); };
  const auto most = [](Floats a, Floats b) HWY_ATTR { return hn::Max(a, b); };
  Points low = {All(0), All(0), All(0)};
  Points high = low;
  for (int32_t first = 0; first < count; first += kWidth) {
    const Points steps = PackedSteps<0>(Transposed(LoadRows(
        [&](int lane) { return bones + std::min(first + lane, count - 1) * packed::kBoneBytes; })));
    low = {least(low.x, steps.x), least(low.y, steps.y), least(low.z, steps.z)};
    high = {most(high.x, steps.x), most(high.y, steps.y), most(high.z, steps.z)};
  }
  const auto lowest = [&](Floats v)
                          HWY_ATTR { return hn::GetLane(hn::MinOfLanes(Wide(), v)) * step; };
  const auto highest = [&](Floats v)
                           HWY_ATTR { return hn::GetLane(hn::MaxOfLanes(Wide(), v)) * step; };
  bounds = {Quad{lowest(low.x), lowest(low.y), lowest(low.z)},
            Quad{highest(high.x), highest(high.y), highest(high.z)}};
}

}  // namespace

IngestKernels IngestKernelsOfTarget() { return {CopyBones, BoundPackedBones}; }

}  // namespace hindsight::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hindsight {

HWY_EXPORT(IngestKernelsOfTarget);
IngestKernels BestIngestKernels() { return HWY_DYNAMIC_DISPATCH(IngestKernelsOfTarget)(); }

std::vector<int64_t> UsableSimdTargets() {
  std::vector<int64_t> targets;
  for (int64_t left = hwy::SupportedTargets() & HWY_TARGETS; left != 0; left &= left - 1) {
    targets.push_back(left & -left);
  }
  return targets;
}

}  // namespace hindsight
#endif
