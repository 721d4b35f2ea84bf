// Between the contract's geometry and the engine's.
#pragma once

#include "hindsight/v1/geometry.pb.h"
#include "service/engine/geometry/shape.h"

namespace hindsight {

inline Vec3 FromWire(const v1::Vec3& v) { return {v.x(), v.y(), v.z()}; }
// Not yet normalised.
inline Quat FromWire(const v1::Quat& q) { return {q.x(), q.y(), q.z(), q.w()}; }
inline Capsule FromWire(const v1::Sphere& s) {
  return {FromWire(s.center()), FromWire(s.center()), s.radius()};
}
inline Capsule FromWire(const v1::Capsule& c) {
  return {FromWire(c.a()), FromWire(c.b()), c.radius()};
}
inline Box FromWire(const v1::Box& b) {
  return {{FromWire(b.center()), Normalized(FromWire(b.rotation()))}, FromWire(b.half_extents())};
}

inline void ToWire(const Vec3& v, v1::Vec3* out) {
  out->set_x(v.x);
  out->set_y(v.y);
  out->set_z(v.z);
}
inline void ToWire(const Quat& q, v1::Quat* out) {
  out->set_x(q.x);
  out->set_y(q.y);
  out->set_z(q.z);
  out->set_w(q.w);
}
inline void ToWire(const Capsule& capsule, v1::Capsule* out) {
  ToWire(capsule.a, out->mutable_a());
  ToWire(capsule.b, out->mutable_b());
  out->set_radius(capsule.radius);
}
inline void ToWire(const Box& box, v1::Box* out) {
  ToWire(box.placement.position, out->mutable_center());
  ToWire(box.placement.rotation, out->mutable_rotation());
  ToWire(box.half_extents, out->mutable_half_extents());
}

}  // namespace hindsight
