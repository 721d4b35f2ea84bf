#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "service/engine/geometry/body.h"
#include "service/engine/rewind/kernels.h"
#include "service/engine/rewind/prefetch.h"
#include "service/formats/packed_pose.h"

namespace hindsight {

// A pose as it arrives, borrowed from the caller. With neither kind of bones, the last ones are
// kept.
struct PoseInput {
  static constexpr Transform kAtOrigin = {};

  int64_t time_us = 0;
  // A copy would be read back in other pieces than it was just written in, which stalls the CPU.
  const Transform& root = kAtOrigin;
  // Floats, at any alignment.
  std::span<const std::byte> bones;
  std::span<const uint8_t> packed_bones;
  float packed_step = 0;
  bool teleported = false;
};

enum class PoseFault { kFine, kBadRoot, kWrongBoneCount, kBadBones, kOutOfMemory };

// A sample with its bones. Valid until its track is next offered a pose.
struct Keyframe {
  const Sample* sample = nullptr;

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

// Where a time lies between two frames.
struct FrameGap {
  int64_t begin_us = 0;
  int64_t end_us = 0;
  // How many frames have come from `end_us` on. With no such gap, it is more than any track holds.
  uint32_t later_frames = UINT32_MAX;
  double blend = 0;
};

// What History tells a track about the frame that a pose arrives in.
struct IngestRules {
  // Nothing will ask about a time before this.
  int64_t horizon_us = -kForeverUs;
  int64_t previous_frame_us = -kForeverUs;
  int64_t max_gap_us = 0;
};

// The poses of one life, oldest first, in a ring that grows to fit the time it must cover.
class alignas(64) Track {
 public:
  Track() = default;
  explicit Track(const Body* body);

  // Poses must come in order of time. A refused one changes nothing. Growth is taken from
  // `free_bytes`.
  PoseFault Add(const PoseInput& pose, const IngestRules& rules, const IngestKernels& kernels,
                size_t& free_bytes);

  const Body& body() const { return *body_; }
  // What it has taken from `free_bytes`. That is the room for floats even while it holds packed
  // bones, since a checkpoint restores those as floats and must not come to cost more.
  size_t charged_bytes() const;
  uint32_t size() const { return size_; }
  bool Covers(int64_t time_us) const { return oldest_us_ <= time_us; }

  // Needs Covers(time_us).
  Stretch StretchAt(int64_t time_us) const;
  // Tracks that are posed in every frame have the same moves in the same places, so one search
  // serves them all. False if this one has no such move.
  bool FindMove(const FrameGap& gap, Moment& moment) const {
    if (gap.later_frames >= size_) return false;
    moment.from = &Back(gap.later_frames);
    moment.to = &Back(gap.later_frames - 1);
    PrefetchWhole(*moment.from);
    PrefetchWhole(*moment.to);
    moment.blend = gap.blend;
    return moment.to->time_us == gap.end_us && moment.to->blend_from_us == gap.begin_us;
  }
  // Whether it teleports after one time, and by the other.
  bool JumpsAfter(int64_t from_us, int64_t to_us) const;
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

  // Needs a pose.
  const Sample& newest() const { return AtOffset(newest_offset_); }
  float part_reach() const { return part_reach_; }

  // These ask the cache for what Add will soon need.
  void PrefetchPage() const { Prefetch(records_.get() + NextOffset()); }
  void PrefetchForAdd() const;
  // Asks the cache for the pose that FindMove would give as the start of this gap.
  void PrefetchPoseBefore(const FrameGap& gap) const {
    if (gap.later_frames < size_) PrefetchWhole(Back(gap.later_frames));
  }

 private:
  void PrefetchWhole(const Sample& sample) const {
    // A large skeleton's hitboxes may use few of its bones.
    constexpr int32_t kMostBytes = 1024;
    Prefetch(&sample, std::min(record_bytes_, kMostBytes));
  }
  const Sample& AtOffset(ptrdiff_t offset) const {
    return *reinterpret_cast<const Sample*>(records_.get() + offset);
  }
  // Counting back from the newest.
  const Sample& Back(uint32_t count) const {
    const ptrdiff_t offset = newest_offset_ - ptrdiff_t{count} * record_bytes_;
    return AtOffset(offset < 0 ? offset + ring_bytes_ : offset);
  }
  const Sample& At(uint32_t index) const { return Back(size_ - 1 - index); }
  // Where the next pose goes. In a full ring, that is the oldest.
  ptrdiff_t NextOffset() const { return After(newest_offset_); }
  ptrdiff_t After(ptrdiff_t offset) const {
    return offset + record_bytes_ >= ring_bytes_ ? 0 : offset + record_bytes_;
  }
  Sample& Writable(ptrdiff_t offset) { return const_cast<Sample&>(AtOffset(offset)); }
  // The time must be from the oldest pose on, and before the newest.
  uint32_t GuessIndex(int64_t time_us) const;
  uint32_t IndexAt(int64_t time_us) const;
  bool JumpsAt(int64_t time_us) const;
  bool DropOldest(int64_t horizon_us);
  bool Grow(size_t& free_bytes);
  // Neither may shrink.
  void MoveToRing(uint32_t capacity, int32_t record_bytes);
  bool StoreBones(const PoseInput& pose, const IngestKernels& kernels, Sample& sample);
  void KeepLastBones(Sample& sample);
  // Puts the pose after the newest in the newest's place.
  void ReplaceNewest(bool teleported, const IngestRules& rules);
  void Commit(ptrdiff_t offset, bool teleported, const IngestRules& rules);

  const Body* body_ = nullptr;
  // Each is a Sample and room for its bones: packed, until the first that come as floats.
  std::unique_ptr<std::byte[]> records_;
  ptrdiff_t ring_bytes_ = 0;
  ptrdiff_t newest_offset_ = 0;
  int32_t record_bytes_ = 0;
  uint32_t capacity_ = 0;
  uint32_t size_ = 0;
  float part_reach_ = 0;
  // Copies from the two ends, which spare a cache miss each.
  int64_t oldest_us_ = std::numeric_limits<int64_t>::max();
  int64_t newest_us_ = 0;
};

}  // namespace hindsight
