// Reads a frame's poses where they lie in its bytes. They are nine tenths of it, and Protobuf would
// build three messages for each and copy its bones, which history then copies again.
#pragma once

#include <vector>

#include "absl/strings/string_view.h"
#include "hindsight/v1/conversation.pb.h"
#include "service/engine/match/actor_pose.h"

namespace hindsight {

// What ParseInPlace left out of a request. It points into the bytes, which must outlive it.
struct InPlacePoses {
  absl::string_view request_bytes;
  // They come before any that are in the frame.
  std::vector<ActorPose> poses;
};

// Accepts what Protobuf does, and gives the same request but for the poses in `left`. Those are the
// ones written in the usual way, so nothing depends on which library the client has.
[[nodiscard]] bool ParseInPlace(absl::string_view bytes, v1::RunMatchRequest& request,
                                InPlacePoses& left);

}  // namespace hindsight
