#include "service/formats/recording_format.h"

#include "google/protobuf/io/coded_stream.h"
#include "hindsight/v1/files.pb.h"
#include "service/formats/result_digest.h"

namespace hindsight {

std::string AsField(int field_number, const v1::Frame& frame) {
  using google::protobuf::io::CodedOutputStream;
  constexpr int kLengthDelimited = 2;
  constexpr size_t kRoomForDigest = 18;
  const size_t size = frame.ByteSizeLong();
  const size_t total = 1 + CodedOutputStream::VarintSize64(size) + size;
  std::string bytes;
  bytes.reserve(total + kRoomForDigest);
  bytes.resize(total);
  auto* out = reinterpret_cast<uint8_t*>(bytes.data());
  *out++ = field_number << 3 | kLengthDelimited;
  std::ignore =
      frame.SerializeWithCachedSizesToArray(CodedOutputStream::WriteVarint64ToArray(size, out));
  return bytes;
}

void AppendDigest(const v1::FrameResult& result, std::string& request) {
  v1::RecordingEntry digest;
  SetDigests(result, digest);
  std::ignore = digest.AppendToString(&request);
}

}  // namespace hindsight
