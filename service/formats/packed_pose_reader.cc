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
  uint8_t version = 0;
  std::ignore = input_.ReadRaw(&version, sizeof version);
  if (version != kFormatVersion) {
    fault_ = absl::StrCat("packed_poses has format ", int{version}, ", and this release reads ",
                          int{kFormatVersion});
    return;
  }
  const bool is_whole =
      input_.ReadRaw(&step_, sizeof step_) && input_.ReadRaw(&origin_, sizeof origin_);
  if (!is_whole || !(step_ >= kMinStep && step_ <= kMaxStep)) {
    fault_ = "packed_poses has a bad header";
  }
}

std::optional<Pose> Reader::Next() {
  if (!fault_.empty() || input_.CurrentPosition() == std::ssize(bytes_)) return std::nullopt;
  Pose pose;
  uint32_t count_and_flag = 0;
  const bool has_header =
      input_.ReadVarint32(&pose.actor_id) && input_.ReadVarint32(&count_and_flag);
  const size_t bone_bytes = (count_and_flag >> 1) * kBoneBytes;
  const std::span<const uint8_t> rest = bytes_.subspan(input_.CurrentPosition());
  if (!has_header || kRootBytes + bone_bytes > rest.size()) {
    fault_ = "packed_poses is cut short";
    faulty_actor_id_ = pose.actor_id;
    return std::nullopt;
  }
  pose.teleported = (count_and_flag & 1) != 0;
  pose.root = UnpackRoot(rest.data(), origin_, step_);
  pose.bones = rest.subspan(kRootBytes, bone_bytes);
  std::ignore = input_.Skip(static_cast<int>(kRootBytes + bone_bytes));
  return pose;
}

}  // namespace hindsight::packed
