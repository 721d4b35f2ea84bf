#pragma once

#include <array>
#include <cstdint>

#include "service/base/quad.h"
#include "service/engine/geometry/body.h"
#include "service/formats/packed_pose.h"

namespace hindsight {

// Beyond any time accepted from outside, yet safe to add a duration to.
inline constexpr int64_t kForeverUs = int64_t{1} << 60;

// A box, in the root's space, around the root and the position of every bone.
struct BoneBounds {
  Quad Size() const { return high - low; }
  float FarthestCorner() const {
    const Quad corner = high > -low ? high : -low;
    const Quad squares = corner * corner;
    return std::sqrt(squares[0] + squares[1] + squares[2]);
  }

  // The fourth number of each means nothing.
  Quad low;
  Quad high;
};

// A position, then a rotation.
using BoneFloats = std::array<float, packed::kFloatsPerBone>;

// A pose as it is kept. Its bones follow it in memory, led by one that stands for the root itself,
// so that a part on the root is like any other.
struct Sample {
  int64_t time_us = 0;
  // The sample before this one holds until then.
  int64_t blend_from_us = 0;
  // 0 if the bones are floats.
  float packed_step = 0;
  Transform root;
  BoneBounds bounds = {};

  const float* bones() const { return reinterpret_cast<const float*>(this + 1); }
  const uint8_t* packed_bones() const { return reinterpret_cast<const uint8_t*>(this + 1); }

  // As it came. A packed one is unpacked into `room`.
  const float* Bone(int32_t bone, BoneFloats& room) const {
    const ptrdiff_t place = bone - kRootBone;
    if (packed_step == 0) return bones() + place * packed::kFloatsPerBone;
    room = Unpacked(place);
    return room.data();
  }

 private:
  [[gnu::noinline]] BoneFloats Unpacked(ptrdiff_t place) const {
    return packed::UnpackBone(packed_bones() + place * packed::kBoneBytes, packed_step);
  }
};

// A body at one moment between two poses.
struct Moment {
  const Body* body;
  const Sample* from;
  const Sample* to;
  double blend;
};

}  // namespace hindsight
