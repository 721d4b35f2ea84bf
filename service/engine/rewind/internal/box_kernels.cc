// The loops of the broad phase.
//
// BoundMotions finds a box, along the world's axes, that holds a body all through a motion. Let B
// be the box around both poses' bones in the root's space, with centre c and half extents h.
// Blended bones stay in B. With R the root's rotation halfway through, and p0 and p1 its two
// positions:
//
//   extent = |R| h + lever * swing + hitbox reach,
//   low    = min(p0, p1) + R c - extent,   high = max(p0, p1) + R c + extent.
//
// `lever` is the distance to B's farthest corner, and `swing` bounds how far a point at a distance
// of 1 gets from where R puts it.
#include "service/engine/rewind/internal/kernels.h"

#include "service/engine/rewind/internal/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "service/engine/rewind/internal/box_kernels.cc"
#include <hwy/foreach_target.h>

#include "service/engine/rewind/internal/boxes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hindsight::HWY_NAMESPACE {
namespace {

HWY_INLINE Points Max(const Points& a, const Points& b) {
  return {hn::Max(a.x, b.x), hn::Max(a.y, b.y), hn::Max(a.z, b.z)};
}
HWY_INLINE Points Abs(const Points& p) { return {hn::Abs(p.x), hn::Abs(p.y), hn::Abs(p.z)}; }

HWY_FLATTEN void BoundMotions(const MotionBounds* const* motions, BoxGroup& boxes) {
  for (int first = 0; first < kLanes; first += kWidth) {
    const auto rows = [&](int end, size_t offset) HWY_ATTR {
      return LoadRows([&](int lane) {
        return reinterpret_cast<const std::byte*>(&motions[first + lane]->ends[end]) + offset;
      });
    };
    const auto of_both = [&](size_t offset, auto pick) HWY_ATTR {
      const Rows a = rows(0, offset);
      const Rows b = rows(1, offset);
      return Transposed({pick(a.first, b.first), pick(a.second, b.second), pick(a.third, b.third),
                         pick(a.fourth, b.fourth)})
          .xyz;
    };
    const Points low = of_both(offsetof(PoseBounds, bounds.low),
                               [](Floats a, Floats b) HWY_ATTR { return hn::Min(a, b); });
    const Points high = of_both(offsetof(PoseBounds, bounds.high),
                                [](Floats a, Floats b) HWY_ATTR { return hn::Max(a, b); });
    const Points middle = Scale(Add(high, low), All(0.5F));
    const Points half = Sub(high, middle);
    const Points corner = Add(Abs(middle), half);
    const Floats lever = hn::Sqrt(Dot(corner, corner));

    const Columns a = Transposed(rows(0, offsetof(PoseBounds, rotation)));
    const Columns b = Transposed(rows(1, offsetof(PoseBounds, rotation)));
    const Floats sign = hn::CopySign(All(1), Dot(a, b));
    const Columns q{AddScaled(a.xyz, b.xyz, sign), hn::MulAdd(b.w, sign, a.w)};
    const Columns gap{SubScaled(a.xyz, b.xyz, sign), hn::NegMulAdd(b.w, sign, a.w)};
    // The second factor allows for 180 degrees, whose way round floats cannot tell.
    const Floats swing = hn::Sqrt(Dot(gap, gap)) * hn::MulAdd(Dot(gap, gap), All(0.25F), All(1));

    const auto [from, from_reach] = Transposed(rows(0, offsetof(PoseBounds, position)));
    const auto [to, to_reach] = Transposed(rows(1, offsetof(PoseBounds, position)));
    const Floats hitbox_reach = hn::Max(from_reach, to_reach);
    const Points size = Max(Abs(from), Abs(to));
    const Floats reach = (lever + hitbox_reach) * All(1.001F);
    const Floats grown =
        hn::MulAdd(lever, swing,
                   hn::MulAdd(size.x + size.y + size.z + reach, All(kBroadMargin), hitbox_reach));

    const Points twice = Scale(q.xyz, All(2) / Dot(q, q));
    const Points square{twice.x * q.xyz.x, twice.y * q.xyz.y, twice.z * q.xyz.z};
    const Points spin = Scale(twice, q.w);
    const Points pair{twice.y * q.xyz.z, twice.z * q.xyz.x, twice.x * q.xyz.y};
    const auto store = [&](int axis, const Points& row, Floats start, Floats end) HWY_ATTR {
      const Floats center = Dot(row, middle);
      const Floats extent = Dot(Abs(row), half) + grown;
      hn::Store(hn::Min(start, end) + (center - extent), Wide(), boxes.low[axis] + first);
      hn::Store(hn::Max(start, end) + (center + extent), Wide(), boxes.high[axis] + first);
    };
    store(0, {All(1) - square.y - square.z, pair.z - spin.z, pair.y + spin.y}, from.x, to.x);
    store(1, {pair.z + spin.z, All(1) - square.z - square.x, pair.x - spin.x}, from.y, to.y);
    store(2, {pair.y - spin.y, pair.x + spin.x, All(1) - square.x - square.y}, from.z, to.z);
    hn::Store(hn::Max(reach, All(0)), Wide(), boxes.reach + first);
  }
}

void Unite(const BoxGroup& boxes, BoxGroup& grown) {
  const Wide d;
  for (int lane = 0; lane < kLanes; lane += kWidth) {
    const auto raise = [&](const float* from, float* to) HWY_ATTR {
      hn::Store(hn::Max(hn::Load(d, from + lane), hn::Load(d, to + lane)), d, to + lane);
    };
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; ++axis) {
      float* const low = grown.low[axis] + lane;
      hn::Store(hn::Min(hn::Load(d, boxes.low[axis] + lane), hn::Load(d, low)), d, low);
      raise(boxes.high[axis], grown.high[axis]);
    }
    raise(boxes.reach, grown.reach);
  }
}

