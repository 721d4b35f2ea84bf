#pragma once

#include <array>
#include <cstdint>

#include "service/base/quad.h"
#include "service/base/time.h"
#include "service/engine/rewind/appearance.h"
#include "service/engine/rewind/body.h"
#include "service/formats/packed_pose.h"

namespace hindsight {

// A box, in the root's space, around the root and the position of every bone.
struct BoneBounds {
  Quad Size() const { return high - low; }
  float FarthestCorner() const {
    const Quad corner = high > -low ? high : -low;
    const Quad squares = corner * corner;
    return std::sqrt(squares[0] + squares[1] + squares[2]);
  }

  BoneBounds With(const BoneBounds& other) const {
    return {low < other.low ? low : other.low, high > other.high ? high : other.high};
  }

  // The fourth number of each means nothing.
  Quad low;
  Quad high;
};

// No hitbox is further than `reach` from the box.
struct Extent {
  BoneBounds bounds = {};
  float reach = 0;
};

class PoseCache;

// An appearance as it is kept. The samples that have it share it.
struct KeptAppearance : Appearance {
  bool Hides(uint32_t hitbox) const {
    return std::binary_search(hidden.begin(), hidden.end(), hitbox);
  }

  // The rest is for one that is animated. Lengths are before its scale.
  Extent extent;
  // As in AnimatedBounds.
  float stretch = 0;
  Slot slot = 0;
  PoseCache* cache = nullptr;
};

// By value, since a restored match may share one where the first had two. Either may be null.
inline bool AreAlike(const Appearance* a, const Appearance* b) {
  return a == b || (a != nullptr && b != nullptr && *a == *b);
}

// A position, then a rotation.
using BoneFloats = std::array<float, packed::kFloatsPerBone>;

// A pose as it is kept. Unless it is animated, its bones follow it in memory, led by one that
// stands for the root itself, so that a hitbox on the root is like any other.
struct Sample {
  int64_t time_us = 0;
  // The sample before this one holds until then. For a teleport, it is `time_us`.
  int64_t blend_from_us = 0;
  // 0 if the bones are floats.
  float packed_step = 0;
  uint32_t carrier_id = 0;
  // Null for bones at their own size, with nothing hidden.
  const KeptAppearance* appearance = nullptr;
  AimAngles aim;
  Transform root;
  // Before its scale.
  BoneBounds bounds = {};

  bool is_animated() const { return appearance != nullptr && appearance->is_animated; }
  double scale() const { return appearance != nullptr ? appearance->scale : 1; }

  const float* bones() const { return reinterpret_cast<const float*>(this + 1); }
  const uint8_t* packed_bones() const { return reinterpret_cast<const uint8_t*>(this + 1); }

  // As it came. A packed one is put in `unpacked`.
  const float* Bone(int32_t bone, BoneFloats& unpacked) const {
    HINDSIGHT_ASSERT(!is_animated());
    const ptrdiff_t place = bone - kRootBone;
    if (packed_step == 0) return bones() + place * packed::kFloatsPerBone;
    unpacked = Unpacked(place);
    return unpacked.data();
  }

  Transform BoneInRoot(int32_t bone) const {
    if (bone == kRootBone) return {};
    BoneFloats unpacked;
    const float* const f = Bone(bone, unpacked);
    return {{f[0], f[1], f[2]}, Normalized({f[3], f[4], f[5], f[6]})};
  }

  bool is_teleport() const { return blend_from_us == time_us; }

 private:
  [[gnu::noinline]] BoneFloats Unpacked(ptrdiff_t place) const {
    return packed::UnpackBone(packed_bones() + place * packed::kBoneBytes, packed_step);
  }
};

// The two samples around a time, and how far that time is from the first to the second.
struct SamplePair {
  const Body* body;
  const Sample* from;
  const Sample* to;
  double blend;
};

}  // namespace hindsight
