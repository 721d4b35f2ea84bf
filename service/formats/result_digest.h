// What a recording keeps of each result, so that a replay can tell whether it gets the same.
#pragma once

#include <cstdint>

#include "google/protobuf/message.h"
#include "hindsight/v1/files.pb.h"
#include "hindsight/v1/results.pb.h"

namespace hindsight {

// Of every value in a message. It walks the schema, so a new field is covered as soon as it exists.
// It is of values and not bytes, which differ between builds of Protobuf, and -0 counts as 0. The
// message must hold no map, since a map has no order.
uint64_t WholeDigestOf(const google::protobuf::Message& message);

// Sets both of the entry's digests.
void SetDigests(const v1::FrameResult& result, v1::RecordingEntry& entry);

// Whether two entries stand for the same result, by the digests that both have.
bool DigestsAgree(const v1::RecordingEntry& a, const v1::RecordingEntry& b);

}  // namespace hindsight
