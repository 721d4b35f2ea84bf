#include "service/formats/packed_pose_reader.h"

#include <tuple>

#include "absl/strings/str_cat.h"

namespace hindsight::packed {

Reader::Reader(const std::string& bytes)
    : bytes_(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()),
      input_(bytes_.data(), static_cast<int>(bytes_.size())) {
  if (!bytes_.empty()) ReadHeader();
}

void Reader::ReadHeader() {
  constexpr float kMinStep = 1e-12F;
  constexpr float kMaxStep = 1e5F;
  std::ignore = input_.ReadRaw(&format_, sizeof format_);
  if (format_ != kFirstFormat && format_ != kFormatWithFlags) {
    fault_ = absl::StrCat("packed_poses has format ", int{format_}, ", and this release reads ",
                          int{kFirstFormat}, " and ", int{kFormatWithFlags});
    return;
  }
  const bool is_whole =
      input_.ReadRaw(&step_, sizeof step_) && input_.ReadRaw(&origin_, sizeof origin_);
  if (!is_whole || !(step_ >= kMinStep && step_ <= kMaxStep)) {
    fault_ = "packed_poses has a bad header";
  }
}

bool Reader::ReadPoseHeader(Pose& pose, uint32_t& bone_count, uint32_t& flags) {
  if (!input_.ReadVarint32(&pose.actor_id) || !input_.ReadVarint32(&bone_count)) return false;
  if (format_ == kFirstFormat) {
    flags = bone_count & kTeleported;
    bone_count >>= 1;
    return true;
  }
  if (!input_.ReadVarint32(&flags)) return false;
  if ((flags & kHasCarrier) != 0 && !input_.ReadVarint32(&pose.carrier_id.emplace())) return false;
  if ((flags & kHasAim) == 0) return true;
  Aim steps = {};
  if (!input_.ReadRaw(steps.data(), sizeof steps)) return false;
  pose.aim = {static_cast<float>(steps[0]) / kAimStepsPerDegree,
              static_cast<float>(steps[1]) / kAimStepsPerDegree};
  return true;
}

std::optional<Pose> Reader::Next() {
  if (!fault_.empty() || input_.CurrentPosition() == std::ssize(bytes_)) return std::nullopt;
  Pose pose;
  uint32_t bone_count = 0;
  uint32_t flags = 0;
  const bool has_header = ReadPoseHeader(pose, bone_count, flags);
  const size_t bone_bytes = bone_count * kBoneBytes;
  const std::span<const uint8_t> rest = bytes_.subspan(input_.CurrentPosition());
  if ((flags & ~kKnownFlags) != 0) {
    fault_ = "packed_poses has a flag that this release does not know";
  } else if (!has_header || kRootBytes + bone_bytes > rest.size()) {
    fault_ = "packed_poses is cut short";
  }
  if (!fault_.empty()) {
    faulty_actor_id_ = pose.actor_id;
    return std::nullopt;
  }
  pose.teleported = (flags & kTeleported) != 0;
  pose.root = UnpackRoot(rest.data(), origin_, step_);
  pose.bones = rest.subspan(kRootBytes, bone_bytes);
  std::ignore = input_.Skip(static_cast<int>(kRootBytes + bone_bytes));
  return pose;
}

}  // namespace hindsight::packed
