// The vectors and capsule tests of a game engine, in floats, for the ring.
#pragma once

#include <algorithm>
#include <cmath>

#include "service/base/transform.h"

namespace hindsight::floats {

struct Vector {
  float x = 0;
  float y = 0;
  float z = 0;
};

inline Vector operator+(Vector a, Vector b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vector operator-(Vector a, Vector b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vector operator*(Vector v, float s) { return {v.x * s, v.y * s, v.z * s}; }
inline float Dot(Vector a, Vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline Vector Cross(Vector a, Vector b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline Vector Narrowed(const Vec3& v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

// As a pose's seven floats for a bone.
struct Placement {
  Vector position;
  Vector axis;
  float w = 1;

  Vector Rotated(Vector v) const {
    const Vector twice = Cross(axis, v) * 2;
    return v + twice * w + Cross(axis, twice);
  }
  Vector ToParent(Vector point) const { return position + Rotated(point); }
  Vector Unrotated(Vector v) const { return Placement{{}, axis, -w}.Rotated(v); }
  Vector ToLocal(Vector point) const { return Unrotated(point - position); }
};

inline Placement Blended(const Placement& a, const Placement& b, float blend) {
  const float of_b = Dot(a.axis, b.axis) + a.w * b.w < 0 ? -blend : blend;
  const Vector axis = a.axis * (1 - blend) + b.axis * of_b;
  const float w = a.w * (1 - blend) + b.w * of_b;
  const float per_size = 1 / std::sqrt(Dot(axis, axis) + w * w);
  return {a.position + (b.position - a.position) * blend, axis * per_size, w * per_size};
}

struct Segment {
  Vector start;
  Vector span;
};

inline float SquaredDistance(const Segment& segment, Vector point) {
  const Vector offset = point - segment.start;
  const float share = Dot(offset, segment.span) / (Dot(segment.span, segment.span) + 1e-12F);
  const Vector gap = offset - segment.span * std::clamp(share, 0.0F, 1.0F);
  return Dot(gap, gap);
}

inline float SquaredDistance(const Segment& a, const Segment& b) {
  const Vector offset = a.start - b.start;
  const float aa = Dot(a.span, a.span);
  const float bb = Dot(b.span, b.span) + 1e-12F;
  const float ab = Dot(a.span, b.span);
  const float along_b = Dot(b.span, offset);
  const float skew = aa * bb - ab * ab;
  const float on_a =
      skew > 1e-10F ? std::clamp((ab * along_b - Dot(a.span, offset) * bb) / skew, 0.0F, 1.0F) : 0;
  const float on_b = std::clamp((ab * on_a + along_b) / bb, 0.0F, 1.0F);
  return SquaredDistance(a, b.start + b.span * on_b);
}

inline constexpr float kMiss = HUGE_VALF;

// These two give the distance along a unit direction.
inline float CastAtSphere(Vector origin, Vector direction, Vector center, float radius) {
  const Vector offset = center - origin;
  const float approach = Dot(offset, direction);
  const Vector gap = offset - direction * approach;
  const float depth_squared = radius * radius - Dot(gap, gap);
  if (depth_squared < 0) return kMiss;
  const float depth = std::sqrt(depth_squared);
  return approach + depth < 0 ? kMiss : std::max(approach - depth, 0.0F);
}

inline float CastAtCapsule(Vector origin, Vector direction, const Segment& spine, float radius) {
  const Vector offset = origin - spine.start;
  const float length_squared = Dot(spine.span, spine.span);
  const Vector across = Cross(direction, spine.span);
  const float across_squared = Dot(across, across);
  float along = Dot(offset, spine.span);
  if (across_squared > 1e-12F) {
    const float gap = Dot(offset, across);
    const float depth_squared = radius * radius * across_squared - gap * gap;
    if (depth_squared < 0) return kMiss;
    const float approach = -Dot(Cross(offset, spine.span), across);
    const float depth = std::sqrt(depth_squared * length_squared);
    if (approach + depth < 0) return kMiss;
    const float distance = std::max(approach - depth, 0.0F) / across_squared;
    along += Dot(direction, spine.span) * distance;
    if (along >= 0 && along <= length_squared) return distance;
  }
  return CastAtSphere(origin, direction, along > 0 ? spine.start + spine.span : spine.start,
                      radius);
}

}  // namespace hindsight::floats
