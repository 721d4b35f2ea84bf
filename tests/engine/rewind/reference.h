// Lag compensation done naively, in double precision, with no geometry shared with the engine: keep
// every pose, blend every bone, and find each entry by searching the shape's signed distance.
#pragma once

#include <array>
#include <cmath>
#include <optional>
#include <vector>

#include "service/engine/rewind/body.h"

namespace hindsight::reference {

struct Pose {
  int64_t time_us = 0;
  // When the move into this pose begins.
  int64_t move_from_us = 0;
  // The root, then each bone.
  std::vector<std::array<double, 7>> transforms;
};

using Rigid = std::array<double, 7>;

inline void NormalizeRotation(Rigid& t) {
  const double length = std::sqrt(t[3] * t[3] + t[4] * t[4] + t[5] * t[5] + t[6] * t[6]);
  for (int i = 3; i < 7; ++i) t[i] = length > 0 ? t[i] / length : i == 6 ? 1 : 0;
}

inline Rigid Mix(Rigid a, Rigid b, double t) {
  NormalizeRotation(a);
  NormalizeRotation(b);
  const double sign = a[3] * b[3] + a[4] * b[4] + a[5] * b[5] + a[6] * b[6] < 0 ? -1 : 1;
  for (int i = 0; i < 7; ++i) a[i] = a[i] * (1 - t) + b[i] * t * (i < 3 ? 1 : sign);
  NormalizeRotation(a);
  return a;
}

// By the transpose of its rotation matrix.
inline Vec3 Into(const Rigid& t, const Vec3& point) {
  const Vec3 p{point.x - t[0], point.y - t[1], point.z - t[2]};
  const double x = t[3];
  const double y = t[4];
  const double z = t[5];
  const double w = t[6];
  return {(1 - 2 * (y * y + z * z)) * p.x + 2 * (x * y + z * w) * p.y + 2 * (x * z - y * w) * p.z,
          2 * (x * y - z * w) * p.x + (1 - 2 * (x * x + z * z)) * p.y + 2 * (y * z + x * w) * p.z,
          2 * (x * z + y * w) * p.x + 2 * (y * z - x * w) * p.y + (1 - 2 * (x * x + y * y)) * p.z};
}

inline double SignedDistance(const Shape& shape, const Vec3& point) {
  if (const auto* c = std::get_if<Capsule>(&shape)) {
    const Vec3 axis = c->b - c->a;
    const double t =
        axis == Vec3{} ? 0 : std::clamp(Dot(point - c->a, axis) / Dot(axis, axis), 0.0, 1.0);
    return Length(point - c->a - axis * t) - c->radius;
  }
  const auto& [placed, half] = std::get<Box>(shape);
  const auto& [p, q] = placed;
  const Vec3 out = Abs(Into({p.x, p.y, p.z, q.x, q.y, q.z, q.w}, point)) - half;
  return Length(Max(out, {})) + std::min(std::max({out.x, out.y, out.z}), 0.0);
}

struct Crossing {
  // How far inside the ray gets at most. Negative for a miss.
  double depth = 0;
  double entry = 0;
};

// The distance to a convex shape is convex along a line.
inline Crossing Cross(const Shape& shape, const Vec3& from, const Vec3& to, double range) {
  const auto distance_at = [&](double t) {
    return SignedDistance(shape, from + (to - from) * (t / range));
  };
  double low = 0;
  double high = range;
  for (int i = 0; i < 60; ++i) {
    const double third = (high - low) / 3;
    if (distance_at(low + third) < distance_at(high - third)) {
      high -= third;
    } else {
      low += third;
    }
  }
  Crossing crossing{-distance_at(high), 0};
  for (int i = 0; i < 50 && crossing.depth > 0; ++i) {
    const double middle = (crossing.entry + high) / 2;
    (distance_at(middle) > 0 ? crossing.entry : high) = middle;
  }
  return crossing;
}

// The move that a body is making at a time.
class Move {
 public:
  // Nothing before the first pose.
  static std::optional<Move> At(const std::vector<Pose>& poses, double time_us) {
    const Pose* from = nullptr;
    for (const Pose& pose : poses) {
      from = static_cast<double>(pose.time_us) <= time_us ? &pose : from;
    }
    if (from == nullptr) return std::nullopt;
    if (from == &poses.back() || time_us <= static_cast<double>(from[1].move_from_us)) {
      return Move(*from, *from, 0);
    }
    const Pose& to = from[1];
    return Move(*from, to,
                (time_us - static_cast<double>(to.move_from_us)) /
                    static_cast<double>(to.time_us - to.move_from_us));
  }

  Vec3 IntoBone(const Vec3& point, int32_t bone) const {
    const Vec3 in_root = Into(Blended(0), point);
    return bone == kRootBone ? in_root : Into(Blended(bone + 1), in_root);
  }

 private:
  Move(const Pose& from, const Pose& to, double blend) : from_(&from), to_(&to), blend_(blend) {}
  Rigid Blended(size_t index) const {
    return Mix(from_->transforms[index], to_->transforms[index], blend_);
  }

  const Pose* from_;
  const Pose* to_;
  double blend_;
};

// One for each hitbox. Empty before the first pose.
inline std::vector<Crossing> Raycast(const Body& body, const std::vector<Pose>& poses,
                                     const Ray& ray, double range, int64_t time_us) {
  const std::optional<Move> move = Move::At(poses, static_cast<double>(time_us));
  if (!move) return {};
  std::vector<Crossing> crossings;
  for (const Hitbox& hitbox : body.hitboxes()) {
    crossings.push_back(Cross(hitbox.shape, move->IntoBone(ray.origin, hitbox.bone),
                              move->IntoBone(ray.At(range), hitbox.bone), range));
  }
  return crossings;
}

}  // namespace hindsight::reference
