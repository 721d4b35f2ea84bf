// The local transforms of four joints, side by side, so that they are sampled and mixed at once.
//
// All of it is single precision, and uses only operations that IEEE 754 fixes, in a fixed order. So
// a pose has the same bits on every CPU.
#pragma once

#include <array>
#include <cmath>

#include "service/base/quad.h"

namespace hindsight {

inline constexpr int kJointsPerGroup = 4;

// Each Quad has one component, of all four joints.
using GroupVector = std::array<Quad, 3>;
using GroupRotation = std::array<Quad, 4>;

struct JointGroup {
  GroupVector translation;
  GroupRotation rotation;
  GroupVector scale;
};

inline Quad AllFour(float value) { return Quad{value, value, value, value}; }

inline bool AnyOfFour(QuadBits lanes) {
  const auto halves = std::bit_cast<std::array<uint64_t, 2>>(lanes);
  return (halves[0] | halves[1]) != 0;
}

inline Quad GroupDot(const GroupRotation& a, const GroupRotation& b) {
  return (a[0] * b[0] + a[1] * b[1]) + (a[2] * b[2] + a[3] * b[3]);
}

inline GroupVector GroupLerp(const GroupVector& a, const GroupVector& b, float t) {
  return {a[0] + (b[0] - a[0]) * t, a[1] + (b[1] - a[1]) * t, a[2] + (b[2] - a[2]) * t};
}

inline GroupRotation GroupNormalized(const GroupRotation& q) {
  const Quad norm = GroupDot(q, q);
  const Quad size = {std::sqrt(norm[0]), std::sqrt(norm[1]), std::sqrt(norm[2]),
                     std::sqrt(norm[3])};
  const Quad factor = 1 / size;
  return {q[0] * factor, q[1] * factor, q[2] * factor, q[3] * factor};
}

inline GroupRotation GroupProduct(const GroupRotation& a, const GroupRotation& b) {
  return {a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1],
          a[3] * b[1] + a[1] * b[3] + a[2] * b[0] - a[0] * b[2],
          a[3] * b[2] + a[2] * b[3] + a[0] * b[1] - a[1] * b[0],
          a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2]};
}

// Slerp by the shorter arc, with no trigonometry. For rotations whose dot product is x = cos a,
//
//   sin(t a) / sin a = t (1 + b1 (1 + b2 (1 + ...))),   bi = (x - 1) (t^2 - i^2) / (i (2 i + 1)).
//
// With eight terms, and the last one stretched to stand in for the rest, it is good to 2e-5. The
// method is David Eberly's.
inline GroupRotation GroupSlerp(const GroupRotation& a, const GroupRotation& b, Quad t) {
  constexpr int kTerms = 8;
  constexpr float kLastTermStretch = 1.85298F;
  // For rotations within 70 degrees of each other, as most are, half the terms do as well.
  constexpr float kCosineForFewTerms = 0.82F;
  const Quad dot = GroupDot(a, b);
  const Quad x_less_one = Magnitudes(dot) - 1;
  const Quad s = 1 - t;
  Quad of_a = AllFour(1);
  Quad of_b = AllFour(1);
  const auto add_terms = [&](int last, int first) {
#pragma GCC unroll 4
    for (int term = last; term >= first; --term) {
      const auto i = static_cast<float>(term);
      const Quad step = x_less_one * ((term == kTerms ? kLastTermStretch : 1) / (i * (2 * i + 1)));
      of_a = 1 + step * (s * s - i * i) * of_a;
      of_b = 1 + step * (t * t - i * i) * of_b;
    }
  };
  if (AnyOfFour(x_less_one < kCosineForFewTerms - 1)) add_terms(kTerms, kTerms / 2 + 1);
  add_terms(kTerms / 2, 1);
  of_a *= s;
  of_b = dot < 0 ? of_b * -t : of_b * t;
  return {a[0] * of_a + b[0] * of_b, a[1] * of_a + b[1] * of_b, a[2] * of_a + b[2] * of_b,
          a[3] * of_a + b[3] * of_b};
}

inline JointGroup GroupMix(const JointGroup& a, const JointGroup& b, float t) {
  return {GroupLerp(a.translation, b.translation, t),
          GroupSlerp(a.rotation, b.rotation, AllFour(t)), GroupLerp(a.scale, b.scale, t)};
}

// `base`, after `weight` of the change from `reference` to `now`.
inline JointGroup GroupAdd(JointGroup base, const JointGroup& reference, const JointGroup& now,
                           float weight) {
  const GroupRotation identity = {Quad{}, Quad{}, Quad{}, AllFour(1)};
  const GroupRotation& q = reference.rotation;
  const GroupRotation change = GroupProduct({-q[0], -q[1], -q[2], q[3]}, now.rotation);
  base.rotation = GroupProduct(base.rotation, GroupSlerp(identity, change, AllFour(weight)));
  for (int axis = 0; axis < 3; ++axis) {
    base.translation[axis] += (now.translation[axis] - reference.translation[axis]) * weight;
  }
  return base;
}

// `chosen` has all bits set for each joint that is to come from `a`, and none for the others.
inline JointGroup GroupSelect(QuadBits chosen, const JointGroup& a, JointGroup b) {
  for (int i = 0; i < 3; ++i) b.translation[i] = chosen ? a.translation[i] : b.translation[i];
  for (int i = 0; i < 4; ++i) b.rotation[i] = chosen ? a.rotation[i] : b.rotation[i];
  for (int i = 0; i < 3; ++i) b.scale[i] = chosen ? a.scale[i] : b.scale[i];
  return b;
}

}  // namespace hindsight
