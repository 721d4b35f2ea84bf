#pragma once

#include <cstdint>
#include <vector>

#include "service/geometry/shape.h"

namespace hindsight {

inline constexpr int32_t kRootBone = -1;

struct BodyPart {
  int32_t bone = kRootBone;
  Shape shape;
};

// The widest vector that the kernels use, in floats. Their tables are padded to it.
inline constexpr int kLanes = 8;

// The capsules around kLanes parts, laid out for the narrow phase.
struct alignas(32) PartGroup {
  float start[3][kLanes];
  float span[3][kLanes];
  float radius[kLanes];
  int32_t bone[kLanes];
};

// The solid side of a rig. It never changes, and every actor with that rig shares it.
class Body {
 public:
  Body(int32_t bone_count, std::vector<BodyPart> parts);

  int32_t bone_count() const { return bone_count_; }
  const std::vector<BodyPart>& parts() const { return parts_; }
  const std::vector<PartGroup>& groups() const { return groups_; }
  // No part reaches further than this from its bone.
  double part_reach() const { return part_reach_; }

 private:
  int32_t bone_count_;
  std::vector<BodyPart> parts_;
  std::vector<PartGroup> groups_;
  double part_reach_ = 0;
};

}  // namespace hindsight
