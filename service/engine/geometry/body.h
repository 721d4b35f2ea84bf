#pragma once

#include <cstdint>
#include <vector>

#include "service/engine/geometry/shape.h"

namespace hindsight {

inline constexpr int32_t kRootBone = -1;

struct BodyPart {
  int32_t bone = kRootBone;
  Shape shape;
  // Of the parts of one body that a ray enters, the highest counts.
  int32_t priority = 0;
};

// The widest vector that the kernels use, in floats.
inline constexpr int kLanes = 8;

// Where kLanes parts hang, and how far each reaches from there.
struct alignas(32) PartGroup {
  // NaN in a spare lane.
  float reach[kLanes];
  // Where its bone starts in Sample::bones, in floats.
  uint32_t bone_offset[kLanes];
};

// The capsule around one part, laid out for the narrow phase.
struct alignas(32) PartCapsule {
  float start[3];
  float radius;
  float span[3];
  uint32_t bone_offset;
};

// The solid side of a rig. It never changes, and every actor with that rig shares it.
class Body {
 public:
  Body(int32_t bone_count, std::vector<BodyPart> parts);

  int32_t bone_count() const { return bone_count_; }
  const std::vector<BodyPart>& parts() const { return parts_; }
  const std::vector<PartGroup>& groups() const { return groups_; }
  const std::vector<PartCapsule>& capsules() const { return capsules_; }
  // No part reaches further than this from its bone.
  double part_reach() const { return part_reach_; }
  int32_t top_priority() const { return top_priority_; }

 private:
  int32_t bone_count_;
  std::vector<BodyPart> parts_;
  std::vector<PartGroup> groups_;
  std::vector<PartCapsule> capsules_;
  double part_reach_ = 0;
  int32_t top_priority_ = INT32_MIN;
};

}  // namespace hindsight
