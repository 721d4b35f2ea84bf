#pragma once

#include "service/base/quad.h"
#include "service/engine/rewind/posed_body.h"

namespace hindsight {

// The bones of some hitboxes, side by side, at both ends of a motion.
struct BoneLanes {
  static constexpr int kCount = 8;

  float positions[2][3][kCount];
  // Of length 1, and by the shorter arc. NaN where floats cannot be trusted, which rules out
  // nothing.
  float rotations[2][4][kCount];
};

// A number for each of a body's hitboxes.
class HitboxFloats {
 public:
  float operator[](size_t hitbox) const { return values()[hitbox]; }
  // The first that has the least, or the greatest. There must be a hitbox.
  uint32_t IndexOfLeast() const;
  uint32_t IndexOfGreatest() const;

 private:
  friend class HitboxCull;

  explicit HitboxFloats(size_t count)
      : quads_((count + BoneLanes::kCount - 1) / BoneLanes::kCount * (BoneLanes::kCount / 4)),
        count_(count) {}
  float* values() { return reinterpret_cast<float*>(quads_.data()); }
  const float* values() const { return reinterpret_cast<const float*>(quads_.data()); }

  absl::InlinedVector<Quad, 8> quads_;
  size_t count_;
};

// Bounds on all of a body's hitboxes, several at a time in floats, so that only a few need an exact
// test. They are the same on every CPU, and so a price may depend on them.
class HitboxCull {
 public:
  // Unless the pose is animated, the cull serves every pose of its Motion.
  explicit HitboxCull(const PosedBody& pose);

  // No hitbox is nearer than this to a point, or to a segment. A hidden one is endlessly far.
  HitboxFloats GapsTo(const PosedBody& pose, const Vec3& point) const {
    return GapsTo(pose, point, point);
  }
  HitboxFloats GapsTo(const PosedBody& pose, const Vec3& a, const Vec3& b) const;

  // Each is at least Motion::PeakSpeed, for the hitbox's bone and the body's `hitbox_reach`.
  HitboxFloats PeakSpeeds() const;

  // Whether each gap is over `radius` and what its hitbox covers in that much blend.
  static bool AreAllClear(const HitboxFloats& gaps, double radius, const HitboxFloats& speeds,
                          double blend);

 private:
  const Body& body_;
  const Sample& from_;
  const Sample& to_;
  // No hitbox is further from the root, before the body's scale.
  float reach_;
  absl::InlinedVector<BoneLanes, 4> bones_;
};

}  // namespace hindsight
