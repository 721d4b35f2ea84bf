// The SIMD loops, compiled for several CPU targets. A caller asks once for the best.
//
// They work in single precision and only ever rule things out, with a margin wider than their
// rounding. What they let through is decided in double precision, so no result depends on the
// target.
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "service/base/quad.h"
#include "service/engine/rewind/internal/hitbox_layout.h"
#include "service/engine/rewind/internal/sample.h"

namespace hindsight {

// Highway's numbers for the targets that are both compiled in and on this CPU, the best first.
std::vector<int64_t> UsableSimdTargets();

// Each fills in the bounds. Results depend on those, so they must be exact: the same on every
// target, and for packed bones as for their floats.
struct IngestKernels {
  // Copies `count` bones of seven floats. False if one is not finite or a position is out of range.
  bool (*copy_bones)(const float* from, int32_t count, float* to, BoneBounds& bounds);
  // Six more bytes must be readable after the bones.
  void (*bound_packed_bones)(const uint8_t* bones, int32_t count, float step, BoneBounds& bounds);
};

IngestKernels BestIngestKernels();

// Many times what rounding to floats can cost, as a share of the largest coordinate involved.
inline constexpr float kBroadMargin = 2e-6F;
inline constexpr float kFloatInfinity = std::numeric_limits<float>::infinity();

// A pose, as far as the broad phase cares.
struct PoseBounds {
  // The fourth is its Extent::reach.
  Quad position;
  Quad rotation;
  BoneBounds bounds;
};

// A body's last two poses, in either order.
struct alignas(64) MotionBounds {
  PoseBounds ends[2];
};

// kLanes boxes along the world's axes. An empty one runs from +infinity to -infinity.
struct alignas(64) BoxGroup {
  float low[3][kLanes];
  float high[3][kLanes];
  // At least the PosedBody::reach of what is inside.
  float reach[kLanes];
};

// A thick segment, made ready to meet boxes: it crosses a face at `face * per_length - start`.
struct SlabSegment {
  SlabSegment(const Ray& ray, double segment_length, double radius)
      : length(static_cast<float>(segment_length)) {
    const Quad origin = ToQuad(ray.origin);
    const Quad heading = ToQuad(ray.direction);
    const Quad grown =
        Sum(Magnitudes(origin)) * kBroadMargin + static_cast<float>(radius) * (1 + kBroadMargin);
    const QuadBits signs = std::bit_cast<QuadBits>(heading) & INT32_MIN;
    // Never endless, so that every product is a number.
    const Quad size = 1 / (Magnitudes(heading) + 1e-20F);
    per_length = std::bit_cast<Quad>(std::bit_cast<QuadBits>(size) | signs);
    near_start = origin * per_length + grown * size;
    far_start = origin * per_length - grown * size;
    constexpr QuadBits kLow = {0, kLanes, 2 * kLanes, 0};
    near_row = kLow + (signs >> 31 & 3 * kLanes);
    far_row = kLow + (~signs >> 31 & 3 * kLanes);
  }

  Quad per_length;
  Quad near_start;
  Quad far_start;
  // Where in a BoxGroup the faces are that it meets first and last, in floats.
  QuadBits near_row;
  QuadBits far_row;
  float length;
  // Whether each box is first grown by its reach.
  bool by_reach = false;
};

struct BoxKernels {
  // A box for each of kLanes bodies, that holds it all through its motion.
  void (*bound_motions)(const MotionBounds* const* motions, BoxGroup& boxes);
  // Each of `grown` comes to hold its like in `boxes`.
  void (*unite)(const BoxGroup& boxes, BoxGroup& grown);
  // One of `grown` comes to hold all of `boxes`.
  void (*unite_in_lane)(const BoxGroup& boxes, BoxGroup& grown, uint32_t lane);
  // Lists the boxes of the `chosen` groups that the segment may touch, and returns how many.
  // `found` needs room for kLanes more than that.
  size_t (*list)(const BoxGroup* groups, std::span<const uint32_t> chosen,
                 const SlabSegment& segment, uint32_t* found);
};

BoxKernels BestBoxKernels();

}  // namespace hindsight
