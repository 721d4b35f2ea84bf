// Each hitbox stands in a capsule, from s along v, with the query's start as the origin. Its spine
// is nearest to the origin at s + t v, for t = clamp(-s.v / v.v, 0, 1).
//
// For a segment along the unit vector d, the same is first done with the parts of s and v that lie
// across d. That point's nearest on the segment is then the origin for a second go.
#include "service/engine/rewind/internal/cull_kernels.h"

#include <cfloat>
#include <cmath>

#include "service/engine/rewind/internal/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "service/engine/rewind/internal/cull_kernels.cc"
#include <hwy/foreach_target.h>

#include "service/engine/rewind/internal/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hindsight::HWY_NAMESPACE {
namespace {

HWY_INLINE Points Moved(const Points& a, const Points& b, Floats s) { return Add(a, Scale(b, s)); }
HWY_INLINE Floats PlainDot(const Points& a, const Points& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
HWY_INLINE Floats PlainDot(const Columns& a, const Columns& b) {
  return PlainDot(a.xyz, b.xyz) + a.w * b.w;
}
HWY_INLINE Points PlainCross(const Points& a, const Points& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
// `scale` is 2 / |q|^2, which spares normalising q.
HWY_INLINE Points PlainRotate(const Columns& q, Floats scale, const Points& v) {
  const Points once = PlainCross(q.xyz, v);
  return Moved(v, Moved(PlainCross(q.xyz, once), once, q.w), scale);
}

// Targets differ in what Min and Max make of NaN, and this makes it 0.
HWY_INLINE Floats Clamped(Floats v, Floats most) {
  return hn::Min(hn::IfThenElseZero(v > All(0), v), most);
}

HWY_INLINE Points InEachLane(Quad v) { return {All(v[0]), All(v[1]), All(v[2])}; }
HWY_INLINE Points LoadPoints(const float (*rows)[kLanes], int lane) {
  return {hn::LoadU(Wide(), rows[0] + lane), hn::LoadU(Wide(), rows[1] + lane),
          hn::LoadU(Wide(), rows[2] + lane)};
}
HWY_INLINE Columns LoadColumns(const float (*rows)[kLanes], int lane) {
  return {LoadPoints(rows, lane), hn::LoadU(Wide(), rows[3] + lane)};
}
HWY_INLINE void StorePoints(const Points& points, float (*rows)[kLanes], int lane) {
  hn::StoreU(points.x, Wide(), rows[0] + lane);
  hn::StoreU(points.y, Wide(), rows[1] + lane);
  hn::StoreU(points.z, Wide(), rows[2] + lane);
}
HWY_INLINE void StoreScaled(const Columns& q, Floats factor, float (*rows)[kLanes], int lane) {
  StorePoints(Scale(q.xyz, factor), rows, lane);
  hn::StoreU(q.w * factor, Wide(), rows[3] + lane);
}

HWY_INLINE Floats PerSize(const Columns& q) {
  const Floats norm = PlainDot(q, q);
  return hn::IfThenElse(hn::And(norm > All(1e-10F), norm < All(1e10F)), All(1) / hn::Sqrt(norm),
                        All(NAN));
}

HWY_FLATTEN void ReadBones(const BoneRow* from, const BoneRow* to, BoneLanes& bones) {
  for (int first = 0; first < kLanes; first += kWidth) {
    const auto read = [&](const BoneRow* rows, const void* BoneRow::*part) HWY_ATTR {
      return Transposed(LoadRows([&](int lane) { return rows[first + lane].*part; }));
    };
    StorePoints(read(from, &BoneRow::position).xyz, bones.positions[0], first);
    StorePoints(read(to, &BoneRow::position).xyz, bones.positions[1], first);
    const Columns a = read(from, &BoneRow::rotation);
    const Columns b = read(to, &BoneRow::rotation);
    const Floats of_a = PerSize(a);
    const Floats of_b = PerSize(b);
    const Floats agreement = PlainDot(a, b) * of_a * of_b;
    // Floats cannot tell which way round is shorter at 180 degrees.
    const Floats signed_of_b = hn::IfThenElse(hn::Abs(agreement) > All(kCullMargin),
                                              hn::CopySign(of_b, agreement), All(NAN));
    StoreScaled(a, of_a, bones.rotations[0], first);
    StoreScaled(b, signed_of_b, bones.rotations[1], first);
  }
}

// The capsules' starts, as seen from the nearest point of the segment.
HWY_INLINE Points FromNearestOnSegment(const Points& start, const Points& span,
                                       const GapQuery& query) {
  const Points direction = InEachLane(query.direction);
  const Floats start_along = PlainDot(start, direction);
  const Floats span_along = PlainDot(span, direction);
  const Points start_across = Sub(start, Scale(direction, start_along));
  const Points span_across = Sub(span, Scale(direction, span_along));
  const Floats share = hn::Neg(PlainDot(start_across, span_across)) /
                       (PlainDot(span_across, span_across) + All(FLT_MIN));
  const Floats along =
      Clamped(start_along + span_along * Clamped(share, All(1)), All(query.length));
  return Sub(start, Scale(direction, along));
}

HWY_INLINE Floats GapsOf(const BoneLanes& bones, const CapsuleLanes& capsules, int lane,
                         const GapQuery& query) {
  const Floats blend = All(query.blend);
  const auto blended = [&](const Points& a, const Points& b)
                           HWY_ATTR { return Moved(a, Sub(b, a), blend); };
  const Columns a = LoadColumns(bones.rotations[0], lane);
  const Columns b = LoadColumns(bones.rotations[1], lane);
  const Columns rotation{blended(a.xyz, b.xyz), a.w + (b.w - a.w) * blend};
  const Floats twice_per_norm = All(2) / PlainDot(rotation, rotation);
  const Points position =
      blended(LoadPoints(bones.positions[0], lane), LoadPoints(bones.positions[1], lane));
  const Points span = PlainRotate(rotation, twice_per_norm, LoadPoints(capsules.span, lane));
  Points start = Add(Sub(position, InEachLane(query.start)),
                     PlainRotate(rotation, twice_per_norm, LoadPoints(capsules.start, lane)));
  if (query.length > 0) start = FromNearestOnSegment(start, span, query);

  const Floats share =
      hn::Neg(PlainDot(start, span)) * hn::LoadU(Wide(), capsules.per_span_squared + lane);
  const Points nearest = Moved(start, span, Clamped(share, All(1)));
  const Floats distance = hn::Sqrt(PlainDot(nearest, nearest));
  const Floats gap =
      (distance - hn::LoadU(Wide(), capsules.radius + lane) - All(query.margin)) * All(query.scale);
  // NaN fails both tests.
  return hn::IfThenElseZero(hn::And(gap > All(0), gap < All(HUGE_VALF)), gap);
}

HWY_FLATTEN void Gaps(std::span<const BoneLanes> bones, const CapsuleLanes* capsules,
                      const GapQuery& query, float* HWY_RESTRICT gaps) {
  for (size_t group = 0; group < bones.size(); ++group) {
    for (int lane = 0; lane < kLanes; lane += kWidth) {
      hn::StoreU(GapsOf(bones[group], capsules[group], lane, query), Wide(),
                 gaps + group * kLanes + lane);
    }
  }
}

HWY_FLATTEN void PeakSpeeds(std::span<const BoneLanes> bones, const SpeedQuery& query,
                            float* HWY_RESTRICT speeds) {
  for (size_t group = 0; group < bones.size(); ++group) {
    for (int lane = 0; lane < kLanes; lane += kWidth) {
      const Points from = LoadPoints(bones[group].positions[0], lane);
      const Points to = LoadPoints(bones[group].positions[1], lane);
      const Points moved = Sub(to, from);
      const Floats farthest = hn::Sqrt(hn::Max(PlainDot(from, from), PlainDot(to, to)));
      // As PeakAngularSpeed, in the form that keeps its digits for a small angle.
      const Columns a = LoadColumns(bones[group].rotations[0], lane);
      const Columns b = LoadColumns(bones[group].rotations[1], lane);
      const Columns turn{Sub(a.xyz, b.xyz), a.w - b.w};
      const Floats radians =
          All(4) * hn::Sqrt(PlainDot(turn, turn) / (All(4) - PlainDot(turn, turn)));
      const Floats lever = All(query.lever);
      const Floats peak = All(query.of_root) + (farthest + lever) * All(query.per_root_lever) +
                          (hn::Sqrt(PlainDot(moved, moved)) + radians * lever) * All(query.scale);
      hn::StoreU(hn::IfThenElse(peak < All(HUGE_VALF), peak * All(1 + kCullMargin), All(HUGE_VALF)),
                 Wide(), speeds + group * kLanes + lane);
    }
  }
}

}  // namespace
}  // namespace hindsight::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hindsight {

HWY_EXPORT(ReadBones);
HWY_EXPORT(Gaps);
HWY_EXPORT(PeakSpeeds);

void ReadBoneLanes(const BoneRow* from, const BoneRow* to, BoneLanes& bones) {
  HWY_DYNAMIC_DISPATCH(ReadBones)(from, to, bones);
}

void FindGaps(std::span<const BoneLanes> bones, const CapsuleLanes* capsules, const GapQuery& query,
              float* gaps) {
  HWY_DYNAMIC_DISPATCH(Gaps)(bones, capsules, query, gaps);
}

void FindPeakSpeeds(std::span<const BoneLanes> bones, const SpeedQuery& query, float* speeds) {
  HWY_DYNAMIC_DISPATCH(PeakSpeeds)(bones, query, speeds);
}

}  // namespace hindsight
#endif
