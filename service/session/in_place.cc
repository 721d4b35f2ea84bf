#include "service/session/in_place.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <protozero/pbf_reader.hpp>

#include "google/protobuf/io/coded_stream.h"

namespace hindsight {

namespace {

static_assert(std::endian::native == std::endian::little);

using protozero::pbf_wire_type;

// The list is kept between frames, so one odd frame must not leave it large.
constexpr size_t kMaxPosesInPlace = 4096;

constexpr uint32_t VarintField(int number) {
  return protozero::tag_and_type(number, pbf_wire_type::varint);
}
constexpr uint32_t BytesField(int number) {
  return protozero::tag_and_type(number, pbf_wire_type::length_delimited);
}

// As reader.next(), but throws for a field whose tag or length takes more bytes than any usual
// one's. protozero would read a padded one, which Protobuf refuses, and the two must agree on what
// is a message.
bool NextPlainField(protozero::pbf_reader& reader) {
  constexpr uint8_t kHasMoreBytes = 0x80;
  constexpr size_t kMaxLengthBytes = 4;
  const protozero::data_view bytes = reader.data();
  if (!reader.next()) return false;
  const auto ends_varint = [](char byte) { return (byte & kHasMoreBytes) == 0; };
  if (!ends_varint(bytes.data()[0])) throw protozero::invalid_tag_exception();
  if (!reader.has_wire_type(protozero::pbf_wire_type::length_delimited)) return true;
  const char* const length = reader.data().data();
  if (std::none_of(length, length + std::min(reader.length(), kMaxLengthBytes), ends_varint)) {
    throw protozero::invalid_length_exception();
  }
  return true;
}

// Of a Vec3 or a Quat, whose fields are numbered from 1. False if it has any other.
bool ReadDoubles(protozero::pbf_reader fields, std::initializer_list<double*> values) {
  while (NextPlainField(fields)) {
    if (!fields.has_wire_type(pbf_wire_type::fixed64) || fields.tag() > values.size()) return false;
    double* const value = values.begin()[fields.tag() - 1];
    *value = fields.get_double();
  }
  return true;
}

// False if it has a field that this does not know, or its bones in any form but one packed list.
bool ReadPose(protozero::pbf_reader fields, ActorPose& pose) {
  auto& [p, q] = pose.root;
  // What a message leaves out is 0.
  q.w = 0;
  while (NextPlainField(fields)) {
    switch (fields.tag_and_type()) {
      case VarintField(v1::Pose::kActorIdFieldNumber):
        pose.actor_id = fields.get_uint32();
        break;
      case BytesField(v1::Pose::kPositionFieldNumber):
        if (!ReadDoubles(fields.get_message(), {&p.x, &p.y, &p.z})) return false;
        break;
      case BytesField(v1::Pose::kRotationFieldNumber):
        if (!ReadDoubles(fields.get_message(), {&q.x, &q.y, &q.z, &q.w})) return false;
        break;
      case BytesField(v1::Pose::kBonesFieldNumber): {
        const protozero::data_view bones = fields.get_view();
        if (!pose.bones.empty() || bones.size() % sizeof(float) != 0) return false;
        pose.bones = std::as_bytes(std::span(bones.data(), bones.size()));
        break;
      }
      case VarintField(v1::Pose::kTeleportedFieldNumber):
        pose.teleported = fields.get_uint64() != 0;
        break;
      default:
        return false;
    }
  }
  return true;
}

// A frame's bytes, less its first run of poses.
struct AroundPoses {
  absl::string_view before;
  absl::string_view after;
};

// Nothing if the request is not one frame alone.
std::optional<AroundPoses> TakePoses(absl::string_view request, std::vector<ActorPose>& poses) {
  protozero::pbf_reader envelope(request.data(), request.size());
  if (!NextPlainField(envelope)) return std::nullopt;
  if (envelope.tag_and_type() != BytesField(v1::RunMatchRequest::kFrameFieldNumber))
    return std::nullopt;
  const protozero::data_view view = envelope.get_view();
  if (envelope.length() > 0) return std::nullopt;

  const absl::string_view frame(view.data(), view.size());
  protozero::pbf_reader fields(view);
  const auto offset = [&] { return frame.size() - fields.length(); };
  size_t poses_begin = 0;
  size_t poses_end = 0;
  while (poses.size() < kMaxPosesInPlace && NextPlainField(fields)) {
    if (fields.tag_and_type() == BytesField(v1::Frame::kPosesFieldNumber)) {
      ActorPose pose;
      if (!ReadPose(fields.get_message(), pose)) break;
      poses.push_back(pose);
    } else if (poses.empty()) {
      fields.skip();
      poses_begin = offset();
    } else {
      break;
    }
    poses_end = offset();
  }
  return AroundPoses{frame.substr(0, poses_begin), frame.substr(poses_end)};
}

bool Merge(absl::string_view bytes, google::protobuf::MessageLite& message) {
  google::protobuf::io::CodedInputStream input(reinterpret_cast<const uint8_t*>(bytes.data()),
                                               static_cast<int>(bytes.size()));
  // The request around it is one level.
  input.SetRecursionLimit(input.RecursionBudget() - 1);
  return message.MergeFromCodedStream(&input) && input.ConsumedEntireMessage();
}

}  // namespace

bool ParseInPlace(absl::string_view bytes, v1::RunMatchRequest& request, InPlacePoses& left) {
  left.poses.clear();
  std::optional<AroundPoses> rest;
  try {
    rest = TakePoses(bytes, left.poses);
  } catch (const protozero::exception&) {
    // Protobuf says whether the bytes are bad, or only unusual.
    left.poses.clear();
  }
  if (!rest) {
    left.request_bytes = {};
    return request.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
  }
  left.request_bytes = bytes;
  request.Clear();
  return Merge(rest->before, *request.mutable_frame()) &&
         Merge(rest->after, *request.mutable_frame());
}

}  // namespace hindsight
