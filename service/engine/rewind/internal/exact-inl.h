// The test that decides whether a ray enters a hitbox. With t the blend between two samples:
//
//   root   position = lerp(p0, p1, t) - ray origin,             rotation Q = nlerp(Q0, Q1, t)
//   bone   position = root position + Q lerp(b0, b1, t) Q^-1,   rotation   = Q nlerp(q0, q1, t)
//
// The shape is put on that bone, and geometry/shape.h casts at it. No quaternion is normalised: one
// of any length rotates by v + 2 (u x (u x v) + w u x v) / |q|^2, where q = (u, w).
//
// Every target must round alike. So it is written in plain sums and products of WideQuads, which
// the compiler may neither fuse nor reorder, and never in Highway's MulAdd or its sums of lanes.
//
// Highway includes this once for each CPU target.
#if defined(HINDSIGHT_EXACT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef HINDSIGHT_EXACT_INL_H
#undef HINDSIGHT_EXACT_INL_H
#else
#define HINDSIGHT_EXACT_INL_H
#endif

#include <cstring>
#include <optional>

#include "service/engine/rewind/internal/lanes-inl.h"
#include "service/engine/rewind/internal/sample.h"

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

HWY_INLINE double QuatDot(WideQuad a, WideQuad b) {
  const WideQuad products = a * b;
  const WideQuad pairs = products + Pick<1, 0, 3, 2>(products);
  return pairs[0] + pairs[2];
}

HWY_INLINE WideQuad QuatProduct(WideQuad a, WideQuad b) {
  const WideQuad signs{1, 1, 1, -1};
  return Pick<3, 3, 3, 3>(a) * b + Pick<0, 1, 2, 0>(a) * signs * Pick<3, 3, 3, 0>(b) +
         Pick<1, 2, 0, 1>(a) * signs * Pick<2, 0, 1, 1>(b) -
         Pick<2, 0, 1, 2>(a) * Pick<1, 2, 0, 2>(b);
}

// `b`, or the same rotation with the other sign, whichever is the shorter way round from `a`.
HWY_INLINE WideQuad OnShorterArc(WideQuad a, WideQuad b) {
  if (QuatDot(a, b) < 0) [[unlikely]] {
    // This keeps it a branch, which the CPU need not wait for.
    asm volatile("");
    return -b;
  }
  return b;
}

// Between two rotations of any size, as if each had a size of 1. Zero is the identity.
HWY_INLINE WideQuad UnnormalizedNlerp(WideQuad a, WideQuad b, double t) {
  const auto size_of = [](WideQuad& rotation) HWY_ATTR {
    const double norm = QuatDot(rotation, rotation);
    if (norm != 0) [[likely]] {
      return std::sqrt(norm);
    }
    rotation[3] = 1;
    return 1.0;
  };
  const double a_size = size_of(a);
  const double b_size = size_of(b);
  return a * ((1 - t) * b_size) + OnShorterArc(a, b) * (t * a_size);
}

// By a quaternion of any size but 0.
HWY_INLINE WideQuad Rotated(WideQuad rotation, WideQuad v) {
  const auto crossed = [&](WideQuad other) HWY_ATTR {
    return Pick<1, 2, 0, 3>(rotation) * Pick<2, 0, 1, 3>(other) -
           Pick<2, 0, 1, 3>(rotation) * Pick<1, 2, 0, 3>(other);
  };
  const WideQuad once = crossed(v);
  return v +
         (crossed(once) + once * Pick<3, 3, 3, 3>(rotation)) * (2 / QuatDot(rotation, rotation));
}

// A body's root between two samples. It is measured from a ray's origin, so that precision holds
// far from the world's.
struct RootAt {
  HWY_INLINE RootAt(const SamplePair& pair, const Ray& ray) {
    const Transform& from = pair.from->root;
    const Transform& to = pair.to->root;
    const WideQuad first_rotation = FourDoubles(&from.rotation);
    rotation = first_rotation * (1 - pair.blend) +
               OnShorterArc(first_rotation, FourDoubles(&to.rotation)) * pair.blend;
    const WideQuad first = FourDoubles(&from);
    position = first + (FourDoubles(&to) - first) * pair.blend - FourDoubles(&ray);
  }

  // Of any size.
  WideQuad rotation;
  WideQuad position;
};

HWY_INLINE std::optional<RayHit> ExactHit(const Vec3& direction, const SamplePair& pair,
                                          const RootAt& root, const Hitbox& hitbox) {
  BoneFloats from_unpacked;
  BoneFloats to_unpacked;
  const float* const a = pair.from->Bone(hitbox.bone, from_unpacked);
  const float* const b = pair.to->Bone(hitbox.bone, to_unpacked);
  const WideQuad rotation = QuatProduct(
      root.rotation, UnnormalizedNlerp(FourFloats(a + 3), FourFloats(b + 3), pair.blend));
  const WideQuad bone =
      root.position +
      Rotated(root.rotation, FourFloats(a) + (FourFloats(b) - FourFloats(a)) * pair.blend);
  const Ray ray{{}, direction};
  if (const auto* capsule = std::get_if<Capsule>(&hitbox.shape)) {
    const auto end = [&](size_t offset) HWY_ATTR {
      return AsPoint(
          bone + Rotated(rotation, FourDoubles(reinterpret_cast<const char*>(capsule) + offset)));
    };
    return Cast(ray, 0,
                Capsule{end(offsetof(Capsule, a)), end(offsetof(Capsule, b)), capsule->radius});
  }
  return CastAtCarriedBox(ray,
                          {AsPoint(bone), {rotation[0], rotation[1], rotation[2], rotation[3]}},
                          std::get<Box>(hitbox.shape));
}

}  // namespace hindsight::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
