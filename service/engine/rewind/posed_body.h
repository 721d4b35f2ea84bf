#pragma once

#include <cstdint>
#include <optional>

#include "service/engine/rewind/track.h"

namespace hindsight {

// The point of one part that is nearest to something.
struct NearestPart {
  uint32_t part = 0;
  Vec3 point;
  double distance = 0;
};

// Along the world's axes.
struct UprightBox {
  Vec3 middle;
  Vec3 half_extents;
};

// A body at one moment. Bones are blended only as they are asked for.
class PosedBody {
 public:
  PosedBody(const Body& body, const Stretch& stretch, double blend)
      : body_(&body),
        stretch_(stretch),
        blend_(blend),
        root_(Blend(stretch.from.sample->root, stretch.to.sample->root, blend)) {}

  // Nothing before the track's first pose.
  static std::optional<PosedBody> At(const Track& track, int64_t time_us);

  const Body& body() const { return *body_; }
  const Stretch& stretch() const { return stretch_; }
  double blend() const { return blend_; }
  const Transform& root() const { return root_; }
  // No part is further than this from the root.
  double reach() const {
    const float farthest_bone = std::max(stretch_.from.sample->bounds.FarthestCorner(),
                                         stretch_.to.sample->bounds.FarthestCorner());
    return (farthest_bone + body_->part_reach()) * 1.0001;
  }

  // It holds every part, and lies within the broad phase's box.
  UprightBox BoxInWorld() const;

  Transform BoneInRoot(int32_t bone) const { return stretch_.BoneAt(bone, blend_); }
  Transform BoneInWorld(int32_t bone) const {
    return bone == kRootBone ? root_ : root_ * BoneInRoot(bone);
  }
  Shape PartInWorld(uint32_t part) const;

  // Ties go to the first part. Nothing for a body with no parts.
  std::optional<NearestPart> NearestTo(const Vec3& point) const;

 private:
  const Body* body_;
  Stretch stretch_;
  double blend_;
  Transform root_;
};

// The most that a point within `lever` of a bone moves in the world, for each unit of a stretch's
// blend.
double PeakTravelRate(const Stretch& stretch, int32_t bone, double lever);

}  // namespace hindsight
