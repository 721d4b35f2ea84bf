#pragma once

#include <span>

#include "hindsight/v1/frame.pb.h"
#include "service/engine/rules/wire.h"
#include "service/engine/state/world.h"

namespace hindsight {

// What a v1::Pose holds, without the message.
struct ActorPose {
  uint32_t actor_id = 0;
  bool teleported = false;
  Transform root;
  // Floats, at any alignment.
  std::span<const std::byte> bones;
};

// It points into the message.
inline ActorPose FromWire(const v1::Pose& pose) {
  return {.actor_id = pose.actor_id(),
          .teleported = pose.teleported(),
          .root = {FromWire(pose.position()), FromWire(pose.rotation())},
          .bones = std::as_bytes(std::span(pose.bones().data(), pose.bones_size()))};
}

// Adds a frame's poses to the history of the lives that `slots` gives for their ids: the packed
// ones, `first_poses`, then the rest. Skipped ones are listed in `result`, unless that is null.
void IngestPoses(World& world, const v1::Frame& frame, std::span<const ActorPose> first_poses,
                 int64_t previous_frame_us, const absl::flat_hash_map<uint32_t, Slot>& slots,
                 v1::FrameResult* result);

}  // namespace hindsight
