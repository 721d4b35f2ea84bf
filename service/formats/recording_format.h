// A recording is this magic, a version byte, then one zstd stream of RecordingEntry messages, each
// after its length as a varint. The first entry is the header.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "hindsight/v1/frame.pb.h"
#include "hindsight/v1/results.pb.h"

namespace hindsight {

inline constexpr std::string_view kRecordingMagic = "HINDREC";
inline constexpr char kRecordingFormatVersion = 1;
inline constexpr std::string_view kRecordingExtension = ".hsrec";
// Follows the stream in a file that was closed. A file that has it cannot have been cut short. To
// zstd it is a skippable frame.
inline constexpr std::string_view kRecordingTrailer{"\x50\x2A\x4D\x18\x08\0\0\0HINDDONE", 16};

// The bytes of a RunMatchRequest or RecordingEntry with `frame` as this field.
std::string AsField(int field_number, const v1::Frame& frame);

// Turns a serialised RunMatchRequest with a frame into that frame's entry, which has the same
// field.
void AppendDigest(const v1::FrameResult& result, std::string& request);
// `frame` may be null.
std::string EndingEntry(const absl::Status& cause, const v1::Frame* frame);

void AppendChecksum(std::string& entry);
// Of an entry that has one.
bool HasRightChecksum(std::string_view entry);

}  // namespace hindsight
