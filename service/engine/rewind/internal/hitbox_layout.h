// A body's hitboxes in single precision, as the kernels load them.
#pragma once

#include <cstdint>
#include <vector>

namespace hindsight {

// The widest vector that the kernels use, in floats.
inline constexpr int kLanes = 8;

// The bones of kLanes hitboxes, and how far each hitbox reaches from its bone.
struct alignas(32) HitboxGroup {
  // NaN in a spare lane.
  float reach[kLanes];
  // Where its bone starts in Sample::bones, in floats.
  uint32_t bone_offset[kLanes];
};

// The capsule around one hitbox.
struct alignas(32) HitboxCapsule {
  float start[3];
  float radius;
  float span[3];
  uint32_t bone_offset;
};

// The same for kLanes hitboxes, side by side. A spare lane is a point on the root.
struct CapsuleLanes {
  float start[3][kLanes];
  float span[3][kLanes];
  float radius[kLanes];
  // 0 for a span of next to no length.
  float per_span_squared[kLanes];
};

// A joint that an animated body uses.
struct JointHitboxes {
  int32_t joint = 0;
  // Its parent's place in the same list, or -1.
  int32_t parent = -1;
  // As Animator::ReachBelow, and the same for its own hitboxes alone.
  float reach_below = 0;
  float own_reach = 0;
  std::vector<uint32_t> hitboxes;
};

struct HitboxLayout {
  std::vector<HitboxGroup> groups;
  std::vector<HitboxCapsule> capsules;
  std::vector<CapsuleLanes> capsule_lanes;
  // These two are for a body with an animator. Parents come first.
  std::vector<JointHitboxes> joints;
  std::vector<uint32_t> hitboxes_on_root;
};

}  // namespace hindsight
