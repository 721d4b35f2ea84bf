#pragma once

#include "tests/support/recordings.h"
#include "tools/inspector/inspector.h"

namespace hindsight {

inline v1::Inspection InspectMatch(const v1::SimulateRequest& match,
                                   const InspectorOptions& options = {}) {
  const ScratchFolder folder;
  Record(match, {folder.path()});
  const auto replay = Must(Replay::Open({folder.Files()}));
  Inspector inspector(*replay, options);
  while (Must(replay->Next(&inspector))) inspector.AddFrame();
  return std::move(inspector).Finish();
}

}  // namespace hindsight
