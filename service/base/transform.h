#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "service/base/assert.h"
#include "service/base/vec3.h"

namespace hindsight {

struct Quat {
  double x = 0;
  double y = 0;
  double z = 0;
  double w = 1;

  friend bool operator==(const Quat&, const Quat&) = default;
};

inline double Dot(const Quat& a, const Quat& b) {
  return (a.x * b.x + a.y * b.y) + (a.z * b.z + a.w * b.w);
}
inline Quat operator*(const Quat& q, double s) { return {q.x * s, q.y * s, q.z * s, q.w * s}; }
inline Quat operator+(const Quat& a, const Quat& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
}
inline Quat operator*(const Quat& a, const Quat& b) {
  return {
      a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y + a.y * b.w + a.z * b.x - a.x * b.z,
      a.w * b.z + a.z * b.w + a.x * b.y - a.y * b.x, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}
inline Quat Inverse(const Quat& q) { return {-q.x, -q.y, -q.z, q.w}; }

inline bool IsFinite(const Quat& q) {
  // Anything finite times 0 is 0, and anything else gives NaN.
  const Quat zero = q * 0;
  return (zero.x + zero.y) + (zero.z + zero.w) == 0;
}

// To within rounding.
inline bool IsUnit(const Quat& q) { return std::abs(Dot(q, q) - 1) < 1e-9; }

// Zero is the identity. A second call changes no bit, so a restored pose equals the original.
inline Quat Normalized(Quat q) {
  double norm = Dot(q, q);
  if (!(norm > 1e-200 && norm < 1e200)) [[unlikely]] {
    const double largest = std::max(MaxAbs({q.x, q.y, q.z}), std::abs(q.w));
    q = largest == 0 ? Quat{} : Quat{q.x / largest, q.y / largest, q.z / largest, q.w / largest};
    norm = Dot(q, q);
  }
  return q * (std::abs(norm - 1) < 1e-14 ? 1 : 1 / std::sqrt(norm));
}

inline Vec3 Rotate(const Quat& q, const Vec3& v) {
  const Vec3 axis{q.x, q.y, q.z};
  const Vec3 twice = Cross(axis, v) * 2;
  return v + twice * q.w + Cross(axis, twice);
}

// Nlerp, before it is scaled back to a length of 1.
inline Quat Mix(const Quat& a, const Quat& b, double t) {
  return a * (1 - t) + b * (Dot(a, b) < 0 ? -t : t);
}

// By the shorter arc. Both must have length 1.
inline Quat Nlerp(const Quat& a, const Quat& b, double t) {
  HINDSIGHT_ASSERT(IsUnit(a) && IsUnit(b));
  const Quat mixed = Mix(a, b, t);
  return mixed * (1 / std::sqrt(Dot(mixed, mixed)));
}

// The fastest that Nlerp(a, b, t) rotates, in radians for each unit of t. It peaks halfway.
inline double PeakAngularSpeed(const Quat& a, const Quat& b) {
  const double cosine = std::min(std::abs(Dot(a, b)), 1.0);
  return 4 * std::sqrt((1 - cosine) / (1 + cosine));
}

// For unit axes at right angles that make a right-handed set.
inline Quat RotationOnto(const Vec3& x, const Vec3& y, const Vec3& z) {
  // Each is the rotation times four of one of its own parts. The largest is the most accurate.
  const std::array<Quat, 4> multiples = {{{1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y},
                                          {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                                          {z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
                                          {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}}};
  return Normalized(std::ranges::max(multiples, {}, [](const Quat& q) { return Dot(q, q); }));
}

// A rotation, then a translation.
struct Transform {
  Vec3 position;
  Quat rotation;

  Vec3 ToParent(const Vec3& point) const { return position + Rotate(rotation, point); }
  Vec3 ToLocal(const Vec3& point) const { return Rotate(Inverse(rotation), point - position); }
  Ray ToLocal(const Ray& ray) const {
    return {ToLocal(ray.origin), Rotate(Inverse(rotation), ray.direction)};
  }
};

inline Transform operator*(const Transform& parent, const Transform& child) {
  return {parent.ToParent(child.position), parent.rotation * child.rotation};
}

inline Transform Inverse(const Transform& transform) {
  return {transform.ToLocal(Vec3{}), Inverse(transform.rotation)};
}

inline Transform Blend(const Transform& a, const Transform& b, double t) {
  if (t == 0) return a;
  return {Lerp(a.position, b.position, t), Nlerp(a.rotation, b.rotation, t)};
}

}  // namespace hindsight
