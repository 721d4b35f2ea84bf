#pragma once

#include <array>

#include "service/base/quad.h"
#include "service/engine/rewind/posed_body.h"

namespace hindsight {

// A number for each of a body's hitboxes.
class HitboxFloats {
 public:
  float operator[](size_t hitbox) const { return quads_[hitbox / 4][hitbox % 4]; }
  // The first that has the least, or the greatest. There must be a hitbox.
  uint32_t IndexOfLeast() const;
  uint32_t IndexOfGreatest() const;

 private:
  friend class HitboxCull;

  explicit HitboxFloats(size_t count) : quads_((count + 3) / 4), count_(static_cast<uint32_t>(count)) {}

  absl::InlinedVector<Quad, 8> quads_;
  uint32_t count_;
};

// Bounds on all of a body's hitboxes, four at a time in floats, so that only a few need an exact
// test. They are the same on every CPU, and so a price may depend on them.
class HitboxCull {
 public:
  // Unless the pose is animated, the cull serves every pose of its Motion.
  explicit HitboxCull(const PosedBody& pose);

  // No hitbox is nearer than this to a point, or to a segment. A hidden one is endlessly far.
  HitboxFloats GapsTo(const PosedBody& pose, const Vec3& point) const;
  HitboxFloats GapsTo(const PosedBody& pose, const Vec3& a, const Vec3& b) const;

  // Each is at least Motion::PeakSpeed, for the hitbox's bone and the body's `hitbox_reach`.
  HitboxFloats PeakSpeeds() const;

  // Whether each gap is over `radius` and what its hitbox covers in that much blend.
  static bool AreAllClear(const HitboxFloats& gaps, double radius, const HitboxFloats& speeds,
                          double blend);

 private:
  // Each Quad has one component, for the bones of four hitboxes.
  struct Bones {
    std::array<Quad, 3> position;
    // Of length 1. It is NaN where floats cannot be trusted, and then nothing is ruled out.
    std::array<Quad, 4> rotation;
  };
  struct MovingBones {
    Bones from;
    // By the shorter arc.
    Bones to;
  };

  template <typename Measure>
  HitboxFloats Gaps(const PosedBody& pose, const Vec3& origin, double length,
                    Measure squared_distances) const;

  const Body& body_;
  const Sample& from_;
  const Sample& to_;
  // No hitbox is further from the root, before the body's scale.
  float reach_;
  absl::InlinedVector<MovingBones, 8> bones_;
};

}  // namespace hindsight
