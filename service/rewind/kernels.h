// The SIMD loops, compiled for several CPU targets. A caller asks once for the best.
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

// Each fills in the bounds, and returns the distance from the root to their farthest corner.
struct IngestKernels {
  // Copies `count` bones of seven floats. Negative if one is not finite or a position is out of
  // range.
  float (*copy_bones)(const float* from, int32_t count, float* to, BoneBounds& bounds);
  // Six more bytes must be readable after the bones.
  float (*bound_packed_bones)(const uint8_t* bones, int32_t count, float step, BoneBounds& bounds);
};

IngestKernels BestIngestKernels();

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

// One pose's bones, as history keeps them: floats, or packed if there is a step.
struct StoredBones {
  const float* data;
  const BoneBounds* bounds;
  float packed_step;
};

// A line, and a body at one moment between two poses.
struct LineAtBody {
  StoredBones from;
  StoredBones to;
  float blend;
  // The root's rotation, at any length near 1.
  float root_axis[3];
  float root_w;
  // From the root, along the world's axes.
  float origin[3];
  float direction[3];
  float margin;
};

struct NearPart {
  uint32_t part;
  // The line does not enter it before this distance from its origin.
  float earliest;
};

// Each lists what it finds in order, and returns how many.
struct CullKernels {
  // The broad phase: the spheres of the `chosen` groups that the segment may touch.
  size_t (*spheres)(const SphereGroup* groups, std::span<const uint32_t> chosen,
                    const FloatSegment& segment, float age_us, uint32_t* found);
  // The narrow phase: the parts that the whole line may touch.
  size_t (*parts)(const Body& body, const LineAtBody& line, NearPart* found);
};

CullKernels BestCullKernels();

}  // namespace hindsight
