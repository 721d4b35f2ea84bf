// What comes out of History.
#pragma once

#include <cstdint>
#include <optional>

#include "service/engine/rewind/body.h"

namespace hindsight {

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

// A body at one time. Bones are blended only as they are asked for. It is valid until History is
// next given a pose.
class PosedBody {
 public:
  PosedBody(const Body& body, const Sample& from, const Sample& to, double blend);

  const Transform& root() const { return root_; }
  size_t hitbox_count() const { return body_->hitboxes().size(); }
  // No hitbox is further than this from the root.
  double reach() const;
  // It holds every hitbox, and lies within the broad phase's box.
  AxisAlignedBox BoxInWorld() const;

  // The same pose, moved as a whole.
  PosedBody MovedBy(const Transform& shift) const;

  Transform BoneInWorld(int32_t bone) const;
  PosedHitbox HitboxAt(uint32_t index) const;

  // Calls `test` with each PosedHitbox in the rig's order, until it returns true.
  template <typename Test>
  bool AnyHitbox(Test test) const {
    for (uint32_t index = 0; index < hitbox_count(); ++index) {
      if (test(HitboxAt(index))) return true;
    }
    return false;
  }
  template <typename Visit>
  void ForEachHitbox(Visit visit) const {
    for (uint32_t index = 0; index < hitbox_count(); ++index) visit(HitboxAt(index));
  }

  // Ties go to the first hitbox. Nothing for a body with none.
  std::optional<NearestHitbox> NearestTo(const Vec3& point) const;
  // Of the hitboxes' volume, or the root if they have none.
  Vec3 Center() const;

 private:
  const Body* body_;
  const Sample* from_;
  const Sample* to_;
  double blend_;
  Transform root_;
};

}  // namespace hindsight
