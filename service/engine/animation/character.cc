#include "service/engine/animation/character.h"

#include "absl/strings/str_cat.h"
#include "service/base/quoted.h"
#include "service/base/status_macros.h"
#include "service/formats/checksum.h"

namespace hindsight {

absl::StatusOr<std::shared_ptr<const Character>> Character::Unpack(std::string packed) {
  if (packed.size() > kMaxPackedCharacterBytes) {
    return absl::InvalidArgumentError(
        absl::StrCat("its clips take over ", kMaxPackedCharacterBytes >> 20, " MiB"));
  }
  v1::Character wire;
  if (!wire.ParseFromString(packed)) return absl::InvalidArgumentError("it is damaged");
  if (wire.format_version() > kCharacterFormatVersion) {
    return absl::InvalidArgumentError(absl::StrCat("it has format ", wire.format_version(),
                                                   ", and this release reads formats up to ",
                                                   kCharacterFormatVersion));
  }
  auto character = std::make_shared<Character>();
  RETURN_IF_ERROR(character->ReadJoints(wire));
  RETURN_IF_ERROR(character->BakeClips(wire));
  RETURN_IF_ERROR(character->MeasureSteps());
  character->hash_ = ChecksumOf(packed);
  character->packed_ = std::move(packed);
  return character;
}

absl::Status Character::ReadJoints(const v1::Character& wire) {
  constexpr int kRestNumbers = 10;
  if (wire.joints().empty()) return absl::InvalidArgumentError("it has no joints");
  if (wire.joints_size() > kMaxJoints) {
    return absl::InvalidArgumentError(
        absl::StrCat("it has ", wire.joints_size(), " joints, and the limit is ", kMaxJoints));
  }
  for (const v1::Character::Joint& joint : wire.joints()) {
    const auto& rest = joint.rest();
    if (joint.parent() < Joint::kNoParent || joint.parent() >= std::ssize(joints_)) {
      return absl::InvalidArgumentError(
          absl::StrCat("its joint ", Quoted(joint.name()), " does not come after its parent"));
    }
    if (rest.size() != kRestNumbers ||
        !std::ranges::all_of(rest, [](float number) { return InRange(number); })) {
      return absl::InvalidArgumentError(
          absl::StrCat("its joint ", Quoted(joint.name()),
                       " has a transform that is not finite, or is beyond 1e9"));
    }
    joints_.push_back({joint.name(),
                       joint.parent(),
                       {rest[0], rest[1], rest[2]},
                       Normalized({rest[3], rest[4], rest[5], rest[6]}),
                       {rest[7], rest[8], rest[9]}});
  }
  return absl::OkStatus();
}

absl::Status Character::BakeClips(const v1::Character& wire) {
  if (wire.clips_size() > kMaxClips) {
    return absl::InvalidArgumentError(
        absl::StrCat("it has ", wire.clips_size(), " clips, and the limit is ", kMaxClips));
  }
  size_t keys_left = kMaxCharacterKeys;
  ASSIGN_OR_RETURN(rest_, Clip::Bake({}, joints_, keys_left));
  for (size_t group = 0; group < group_count(); ++group) {
    rest_groups_.push_back(rest_.Sample(group, {}));
  }
  for (const v1::Character::Clip& given : wire.clips()) {
    absl::StatusOr<Clip> clip = Clip::Bake(given, joints_, keys_left);
    if (!clip.ok()) {
      return absl::InvalidArgumentError(
          absl::StrCat("its clip ", Quoted(given.name()), " ", clip.status().message()));
    }
    clips_.push_back(*std::move(clip));
  }
  key_count_ = kMaxCharacterKeys - keys_left;
  return absl::OkStatus();
}

absl::Status Character::MeasureSteps() {
  std::vector<double> largest_scales;
  std::vector<double> farthest;
  for (int32_t joint = 0; joint < std::ssize(joints_); ++joint) {
    double longest = rest_.RangeOf(joint).farthest();
    double largest_scale = rest_.RangeOf(joint).largest_scale;
    for (const Clip& clip : clips_) {
      longest = std::max(longest, clip.RangeOf(joint).farthest());
      largest_scale = std::max(largest_scale, clip.RangeOf(joint).largest_scale);
    }
    const int32_t parent = joints_[joint].parent;
    const double scale_above = parent == Joint::kNoParent ? 1 : largest_scales[parent];

    longest_steps_.push_back(scale_above * longest);
    largest_scales.push_back(scale_above * largest_scale);
    farthest.push_back((parent == Joint::kNoParent ? 0 : farthest[parent]) + longest_steps_.back());
    if (!InRange(farthest.back()) || !InRange(largest_scales.back())) {
      return absl::InvalidArgumentError(absl::StrCat("its joint ", Quoted(joints_[joint].name),
                                                     " can be moved or scaled beyond 1e9"));
    }
  }
  MeasureStretches(largest_scales);
  return absl::OkStatus();
}

void Character::MeasureStretches(std::span<const double> largest_scales) {
  std::vector<double> from_top(joints_.size());
  for (const Clip& clip : clips_) {
    for (int32_t joint = 0; joint < std::ssize(joints_); ++joint) {
      const int32_t parent = joints_[joint].parent;
      const double own = Distance(clip.RangeOf(joint).low, clip.RangeOf(joint).high);
      from_top[joint] =
          parent == Joint::kNoParent ? own : from_top[parent] + largest_scales[parent] * own;
    }
    stretches_.push_back(std::ranges::max(from_top));
  }
}

}  // namespace hindsight
