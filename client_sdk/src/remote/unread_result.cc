#include "client_sdk/src/remote/unread_result.h"

#include <protozero/pbf_reader.hpp>

#include "hindsight/v1/conversation.pb.h"

namespace hindsight::sdk {

using protozero::pbf_wire_type;

std::optional<UnreadResult> UnreadResult::Find(const std::string& response) {
  try {
    protozero::pbf_reader envelope(response);
    const auto has_result = [&] {
      return envelope.next(v1::RunMatchResponse::kResultFieldNumber,
                           pbf_wire_type::length_delimited);
    };
    if (!has_result()) return std::nullopt;
    UnreadResult result;
    result.bytes_ = envelope.get_string();
    // Protobuf would merge a second one into the first.
    if (has_result()) return std::nullopt;
    result.ReadOuterFields();
    return result;
  } catch (const protozero::exception&) {
    return std::nullopt;
  }
}

void UnreadResult::ReadOuterFields() {
  protozero::pbf_reader fields(bytes_);
  while (fields.next()) {
    switch (fields.tag_and_type()) {
      case protozero::tag_and_type(v1::FrameResult::kFrameIndexFieldNumber, pbf_wire_type::varint):
        frame_index_ = fields.get_uint64();
        break;
      case protozero::tag_and_type(v1::FrameResult::kStateDigestFieldNumber,
                                   pbf_wire_type::fixed64):
        state_digest_ = fields.get_fixed64();
        break;
      default:
        fields.skip();
    }
  }
}

bool UnreadResult::Read(v1::FrameResult& result) const { return result.ParseFromString(bytes_); }

}  // namespace hindsight::sdk
