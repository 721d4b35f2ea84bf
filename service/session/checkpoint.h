#pragma once

#include "absl/status/statusor.h"
#include "hindsight/v1/setup.pb.h"
#include "service/engine/match/snapshot.h"
#include "service/formats/checksum.h"

namespace hindsight {

inline constexpr uint32_t kCheckpointFormatVersion = 2;

// The state is a CheckpointState. It is written and read straight from the structs: as a message,
// each actor would be dozens of objects, and a few forged bytes could ask for any amount of memory.
// A reader skips fields that it does not know, and leaves missing ones at their defaults.
void EncodeCheckpoint(const Snapshot& snapshot, v1::Checkpoint& checkpoint);

// INVALID_ARGUMENT for anything but a whole checkpoint of a known format.
absl::StatusOr<Snapshot> DecodeCheckpoint(const v1::Checkpoint& checkpoint);

}  // namespace hindsight
