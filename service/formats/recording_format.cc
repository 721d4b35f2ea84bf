#include "service/formats/recording_format.h"

#include <protozero/pbf_writer.hpp>

#include "hindsight/v1/files.pb.h"
#include "service/formats/checksum.h"
#include "service/formats/result_digest.h"

namespace hindsight {

std::string AsField(int field_number, const v1::Frame& frame) {
  std::string bytes;
  protozero::pbf_writer(bytes).add_message(field_number, frame.SerializeAsString());
  return bytes;
}

void AppendDigest(const v1::FrameResult& result, std::string& request) {
  v1::RecordingEntry digest;
  SetDigests(result, digest);
  std::ignore = digest.AppendToString(&request);
}

std::string EndingEntry(const absl::Status& cause, const v1::Frame* frame) {
  v1::RecordingEntry entry;
  entry.mutable_ending()->set_cause(cause.ToString());
  if (frame != nullptr) *entry.mutable_ending()->mutable_frame() = *frame;
  return entry.SerializeAsString();
}

void AppendChecksum(std::string& entry) {
  const uint64_t checksum = ChecksumOf(entry);
  protozero::pbf_writer(entry).add_fixed64(v1::RecordingEntry::kChecksumFieldNumber, checksum);
}

bool HasRightChecksum(std::string_view entry) {
  constexpr size_t kFieldBytes = 1 + sizeof(uint64_t);
  if (entry.size() < kFieldBytes) return false;
  const std::string_view covered = entry.substr(0, entry.size() - kFieldBytes);
  std::string field;
  protozero::pbf_writer(field).add_fixed64(v1::RecordingEntry::kChecksumFieldNumber,
                                           ChecksumOf(covered));
  return entry.ends_with(field);
}

}  // namespace hindsight
