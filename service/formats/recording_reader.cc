#include "service/formats/recording_reader.h"

#include <zstd.h>

#include <algorithm>
#include <cerrno>
#include <fstream>

#include "absl/strings/str_cat.h"
#include "service/base/status_macros.h"
#include "service/formats/recording_format.h"

namespace hindsight {
namespace {

constexpr size_t kLargestEntryBytes = size_t{512} << 20;
constexpr size_t kBlockBytes = size_t{128} << 10;

absl::Status Damaged(absl::string_view how) {
  return absl::DataLossError(absl::StrCat("the recording is damaged: ", how));
}

absl::Status InFile(const std::string& path, const absl::Status& fault) {
  return path.empty() ? fault
                      : absl::Status(fault.code(), absl::StrCat(path, ": ", fault.message()));
}

}  // namespace

void RecordingReader::Free::operator()(ZSTD_DCtx_s* context) const { ZSTD_freeDCtx(context); }

absl::StatusOr<RecordingReader> RecordingReader::Open(const std::filesystem::path& path) {
  auto file = std::make_unique<std::ifstream>(path, std::ios::binary);
  if (!*file) {
    return absl::NotFoundError(
        absl::StrCat(path.string(), ": ", std::generic_category().message(errno)));
  }
  absl::StatusOr<RecordingReader> reader = Open(std::unique_ptr<std::istream>(std::move(file)));
  if (!reader.ok()) return InFile(path.string(), reader.status());
  reader->path_ = path.string();
  return reader;
}

absl::StatusOr<RecordingReader> RecordingReader::Open(std::unique_ptr<std::istream> input) {
  std::string start(kRecordingMagic.size() + 1, '\0');
  if (!input->read(start.data(), std::ssize(start)) || !start.starts_with(kRecordingMagic)) {
    return absl::InvalidArgumentError("this is not a Hindsight recording");
  }
  if (start.back() != kRecordingFormatVersion) {
    return absl::InvalidArgumentError(absl::StrCat("the recording has format ", int{start.back()},
                                                   ", and this release reads ",
                                                   int{kRecordingFormatVersion}));
  }
  RecordingReader reader;
  reader.input_ = std::move(input);
  reader.context_.reset(ZSTD_createDCtx());
  v1::RecordingEntry first;
  ASSIGN_OR_RETURN(const bool found, reader.Next(first));
  if (!found || !first.has_header()) return Damaged("it stops before its header ends");
  reader.header_.Swap(first.mutable_header());
  return reader;
}

void RecordingReader::ReadBlock() {
  compressed_.resize(kBlockBytes);
  input_->read(compressed_.data(), std::ssize(compressed_));
  compressed_.resize(input_->gcount());
  compressed_position_ = 0;
  bytes_read_ += compressed_.size();
  tail_ += compressed_;
  tail_.erase(0, tail_.size() - std::min(tail_.size(), kRecordingTrailer.size()));
}

absl::Status RecordingReader::CheckEnd() {
  if (!complete_) {
    return tail_ == kRecordingTrailer ? Damaged("it was closed, yet its stream does not end")
                                      : absl::OkStatus();
  }
  if (position_ < plain_.size()) return Damaged("its last entry does not end");
  std::string rest = compressed_.substr(compressed_position_);
  ReadBlock();
  rest += compressed_;
  return kRecordingTrailer.starts_with(rest) ? absl::OkStatus()
                                             : Damaged("other bytes follow its end");
}

absl::StatusOr<bool> RecordingReader::Fill(size_t count) {
  while (plain_.size() - position_ < count) {
    if (complete_) return false;
    plain_.erase(0, position_);
    position_ = 0;
    if (compressed_position_ == compressed_.size()) ReadBlock();
    const size_t held = plain_.size();
    plain_.resize(held + kBlockBytes);
    ZSTD_inBuffer in{compressed_.data(), compressed_.size(), compressed_position_};
    ZSTD_outBuffer out{plain_.data() + held, kBlockBytes, 0};
    const size_t wanted = ZSTD_decompressStream(context_.get(), &out, &in);
    plain_.resize(held + out.pos);
    if (ZSTD_isError(wanted) != 0) return Damaged(ZSTD_getErrorName(wanted));
    if (compressed_.empty() && out.pos == 0) return false;
    compressed_position_ = in.pos;
    complete_ = wanted == 0;
  }
  return true;
}

absl::StatusOr<bool> RecordingReader::Next(v1::RecordingEntry& entry) {
  absl::StatusOr<bool> found = Read(entry);
  if (found.ok() && !*found) {
    if (const absl::Status end = CheckEnd(); !end.ok()) found = end;
  }
  return found.ok() ? found : InFile(path_, found.status());
}

absl::StatusOr<bool> RecordingReader::Read(v1::RecordingEntry& entry) {
  // The entry's length is a varint: seven bits to a byte, with the eighth set if more follow.
  constexpr size_t kBitsPerByte = 7;
  constexpr uint8_t kMoreFollow = 0x80;
  constexpr size_t kLongestPrefix = 5;
  size_t length = 0;
  size_t prefix = 0;
  for (bool more = true; more; ++prefix) {
    ASSIGN_OR_RETURN(const bool has_byte, Fill(prefix + 1));
    if (!has_byte) return false;
    const auto byte = static_cast<uint8_t>(plain_[position_ + prefix]);
    length |= size_t{byte & (kMoreFollow - 1U)} << (kBitsPerByte * prefix);
    more = byte >= kMoreFollow;
    if (length > kLargestEntryBytes || prefix == kLongestPrefix) {
      return Damaged("an entry is over 512 MiB");
    }
  }
  ASSIGN_OR_RETURN(const bool has_entry, Fill(prefix + length));
  if (!has_entry) return false;
  const std::string_view bytes(plain_.data() + position_ + prefix, length);
  if (!entry.ParseFromArray(bytes.data(), static_cast<int>(length))) {
    return Damaged("an entry cannot be parsed");
  }
  has_checksums_ |= entry.has_checksum();
  if (has_checksums_ && !HasRightChecksum(bytes)) return Damaged("an entry's checksum is wrong");
  position_ += prefix + length;
  return true;
}

}  // namespace hindsight
