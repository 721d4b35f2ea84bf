// The test that decides whether a ray enters a part. Highway includes this once for each CPU
// target.
//
// Every target must round alike. So it is written in plain sums and products of WideQuads, which
// the compiler may neither fuse nor reorder, and never in Highway's MulAdd or its sums of lanes.
#if defined(HINDSIGHT_EXACT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef HINDSIGHT_EXACT_INL_H
#undef HINDSIGHT_EXACT_INL_H
#else
#define HINDSIGHT_EXACT_INL_H
#endif

#include <cstring>
#include <optional>

#include "service/engine/rewind/lanes-inl.h"
#include "service/engine/rewind/sample.h"

HWY_BEFORE_NAMESPACE();
namespace hindsight::HWY_NAMESPACE {

template <int kX, int kY, int kZ, int kW>
HWY_INLINE WideQuad Pick(WideQuad v) {
  return __builtin_shufflevector(v, v, kX, kY, kZ, kW);
}

// A point takes the number that follows it as its fourth, which then means nothing.
HWY_INLINE WideQuad FourDoubles(const void* doubles) {
  WideQuad v;
  std::memcpy(&v, doubles, sizeof v);
  return v;
}
HWY_INLINE WideQuad FourFloats(const float* floats) {
  // GCC 12 would widen them one at a time.
  const hn::CappedTag<double, 4> wide;
  const hn::Rebind<float, decltype(wide)> narrow;
  alignas(WideQuad) double doubles[4];
  for (size_t i = 0; i < 4; i += hn::MaxLanes(wide)) {
    hn::Store(hn::PromoteTo(wide, hn::LoadU(narrow, floats + i)), wide, doubles + i);
  }
  return FourDoubles(doubles);
}
HWY_INLINE Vec3 AsPoint(WideQuad v) { return {v[0], v[1], v[2]}; }

HWY_INLINE double DotOfTurns(WideQuad a, WideQuad b) {
  const WideQuad products = a * b;
  const WideQuad pairs = products + Pick<1, 0, 3, 2>(products);
  return pairs[0] + pairs[2];
}

HWY_INLINE WideQuad ProductOfTurns(WideQuad a, WideQuad b) {
  const WideQuad signs{1, 1, 1, -1};
  return Pick<3, 3, 3, 3>(a) * b + Pick<0, 1, 2, 0>(a) * signs * Pick<3, 3, 3, 0>(b) +
         Pick<1, 2, 0, 1>(a) * signs * Pick<2, 0, 1, 1>(b) -
         Pick<2, 0, 1, 2>(a) * Pick<1, 2, 0, 2>(b);
}

// `b`, or the same rotation with the other sign, whichever is the shorter way round from `a`.
HWY_INLINE WideQuad NearerWayRound(WideQuad a, WideQuad b) {
  if (DotOfTurns(a, b) < 0) [[unlikely]] {
    // This keeps it a branch, which the CPU need not wait for.
    asm volatile("");
    return -b;
  }
  return b;
}

// Between two rotations of any size, as if each had a size of 1. Zero is the identity.
HWY_INLINE WideQuad MixOfAnySize(WideQuad a, WideQuad b, double t) {
  const auto size_of = [](WideQuad& turn) HWY_ATTR {
    const double norm = DotOfTurns(turn, turn);
    if (norm != 0) [[likely]] {
      return std::sqrt(norm);
    }
    turn[3] = 1;
    return 1.0;
  };
  const double a_size = size_of(a);
  const double b_size = size_of(b);
  return a * ((1 - t) * b_size) + NearerWayRound(a, b) * (t * a_size);
}

// By a quaternion of any size but 0.
HWY_INLINE WideQuad Rotated(WideQuad turn, WideQuad v) {
  const auto crossed = [&](WideQuad other) HWY_ATTR {
    return Pick<1, 2, 0, 3>(turn) * Pick<2, 0, 1, 3>(other) -
           Pick<2, 0, 1, 3>(turn) * Pick<1, 2, 0, 3>(other);
  };
  const WideQuad once = crossed(v);
  return v + (crossed(once) + once * Pick<3, 3, 3, 3>(turn)) * (2 / DotOfTurns(turn, turn));
}

// A body's root at a moment. It is measured from a ray's origin, so that precision holds far from
// the world's.
struct RootAt {
  HWY_INLINE RootAt(const Moment& moment, const Ray& ray) {
    const Transform& from = moment.from->root;
    const Transform& to = moment.to->root;
    const WideQuad first_turn = FourDoubles(&from.rotation);
    turn = first_turn * (1 - moment.blend) +
           NearerWayRound(first_turn, FourDoubles(&to.rotation)) * moment.blend;
    const WideQuad first = FourDoubles(&from);
    position = first + (FourDoubles(&to) - first) * moment.blend - FourDoubles(&ray);
  }

  // Of any size.
  WideQuad turn;
  WideQuad position;
};

HWY_INLINE std::optional<RayHit> ExactHit(const Vec3& direction, const Moment& moment,
                                          const RootAt& root, const BodyPart& part) {
  BoneFloats from_room;
  BoneFloats to_room;
  const float* const a = moment.from->Bone(part.bone, from_room);
  const float* const b = moment.to->Bone(part.bone, to_room);
  const WideQuad turn =
      ProductOfTurns(root.turn, MixOfAnySize(FourFloats(a + 3), FourFloats(b + 3), moment.blend));
  const WideQuad bone =
      root.position +
      Rotated(root.turn, FourFloats(a) + (FourFloats(b) - FourFloats(a)) * moment.blend);
  const Ray ray{{}, direction};
  if (const auto* capsule = std::get_if<Capsule>(&part.shape)) {
    const auto end = [&](size_t offset) HWY_ATTR {
      return AsPoint(bone +
                     Rotated(turn, FourDoubles(reinterpret_cast<const char*>(capsule) + offset)));
    };
    return Cast(ray, 0,
                Capsule{end(offsetof(Capsule, a)), end(offsetof(Capsule, b)), capsule->radius});
  }
  return CastAtCarriedBox(ray, {AsPoint(bone), {turn[0], turn[1], turn[2], turn[3]}},
                          std::get<Box>(part.shape));
}

}  // namespace hindsight::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
