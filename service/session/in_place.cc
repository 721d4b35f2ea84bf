#include "service/session/in_place.h"

#include <bit>
#include <cstring>

#include "google/protobuf/io/coded_stream.h"

namespace hindsight {
namespace {

static_assert(std::endian::native == std::endian::little);

// The list is kept between frames, so one odd frame must not leave it large.
constexpr size_t kMostPosesInPlace = 4096;

enum WireType : uint8_t { kVarint = 0, kDouble = 1, kDelimited = 2 };

constexpr uint8_t TagOf(int field_number, WireType type) { return field_number << 3 | type; }

// Takes fields off the front of a message. One that is absent, or written in an unusual way, stays.
class Fields {
 public:
  explicit Fields(absl::string_view bytes) : left_(bytes) {}

  absl::string_view left() const { return left_; }

  bool TakeVarint(uint8_t tag, uint64_t& value) {
    constexpr size_t kLongest = 10;
    if (!StartsWith(tag)) return false;
    uint64_t bits = 0;
    for (size_t i = 1; i <= kLongest && i < left_.size(); ++i) {
      const auto byte = static_cast<uint8_t>(left_[i]);
      bits |= uint64_t{byte & 0x7FU} << 7 * (i - 1);
      if (byte >= 0x80) continue;
      value = bits;
      left_.remove_prefix(i + 1);
      return true;
    }
    return false;
  }

  bool TakeDelimited(uint8_t tag, absl::string_view& bytes) {
    // Protobuf refuses a longer length, even a padded one.
    constexpr size_t kLongestHeader = 5;
    Fields after = *this;
    uint64_t size = 0;
    if (!after.TakeVarint(tag, size) || size > after.left_.size() ||
        left_.size() - after.left_.size() > kLongestHeader) {
      return false;
    }
    bytes = {after.left_.data(), size};
    left_ = after.left_;
    left_.remove_prefix(size);
    return true;
  }

  void TakeDouble(int field_number, double& value) {
    if (left_.size() <= sizeof value || !StartsWith(TagOf(field_number, kDouble))) return;
    std::memcpy(&value, left_.data() + 1, sizeof value);
    left_.remove_prefix(1 + sizeof value);
  }

  // Any field that a frame has before its poses.
  bool SkipBefore(int field_number) {
    if (left_.empty()) return false;
    const auto tag = static_cast<uint8_t>(left_[0]);
    uint64_t value = 0;
    absl::string_view bytes;
    return tag >> 3 < field_number && (((tag & 7) == kVarint && TakeVarint(tag, value)) ||
                                       ((tag & 7) == kDelimited && TakeDelimited(tag, bytes)));
  }

 private:
  bool StartsWith(uint8_t tag) const {
    return !left_.empty() && static_cast<uint8_t>(left_[0]) == tag;
  }

  absl::string_view left_;
};

// False if it is a Vec3 or Quat with more in it than these, in this order.
template <typename... Doubles>
bool ReadDoubles(absl::string_view bytes, Doubles&... values) {
  Fields fields(bytes);
  int field_number = 0;
  ((values = 0, fields.TakeDouble(++field_number, values)), ...);
  return fields.left().empty();
}

bool ReadPose(absl::string_view bytes, ActorPose& pose) {
  Fields fields(bytes);
  uint64_t actor_id = 0;
  uint64_t teleported = 0;
  absl::string_view position;
  absl::string_view rotation;
  absl::string_view bones;
  fields.TakeVarint(TagOf(v1::Pose::kActorIdFieldNumber, kVarint), actor_id);
  fields.TakeDelimited(TagOf(v1::Pose::kPositionFieldNumber, kDelimited), position);
  fields.TakeDelimited(TagOf(v1::Pose::kRotationFieldNumber, kDelimited), rotation);
  fields.TakeDelimited(TagOf(v1::Pose::kBonesFieldNumber, kDelimited), bones);
  fields.TakeVarint(TagOf(v1::Pose::kTeleportedFieldNumber, kVarint), teleported);
  pose.actor_id = static_cast<uint32_t>(actor_id);
  pose.bones = std::as_bytes(std::span(bones.data(), bones.size()));
  pose.teleported = teleported != 0;
  auto& [p, q] = pose.root;
  return fields.left().empty() && bones.size() % sizeof(float) == 0 &&
         ReadDoubles(position, p.x, p.y, p.z) && ReadDoubles(rotation, q.x, q.y, q.z, q.w);
}

bool Merge(absl::string_view bytes, google::protobuf::MessageLite& message) {
  google::protobuf::io::CodedInputStream input(reinterpret_cast<const uint8_t*>(bytes.data()),
                                               static_cast<int>(bytes.size()));
  // The request around it is one level.
  input.SetRecursionLimit(input.RecursionBudget() - 1);
  return message.MergeFromCodedStream(&input) && input.ConsumedEntireMessage();
}

}  // namespace

bool ParseInPlace(absl::string_view bytes, v1::RunMatchRequest& request, InPlace& left) {
  left.request_bytes = {};
  left.poses.clear();
  request.Clear();
  Fields envelope(bytes);
  absl::string_view frame;
  if (!envelope.TakeDelimited(TagOf(v1::RunMatchRequest::kFrameFieldNumber, kDelimited), frame) ||
      !envelope.left().empty()) {
    return request.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
  }
  left.request_bytes = bytes;
  Fields fields(frame);
  while (fields.SkipBefore(v1::Frame::kPosesFieldNumber)) {
  }
  const absl::string_view head = frame.substr(0, frame.size() - fields.left().size());
  absl::string_view tail = fields.left();
  absl::string_view pose;
  while (left.poses.size() < kMostPosesInPlace &&
         fields.TakeDelimited(TagOf(v1::Frame::kPosesFieldNumber, kDelimited), pose)) {
    if (!ReadPose(pose, left.poses.emplace_back())) {
      left.poses.pop_back();
      break;
    }
    tail = fields.left();
  }
  return Merge(head, *request.mutable_frame()) && Merge(tail, *request.mutable_frame());
}

}  // namespace hindsight
