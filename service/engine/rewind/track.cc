#include "service/engine/rewind/track.h"

#include <cstring>

#include "service/engine/rewind/prefetch.h"

namespace hindsight {
namespace {

using packed::kFloatsPerBone;

constexpr size_t kBoneRoom = kFloatsPerBone * sizeof(float);

constexpr BoneFloats kUnmoved = {0, 0, 0, 0, 0, 0, 1};
constexpr packed::Bits kPackedUnmoved = [] {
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
  return RecordBytes((body.bone_count() + 1) * kBoneRoom);
}

// The kernels read a whole Quad from the start of each bone.
int32_t PackedRecordBytes(const Body& body) {
  return RecordBytes(body.bone_count() * packed::kBoneBytes + sizeof(Quad));
}

}  // namespace

std::vector<float> Keyframe::BonesAsFloats(int32_t count) const {
  std::vector<float> floats(size_t{kFloatsPerBone} * count);
  BoneFloats room;
  for (int32_t bone = 0; bone < count; ++bone) {
    std::memcpy(&floats[size_t{kFloatsPerBone} * bone], sample->Bone(bone, room), kBoneRoom);
  }
  return floats;
}

Transform Keyframe::Bone(int32_t bone) const {
  if (bone == kRootBone) return {};
  BoneFloats room;
  const float* const f = sample->Bone(bone, room);
  return {{f[0], f[1], f[2]}, Normalized({f[3], f[4], f[5], f[6]})};
}

Track::Track(const Body* body)
    : body_(body),
      record_bytes_(PackedRecordBytes(*body)),
      part_reach_(static_cast<float>(body->part_reach())) {}

size_t Track::charged_bytes() const {
  return capacity_ == 0 ? 0 : size_t{capacity_} * FloatRecordBytes(*body_);
}

PoseFault Track::Add(const PoseInput& pose, const IngestRules& rules, const IngestKernels& kernels,
                     size_t& free_bytes) {
  const Quat turn = pose.root.rotation;
  if (!InRange(pose.root.position) || !(Dot(turn, turn) < 2 || IsFinite(turn))) {
    return PoseFault::kBadRoot;
  }
  const auto bone_count = static_cast<size_t>(body_->bone_count());
  if ((!pose.bones.empty() && pose.bones.size() != bone_count * kBoneRoom) ||
      (!pose.packed_bones.empty() && pose.packed_bones.size() != bone_count * packed::kBoneBytes)) {
    return PoseFault::kWrongBoneCount;
  }
  const bool as_floats = !pose.bones.empty() || (pose.packed_bones.empty() && size_ == 0);
  if (as_floats && record_bytes_ != FloatRecordBytes(*body_)) [[unlikely]] {
    MoveToRing(capacity_, FloatRecordBytes(*body_));
  }
  if (size_ == capacity_ && !DropOldest(rules.horizon_us) && !Grow(free_bytes))
    return PoseFault::kOutOfMemory;

  // Bones are checked as they are copied, so they go to the free place, where bad ones harm
  // nothing.
  const ptrdiff_t offset = NextOffset();
  Sample& sample = Writable(offset);
  sample.time_us = pose.time_us;
  sample.root.position = pose.root.position;
  sample.root.rotation = Normalized(turn);
  if (!StoreBones(pose, kernels, sample)) return PoseFault::kBadBones;
  if (size_ > 0 && newest_us_ == pose.time_us) [[unlikely]] {
    ReplaceNewest(pose.teleported, rules);
  } else {
    Commit(offset, pose.teleported, rules);
  }
  return PoseFault::kFine;
}

bool Track::StoreBones(const PoseInput& pose, const IngestKernels& kernels, Sample& sample) {
  const int32_t count = body_->bone_count();
  if (!pose.bones.empty()) {
    sample.packed_step = 0;
    auto* const bones = reinterpret_cast<float*>(&sample + 1);
    std::memcpy(bones, kUnmoved.data(), kBoneRoom);
    return kernels.copy_bones(pose.bones.data(), count, bones + kFloatsPerBone, sample.bounds);
  }
  if (pose.packed_bones.empty()) {
    KeepLastBones(sample);
    return true;
  }
  auto* const bones = reinterpret_cast<uint8_t*>(&sample + 1);
  std::memcpy(bones, &kPackedUnmoved, packed::kBoneBytes);
  std::memcpy(bones + packed::kBoneBytes, pose.packed_bones.data(), pose.packed_bones.size());
  sample.packed_step = pose.packed_step;
  kernels.bound_packed_bones(bones + packed::kBoneBytes, count, pose.packed_step, sample.bounds);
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
    std::memcpy(bones + place * kFloatsPerBone, kUnmoved.data(), kBoneRoom);
  }
}

