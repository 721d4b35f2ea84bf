#include "service/rewind/kernels.h"

#include <bit>
#include <cfloat>

#include "service/rewind/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "service/rewind/cull_kernels.cc"
#include <hwy/foreach_target.h>

#include "service/rewind/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hindsight::HWY_NAMESPACE {
namespace {

using packed::kFloatsPerBone;

// A word of answers is gathered before any is looked at, so that no branch waits on a vector.
constexpr size_t kGroupsAWord = 64 / kLanes;

// Reads bones from two poses that are both floats. `bone(lane)` is the offset of a lane's bone.
struct FloatPoses {
  template <typename Bone>
  HWY_INLINE Points Positions(Bone bone, Floats blend) const {
    const Rows a = LoadRows([&](int lane) { return from.data + bone(lane); });
    const Rows b = LoadRows([&](int lane) { return to.data + bone(lane); });
    const auto mix = [&](Floats x, Floats y) HWY_ATTR { return hn::MulAdd(y - x, blend, x); };
    return Transposed({mix(a.first, b.first), mix(a.second, b.second), mix(a.third, b.third),
                       mix(a.fourth, b.fourth)})
        .xyz;
  }

  template <typename Bone>
  HWY_INLINE static Columns Rotations(StoredBones pose, Bone bone) {
    return Transposed(LoadRows([&](int lane) { return pose.data + bone(lane) + 3; }));
  }

  StoredBones from;
  StoredBones to;
};

// The same, where either may be packed.
struct AnyPoses {
  template <typename Bone>
  HWY_INLINE Points Positions(Bone bone, Floats blend) const {
    const auto read = [&](StoredBones pose) HWY_ATTR {
      if (pose.packed_step == 0)
        return Transposed(LoadRows([&](int lane) { return pose.data + bone(lane); })).xyz;
      return Scale(PackedSteps<0>(Words(pose, bone)), All(pose.packed_step));
    };
    const Points a = read(from);
    return AddScaled(a, Sub(read(to), a), blend);
  }

  template <typename Bone>
  HWY_INLINE static Columns Rotations(StoredBones pose, Bone bone) {
    return pose.packed_step == 0 ? FloatPoses::Rotations(pose, bone)
                                 : UnpackedRotations(Words(pose, bone));
  }

  template <typename Bone>
  HWY_INLINE static Columns Words(StoredBones pose, Bone bone) {
    return Transposed(LoadRows([&](int lane) {
      return reinterpret_cast<const uint8_t*>(pose.data) +
             bone(lane) / kFloatsPerBone * packed::kBoneBytes;
    }));
  }

  StoredBones from;
  StoredBones to;
};

// One line against one body's blend of two poses, in the root's space.
template <typename Poses>
class Passage {
 public:
  HWY_INLINE explicit Passage(const LineAtBody& line)
      : poses_{line.from, line.to}, blend_(All(line.blend)), margin_(All(line.margin)) {
    const Columns turn{All(line.root_axis), All(-line.root_w)};
    const Floats scale = All(2) / Dot(turn, turn);
    origin_ = Rotate(turn, scale, All(line.origin));
    direction_ = Rotate(turn, scale, All(line.direction));
  }

  // Whether the line comes within `reach` of the box around both poses' bones. Their positions
  // blend in straight lines, and so never leave it.
  HWY_INLINE bool CrossesBox(const LineAtBody& line, float reach) const {
    const auto axis = [&](int i, Floats origin, Floats& offset, Floats& half) HWY_ATTR {
      const Floats low = hn::Min(All(line.from.bounds->low[i]), All(line.to.bounds->low[i]));
      const Floats high = hn::Max(All(line.from.bounds->high[i]), All(line.to.bounds->high[i]));
      offset = hn::MulSub(low + high, All(0.5F), origin);
      half = hn::MulAdd(high - low, All(0.5F), All(reach) + margin_);
    };
    Points offset;
    Points half;
    axis(0, origin_.x, offset.x, half.x);
    axis(1, origin_.y, offset.y, half.y);
    axis(2, origin_.z, offset.z, half.z);
    const Points apart = Cross(offset, direction_);
    const Points d{hn::Abs(direction_.x), hn::Abs(direction_.y), hn::Abs(direction_.z)};
    return hn::AllTrue(Wide(),
                       hn::And(hn::And(hn::Abs(apart.x) <= hn::MulAdd(half.y, d.z, half.z * d.y),
                                       hn::Abs(apart.y) <= hn::MulAdd(half.z, d.x, half.x * d.z)),
                               hn::Abs(apart.z) <= hn::MulAdd(half.x, d.y, half.y * d.x)));
  }

  // Whether the line comes within each part's reach of its bone, however that is turned.
  HWY_INLINE hn::Mask<Wide> IsInReach(const PartGroup& group, int first) const {
    const Points offset = ToBones([&](int lane) { return group.bone_offset[first + lane]; },
                                  hn::Load(Wide(), group.follows_bone + first));
    const Points gap = Across(offset, Dot(offset, direction_));
    const Floats reach = hn::Load(Wide(), group.reach + first) + margin_;
    return Dot(gap, gap) <= reach * reach;
  }

