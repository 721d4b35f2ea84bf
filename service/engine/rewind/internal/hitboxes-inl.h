// Culls the hitboxes of one body. In a RaySpace the ray is the z axis, so only x and y matter:
//
//   reach     A hitbox is kept if its bone has x^2 + y^2 <= (reach + margin)^2. That needs the
//   bone's
//             position alone.
//   capsule   Its capsule, from s along v, is nearest to the axis at g = s + clamp(-s.v / v.v, 0,
//   1) v,
//             with the dot products in x and y. It is kept if g.x^2 + g.y^2 <= (radius + margin)^2.
//
// Highway includes this once for each CPU target.
#if defined(HINDSIGHT_HITBOXES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef HINDSIGHT_HITBOXES_INL_H
#undef HINDSIGHT_HITBOXES_INL_H
#else
#define HINDSIGHT_HITBOXES_INL_H
#endif

#include <cfloat>

#include "service/engine/rewind/internal/bones-inl.h"
#include "service/engine/rewind/internal/ray_space-inl.h"
#include "service/engine/rewind/internal/shortlist-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hindsight::HWY_NAMESPACE {

// A hitbox's index times this is a "place": it fits a byte, and counts the words before its
// capsule.
inline constexpr int kWordsPerCapsule = 4;
static_assert(sizeof(HitboxCapsule) == kWordsPerCapsule * sizeof(uint64_t));

// Lists the places of the hitboxes whose bones are within their reach of the line, and returns how
// many. A vector's worth of zeros follows them.
template <typename Poses>
HWY_INLINE size_t ListInReach(const Poses& poses, const RaySpace& space,
                              std::span<const HitboxGroup> groups, uint8_t* HWY_RESTRICT places) {
  constexpr uint64_t kEachByte = 0x0101010101010101;
  uint8_t* out = places;
  uint64_t first_places = 0;
  for (const HitboxGroup& group : groups) {
    uint64_t bits = 0;
    for (int first = 0; first < kLanes; first += kWidth) {
      const auto bone = [&](int lane) { return group.bone_offset[first + lane]; };
      const Points at = space.Transformed(poses.Positions(bone, space.blend()));
      const Floats reach = hn::Load(Wide(), group.reach + first) + space.margin();
      bits |= BitsOf(hn::MulAdd(at.x, at.x, at.y * at.y) <= reach * reach) << first;
    }
    const uint64_t listed = kIndicesOfBits[bits] * kWordsPerCapsule + first_places;
    std::memcpy(out, &listed, sizeof listed);
    out += std::popcount(bits);
    first_places += kEachByte * kWordsPerCapsule * kLanes;
  }
  std::memset(out, 0, kLanes);
  return out - places;
}

// Nlerp, at any size. Floats cannot be trusted with rotations of an odd size, or 180 degrees apart.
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
HWY_INLINE hn::Mask<Wide> MissesCapsules(const Poses& poses, const RaySpace& space,
                                         const HitboxCapsule* capsules, const uint8_t* places,
                                         Floats& earliest) {
  const auto hitbox = [&](int lane) {
    return reinterpret_cast<const HitboxCapsule*>(reinterpret_cast<const uint64_t*>(capsules) +
                                                  places[lane]);
  };
  const auto bone = [&](int lane) { return hitbox(lane)->bone_offset; };
  // These come first, so that their addresses and the bones' need not all be in registers at once.
  const auto [local_start, radius] =
      Transposed(LoadRows([&](int lane) { return hitbox(lane)->start; }));
  const Points local_span = Transposed(LoadRows([&](int lane) { return hitbox(lane)->span; })).xyz;
  hn::Mask<Wide> trusted;
  const Columns q = MixRotations(Poses::Rotations(poses.from, bone),
                                 Poses::Rotations(poses.to, bone), space.blend(), trusted);
  const Floats scale = All(2) / Dot(q, q);
  const Points bones = poses.Positions(bone, space.blend());
  const Points start = space.Transformed(Add(bones, Rotate(q, scale, local_start)));
  const Points span = space.Rotated(Rotate(q, scale, local_span));

  const Floats nearest = hn::NegMulSub(start.x, span.x, start.y * span.y) /
                         hn::MulAdd(span.x, span.x, hn::MulAdd(span.y, span.y, All(FLT_MIN)));
  const Points gap = AddScaled(start, span, hn::Min(hn::Max(nearest, All(0)), All(1)));
  const Floats grown = radius + space.margin();
  const Floats depth_squared =
      hn::NegMulAdd(gap.x, gap.x, hn::NegMulAdd(gap.y, gap.y, grown * grown));
  // No ball along the capsule is nearer than its nearer end, or cut deeper than the deepest.
  const Floats entry = start.z + hn::Min(span.z, All(0)) - hn::Sqrt(depth_squared);
  earliest = hn::IfThenElseZero(trusted, hn::Max(entry, All(0)));
  return hn::And(trusted, depth_squared < All(0));
}

struct HitboxKeys {
  Keys keys;
  // It is known well before the keys are, so a wrong guess at it costs the CPU less.
  bool all_missed;
};

// A key for each of the first `count` places, or a vector's worth, that the ray's line may touch.
template <typename Poses>
HWY_INLINE HitboxKeys KeysOfHitboxes(const Poses& poses, const RaySpace& space,
                                     const HitboxCapsule* capsules, const uint8_t* places,
                                     size_t count) {
  Floats earliest;
  const hn::Mask<Wide> missed = hn::Or(MissesCapsules(poses, space, capsules, places, earliest),
                                       hn::Not(hn::FirstN(Wide(), count)));
  return {KeysOf(missed, earliest, hn::ShiftRight<2>(WordsOfBytes(places))),
          hn::AllTrue(Wide(), missed)};
}

}  // namespace hindsight::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
