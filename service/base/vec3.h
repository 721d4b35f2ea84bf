#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

namespace hindsight {

// The largest coordinate accepted from outside. Squares and sums of these stay far from overflow.
inline constexpr double kMaxCoordinate = 1e9;

struct Vec3 {
  double x = 0;
  double y = 0;
  double z = 0;

  double operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
  friend bool operator==(const Vec3&, const Vec3&) = default;
};

inline Vec3 operator+(const Vec3& a, const Vec3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vec3 operator-(const Vec3& a, const Vec3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vec3 operator-(const Vec3& v) { return {-v.x, -v.y, -v.z}; }
inline Vec3 operator*(const Vec3& v, double s) { return {v.x * s, v.y * s, v.z * s}; }
inline Vec3 operator/(const Vec3& v, double s) { return {v.x / s, v.y / s, v.z / s}; }

inline double Dot(const Vec3& a, const Vec3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline Vec3 Cross(const Vec3& a, const Vec3& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline double LengthSquared(const Vec3& v) { return Dot(v, v); }
inline double Length(const Vec3& v) { return std::sqrt(Dot(v, v)); }
inline double Distance(const Vec3& a, const Vec3& b) { return Length(a - b); }
inline Vec3 Lerp(const Vec3& a, const Vec3& b, double t) { return a + (b - a) * t; }

inline Vec3 Min(const Vec3& a, const Vec3& b) {
  return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)};
}
inline Vec3 Max(const Vec3& a, const Vec3& b) {
  return {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)};
}
inline Vec3 Abs(const Vec3& v) { return {std::abs(v.x), std::abs(v.y), std::abs(v.z)}; }
inline double MaxAbs(const Vec3& v) {
  return std::max(std::abs(v.x), std::max(std::abs(v.y), std::abs(v.z)));
}
inline Vec3 Splat(double s) { return {s, s, s}; }
inline Vec3 AlongAxis(int axis, double length) {
  return {axis == 0 ? length : 0, axis == 1 ? length : 0, axis == 2 ? length : 0};
}

// False for NaN and infinity too.
inline bool InRange(double value) { return std::abs(value) <= kMaxCoordinate; }
inline bool InRange(const Vec3& v) { return InRange(v.x) && InRange(v.y) && InRange(v.z); }

// Nothing for zero or non-finite input. Scaling first keeps 1e-200 and 1e200 usable.
inline std::optional<Vec3> UnitVector(const Vec3& v) {
  if (!std::isfinite(v.x) || !std::isfinite(v.y) || !std::isfinite(v.z)) return std::nullopt;
  const double largest = MaxAbs(v);
  if (largest == 0) return std::nullopt;
  const Vec3 scaled = v / largest;
  return scaled / Length(scaled);
}

// The part of `v` at right angles to `unit_axis`.
inline Vec3 Across(const Vec3& v, const Vec3& unit_axis) {
  return v - unit_axis * Dot(v, unit_axis);
}

inline Vec3 NearestOnSegment(const Vec3& a, const Vec3& b, const Vec3& point) {
  const double length_squared = LengthSquared(b - a);
  if (length_squared == 0) return a;
  return Lerp(a, b, std::clamp(Dot(point - a, b - a) / length_squared, 0.0, 1.0));
}

struct Ray {
  Vec3 origin;
  Vec3 direction;  // of length 1

  Vec3 At(double distance) const { return origin + direction * distance; }
};

// A segment of no length gets an arbitrary direction, so that its one point can still be tested.
inline Ray RayThrough(const Vec3& from, const Vec3& to) {
  return {from, UnitVector(to - from).value_or(Vec3{1, 0, 0})};
}

struct RayHit {
  double distance = 0;
  Vec3 normal;  // of length 1, and never along the ray
};

inline void KeepNearer(std::optional<RayHit>& best, const std::optional<RayHit>& other) {
  if (other && (!best || other->distance < best->distance)) best = other;
}

}  // namespace hindsight
