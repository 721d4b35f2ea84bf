#pragma once

#include "tests/support/fixtures.h"
#include "tools/replay/replay.h"

namespace hindsight {

// Plays a match into a recorder, and returns its losses.
inline std::vector<RecordingLoss> Record(const v1::SimulateRequest& match,
                                         Recorder::Options options) {
  std::vector<RecordingLoss> losses;
  options.on_loss = [&](RecordingLoss loss, const std::string&) { losses.push_back(loss); };
  {
    Recorder recorder(options);
    ContentCache content;
    v1::SimulateResponse response;
    EXPECT_OK(Simulate({.content = &content, .recorder = &recorder}, match, response,
                       [](const auto&, const auto&) { return absl::OkStatus(); }));
  }
  return losses;
}

inline std::unique_ptr<Replay> ReplayAll(const Replay::Options& options) {
  std::unique_ptr<Replay> replay = Must(Replay::Open(options));
  while (Must(replay->Next())) {
  }
  return replay;
}

}  // namespace hindsight
