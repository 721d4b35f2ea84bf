// What comes out of History.
#pragma once

#include <cstdint>
#include <optional>

#include "service/engine/rewind/body.h"
#include "service/engine/rewind/hits.h"

namespace hindsight {

class Poser;
struct Extent;
struct KeptAppearance;
struct Sample;

// A hitbox where it is at some time.
struct PosedHitbox {
  // Into the body's hitboxes.
  uint32_t index = 0;
  int32_t priority = 0;
  // Both in the world.
  Transform bone;
  Shape shape;
};

// The point of one hitbox that is nearest to something.
struct NearestHitbox {
  uint32_t hitbox = 0;
  Vec3 point;
  double distance = 0;
};

struct AxisAlignedBox {
  Vec3 center;
  Vec3 half_extents;
};

// A body at one time. Bones are blended or animated only as they are asked for. It is valid until
// History is next given a pose.
class PosedBody {
 public:
  // `appearance` is that of its last pose by `time_us`.
  PosedBody(const Body& body, const Sample& from, const Sample& to, double blend,
            const KeptAppearance* appearance, int64_t time_us);

  const Transform& root() const { return root_; }
  double scale() const { return scale_; }
  // Hidden ones included.
  size_t hitbox_count() const { return body_->hitboxes().size(); }
  bool Hides(uint32_t hitbox) const { return appearance_ != nullptr && IsHidden(hitbox); }
  // What it costs to pose them all, in hitboxes. It is the same whatever has been cached.
  size_t effort() const;
  // What a ray or a sweep pays for that, beyond one body.
  size_t extra_bodies() const;
  // No hitbox is further than this from the root.
  double reach() const;
  // It holds every hitbox, and lies within the broad phase's box.
  AxisAlignedBox BoxInWorld() const;

  // The same pose, moved as a whole.
  PosedBody MovedBy(const Transform& shift) const;

  // Before its scale.
  Transform BoneInRoot(int32_t bone) const;
  Transform BoneInWorld(int32_t bone) const;
  // For a point that is given in a bone's space, before the body's scale.
  Vec3 PointInWorld(int32_t bone, const Vec3& point) const {
    return BoneInWorld(bone).ToParent(point * scale_);
  }
  PosedHitbox HitboxAt(uint32_t index) const;

  // Calls `test` with each PosedHitbox that is not hidden, in the rig's order, until it returns
  // true.
  bool AnyHitbox(absl::FunctionRef<bool(const PosedHitbox&)> test) const;
  using HitboxVisitor = absl::FunctionRef<void(const PosedHitbox&)>;
  void ForEachHitbox(HitboxVisitor visit) const;
  // The same, but it may leave out those that do not touch the capsule.
  void ForEachHitboxNear(const Capsule& capsule, HitboxVisitor visit) const;

  // Adds each hitbox that the ray enters.
  void Raycast(const Ray& ray, double range, Slot slot, HitboxHits& hits) const;

  // Ties go to the first hitbox. Nothing if none is within `radius`.
  std::optional<NearestHitbox> NearestTo(const Vec3& point, double radius = HUGE_VAL) const;
  // NearestTo finds nothing nearer than this, which costs no posing.
  double LeastDistanceTo(const Vec3& point) const;
  // Of the hitboxes' volume, or the root if they have none.
  Vec3 Center() const;

 private:
  friend class HitboxCull;
  friend class Motion;
  friend class PieceEnd;
  class Placer;

  bool is_animated() const;
  bool IsHidden(uint32_t hitbox) const;
  // All through its motion.
  Extent ExtentInRoot() const;
  double LargestScale() const;
  // Valid until another body is posed.
  Poser& Animate() const;
  Transform InWorld(const Transform& in_root) const;
  PosedHitbox OnBone(uint32_t index, const Transform& bone) const;
  void RaycastAnimated(const Ray& ray, double range, Slot slot, HitboxHits& hits) const;

  const Body* body_;
  const Sample* from_;
  const Sample* to_;
  const KeptAppearance* appearance_;
  int64_t time_us_;
  double blend_;
  double scale_ = 1;
  Transform root_;
};

}  // namespace hindsight
