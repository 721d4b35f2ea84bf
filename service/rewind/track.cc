#include "service/rewind/track.h"

#include <cstring>
#include <utility>

#include "service/geometry/packed_pose.h"

namespace hindsight {
namespace {

using packed::kFloatsPerBone;

Transform BoneFromFloats(const float* f) {
  return {{f[0], f[1], f[2]}, Normalized({f[3], f[4], f[5], f[6]})};
}

BoneBounds PackedBounds(std::span<const uint8_t> bones, float step) {
  int32_t low[3] = {};
  int32_t high[3] = {};
  for (size_t offset = 0; offset < bones.size(); offset += packed::kBoneBytes) {
    const packed::Bits bits = packed::Load(&bones[offset], sizeof(uint64_t));
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; ++axis) {
      const int32_t steps = packed::Field(bits, axis, packed::kBoneBits);
      low[axis] = std::min(low[axis], steps);
      high[axis] = std::max(high[axis], steps);
    }
  }
  BoneBounds bounds = {};
  for (int axis = 0; axis < 3; ++axis) {
    bounds.low[axis] = static_cast<float>(low[axis]) * step;
    bounds.high[axis] = static_cast<float>(high[axis]) * step;
  }
  return bounds;
}

float FarthestCorner(const BoneBounds& bounds) {
  const float x = std::max(bounds.high[0], -bounds.low[0]);
  const float y = std::max(bounds.high[1], -bounds.low[1]);
  const float z = std::max(bounds.high[2], -bounds.low[2]);
  return std::sqrt(x * x + y * y + z * z);
}

}  // namespace

Transform Keyframe::Bone(int32_t bone) const {
  if (bone == kRootBone) return {};
  if (sample->packed_step == 0) return BoneFromFloats(bones + ptrdiff_t{bone} * kFloatsPerBone);
  const uint8_t* bytes = reinterpret_cast<const uint8_t*>(bones) + bone * packed::kBoneBytes;
  return BoneFromFloats(packed::UnpackBone(bytes, sample->packed_step).data());
}

const float* Keyframe::AsFloats(int32_t bone_count, float* scratch) const {
  if (sample->packed_step == 0) return bones;
  const auto* bytes = reinterpret_cast<const uint8_t*>(bones);
  float* out = scratch;
  for (int32_t i = 0; i < bone_count; ++i, bytes += packed::kBoneBytes) {
    out = std::copy_n(packed::UnpackBone(bytes, sample->packed_step).begin(), kFloatsPerBone, out);
  }
  return scratch;
}

Track::Track(const Body* body) : body_(body), stride_(body->bone_count() * kFloatsPerBone) {}

PoseFault Track::Add(const PoseInput& pose, const IngestRules& rules, size_t& free_bytes) {
  if (!InRange(pose.root.position) || !IsFinite(pose.root.rotation)) return PoseFault::kBadRoot;
  if ((!pose.bones.empty() && pose.bones.size() != stride_) ||
      (!pose.packed_bones.empty() &&
       pose.packed_bones.size() != body_->bone_count() * packed::kBoneBytes)) {
    return PoseFault::kWrongBoneCount;
  }
  while (size_ > 1 && At(1).time_us <= rules.horizon_us) {
    oldest_ = Slot(1);
    --size_;
  }
  if (size_ == capacity_ && !Grow(free_bytes)) return PoseFault::kOutOfMemory;

  // Bones are checked as they are copied, so they go to the free slot, where bad ones harm nothing.
  const uint32_t slot = Slot(size_);
  if (!StoreBones(pose, slot)) return PoseFault::kBadBones;
  Sample& sample = samples_[slot];
  sample.time_us = pose.time_us;
  sample.root = {pose.root.position, Normalized(pose.root.rotation)};
  sample.reach =
      (FarthestCorner(sample.bounds) + static_cast<float>(body_->part_reach())) * 1.0001F;
  Commit(slot, pose.teleported, rules);
  return PoseFault::kFine;
}

bool Track::StoreBones(const PoseInput& pose, uint32_t slot) {
  Sample& sample = samples_[slot];
  if (!pose.bones.empty()) {
    sample.packed_step = 0;
    return CopyBones(pose.bones.data(), body_->bone_count(), BonesIn(slot), sample.bounds);
  }
  if (!pose.packed_bones.empty()) {
    std::memcpy(BonesIn(slot), pose.packed_bones.data(), pose.packed_bones.size());
    sample.packed_step = pose.packed_step;
    sample.bounds = PackedBounds(pose.packed_bones, pose.packed_step);
  } else if (size_ > 0) {
    sample = At(size_ - 1);
    std::copy_n(BonesIn(Slot(size_ - 1)), stride_, BonesIn(slot));
  } else {
    sample = {};
    for (uint32_t i = 0; i < stride_; ++i) BonesIn(slot)[i] = i % kFloatsPerBone == 6 ? 1 : 0;
  }
  return true;
}

