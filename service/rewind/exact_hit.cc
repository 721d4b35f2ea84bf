#include "service/rewind/exact_hit.h"

namespace hindsight {
namespace {

// Between two rotations of any size, as if each had a size of 1. Zero is the identity.
Quat MixOfAnySize(Quat a, Quat b, double t) {
  double a_norm = Dot(a, a);
  double b_norm = Dot(b, b);
  if (a_norm == 0) [[unlikely]] {
    a.w = a_norm = 1;
  }
  if (b_norm == 0) [[unlikely]] {
    b.w = b_norm = 1;
  }
  return a * ((1 - t) * std::sqrt(b_norm)) + b * ((Dot(a, b) < 0 ? -t : t) * std::sqrt(a_norm));
}

// Rotates by a quaternion of any size but 0.
class Rotator {
 public:
  explicit Rotator(const Quat& q) : axis_{q.x, q.y, q.z}, w_(q.w), scale_(2 / Dot(q, q)) {}

  Vec3 operator()(const Vec3& v) const {
    const Vec3 once = Cross(axis_, v);
    return v + (Cross(axis_, once) + once * w_) * scale_;
  }

 private:
  Vec3 axis_;
  double w_;
  double scale_;
};

}  // namespace

// Everything is measured from the ray's origin, so precision holds far from the world's.
[[gnu::flatten]] std::optional<RayHit> ExactHit(const Ray& ray, const Moment& moment,
                                                const BodyPart& part) {
  BoneFloats from_room;
  BoneFloats to_room;
  const float* const a = moment.from->Bone(part.bone, from_room);
  const float* const b = moment.to->Bone(part.bone, to_room);
  const Transform& from = moment.from->root;
  const Transform& to = moment.to->root;
  const double t = moment.blend;
  const Quat root_turn = Mix(from.rotation, to.rotation, t);
  const Quat turn = root_turn * MixOfAnySize({a[3], a[4], a[5], a[6]}, {b[3], b[4], b[5], b[6]}, t);
  const Vec3 bone = Lerp(from.position, to.position, t) - ray.origin +
                    Rotator(root_turn)(Lerp({a[0], a[1], a[2]}, {b[0], b[1], b[2]}, t));
  const Ray from_origin{{}, ray.direction};
  if (const auto* capsule = std::get_if<Capsule>(&part.shape)) {
    const Rotator rotate(turn);
    return Cast(from_origin, 0,
                Capsule{bone + rotate(capsule->a), bone + rotate(capsule->b), capsule->radius});
  }
  const Box& box = std::get<Box>(part.shape);
  return Cast(from_origin, 0,
              Box{Transform{bone, Normalized(turn)} * box.placement, box.half_extents});
}

}  // namespace hindsight
