#pragma once

#include "hindsight/client.h"
#include "hindsight/v1/conversation.pb.h"
#include "service/base/status_macros.h"

namespace hindsight {

// Long enough never to pass on a working system, however slow.
inline constexpr std::chrono::seconds kPatience{120};

// Plays frames [from, to) one at a time, and requires each result to be the one in `expected`.
inline absl::Status PlayExpecting(sdk::Match& match, const v1::SimulateRequest& input,
                                  const std::vector<v1::FrameResult>& expected, int from = 0,
                                  int to = -1) {
  for (int i = from; i < (to < 0 ? input.frames_size() : to); ++i) {
    v1::FrameResult result;
    RETURN_IF_ERROR(match.Submit(input.frames(i)));
    ASSIGN_OR_RETURN(const bool arrived, match.Wait(result, kPatience));
    if (!arrived || result.SerializeAsString() != expected[i].SerializeAsString()) {
      return absl::DataLossError("frame " + std::to_string(i) +
                                 (arrived ? " has another result" : " has no result"));
    }
  }
  return absl::OkStatus();
}

// Plays frames [from, to) one at a time, and counts their hits.
inline absl::StatusOr<int> PlayForHits(sdk::Match& match, const v1::SimulateRequest& input,
                                       int from, int to) {
  int hits = 0;
  for (int i = from; i < to; ++i) {
    v1::FrameResult result;
    RETURN_IF_ERROR(match.Submit(input.frames(i)));
    ASSIGN_OR_RETURN(const bool arrived, match.Wait(result, kPatience));
    if (!arrived) return absl::DataLossError("frame " + std::to_string(i) + " has no result");
    hits += result.hits_size();
  }
  return hits;
}

}  // namespace hindsight
