// The SIMD loops, compiled for several CPU targets and chosen at run time.
//
// They work in single precision and only ever rule things out, with a margin wider than their
// rounding. What they let through is decided in double precision, so no result depends on the
// target.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "service/geometry/body.h"

namespace hindsight {

// Highway's numbers for the targets that are both compiled in and on this CPU, the best first.
std::vector<int64_t> UsableSimdTargets();

// A box, in the root's space, around the root and the position of every bone.
struct BoneBounds {
  float low[4];
  float high[4];
};

// Copies `count` bones of seven floats. False if one is not finite or a position is out of range.
bool CopyBones(const float* from, int32_t count, float* to, BoneBounds& bounds);

// The same box for packed bones, after which 6 more bytes must be readable.
void BoundPackedBones(const uint8_t* bones, int32_t count, float step, BoneBounds& bounds);

// kLanes bounding spheres, each of which grows by `speed` for every microsecond that a query looks
// back, but by no more than `path`. An empty lane has a radius of NaN.
struct alignas(64) SphereGroup {
  float center[3][kLanes];
  float radius[kLanes];
  float speed[kLanes];
  float path[kLanes];
};

struct FloatSegment {
  float origin[3];
  float direction[3];
  float length;
  float radius;
};

// The broad phase: lists, in order, the spheres of the `chosen` groups that the segment may touch.
// Returns how many.
size_t CullSpheres(const SphereGroup* groups, std::span<const uint32_t> chosen,
                   const FloatSegment& segment, float age_us, uint32_t* indices);

// One pose's bones, as history keeps them: floats, or packed if there is a step.
struct StoredBones {
  const float* data;
  float packed_step;
};

// The narrow phase: blends the bones and lists, in order, the parts that the segment's whole line
// may touch. The line is in the root's space. `indices` needs room for kLanes more than every part.
size_t CullParts(const Body& body, StoredBones from, StoredBones to, float blend,
                 const FloatSegment& line, uint32_t* indices);

}  // namespace hindsight