void Track::Commit(uint32_t slot, bool teleported, const IngestRules& rules) {
  if (size_ > 0 && At(size_ - 1).time_us == samples_[slot].time_us) {
    const uint32_t replaced = Slot(--size_);
    teleported |= samples_[replaced].blend_from_us == samples_[replaced].time_us;
    samples_[replaced] = samples_[slot];
    std::copy_n(BonesIn(slot), stride_, BonesIn(replaced));
    slot = replaced;
  }
  Sample& sample = samples_[slot];
  sample.blend_from_us = sample.time_us;
  sample.travelled = 0;
  if (size_ > 0) {
    const Sample& last = At(size_ - 1);
    sample.travelled = last.travelled + Distance(last.root.position, sample.root.position);
    if (!teleported) {
      const bool stood_still = sample.time_us - last.time_us > rules.max_gap_us;
      sample.blend_from_us = stood_still
                                 ? std::clamp(rules.previous_frame_us, last.time_us, sample.time_us)
                                 : last.time_us;
    }
  }
  ++size_;
  if (At(0).time_us > epoch_us_) {
    earlier_reach_ = std::exchange(reach_, 0);
    epoch_us_ = sample.time_us;
  }
  reach_ = std::max(reach_, sample.reach);
}

bool Track::Grow(size_t& free_bytes) {
  const uint32_t added = capacity_ / 4 + 1;
  if (added * SlotBytes() > free_bytes) return false;
  free_bytes -= added * SlotBytes();
  std::vector<Sample> samples(capacity_ + added);
  std::vector<float> bones(samples.size() * stride_);
  for (uint32_t i = 0; i < size_; ++i) {
    samples[i] = At(i);
    std::copy_n(BonesIn(Slot(i)), stride_, bones.data() + size_t{i} * stride_);
  }
  samples_ = std::move(samples);
  bones_ = std::move(bones);
  capacity_ += added;
  oldest_ = 0;
  return true;
}

Keyframe Track::operator[](uint32_t index) const {
  const uint32_t slot = Slot(index);
  return {&samples_[slot], bones_.data() + size_t{slot} * stride_};
}

uint32_t Track::IndexAt(int64_t time_us) const {
  uint32_t low = 0;
  uint32_t high = size_ - 1;
  if (At(high).time_us <= time_us) return high;
  // Frames are nearly always even, so guessing by proportion usually touches no other sample.
  const double part = static_cast<double>(time_us - At(low).time_us) /
                      static_cast<double>(At(high).time_us - At(low).time_us);
  uint32_t guess = std::min(static_cast<uint32_t>(part * high), high - 1);
  for (;; guess = (low + high) / 2) {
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
  const Keyframe from = (*this)[index];
  if (index + 1 == size_) return {from, from, from.sample->time_us, kForeverUs};
  const Keyframe to = (*this)[index + 1];
  const int64_t blend_from_us = to.sample->blend_from_us;
  if (time_us < blend_from_us) return {from, from, from.sample->time_us, blend_from_us};
  return {from, to, blend_from_us, to.sample->time_us};
}

bool Track::JumpsAt(int64_t time_us) const {
  const Sample& sample = At(IndexAt(time_us));
  return sample.time_us == time_us && sample.blend_from_us == time_us;
}

Vec3 Track::VelocityAt(int64_t time_us) const {
  if (!Covers(time_us - 1)) return {};
  const Stretch stretch = StretchAt(time_us - 1);
  return (stretch.to.sample->root.position - stretch.from.sample->root.position) *
         (1e6 / static_cast<double>(stretch.end_us - stretch.begin_us));
}

Capsule Track::Bound() const {
  // No point of a path is further from the middle of its ends than half its length.
  const Sample& oldest = At(0);
  const Sample& newest = At(size_ - 1);
  const Vec3 middle = (oldest.root.position + newest.root.position) * 0.5;
  const double path = newest.travelled * (1 + 1e-12) - oldest.travelled;
  return {middle, middle, path / 2 + std::max(reach_, earlier_reach_)};
}

}  // namespace hindsight
