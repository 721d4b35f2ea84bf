// Culls the parts of one body. Highway includes this once for each CPU target.
#if defined(HINDSIGHT_PARTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef HINDSIGHT_PARTS_INL_H
#undef HINDSIGHT_PARTS_INL_H
#else
#define HINDSIGHT_PARTS_INL_H
#endif

#include <cfloat>

#include "service/engine/rewind/bones-inl.h"
#include "service/engine/rewind/shortlist-inl.h"
#include "service/engine/rewind/view-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hindsight::HWY_NAMESPACE {

// A part's index times this is a "place": it fits a byte, and counts the words before its capsule.
inline constexpr int kWordsACapsule = 4;
static_assert(sizeof(PartCapsule) == kWordsACapsule * sizeof(uint64_t));

// Lists the places of the parts whose bones are within their reach of the line, and returns how
// many. A vector's worth of zeros follows them.
template <typename Poses>
HWY_INLINE size_t ListInReach(const Poses& poses, const View& view,
                              std::span<const PartGroup> groups, uint8_t* HWY_RESTRICT places) {
  constexpr uint64_t kEachByte = 0x0101010101010101;
  uint8_t* out = places;
  uint64_t first_places = 0;
  for (const PartGroup& group : groups) {
    uint64_t bits = 0;
    for (int first = 0; first < kLanes; first += kWidth) {
      const auto bone = [&](int lane) { return group.bone_offset[first + lane]; };
      const Points at = view.Placed(poses.Positions(bone, view.blend()));
      const Floats reach = hn::Load(Wide(), group.reach + first) + view.margin();
      bits |= BitsOf(hn::MulAdd(at.x, at.x, at.y * at.y) <= reach * reach) << first;
    }
    const uint64_t listed = kIndicesOfBits[bits] * kWordsACapsule + first_places;
    std::memcpy(out, &listed, sizeof listed);
    out += std::popcount(bits);
    first_places += kEachByte * kWordsACapsule * kLanes;
  }
  std::memset(out, 0, kLanes);
  return out - places;
}

// Nlerp, at any size. Floats cannot be trusted with rotations of an odd size, or half a turn apart.
HWY_INLINE Columns MixRotations(const Columns& a, const Columns& b, Floats blend,
                                hn::Mask<Wide>& trusted) {
  const Floats a_excess = Dot(a, a) - All(1);
  const Floats b_excess = Dot(b, b) - All(1);
  const Floats agreement = Dot(a, b);
  trusted =
      hn::And(hn::Abs(a_excess) + hn::Abs(b_excess) < All(4e-3F), hn::Abs(agreement) > All(1e-3F));
  // To first order, blend x |a| / |b|.
  const Floats b_weight =
      hn::CopySign(hn::MulAdd(a_excess - b_excess, blend * All(0.5F), blend), agreement);
  return {AddScaled(SubScaled(a.xyz, a.xyz, blend), b.xyz, b_weight),
          hn::MulAdd(b.w, b_weight, hn::NegMulAdd(a.w, blend, a.w))};
}

// Whether the line surely misses the capsule at each place, and how soon it might enter.
template <typename Poses>
HWY_INLINE hn::Mask<Wide> MissesCapsules(const Poses& poses, const View& view,
                                         const PartCapsule* capsules, const uint8_t* places,
                                         Floats& earliest) {
  const auto part = [&](int lane) {
    return reinterpret_cast<const PartCapsule*>(reinterpret_cast<const uint64_t*>(capsules) +
                                                places[lane]);
  };
  const auto bone = [&](int lane) { return part(lane)->bone_offset; };
  // These come first, so that their addresses and the bones' need not all be in registers at once.
  const auto [local_start, radius] =
      Transposed(LoadRows([&](int lane) { return part(lane)->start; }));
  const Points local_span = Transposed(LoadRows([&](int lane) { return part(lane)->span; })).xyz;
  hn::Mask<Wide> trusted;
  const Columns q = MixRotations(Poses::Rotations(poses.from, bone),
                                 Poses::Rotations(poses.to, bone), view.blend(), trusted);
  const Floats scale = All(2) / Dot(q, q);
  const Points bones = poses.Positions(bone, view.blend());
  const Points start = view.Placed(Add(bones, Rotate(q, scale, local_start)));
  const Points span = view.Turned(Rotate(q, scale, local_span));

  const Floats nearest = hn::NegMulSub(start.x, span.x, start.y * span.y) /
                         hn::MulAdd(span.x, span.x, hn::MulAdd(span.y, span.y, All(FLT_MIN)));
  const Points gap = AddScaled(start, span, hn::Min(hn::Max(nearest, All(0)), All(1)));
  const Floats grown = radius + view.margin();
  const Floats depth_squared =
      hn::NegMulAdd(gap.x, gap.x, hn::NegMulAdd(gap.y, gap.y, grown * grown));
  // No ball along the capsule is nearer than its nearer end, or cut deeper than the deepest.
  const Floats entry = start.z + hn::Min(span.z, All(0)) - hn::Sqrt(depth_squared);
  earliest = hn::IfThenElseZero(trusted, hn::Max(entry, All(0)));
  return hn::And(trusted, depth_squared < All(0));
}

struct PartKeys {
  Keys keys;
  // It is known well before the keys are, so a wrong guess at it costs the CPU less.
  bool all_missed;
};

// A key for each of the first `count` places, or a vector's worth, that the ray's line may touch.
template <typename Poses>
HWY_INLINE PartKeys KeysOfParts(const Poses& poses, const View& view, const PartCapsule* capsules,
                                const uint8_t* places, size_t count) {
  Floats earliest;
  const hn::Mask<Wide> missed = hn::Or(MissesCapsules(poses, view, capsules, places, earliest),
                                       hn::Not(hn::FirstN(Wide(), count)));
  return {KeysOf(missed, earliest, hn::ShiftRight<2>(WordsOfBytes(places))),
          hn::AllTrue(Wide(), missed)};
}

}  // namespace hindsight::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
