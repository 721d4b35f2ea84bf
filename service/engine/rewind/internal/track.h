#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <vector>

#include <optional>
#include "service/base/assert.h"
#include "service/engine/rewind/hits.h"
#include "service/engine/rewind/internal/kernels.h"
#include "service/engine/rewind/internal/prefetch.h"
#include "service/engine/rewind/motion.h"
#include "service/engine/rewind/pose_input.h"

namespace hindsight {

// Where a time lies between two frames.
struct FrameGap {
  int64_t begin_us = 0;
  int64_t end_us = 0;
  // How many frames have come from `end_us` on. With no such gap, it is more than any track holds.
  uint32_t later_frames = UINT32_MAX;
  double blend = 0;
};

// What a pose takes from the last, unless it sets it.
struct HeldValues {
  const KeptAppearance* appearance = nullptr;
  AimAngles aim;
  uint32_t carrier_id = 0;
  // Until then, its extent is simply that of its newest bones.
  bool has_had_appearance = false;
};

// The poses of one life, oldest first, in a ring that grows to fit the time that it must cover.
class alignas(64) Track {
 public:
  Track() = default;
  explicit Track(const Body* body);

  // `copy_of` is given the appearance of each sample, oldest first.
  Track Copy(absl::FunctionRef<const KeptAppearance*(const KeptAppearance*)> copy_of) const;

  // As History::Add. `held` stands for the pose's own. Growth is added to `total_bytes`.
  PoseFault Add(const PoseInput& pose, const HeldValues& held, const IngestRules& rules,
                const IngestKernels& kernels, size_t& total_bytes);
  // True if the body now moves differently after the horizon.
  bool Thin(const Thinning& thinning);
  void ShrinkToFit();

  // What one pose of bones counts for. That is the room for floats even if its bones are packed,
  // since a checkpoint restores those as floats and must not come to cost more.
  static size_t BytesPerPose(const Body& body);

  bool is_open() const { return body_ != nullptr; }
  const Body& body() const { return *body_; }
  float hitbox_reach() const { return hitbox_reach_; }
  // Of the whole ring.
  size_t charged_bytes() const;
  // Whether a sample from this one on has bones, and so makes every record large.
  bool HasBonesFrom(uint32_t index) const;
  // For the broad phase. With that of the sample before, it holds the body all through the motion
  // between them.
  Extent ExtentAt(uint32_t index) const;

  uint32_t size() const { return size_; }
  int64_t oldest_us() const { return oldest_us_; }
  bool Covers(int64_t time_us) const { return oldest_us_ <= time_us; }
  const Sample& newest() const {
    HINDSIGHT_ASSERT(size_ > 0);
    return AtOffset(newest_offset_);
  }

  // Counting from the oldest.
  const Sample& At(uint32_t index) const { return Back(size_ - 1 - index); }
  // Of the first sample that a question about this time or a later one can need.
  uint32_t FirstIndexNeeded(int64_t time_us) const {
    return Covers(time_us) ? IndexAt(time_us) : 0;
  }

  // These four need Covers(time_us).
  const Sample& LastBy(int64_t time_us) const { return At(IndexAt(time_us)); }
  Motion MotionAt(int64_t time_us) const;
  SamplePair SamplesAt(int64_t time_us) const;
  bool TeleportsAt(int64_t time_us) const;

  bool TeleportsBetween(int64_t after_us, int64_t by_us) const;

  // The motion that a client drew, if that is not the true one. A time that is not a pose's is
  // moved inwards to the next that is.
  std::optional<Motion> ChordOf(const DrawnSpan& drawn) const;
  // A chord, with what the body hid and played at this time.
  Motion WithAppearanceAt(Motion chord, int64_t time_us) const;
  // The first time in a span at which that changes, or else its end.
  int64_t NextChangeOfAppearance(int64_t after_us, int64_t by_us) const;

