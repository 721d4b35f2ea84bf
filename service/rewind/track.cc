#include "service/rewind/track.h"

#include <cstring>

#include "service/rewind/prefetch.h"

namespace hindsight {
namespace {

using packed::kFloatsPerBone;

constexpr size_t kBoneRoom = kFloatsPerBone * sizeof(float);
// Large enough for any path, and finite, so that no time at all still gives no distance.
constexpr float kJumpSpeed = 1e20F;

// std::max gives a reference, which GCC then finds with a branch.
float Most(float a, float b) { return a > b ? a : b; }

float ReachOf(const Body& body, float farthest_bone) {
  return (farthest_bone + static_cast<float>(body.part_reach())) * 1.0001F;
}

std::array<float, kFloatsPerBone> Unpacked(StoredBones bones, int32_t bone) {
  return packed::UnpackBone(
      reinterpret_cast<const uint8_t*>(bones.data) + bone * packed::kBoneBytes, bones.packed_step);
}

}  // namespace

std::vector<float> Keyframe::BonesAsFloats(int32_t count) const {
  if (sample->packed_step == 0)
    return {bones().data, bones().data + ptrdiff_t{count} * kFloatsPerBone};
  std::vector<float> floats(size_t{kFloatsPerBone} * count);
  for (int32_t bone = 0; bone < count; ++bone) {
    std::memcpy(&floats[size_t{kFloatsPerBone} * bone], Unpacked(bones(), bone).data(), kBoneRoom);
  }
  return floats;
}

Transform Keyframe::Bone(int32_t bone) const {
  if (bone == kRootBone) return {};
  const auto read = [](const float* f) -> Transform {
    return {{f[0], f[1], f[2]}, Normalized({f[3], f[4], f[5], f[6]})};
  };
  if (sample->packed_step != 0) return read(Unpacked(bones(), bone).data());
  return read(bones().data + ptrdiff_t{bone} * kFloatsPerBone);
}

// The narrow phase reads one bone even of a body that has none.
Track::Track(const Body* body)
    : body_(body),
      record_bytes_(sizeof(Sample) + (std::max(body->bone_count(), 1) * kBoneRoom + 7) / 8 * 8) {}

PoseFault Track::Add(const PoseInput& pose, const IngestRules& rules, const IngestKernels& kernels,
                     size_t& free_bytes) {
  if (!InRange(pose.root.position) || !IsFinite(pose.root.rotation)) return PoseFault::kBadRoot;
  const auto bone_count = static_cast<size_t>(body_->bone_count());
  if ((!pose.bones.empty() && pose.bones.size() != bone_count * kFloatsPerBone) ||
      (!pose.packed_bones.empty() && pose.packed_bones.size() != bone_count * packed::kBoneBytes)) {
    return PoseFault::kWrongBoneCount;
  }
  if (size_ == capacity_ && !DropOldest(rules.horizon_us) && !Grow(free_bytes))
    return PoseFault::kOutOfMemory;

  // Bones are checked as they are copied, so they go to the free place, where bad ones harm
  // nothing.
  Sample& sample = At(size_);
  if (!StoreBones(pose, kernels, sample)) return PoseFault::kBadBones;
  sample.time_us = pose.time_us;
  sample.root = {pose.root.position, Normalized(pose.root.rotation)};
  if (size_ > 0 && newest_us_ == pose.time_us) [[unlikely]] {
    ReplaceNewest(pose.teleported, rules);
  } else {
    Commit(sample, pose.teleported, rules);
  }
  return PoseFault::kFine;
}

bool Track::StoreBones(const PoseInput& pose, const IngestKernels& kernels, Sample& sample) {
  const int32_t count = body_->bone_count();
  float farthest = 0;
  if (!pose.bones.empty()) {
    sample.packed_step = 0;
    farthest = kernels.copy_bones(pose.bones.data(), count, reinterpret_cast<float*>(&sample + 1),
                                  sample.bounds);
  } else if (!pose.packed_bones.empty()) {
    auto* const bones = reinterpret_cast<uint8_t*>(&sample + 1);
    std::memcpy(bones, pose.packed_bones.data(), pose.packed_bones.size());
    sample.packed_step = pose.packed_step;
    farthest = kernels.bound_packed_bones(bones, count, pose.packed_step, sample.bounds);
  } else {
    KeepLastBones(sample);
    return true;
  }
  sample.reach = ReachOf(*body_, farthest);
  return farthest >= 0;
}

[[gnu::noinline]] void Track::KeepLastBones(Sample& sample) {
  if (size_ > 0) {
    std::memcpy(&sample, &At(size_ - 1), record_bytes_);
    return;
  }
  sample = {.reach = ReachOf(*body_, 0)};
  auto* const bones = reinterpret_cast<float*>(&sample + 1);
  for (int32_t i = 0; i < body_->bone_count() * kFloatsPerBone; ++i)
    bones[i] = i % kFloatsPerBone == 6 ? 1 : 0;
}

[[gnu::noinline]] void Track::ReplaceNewest(bool teleported, const IngestRules& rules) {
  Sample& newest = At(--size_);
  const bool jumped = newest.blend_from_us == newest.time_us;
  std::memcpy(&newest, &At(size_ + 1), record_bytes_);
  if (size_ > 0) {
    newest_us_ = At(size_ - 1).time_us;
    newest_position_ = At(size_ - 1).root.position;
  }
  Commit(newest, teleported || jumped, rules);
}

void Track::Commit(Sample& sample, bool teleported, const IngestRules& rules) {
  const int64_t time_us = sample.time_us;
  if (size_ == 0) oldest_us_ = time_us;
  if (rules.horizon_us >= epoch_us_) {
    earlier_ = std::exchange(lately_, {});
    epoch_us_ = time_us;
  }
  sample.blend_from_us = time_us;
  if (size_ > 0) {
    if (!teleported) {
      const bool stood_still = time_us - newest_us_ > rules.max_gap_us;
      sample.blend_from_us =
          stood_still ? std::clamp(rules.previous_frame_us, newest_us_, time_us) : newest_us_;
    }
    const float step =
        std::sqrt(static_cast<float>(LengthSquared(sample.root.position - newest_position_)));
    const auto moving_us = static_cast<float>(time_us - sample.blend_from_us);
    lately_.speed = Most(lately_.speed, moving_us > 0 ? step / moving_us : kJumpSpeed);
    lately_.path += step;
  }
  lately_.reach = Most(lately_.reach, sample.reach);
  newest_us_ = time_us;
  newest_position_ = sample.root.position;
  ++size_;
}

// Only a full ring drops a pose, since then the one to look at lies just after the one to write.
bool Track::DropOldest(int64_t horizon_us) {
  if (size_ < 2 || At(1).time_us > horizon_us) return false;
  oldest_us_ = At(1).time_us;
  oldest_ = oldest_ + 1 == capacity_ ? 0 : oldest_ + 1;
  --size_;
  return true;
}

[[gnu::noinline]] bool Track::Grow(size_t& free_bytes) {
  const uint32_t added = capacity_ / 4 + 1;
  const size_t added_bytes = size_t{added} * record_bytes_;
  if (added_bytes > free_bytes) return false;
  free_bytes -= added_bytes;
  std::vector<std::byte> records(records_.size() + added_bytes);
  const auto oldest = records_.begin() + ptrdiff_t{oldest_} * record_bytes_;
  std::rotate_copy(records_.begin(), oldest, records_.end(), records.begin());
  records_ = std::move(records);
  capacity_ += added;
  oldest_ = 0;
  return true;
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
  return {from, to, blend_from_us, to.sample->time_us, size_ - index - 1};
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

Envelope Track::envelope() const {
  return {newest_position_, Most(lately_.reach, earlier_.reach),
          Most(lately_.speed, earlier_.speed), static_cast<float>(lately_.path + earlier_.path)};
}

void Track::PrefetchAt(int64_t time_us) const {
  if (time_us < oldest_us_ || time_us >= newest_us_) return;
  const uint32_t index = GuessIndex(time_us);
  Prefetch(&At(index), sizeof(Sample));
  Prefetch(&At(index + 1), sizeof(Sample));
}

void Track::PrefetchBones(const Keyframe& keyframe) const {
  const size_t bone_bytes = keyframe.sample->packed_step != 0 ? packed::kBoneBytes : kBoneRoom;
  // A large skeleton's hitboxes may use few of its bones.
  Prefetch(keyframe.sample + 1, std::clamp<size_t>(body_->bone_count() * bone_bytes, 1, 1024));
}

void Track::PrefetchForAdd() const {
  if (size_ > 0) Prefetch(&At(size_), record_bytes_ + sizeof(int64_t));
}

}  // namespace hindsight