  // Whether the line cannot be shown to miss each part's capsule, and how soon it might enter.
  HWY_INLINE hn::Mask<Wide> MayTouch(const PartCapsule* const* parts, float* earliest) const {
    const auto bone = [&](int lane) { return parts[lane]->bone_offset; };
    const Columns a = Poses::Rotations(poses_.from, bone);
    const Columns b = Poses::Rotations(poses_.to, bone);
    const Floats a_excess = Dot(a, a) - All(1);
    const Floats b_excess = Dot(b, b) - All(1);
    const Floats agreement = Dot(a, b);
    // Floats cannot be trusted with rotations of an odd size, or half a turn apart.
    const auto trusted = hn::And(hn::Abs(a_excess) + hn::Abs(b_excess) < All(4e-3F),
                                 hn::Abs(agreement) > All(1e-3F));
    // To first order, blend x |a| / |b|.
    const Floats b_weight =
        hn::CopySign(hn::MulAdd(a_excess - b_excess, blend_ * All(0.5F), blend_), agreement);
    const Floats a_weight = All(1) - blend_;
    const Columns q{AddScaled(Scale(a.xyz, a_weight), b.xyz, b_weight),
                    hn::MulAdd(b.w, b_weight, a.w * a_weight)};

    const auto [local_span, follows] =
        Transposed(LoadRows([&](int lane) { return parts[lane]->span; }));
    const Floats scale = (follows + follows) / Dot(q, q);
    const Points whole_span = Rotate(q, scale, local_span);
    const Floats span_along = Dot(whole_span, direction_);
    const Points span = Across(whole_span, span_along);
    const auto [local_start, radius] =
        Transposed(LoadRows([&](int lane) { return parts[lane]->start; }));
    const Points turned_start = Rotate(q, scale, local_start);
    const Points whole_start = Add(ToBones(bone, follows), turned_start);
    const Floats start_along = Dot(whole_start, direction_);
    const Points start = Across(whole_start, start_along);

    const Floats nearest = hn::Neg(Dot(start, span)) / (Dot(span, span) + All(FLT_MIN));
    const Points gap = AddScaled(start, span, hn::Min(hn::Max(nearest, All(0)), All(1)));
    const Floats grown = radius + margin_;
    const Floats depth_squared = hn::MulSub(grown, grown, Dot(gap, gap));
    // No ball along the capsule is nearer than its nearer end, or cut deeper than the deepest.
    const Floats entry = start_along + hn::Min(span_along, All(0)) - hn::Sqrt(depth_squared);
    hn::Store(hn::IfThenElse(trusted, entry, All(-FLT_MAX)), Wide(), earliest);
    return hn::Not(hn::And(trusted, depth_squared < All(0)));
  }

 private:
  // From the line's origin to each lane's bone. A lane that follows no bone is at the root.
  template <typename Bone>
  HWY_INLINE Points ToBones(Bone bone, Floats follows) const {
    const Points at = poses_.Positions(bone, blend_);
    return {hn::MulSub(at.x, follows, origin_.x), hn::MulSub(at.y, follows, origin_.y),
            hn::MulSub(at.z, follows, origin_.z)};
  }

  // Seen along the line, the line is a point.
  HWY_INLINE Points Across(const Points& p, Floats along) const {
    return SubScaled(p, direction_, along);
  }

  Poses poses_;
  Floats blend_;
  Floats margin_;
  Points origin_;
  Points direction_;
};

template <typename Poses>
HWY_INLINE size_t CullPartsOf(const Body& body, const LineAtBody& line,
                              NearPart* HWY_RESTRICT found) {
  const Passage<Poses> passage(line);
  if (!passage.CrossesBox(line, static_cast<float>(body.part_reach()))) return 0;
  const std::vector<PartGroup>& groups = body.groups();
  NearPart* out = found;
  for (size_t first = 0; first < groups.size(); first += kGroupsAWord) {
    uint64_t in_reach = 0;
    for (size_t i = 0; i < std::min(groups.size() - first, kGroupsAWord); ++i) {
      for (int lane = 0; lane < kLanes; lane += kWidth) {
        in_reach |= BitsOf(passage.IsInReach(groups[first + i], lane)) << (i * kLanes + lane);
      }
    }
    // Few parts are left, so the costly test usually takes one vector.
    const PartCapsule* const capsules = &body.capsules()[first * kLanes];
    while (in_reach != 0) {
      const uint64_t filled = (uint64_t{1} << std::min(std::popcount(in_reach), kWidth)) - 1;
      const PartCapsule* parts[kWidth];
#pragma GCC unroll 8
      for (const PartCapsule*& part : parts) {
        part = capsules + std::countr_zero(in_reach) % 64;
        in_reach &= in_reach - 1;
      }
      HWY_ALIGN float earliest[kWidth];
      for (uint64_t bits = BitsOf(passage.MayTouch(parts, earliest)) & filled; bits != 0;
           bits &= bits - 1) {
        const int lane = std::countr_zero(bits);
        *out++ = {parts[lane]->part, earliest[lane]};
      }
    }
  }
  return out - found;
}

HWY_NOINLINE HWY_FLATTEN size_t CullPackedParts(const Body& body, const LineAtBody& line,
                                                NearPart* found) {
  return CullPartsOf<AnyPoses>(body, line, found);
}

HWY_FLATTEN size_t CullParts(const Body& body, const LineAtBody& line, NearPart* found) {
  if (line.from.packed_step != 0 || line.to.packed_step != 0)
    return CullPackedParts(body, line, found);
  return CullPartsOf<FloatPoses>(body, line, found);
}

size_t CullSpheres(const SphereGroup* groups, std::span<const uint32_t> chosen,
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
        const Points gap = SubScaled(offset, direction, along);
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

}  // namespace

CullKernels CullKernelsOfTarget() { return {CullSpheres, CullParts}; }

}  // namespace hindsight::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hindsight {

HWY_EXPORT(CullKernelsOfTarget);
CullKernels BestCullKernels() { return HWY_DYNAMIC_DISPATCH(CullKernelsOfTarget)(); }

}  // namespace hindsight
#endif