  // SamplesAt with no search, for a track that is posed in every frame. False if this one is not.
  bool FindSamples(const FrameGap& gap, SamplePair& pair) const {
    if (gap.later_frames >= size_) return false;
    pair = {body_, &Back(gap.later_frames), &Back(gap.later_frames - 1), gap.blend};
    PrefetchWhole(*pair.from);
    PrefetchWhole(*pair.to);
    return pair.to->time_us == gap.end_us && pair.to->blend_from_us == gap.begin_us;
  }

  // These ask the cache for what Add will soon need.
  void PrefetchPage() const {
    Prefetch(records_.get() + newest_offset_);
    Prefetch(records_.get() + NextOffset());
  }
  void PrefetchForAdd() const;

  // Aborts if an invariant of the ring is broken.
  void Validate() const;

 private:
  void PrefetchWhole(const Sample& sample) const {
    // A large skeleton's hitboxes may use few of its bones.
    constexpr int32_t kMaxBytes = 1024;
    Prefetch(&sample, std::min(record_bytes_, kMaxBytes));
  }

  const Sample& AtOffset(ptrdiff_t offset) const {
    HINDSIGHT_ASSERT(offset >= 0 && offset + record_bytes_ <= ring_bytes_);
    return *reinterpret_cast<const Sample*>(records_.get() + offset);
  }
  Sample& Writable(ptrdiff_t offset) { return const_cast<Sample&>(AtOffset(offset)); }
  // Counting back from the newest.
  const Sample& Back(uint32_t count) const {
    HINDSIGHT_ASSERT(count < size_);
    const ptrdiff_t offset = newest_offset_ - ptrdiff_t{count} * record_bytes_;
    return AtOffset(offset < 0 ? offset + ring_bytes_ : offset);
  }
  // Where the next pose goes. In a full ring, that is the oldest.
  ptrdiff_t NextOffset() const { return After(newest_offset_); }
  ptrdiff_t After(ptrdiff_t offset) const {
    return offset + record_bytes_ >= ring_bytes_ ? 0 : offset + record_bytes_;
  }

  // Of the last sample that is no later.
  uint32_t IndexAt(int64_t time_us) const;
  uint32_t GuessIndex(int64_t time_us) const;

  // How far outside its true reach a chord puts the body, from one sample to another.
  double StrayOf(const Motion& chord, uint32_t first, uint32_t last) const;

  bool HasRightBoneCount(const BoneInput& bones) const;
  int32_t RecordBytesFor(const BoneInput& bones, bool is_animated) const;
  // Makes sure that NextOffset is free, and large enough.
  void MakeRoom(int32_t record_bytes, int64_t horizon_us, size_t& total_bytes);
  bool DropOldest(int64_t horizon_us);
  void Grow(size_t& total_bytes);
  std::vector<uint32_t> IndicesToKeep(const Thinning& thinning) const;
  // For a sample that comes to follow an earlier one, with those between them gone.
  int64_t BlendFromAcross(uint32_t earlier, uint32_t index) const;
  void MoveToRing(uint32_t capacity, int32_t record_bytes);
  // False if a number is bad.
  bool StoreBones(const BoneInput& bones, const IngestKernels& kernels, Sample& sample);
  void KeepLastBones(Sample& sample);
  // Puts the pose after the newest in the newest's place.
  void ReplaceNewest(bool teleported, const IngestRules& rules);
  void Commit(ptrdiff_t offset, bool teleported, const IngestRules& rules);

  const Body* body_ = nullptr;
  // Each is a Sample and room for its bones: none or packed, until the first that need more.
  std::unique_ptr<std::byte[]> records_;
  ptrdiff_t ring_bytes_ = 0;
  ptrdiff_t newest_offset_ = 0;
  int32_t record_bytes_ = 0;
  uint32_t capacity_ = 0;
  uint32_t size_ = 0;
  float hitbox_reach_ = 0;
  // Copies from the two ends, which spare a cache miss each.
  int64_t oldest_us_ = std::numeric_limits<int64_t>::max();
  int64_t newest_us_ = 0;
};

}  // namespace hindsight
