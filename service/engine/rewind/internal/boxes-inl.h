// The slab test, for kLanes boxes at once. On each axis, the line o + t d is between a box's two
// faces from t = (near - o) / d to t = (far - o) / d. It touches the box if the three spans
// overlap:
//
//   enter = max(0, the three near times),   leave = min(length, the three far times),
//   miss  = enter > leave.
//
// SlabSegment holds 1 / d and o / d, so each time is one multiply-subtract.
//
// Highway includes this once for each CPU target.
#if defined(HINDSIGHT_BOXES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef HINDSIGHT_BOXES_INL_H
#undef HINDSIGHT_BOXES_INL_H
#else
#define HINDSIGHT_BOXES_INL_H
#endif

#include "service/engine/rewind/internal/kernels.h"
#include "service/engine/rewind/internal/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hindsight::HWY_NAMESPACE {

// It reads only the faces that the segment meets first and last, so it needs no swaps.
class SlabTest {
 public:
  HWY_INLINE SlabTest(const SlabSegment& segment, const BoxGroup* groups)
      : segment_(segment), groups_(groups) {
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; ++axis) {
      near_[axis] = reinterpret_cast<const float*>(groups) + segment.near_row[axis];
      far_[axis] = reinterpret_cast<const float*>(groups) + segment.far_row[axis];
    }
  }

  // Whether the segment misses each box, and how soon it might enter.
  template <bool kByReach>
  HWY_INLINE hn::Mask<Wide> Misses(size_t group, int lane, Floats& enter) const {
    const size_t offset = group * (sizeof(BoxGroup) / sizeof(float)) + lane;
    Floats leave = All(segment_.length);
    enter = All(0);
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; ++axis) {
      const Floats rate = All(segment_.per_length[axis]);
      Floats near =
          hn::MulSub(hn::Load(Wide(), near_[axis] + offset), rate, All(segment_.near_start[axis]));
      Floats far =
          hn::MulSub(hn::Load(Wide(), far_[axis] + offset), rate, All(segment_.far_start[axis]));
      if constexpr (kByReach) {
        const Floats reach = hn::Load(Wide(), groups_[group].reach + lane);
        near = hn::NegMulAdd(reach, hn::Abs(rate), near);
        far = hn::MulAdd(reach, hn::Abs(rate), far);
      }
      enter = hn::Max(near, enter);
      leave = hn::Min(far, leave);
    }
    return enter > leave;
  }

 private:
  const SlabSegment& segment_;
  const BoxGroup* groups_;
  const float* near_[3];
  const float* far_[3];
};

}  // namespace hindsight::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