[[gnu::noinline]] void Track::ReplaceNewest(bool teleported, const IngestRules& rules) {
  Sample& newest = Writable(newest_offset_);
  const bool jumped = newest.blend_from_us == newest.time_us;
  std::memcpy(&newest, &AtOffset(NextOffset()), record_bytes_);
  if (size_ > 1) newest_us_ = Back(1).time_us;
  --size_;
  Commit(newest_offset_, teleported || jumped, rules);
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

[[gnu::noinline]] bool Track::Grow(size_t& free_bytes) {
  const uint32_t added = capacity_ / 4 + 1;
  const size_t charge = size_t{added} * FloatRecordBytes(*body_);
  if (charge > free_bytes) return false;
  free_bytes -= charge;
  MoveToRing(capacity_ + added, record_bytes_);
  return true;
}

[[gnu::noinline]] void Track::MoveToRing(uint32_t capacity, int32_t record_bytes) {
  const ptrdiff_t ring_bytes = ptrdiff_t{capacity} * record_bytes;
  auto records = std::make_unique<std::byte[]>(ring_bytes);
  ptrdiff_t offset = 0;
  for (uint32_t index = 0; index < size_; ++index) {
    offset = ptrdiff_t{index} * record_bytes;
    std::memcpy(records.get() + offset, &At(index), record_bytes_);
  }
  records_ = std::move(records);
  ring_bytes_ = ring_bytes;
  newest_offset_ = offset;
  record_bytes_ = record_bytes;
  capacity_ = capacity;
}

// Frames are nearly always even, so a guess by proportion is usually right.
uint32_t Track::GuessIndex(int64_t time_us) const {
  const double part =
      static_cast<double>(time_us - oldest_us_) / static_cast<double>(newest_us_ - oldest_us_);
  return std::min(static_cast<uint32_t>(part * (size_ - 1)), size_ - 2);
}

uint32_t Track::IndexAt(int64_t time_us) const {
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

Stretch Track::StretchAt(int64_t time_us) const {
  const uint32_t index = IndexAt(time_us);
  const Keyframe from{&At(index)};
  if (index + 1 == size_) return {from, from, from.sample->time_us, kForeverUs};
  const Keyframe to{&At(index + 1)};
  const int64_t blend_from_us = to.sample->blend_from_us;
  if (time_us < blend_from_us) return {from, from, from.sample->time_us, blend_from_us};
  return {from, to, blend_from_us, to.sample->time_us};
}

bool Track::JumpsAt(int64_t time_us) const {
  const Sample& sample = At(IndexAt(time_us));
  return sample.time_us == time_us && sample.blend_from_us == time_us;
}

bool Track::JumpsAfter(int64_t from_us, int64_t to_us) const {
  if (!Covers(to_us)) return false;
  for (uint32_t index = IndexAt(to_us); index > 0 && At(index).time_us > from_us; --index) {
    if (At(index).blend_from_us == At(index).time_us) return true;
  }
  return false;
}

Vec3 Track::VelocityAt(int64_t time_us) const {
  if (!Covers(time_us - 1)) return {};
  const Stretch stretch = StretchAt(time_us - 1);
  return (stretch.to.sample->root.position - stretch.from.sample->root.position) *
         (1e6 / static_cast<double>(stretch.end_us - stretch.begin_us));
}

void Track::PrefetchForAdd() const {
  if (size_ == 0) return;
  Prefetch(&AtOffset(NextOffset()), record_bytes_ + sizeof(int64_t));
}

}  // namespace hindsight
