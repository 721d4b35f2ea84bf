#include "client_sdk/src/remote/unread_result.h"

#include "google/protobuf/io/coded_stream.h"
#include "google/protobuf/wire_format_lite.h"
#include "hindsight/v1/conversation.pb.h"

namespace hindsight::sdk {
namespace {

using google::protobuf::io::CodedInputStream;
using Wire = google::protobuf::internal::WireFormatLite;

constexpr uint32_t kResultTag =
    Wire::MakeTag(v1::RunMatchResponse::kResultFieldNumber, Wire::WIRETYPE_LENGTH_DELIMITED);
constexpr uint32_t kIndexTag =
    Wire::MakeTag(v1::FrameResult::kFrameIndexFieldNumber, Wire::WIRETYPE_VARINT);
constexpr uint32_t kDigestTag =
    Wire::MakeTag(v1::FrameResult::kStateDigestFieldNumber, Wire::WIRETYPE_FIXED64);

// Calls read(tag, input) for each field of a message, to read or skip its value. False if one
// fails.
template <typename Read>
bool ForEachField(const std::string& message, Read read) {
  CodedInputStream input(reinterpret_cast<const uint8_t*>(message.data()),
                         static_cast<int>(message.size()));
  while (!input.ExpectAtEnd()) {
    if (!read(input.ReadTag(), input)) return false;
  }
  return true;
}

}  // namespace

std::optional<UnreadResult> UnreadResult::Find(const std::string& response) {
  UnreadResult result;
  bool found = false;
  const auto read_response = [&](uint32_t tag, CodedInputStream& input) {
    if (tag != kResultTag) return Wire::SkipField(&input, tag);
    return !std::exchange(found, true) && Wire::ReadBytes(&input, &result.bytes_);
  };
  const auto read_result = [&](uint32_t tag, CodedInputStream& input) {
    if (tag == kIndexTag) return input.ReadVarint64(&result.frame_index_);
    if (tag == kDigestTag) return input.ReadLittleEndian64(&result.state_digest_);
    return Wire::SkipField(&input, tag);
  };
  if (!ForEachField(response, read_response) || !found || !ForEachField(result.bytes_, read_result))
    return std::nullopt;
  return result;
}

bool UnreadResult::Read(v1::FrameResult& result) const { return result.ParseFromString(bytes_); }

}  // namespace hindsight::sdk
