#pragma once

#include <filesystem>
#include <istream>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "hindsight/v1/files.pb.h"

struct ZSTD_DCtx_s;

namespace hindsight {

// Reads a recording one entry at a time, however long it is.
class RecordingReader {
 public:
  static absl::StatusOr<RecordingReader> Open(const std::filesystem::path& path);
  static absl::StatusOr<RecordingReader> Open(std::unique_ptr<std::istream> input);

  const v1::RecordingHeader& header() const { return header_; }
  // Empty for a stream.
  const std::string& path() const { return path_; }

  // False at the end, or where the file is cut. DATA_LOSS where it is damaged.
  absl::StatusOr<bool> Next(v1::RecordingEntry& entry);

  // Once Next has returned false: whether the file stops before its proper end.
  bool cut_short() const { return !complete_; }
  uint64_t bytes_read() const { return bytes_read_; }

 private:
  struct Free {
    void operator()(ZSTD_DCtx_s* context) const;
  };

  // Decompresses until `count` bytes are at hand. False if the file ends first.
  absl::StatusOr<bool> Fill(size_t count);
  void ReadBlock();
  // Once no more can be decompressed: DATA_LOSS unless the file is whole, or merely cut.
  absl::Status CheckEnd();
  absl::StatusOr<bool> Read(v1::RecordingEntry& entry);

  std::string path_;
  std::unique_ptr<std::istream> input_;
  std::unique_ptr<ZSTD_DCtx_s, Free> context_;
  v1::RecordingHeader header_;
  std::string compressed_;
  size_t compressed_position_ = 0;
  std::string plain_;
  size_t position_ = 0;
  uint64_t bytes_read_ = 0;
  // The last bytes read, as many as the trailer has.
  std::string tail_;
  bool complete_ = false;
  bool has_checksums_ = false;
};

}  // namespace hindsight
