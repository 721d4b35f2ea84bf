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

float FarthestCorner(const BoneBounds& bounds) {
  const float x = Most(bounds.high[0], -bounds.low[0]);
  const float y = Most(bounds.high[1], -bounds.low[1]);
  const float z = Most(bounds.high[2], -bounds.low[2]);
  return std::sqrt(x * x + y * y + z * z);
}

}  // namespace

std::array<float, kFloatsPerBone> Keyframe::BoneAsFloats(int32_t bone) const {
  const auto* bytes = reinterpret_cast<const uint8_t*>(bones().data);
  if (sample->packed_step != 0) {
    return packed::UnpackBone(bytes + bone * packed::kBoneBytes, sample->packed_step);
  }
  std::array<float, kFloatsPerBone> floats;
  std::memcpy(floats.data(), bytes + bone * kBoneRoom, kBoneRoom);
  return floats;
}

Transform Keyframe::Bone(int32_t bone) const {
  if (bone == kRootBone) return {};
  const std::array<float, kFloatsPerBone> f = BoneAsFloats(bone);
  return {{f[0], f[1], f[2]}, Normalized({f[3], f[4], f[5], f[6]})};
}

// The narrow phase reads one bone even of a body that has none.
Track::Track(const Body* body)
    : body_(body),
      record_bytes_(sizeof(Sample) + (std::max(body->bone_count(), 1) * kBoneRoom + 7) / 8 * 8) {}

PoseFault Track::Add(const PoseInput& pose, const IngestRules& rules, size_t& free_bytes) {
  if (!InRange(pose.root.position) || !IsFinite(pose.root.rotation)) return PoseFault::kBadRoot;
  const auto bone_count = static_cast<size_t>(body_->bone_count());
  if ((!pose.bones.empty() && pose.bones.size() != bone_count * kFloatsPerBone) ||
      (!pose.packed_bones.empty() && pose.packed_bones.size() != bone_count * packed::kBoneBytes)) {
    return PoseFault::kWrongBoneCount;
  }
  while (size_ > 1 && second_us_ <= rules.horizon_us) {
    oldest_ = oldest_ + 1 == capacity_ ? 0 : oldest_ + 1;
    oldest_us_ = std::exchange(second_us_, At(1).time_us);
    --size_;
  }
  if (size_ == capacity_ && !Grow(free_bytes)) return PoseFault::kOutOfMemory;

  // Bones are checked as they are copied, so they go to the free place, where bad ones harm
  // nothing.
  Sample& sample = At(size_);
  if (!StoreBones(pose, sample)) return PoseFault::kBadBones;
  sample.time_us = pose.time_us;
  sample.root = {pose.root.position, Normalized(pose.root.rotation)};
  sample.reach =
      (FarthestCorner(sample.bounds) + static_cast<float>(body_->part_reach())) * 1.0001F;
  const bool replaces_a_jump = size_ > 0 && newest_us_ == pose.time_us && ReplaceNewest();
  Commit(pose.teleported || replaces_a_jump, rules);
  return PoseFault::kFine;
}

bool Track::StoreBones(const PoseInput& pose, Sample& sample) {
  auto* const bones = reinterpret_cast<float*>(&sample + 1);
  const int32_t count = body_->bone_count();
  if (!pose.bones.empty()) {
    sample.packed_step = 0;
    return CopyBones(pose.bones.data(), count, bones, sample.bounds);
  }
  if (!pose.packed_bones.empty()) {
    std::memcpy(bones, pose.packed_bones.data(), pose.packed_bones.size());
    sample.packed_step = pose.packed_step;
    BoundPackedBones(reinterpret_cast<uint8_t*>(bones), count, pose.packed_step, sample.bounds);
  } else if (size_ > 0) {
    std::memcpy(&sample, &At(size_ - 1), record_bytes_);
  } else {
    sample = {};
    for (int32_t i = 0; i < count * kFloatsPerBone; ++i) bones[i] = i % kFloatsPerBone == 6 ? 1 : 0;
  }
  return true;
}

[[gnu::noinline]] bool Track::ReplaceNewest() {
  Sample& newest = At(--size_);
  const bool jumped = newest.blend_from_us == newest.time_us;
  std::memcpy(&newest, &At(size_ + 1), record_bytes_);
  if (size_ > 0) {
    newest_us_ = At(size_ - 1).time_us;
    newest_position_ = At(size_ - 1).root.position;
  }
  return jumped;
}

void Track::Commit(bool teleported, const IngestRules& rules) {
  Sample& sample = At(size_);
  const int64_t time_us = sample.time_us;
  if (size_ == 0) oldest_us_ = time_us;
  if (size_ == 1) second_us_ = time_us;
  if (oldest_us_ > epoch_us_) {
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
  if (time_us >= newest_us_) return size_ - 1;
  const double part =
      static_cast<double>(time_us - oldest_us_) / static_cast<double>(newest_us_ - oldest_us_);
  return std::min(static_cast<uint32_t>(part * (size_ - 1)), size_ - 2);
}

uint32_t Track::IndexAt(int64_t time_us, uint32_t guess) const {
  uint32_t low = 0;
  uint32_t high = size_ - 1;
  for (; guess + 1 < size_; guess = (low + high) / 2) {
    if (At(guess).time_us > time_us) {
      high = guess;
    } else if (At(guess + 1).time_us <= time_us) {
      low = guess + 1;
    } else {
      return guess;
    }
  }
  return size_ - 1;
}

Stretch Track::StretchAt(int64_t time_us, uint32_t guess) const {
  const uint32_t index = IndexAt(time_us, guess);
  const Keyframe from{&At(index)};
  if (index + 1 == size_) return {from, from, from.sample->time_us, kForeverUs};
  const Keyframe to{&At(index + 1)};
  const int64_t blend_from_us = to.sample->blend_from_us;
  if (time_us < blend_from_us) return {from, from, from.sample->time_us, blend_from_us};
  return {from, to, blend_from_us, to.sample->time_us};
}

bool Track::JumpsAt(int64_t time_us) const {
  const Sample& sample = At(IndexAt(time_us, GuessIndex(time_us)));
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

void Track::PrefetchForAdd() const {
  if (size_ < 3) return;
  __builtin_prefetch(&At(2));
  Prefetch(&At(size_), record_bytes_);
}

uint32_t Track::PrefetchGuess(int64_t time_us) const {
  const uint32_t index = GuessIndex(time_us);
  Prefetch(&At(index), sizeof(Sample));
  Prefetch(&At(index + 1), sizeof(Sample));
  return index;
}

void Track::PrefetchBones(const Keyframe& keyframe) const {
  const size_t bone_bytes = keyframe.sample->packed_step != 0 ? packed::kBoneBytes : kBoneRoom;
  // A large skeleton's hitboxes may use few of its bones.
  Prefetch(keyframe.sample + 1, std::clamp<size_t>(body_->bone_count() * bone_bytes, 1, 1024));
}

}  // namespace hindsight
