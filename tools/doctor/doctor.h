// Looks through a whole match for the faults of an integration that no single shot shows.
#pragma once

#include <functional>

#include "tools/doctor/remark.h"
#include "tools/doctor/stamp_error.h"
#include "tools/replay/replay.h"

namespace hindsight {

struct Diagnosis {
  std::string match_id;
  uint64_t attacks = 0;
  // Nothing if it cannot be told.
  std::optional<StampError> stamp_error;
  Remarks remarks;
  // As Replay::notes.
  std::vector<std::string> notes;
};

// Plays a replay to its end, and calls the function after each frame.
using ReplayPlayer = absl::FunctionRef<absl::Status(Replay&, const std::function<absl::Status()>&)>;

// It plays the recording a second time if there are corrections to try.
absl::StatusOr<Diagnosis> Diagnose(const Replay::Options& recording, ReplayPlayer play);

}  // namespace hindsight
