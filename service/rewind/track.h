#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "service/geometry/body.h"
#include "service/rewind/kernels.h"

namespace hindsight {

// Beyond any time accepted from outside, yet safe to add a duration to.
inline constexpr int64_t kForeverUs = int64_t{1} << 60;

// A pose as it arrives. With neither kind of bones, the last ones are kept.
struct PoseInput {
  int64_t time_us = 0;
  Transform root;
  std::span<const float> bones;
  std::span<const uint8_t> packed_bones;
  float packed_step = 0;
  bool teleported = false;
};

enum class PoseFault { kFine, kBadRoot, kWrongBoneCount, kBadBones, kOutOfMemory };

// A pose as it is kept, less its bones.
struct Sample {
  int64_t time_us = 0;
  // The sample before this one holds until then.
  int64_t blend_from_us = 0;
  Transform root;
  // The length of the root's path so far.
  double travelled = 0;
  BoneBounds bounds = {};
  // No part of the body is further than this from the root.
  float reach = 0;
  // 0 if the bones are floats.
  float packed_step = 0;
};

// A sample with its bones. Valid until its track next changes.
struct Keyframe {
  const Sample* sample = nullptr;
  const float* bones = nullptr;

  // The only ways that stored bones are read. `scratch` is used if they are packed.
  Transform Bone(int32_t bone) const;
  const float* AsFloats(int32_t bone_count, float* scratch) const;
};

// A stretch of time over which a body makes one smooth move, or none.
struct Stretch {
  Keyframe from;
  Keyframe to;
  int64_t begin_us = 0;
  int64_t end_us = 0;

  double BlendAt(int64_t time_us) const {
    if (from.sample == to.sample) return 0;
    return static_cast<double>(time_us - begin_us) / static_cast<double>(end_us - begin_us);
  }
};

// What History tells a track about the frame that a pose arrives in.
struct IngestRules {
  // Samples before this are dropped, but for the last of them.
  int64_t horizon_us = -kForeverUs;
  int64_t previous_frame_us = -kForeverUs;
  int64_t max_gap_us = 0;
};

// The poses of one life, oldest first, in a ring that grows to fit the time it must cover.
class Track {
 public:
  Track() = default;
  explicit Track(const Body* body);

  // Poses must come in order of time. A refused one changes nothing. Growth is taken from
  // `free_bytes`.
  PoseFault Add(const PoseInput& pose, const IngestRules& rules, size_t& free_bytes);

  const Body& body() const { return *body_; }
  size_t bytes() const { return capacity_ * SlotBytes(); }
  uint32_t size() const { return size_; }
  bool Covers(int64_t time_us) const { return size_ > 0 && At(0).time_us <= time_us; }
  Keyframe operator[](uint32_t index) const;

  // These need Covers(time_us).
  Stretch StretchAt(int64_t time_us) const;
  // Of the move that brought the root to `time_us`, in lengths a second.
  Vec3 VelocityAt(int64_t time_us) const;

  // Calls visit(stretch, from_us, to_us) for each stretch that has a part in a span of time. A
  // stretch that ends in a jump is given up to its end, still without the jump.
  template <typename Visit>
  void ForEachStretch(int64_t from_us, int64_t to_us, Visit visit) const {
    if (!Covers(to_us)) return;
    for (int64_t time_us = std::max(from_us, At(0).time_us);;) {
      const Stretch stretch = StretchAt(time_us);
      visit(stretch, time_us, std::min(stretch.end_us, to_us));
      if (stretch.end_us > to_us || (stretch.end_us == to_us && !JumpsAt(to_us))) return;
      time_us = stretch.end_us;
    }
  }

  // A sphere around the body at every time that the track covers.
  Capsule Bound() const;

 private:
  size_t SlotBytes() const { return sizeof(Sample) + stride_ * sizeof(float); }
  uint32_t Slot(uint32_t index) const {
    const uint32_t slot = oldest_ + index;
    return slot >= capacity_ ? slot - capacity_ : slot;
  }
  const Sample& At(uint32_t index) const { return samples_[Slot(index)]; }
  float* BonesIn(uint32_t slot) { return bones_.data() + size_t{slot} * stride_; }
  uint32_t IndexAt(int64_t time_us) const;
  bool JumpsAt(int64_t time_us) const;
  bool Grow(size_t& free_bytes);
  bool StoreBones(const PoseInput& pose, uint32_t slot);
  void Commit(uint32_t slot, bool teleported, const IngestRules& rules);

  const Body* body_ = nullptr;
  std::vector<Sample> samples_;
  std::vector<float> bones_;
  uint32_t stride_ = 0;
  uint32_t capacity_ = 0;
  uint32_t oldest_ = 0;
  uint32_t size_ = 0;
  // The largest reach since `epoch_us`, and in the epoch before. An epoch ends once no sample is
  // older, so the two cover the track without a scan.
  float reach_ = 0;
  float earlier_reach_ = 0;
  int64_t epoch_us_ = -kForeverUs;
};

}  // namespace hindsight
