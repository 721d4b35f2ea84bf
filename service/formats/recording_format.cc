#include "service/formats/recording_format.h"

#include <protozero/pbf_writer.hpp>

#include "hindsight/v1/files.pb.h"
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

}  // namespace hindsight
