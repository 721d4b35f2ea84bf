// A recording is this magic, a version byte, then one zstd stream of RecordingEntry messages, each
// after its length as a varint. The first entry is the header.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "hindsight/v1/frame.pb.h"
#include "hindsight/v1/results.pb.h"

namespace hindsight {

inline constexpr std::string_view kRecordingMagic = "HINDREC";
inline constexpr char kRecordingFormatVersion = 1;
inline constexpr std::string_view kRecordingExtension = ".hsrec";

// The bytes of a RunMatchRequest or RecordingEntry with `frame` as this field.
std::string AsField(int field_number, const v1::Frame& frame);

// Turns a serialised RunMatchRequest with a frame into that frame's entry, which has the same
// field.
void AppendDigest(const v1::FrameResult& result, std::string& request);

}  // namespace hindsight