void UniteInLane(const BoxGroup& boxes, BoxGroup& grown, uint32_t grown_lane) {
  const Wide d;
  for (int lane = 0; lane < kLanes; lane += kWidth) {
    const auto raise = [&](const float* from, float& to) HWY_ATTR {
      const float most = hn::GetLane(hn::MaxOfLanes(d, hn::Load(d, from + lane)));
      to = most > to ? most : to;
    };
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; ++axis) {
      const float least = hn::GetLane(hn::MinOfLanes(d, hn::Load(d, boxes.low[axis] + lane)));
      float& low = grown.low[axis][grown_lane];
      low = least < low ? least : low;
      raise(boxes.high[axis], grown.high[axis][grown_lane]);
    }
    raise(boxes.reach, grown.reach[grown_lane]);
  }
}

template <bool kByReach>
HWY_INLINE size_t ListCrossed(const BoxGroup* groups, std::span<const uint32_t> chosen,
                              const SlabSegment& segment, uint32_t* HWY_RESTRICT found) {
  const SlabTest test(segment, groups);
  uint32_t* out = found;
  for (const uint32_t group : chosen) {
    for (int lane = 0; lane < kLanes; lane += kWidth) {
      Floats enter;
      const uint64_t met = BitsOf(hn::Not(test.Misses<kByReach>(group, lane, enter)));
      hn::StoreU(WordsOfBytes(&kIndicesOfBits[met]) + hn::Set(Words(), group * kLanes + lane),
                 Words(), out);
      out += std::popcount(met);
    }
  }
  return out - found;
}

size_t List(const BoxGroup* groups, std::span<const uint32_t> chosen, const SlabSegment& segment,
            uint32_t* found) {
  return segment.by_reach ? ListCrossed<true>(groups, chosen, segment, found)
                          : ListCrossed<false>(groups, chosen, segment, found);
}

}  // namespace

BoxKernels BoxKernelsOfTarget() { return {BoundMotions, Unite, UniteInLane, List}; }

}  // namespace hindsight::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hindsight {

HWY_EXPORT(BoxKernelsOfTarget);
BoxKernels BestBoxKernels() { return HWY_DYNAMIC_DISPATCH(BoxKernelsOfTarget)(); }

}  // namespace hindsight
#endif
