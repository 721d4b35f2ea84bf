#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include "service/geometry/body.h"
#include "service/geometry/packed_pose.h"
#include "service/rewind/kernels.h"
#include "service/rewind/prefetch.h"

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

// A pose as it is kept. Its bones follow it in memory.
struct Sample {
  int64_t time_us = 0;
  // The sample before this one holds until then.
  int64_t blend_from_us = 0;
  // No part of the body is further than this from the root.
  float reach = 0;
  // 0 if the bones are floats.
  float packed_step = 0;
  Transform root;
  BoneBounds bounds = {};
};

// A sample with its bones. Valid until its track next changes.
struct Keyframe {
  const Sample* sample = nullptr;

  StoredBones bones() const {
    return {reinterpret_cast<const float*>(sample + 1), &sample->bounds, sample->packed_step};
  }
  // Each one's position, then its rotation, as they came.
  std::vector<float> BonesAsFloats(int32_t count) const;
  Transform Bone(int32_t bone) const;
};

// A stretch of time over which a body makes one smooth move, or none.
struct Stretch {
  Keyframe from;
  Keyframe to;
  int64_t begin_us = 0;
  int64_t end_us = 0;
  // How many poses the track has after `from`, or 0 if the body is not moving.
  uint32_t later_poses = 0;

  double BlendAt(int64_t time_us) const {
    if (from.sample == to.sample) return 0;
    return static_cast<double>(time_us - begin_us) / static_cast<double>(end_us - begin_us);
  }
  // In the root's space.
  Transform BoneAt(int32_t bone, double blend) const {
    if (blend == 0 || bone == kRootBone) return from.Bone(bone);
    return Blend(from.Bone(bone), to.Bone(bone), blend);
  }
};

// What History tells a track about the frame that a pose arrives in.
struct IngestRules {
  // Nothing will ask about a time before this.
  int64_t horizon_us = -kForeverUs;
  int64_t previous_frame_us = -kForeverUs;
  int64_t max_gap_us = 0;
};

// Where a body has been. Some microseconds before its newest pose, no part of it was further from
// `center` than `reach` + min(`speed` x those microseconds, `path`).
struct Envelope {
  Vec3 center;
  float reach = 0;
  float speed = 0;
  float path = 0;
};

// The poses of one life, oldest first, in a ring that grows to fit the time it must cover.
class Track {
 public:
  Track() = default;
  explicit Track(const Body* body);

  // Poses must come in order of time. A refused one changes nothing. Growth is taken from
  // `free_bytes`.
  PoseFault Add(const PoseInput& pose, const IngestRules& rules, const IngestKernels& kernels,
                size_t& free_bytes);

  const Body& body() const { return *body_; }
  size_t bytes() const { return records_.size(); }
  uint32_t size() const { return size_; }
  bool Covers(int64_t time_us) const { return oldest_us_ <= time_us; }

  // Needs Covers(time_us).
  Stretch StretchAt(int64_t time_us) const;
  // Tracks that are posed in the same frames have the same moves in the same places, so one search
  // serves them all. If this one has a move like another's `stretch`, it puts that in its place.
  bool FindLike(Stretch& stretch) const {
    if (stretch.later_poses == 0 || stretch.later_poses >= size_) return false;
    const Sample& to = At(size_ - stretch.later_poses);
    if (to.time_us != stretch.end_us || to.blend_from_us != stretch.begin_us) return false;
    stretch.from = {&At(size_ - stretch.later_poses - 1)};
    stretch.to = {&to};
    return true;
  }
  // Of the move that brought the root to `time_us`, in lengths a second.
  Vec3 VelocityAt(int64_t time_us) const;

  // Calls visit(stretch, from_us, to_us) for each stretch that has a part in a span of time. A
  // stretch that ends in a jump is given up to its end, still without the jump.
  template <typename Visit>
  void ForEachStretch(int64_t from_us, int64_t to_us, Visit visit) const {
    if (!Covers(to_us)) return;
    for (int64_t time_us = std::max(from_us, oldest_us_);;) {
      const Stretch stretch = StretchAt(time_us);
      visit(stretch, time_us, std::min(stretch.end_us, to_us));
      if (stretch.end_us > to_us || (stretch.end_us == to_us && !JumpsAt(to_us))) return;
      time_us = stretch.end_us;
    }
  }

  Envelope envelope() const;

  // These ask the cache for what Add, or a ray, will soon need.
  void PrefetchPage() const {
    if (size_ > 0) Prefetch(&At(size_));
  }
  void PrefetchForAdd() const;
  void PrefetchAt(int64_t time_us) const;
  void PrefetchBones(const Keyframe& keyframe) const;

 private:
  struct Extremes {
    float reach = 0;
    float speed = 0;
    double path = 0;
  };

  // An index may be size(), the place of the next pose.
  const Sample& At(uint32_t index) const {
    const uint32_t place = oldest_ + index;
    const size_t offset = size_t{place >= capacity_ ? place - capacity_ : place} * record_bytes_;
    return *reinterpret_cast<const Sample*>(records_.data() + offset);
  }
  Sample& At(uint32_t index) { return const_cast<Sample&>(std::as_const(*this).At(index)); }
  // The time must be from the oldest pose on, and before the newest.
  uint32_t GuessIndex(int64_t time_us) const;
  uint32_t IndexAt(int64_t time_us) const;
  bool JumpsAt(int64_t time_us) const;
  bool DropOldest(int64_t horizon_us);
  bool Grow(size_t& free_bytes);
  bool StoreBones(const PoseInput& pose, const IngestKernels& kernels, Sample& sample);
  void KeepLastBones(Sample& sample);
  // Puts the pose after the newest in the newest's place.
  void ReplaceNewest(bool teleported, const IngestRules& rules);
  void Commit(Sample& sample, bool teleported, const IngestRules& rules);

  const Body* body_ = nullptr;
  // Each is a Sample, and room for its bones as floats.
  std::vector<std::byte> records_;
  uint32_t record_bytes_ = 0;
  uint32_t capacity_ = 0;
  uint32_t oldest_ = 0;
  uint32_t size_ = 0;
  // Copies from the two ends, which spare a cache miss each.
  int64_t oldest_us_ = std::numeric_limits<int64_t>::max();
  int64_t newest_us_ = 0;
  Vec3 newest_position_;
  // Since `epoch_us_`, and in the epoch before. An epoch ends once the horizon has reached its
  // start, so the two cover all that can be asked about without a scan.
  Extremes lately_;
  Extremes earlier_;
  int64_t epoch_us_ = -kForeverUs;
};

}  // namespace hindsight
