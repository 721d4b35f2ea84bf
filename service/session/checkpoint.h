#pragma once

#include "absl/status/statusor.h"
#include "hindsight/v1/setup.pb.h"
#include "service/engine/match/snapshot.h"

namespace hindsight {

inline constexpr uint32_t kCheckpointFormatVersion = 1;

// The state is in protobuf's wire format, with each member numbered by its place in Fields(). So a
// reader skips members that it does not know, and gives missing ones their defaults.
void EncodeCheckpoint(const SnapshotView& snapshot, v1::Checkpoint& checkpoint);

// INVALID_ARGUMENT for anything but a whole checkpoint of a known format.
absl::StatusOr<Snapshot> DecodeCheckpoint(const v1::Checkpoint& checkpoint);

uint64_t ChecksumOf(const std::string& state);

}  // namespace hindsight
