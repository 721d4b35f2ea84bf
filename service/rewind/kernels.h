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

// kLanes bounding spheres. An empty lane has a radius of NaN.
struct alignas(32) SphereGroup {
  float center[3][kLanes];
  float radius[kLanes];
};

struct FloatSegment {
  float origin[3];
  float direction[3];
  float length;
  float radius;
};

// The broad phase: lists, in order, the spheres that the segment may touch. Returns how many.
size_t CullSpheres(std::span<const SphereGroup> spheres, const FloatSegment& segment,
                   uint32_t* indices);

// The narrow phase: blends the bones and lists, in order, the parts that the segment's whole line
// may touch. The line is in the root's space. `indices` needs room for every lane.
size_t CullParts(const Body& body, const float* from_bones, const float* to_bones, float blend,
                 const FloatSegment& line, uint32_t* indices);

}  // namespace hindsight
