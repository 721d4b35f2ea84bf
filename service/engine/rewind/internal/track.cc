#include "service/engine/rewind/internal/track.h"

#include <cstring>

#include "service/engine/rewind/internal/prefetch.h"

namespace hindsight {
namespace {

using packed::kFloatsPerBone;

constexpr size_t kFloatBoneBytes = kFloatsPerBone * sizeof(float);

constexpr BoneFloats kIdentityBone = {0, 0, 0, 0, 0, 0, 1};
constexpr packed::Bits kPackedIdentityBone = [] {
  // The two bits after the fields say that w is the largest.
  packed::Bits bits = 3;
  for (int field = 0; field < 6; ++field) {
    bits = bits << packed::kBoneBits | packed::Bias(packed::kBoneBits);
  }
  return bits;
}();

int32_t RecordBytes(size_t bone_bytes) {
  constexpr size_t kAlign = alignof(Sample);
  return static_cast<int32_t>(sizeof(Sample) + (bone_bytes + kAlign - 1) / kAlign * kAlign);
}

int32_t FloatRecordBytes(const Body& body) {
  return RecordBytes((body.bone_count() + 1) * kFloatBoneBytes);
}

// The kernels read a whole Quad from the start of each bone.
int32_t PackedRecordBytes(const Body& body) {
  return RecordBytes(body.bone_count() * packed::kBoneBytes + sizeof(Quad));
}

}  // namespace

Track::Track(const Body* body)
    : body_(body),
      record_bytes_(body->animator() != nullptr ? RecordBytes(0) : PackedRecordBytes(*body)),
      hitbox_reach_(static_cast<float>(body->hitbox_reach())) {}

Track Track::Copy(absl::FunctionRef<const KeptAppearance*(const KeptAppearance*)> copy_of) const {
  Track copy;
  copy.body_ = body_;
  copy.ring_bytes_ = ring_bytes_;
  copy.newest_offset_ = newest_offset_;
  copy.record_bytes_ = record_bytes_;
  copy.capacity_ = capacity_;
  copy.size_ = size_;
  copy.hitbox_reach_ = hitbox_reach_;
  copy.oldest_us_ = oldest_us_;
  copy.newest_us_ = newest_us_;
  copy.records_ = std::make_unique_for_overwrite<std::byte[]>(ring_bytes_);
  std::copy_n(records_.get(), ring_bytes_, copy.records_.get());
  for (uint32_t index = 0; index < size_; ++index) {
    auto& sample = const_cast<Sample&>(copy.At(index));
    sample.appearance = copy_of(sample.appearance);
  }
  return copy;
}

size_t Track::BytesPerPose(const Body& body) { return FloatRecordBytes(body); }

size_t Track::charged_bytes() const {
  if (capacity_ == 0) return 0;
  return capacity_ * (record_bytes_ == RecordBytes(0) ? sizeof(Sample) : BytesPerPose(*body_));
}

bool Track::HasBonesFrom(uint32_t index) const {
  for (; index < size_; ++index) {
    if (!At(index).is_animated()) return true;
  }
  return false;
}

[[gnu::noinline]] Extent Track::ExtentAt(uint32_t index) const {
  const auto unscaled = [&](const Sample& sample) {
    return sample.is_animated() ? sample.appearance->extent : Extent{sample.bounds, hitbox_reach_};
  };
  const Sample& sample = At(index);
  const Sample& before = At(index > 0 ? index - 1 : 0);
  Extent extent = unscaled(sample);
  if (before.scale() != sample.scale()) {
    extent = {extent.bounds.With(before.bounds), std::max(extent.reach, unscaled(before).reach)};
  }
  const auto scale = static_cast<float>(std::max(before.scale(), sample.scale()));
  return {{extent.bounds.low * scale, extent.bounds.high * scale}, extent.reach * scale};
}

PoseFault Track::Add(const PoseInput& pose, const HeldValues& held, const IngestRules& rules,
                     const IngestKernels& kernels, size_t& total_bytes) {
  HINDSIGHT_ASSERT(size_ == 0 || pose.time_us >= newest_us_);
  if (!InRange(pose.root.position) || !IsFinite(pose.root.rotation)) return PoseFault::kBadRoot;
  if (!HasRightBoneCount(pose.bones)) return PoseFault::kWrongBoneCount;
  const bool is_animated = held.appearance != nullptr && held.appearance->is_animated;
  MakeRoom(RecordBytesFor(pose.bones, is_animated), rules.horizon_us, total_bytes);

  // Bones are checked as they are copied, so they go to the free place, where bad ones harm
  // nothing.
  const ptrdiff_t offset = NextOffset();
  Sample& sample = Writable(offset);
  sample.time_us = pose.time_us;
  sample.carrier_id = held.carrier_id;
  sample.appearance = held.appearance;
  sample.aim = held.aim;
  sample.root.position = pose.root.position;
  sample.root.rotation = Normalized(pose.root.rotation);
  if (is_animated) {
    sample.packed_step = 0;
    sample.bounds = held.appearance->extent.bounds;
  } else if (!StoreBones(pose.bones, kernels, sample)) {
    return PoseFault::kBadBones;
  }

  if (size_ > 0 && newest_us_ == pose.time_us) {
    ReplaceNewest(pose.teleported, rules);
  } else {
    Commit(offset, pose.teleported, rules);
  }
  return PoseFault::kOk;
}

bool Track::HasRightBoneCount(const BoneInput& bones) const {
  const auto count = static_cast<size_t>(body_->bone_count());
  if (const auto* floats = std::get_if<FloatBones>(&bones)) {
    return floats->values.size() == count * kFloatsPerBone;
  }
  if (const auto* packed_bones = std::get_if<PackedBones>(&bones)) {
    return packed_bones->values.size() == count * packed::kBoneBytes;
  }
  return true;
}

int32_t Track::RecordBytesFor(const BoneInput& bones, bool is_animated) const {
  if (is_animated) return RecordBytes(0);
  if (std::holds_alternative<PackedBones>(bones)) return PackedRecordBytes(*body_);
  if (std::holds_alternative<LastBones>(bones) && size_ > 0) return record_bytes_;
  return FloatRecordBytes(*body_);
}

void Track::MakeRoom(int32_t record_bytes, int64_t horizon_us, size_t& total_bytes) {
  if (record_bytes > record_bytes_) [[unlikely]] {
    total_bytes -= charged_bytes();
    MoveToRing(capacity_, record_bytes);
    total_bytes += charged_bytes();
  }
  if (size_ < capacity_) return;
  const bool has_dropped = DropOldest(horizon_us);
  if (!has_dropped) Grow(total_bytes);
}

bool Track::StoreBones(const BoneInput& bones, const IngestKernels& kernels, Sample& sample) {
  const int32_t count = body_->bone_count();
  if (const auto* floats = std::get_if<FloatBones>(&bones)) {
    sample.packed_step = 0;
    auto* const stored = reinterpret_cast<float*>(&sample + 1);
    std::memcpy(stored, kIdentityBone.data(), kFloatBoneBytes);
    return kernels.copy_bones(floats->values.data(), count, stored + kFloatsPerBone, sample.bounds);
  }
  if (const auto* packed_bones = std::get_if<PackedBones>(&bones)) {
    HINDSIGHT_ASSERT(packed_bones->step > 0);
    sample.packed_step = packed_bones->step;
    auto* const stored = reinterpret_cast<uint8_t*>(&sample + 1);
    std::memcpy(stored, &kPackedIdentityBone, packed::kBoneBytes);
    std::copy(packed_bones->values.begin(), packed_bones->values.end(),
              stored + packed::kBoneBytes);
    kernels.bound_packed_bones(stored + packed::kBoneBytes, count, sample.packed_step,
                               sample.bounds);
    return true;
  }
  KeepLastBones(sample);
  return true;
}

[[gnu::noinline]] void Track::KeepLastBones(Sample& sample) {
  if (size_ > 0) {
    sample.packed_step = newest().packed_step;
    sample.bounds = newest().bounds;
    std::memcpy(&sample + 1, &newest() + 1, record_bytes_ - sizeof(Sample));
    return;
  }
  sample.packed_step = 0;
  sample.bounds = BoneBounds();
  auto* const bones = reinterpret_cast<float*>(&sample + 1);
  for (ptrdiff_t place = 0; place <= body_->bone_count(); ++place) {
    std::memcpy(bones + place * kFloatsPerBone, kIdentityBone.data(), kFloatBoneBytes);
  }
}

[[gnu::noinline]] void Track::ReplaceNewest(bool teleported, const IngestRules& rules) {
  Sample& newest = Writable(newest_offset_);
  const bool was_teleport = newest.is_teleport();
  std::memcpy(&newest, &AtOffset(NextOffset()), record_bytes_);
  if (size_ > 1) newest_us_ = Back(1).time_us;
  --size_;
  Commit(newest_offset_, teleported || was_teleport, rules);
}

void Track::Commit(ptrdiff_t offset, bool teleported, const IngestRules& rules) {
  Sample& sample = Writable(offset);
  const int64_t time_us = sample.time_us;
  if (size_ == 0) oldest_us_ = time_us;
  sample.blend_from_us = time_us;
  if (size_ > 0 && !teleported) {
    const bool stood_still = time_us - newest_us_ > rules.max_gap_us;
    sample.blend_from_us =
        stood_still ? std::clamp(rules.previous_frame_us, newest_us_, time_us) : newest_us_;
  }
  newest_us_ = time_us;
  newest_offset_ = offset;
  ++size_;
}

// Only a full ring drops a pose, since then the one to look at lies just after the one to write.
bool Track::DropOldest(int64_t horizon_us) {
  if (size_ < 2) return false;
  const int64_t second_us = AtOffset(After(NextOffset())).time_us;
  if (second_us > horizon_us) return false;
  oldest_us_ = second_us;
  --size_;
  return true;
}

[[gnu::noinline]] void Track::Grow(size_t& total_bytes) {
  total_bytes -= charged_bytes();
  MoveToRing(capacity_ + capacity_ / 4 + 1, record_bytes_);
  total_bytes += charged_bytes();
}

[[gnu::noinline]] void Track::MoveToRing(uint32_t capacity, int32_t record_bytes) {
  HINDSIGHT_ASSERT(capacity >= size_ && (record_bytes >= record_bytes_ || !HasBonesFrom(0)));
  const ptrdiff_t ring_bytes = ptrdiff_t{capacity} * record_bytes;
  auto records = std::make_unique<std::byte[]>(ring_bytes);
  ptrdiff_t offset = 0;
  for (uint32_t index = 0; index < size_; ++index) {
    offset = ptrdiff_t{index} * record_bytes;
    std::memcpy(records.get() + offset, &At(index), std::min(record_bytes, record_bytes_));
  }
  records_ = std::move(records);
  ring_bytes_ = ring_bytes;
  newest_offset_ = offset;
  record_bytes_ = record_bytes;
  capacity_ = capacity;
}

std::vector<uint32_t> Track::IndicesToKeep(const Thinning& thinning) const {
  HINDSIGHT_ASSERT(size_ > 0 && thinning.newest_kept > 0);
  std::vector<uint32_t> kept = {FirstIndexNeeded(thinning.horizon_us)};
  for (uint32_t index = kept.front() + 1; index < size_; ++index) {
    const bool is_recent = size_ - index <= thinning.newest_kept;
    if (is_recent || At(index + 1).time_us - At(kept.back()).time_us > thinning.step_us) {
      kept.push_back(index);
    }
  }
  return kept;
}

int64_t Track::BlendFromAcross(uint32_t earlier, uint32_t index) const {
  for (uint32_t between = earlier + 1; between <= index; ++between) {
    // The body was never on the line across a teleport.
    if (At(between).is_teleport()) return At(index).time_us;
  }
  return At(earlier + 1).blend_from_us;
}

bool Track::Thin(const Thinning& thinning) {
  if (size_ == 0) return false;
  const std::vector<uint32_t> kept = IndicesToKeep(thinning);
  const auto count = static_cast<uint32_t>(kept.size());
  const bool has_changed = count < size_ - kept.front();
  // They close up towards the newest, so nothing that is still to be read is written over.
  for (uint32_t i = count; i-- > 0;) {
    const Sample& from = At(kept[i]);
    const int64_t blend_from_us =
        i > 0 ? BlendFromAcross(kept[i - 1], kept[i]) : from.blend_from_us;
    auto& to = const_cast<Sample&>(At(size_ - count + i));
    if (&to != &from) std::memcpy(&to, &from, record_bytes_);
    to.blend_from_us = blend_from_us;
  }
  size_ = count;
  oldest_us_ = At(0).time_us;
  return has_changed;
}

void Track::ShrinkToFit() {
  const int32_t record_bytes = size_ == 0 || HasBonesFrom(0) ? record_bytes_ : RecordBytes(0);
  if (size_ < capacity_ || record_bytes < record_bytes_) MoveToRing(size_, record_bytes);
}

// Frames are nearly always even, so a guess by proportion is usually right.
uint32_t Track::GuessIndex(int64_t time_us) const {
  HINDSIGHT_ASSERT(oldest_us_ <= time_us && time_us < newest_us_);
  const double share =
      static_cast<double>(time_us - oldest_us_) / static_cast<double>(newest_us_ - oldest_us_);
  return std::min(static_cast<uint32_t>(share * (size_ - 1)), size_ - 2);
}

uint32_t Track::IndexAt(int64_t time_us) const {
  HINDSIGHT_ASSERT(Covers(time_us));
  if (time_us >= newest_us_) return size_ - 1;
  uint32_t low = 0;
  uint32_t high = size_ - 1;
  for (uint32_t guess = GuessIndex(time_us);; guess = (low + high) / 2) {
    if (At(guess).time_us > time_us) {
      high = guess;
    } else if (At(guess + 1).time_us <= time_us) {
      low = guess + 1;
    } else {
      return guess;
    }
  }
}

Motion Track::MotionAt(int64_t time_us) const {
  const uint32_t index = IndexAt(time_us);
  const Sample& from = At(index);
  if (index + 1 == size_) return {*body_, from, from, from.time_us, kForeverUs};
  const Sample& to = At(index + 1);
  if (time_us < to.blend_from_us) return {*body_, from, from, from.time_us, to.blend_from_us};
  return {*body_, from, to, to.blend_from_us, to.time_us};
}

SamplePair Track::SamplesAt(int64_t time_us) const {
  const Motion motion = MotionAt(time_us);
  return {body_, motion.from_, motion.to_, motion.BlendAt(time_us)};
}

bool Track::TeleportsAt(int64_t time_us) const {
  const Sample& sample = LastBy(time_us);
  return sample.time_us == time_us && sample.is_teleport();
}

bool Track::TeleportsBetween(int64_t after_us, int64_t by_us) const {
  if (!Covers(by_us)) return false;
  for (uint32_t index = IndexAt(by_us); index > 0 && At(index).time_us > after_us; --index) {
    if (At(index).is_teleport()) return true;
  }
  return false;
}

std::optional<Motion> Track::ChordOf(const DrawnSpan& drawn) const {
  if (!Covers(drawn.from_us) || TeleportsBetween(drawn.from_us, drawn.to_us)) return std::nullopt;
  const auto is_between_poses = [&](int64_t time_us) {
    return MotionAt(time_us).BlendAt(time_us) > 0;
  };
  const uint32_t first = IndexAt(drawn.from_us) + (is_between_poses(drawn.from_us) ? 1 : 0);
  const uint32_t last = IndexAt(drawn.to_us);
  if (first >= last) return std::nullopt;
  for (uint32_t index = first; index < last; ++index) {
    if (At(index).is_animated() != At(last).is_animated()) return std::nullopt;
  }
  const Motion chord(*body_, At(first), At(last), std::max(drawn.from_us, At(first).time_us),
                     is_between_poses(drawn.to_us) ? At(last).time_us : drawn.to_us);
  if (StrayOf(chord, first, last) > drawn.max_stray) return std::nullopt;
  return chord;
}

Motion Track::WithAppearanceAt(Motion chord, int64_t time_us) const {
  chord.appearance_ = LastBy(time_us).appearance;
  chord.is_chord_ = true;
  return chord;
}

int64_t Track::NextChangeOfAppearance(int64_t after_us, int64_t by_us) const {
  const uint32_t first = IndexAt(after_us);
  for (uint32_t index = first + 1; index < size_ && At(index).time_us < by_us; ++index) {
    if (!AreAlike(At(index).appearance, At(first).appearance)) return At(index).time_us;
  }
  return by_us;
}

// Both paths are straight while the body blends and while it holds still, so they are farthest
// apart where it starts or stops holding a pose.
double Track::StrayOf(const Motion& chord, uint32_t first, uint32_t last) const {
  double stray = 0;
  Motion drawn_motion = chord;
  for (uint32_t index = first; index <= last; ++index) {
    const PosedBody held(*body_, At(index), At(index), 0, At(index).appearance, At(index).time_us);
    const int64_t held_until_us = index < last ? At(index + 1).blend_from_us : chord.end_us();
    for (const int64_t time_us : {At(index).time_us, held_until_us}) {
      drawn_motion.appearance_ = At(index).appearance;
      const PosedBody drawn =
          drawn_motion.At(std::clamp(time_us, chord.begin_us(), chord.end_us()));
      const double apart = Distance(drawn.root().position, held.root().position);
      stray = std::max(stray, apart + std::max(drawn.reach() - held.reach(), 0.0));
    }
  }
  return stray;
}

void Track::Validate() const {
  HINDSIGHT_CHECK(size_ <= capacity_);
  HINDSIGHT_CHECK(ring_bytes_ == ptrdiff_t{capacity_} * record_bytes_);
  if (size_ == 0) return;
  HINDSIGHT_CHECK(newest_offset_ % record_bytes_ == 0 && newest_offset_ < ring_bytes_);
  HINDSIGHT_CHECK(At(0).time_us == oldest_us_);
  HINDSIGHT_CHECK(newest().time_us == newest_us_);
  for (uint32_t index = 0; index < size_; ++index) {
    const Sample& sample = At(index);
    HINDSIGHT_CHECK(sample.blend_from_us <= sample.time_us);
    HINDSIGHT_CHECK(InRange(sample.root.position) && IsUnit(sample.root.rotation));
    HINDSIGHT_CHECK(sample.is_animated() || sample.packed_step > 0 ||
                    record_bytes_ == FloatRecordBytes(*body_));
    if (index == 0) continue;
    HINDSIGHT_CHECK(At(index - 1).time_us < sample.time_us);
    HINDSIGHT_CHECK(At(index - 1).time_us <= sample.blend_from_us);
  }
}

void Track::PrefetchForAdd() const {
  if (size_ == 0) return;
  Prefetch(&AtOffset(NextOffset()), record_bytes_ + sizeof(int64_t));
}

}  // namespace hindsight
