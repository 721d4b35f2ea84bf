#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "hindsight/v1/frame.pb.h"
#include "service/engine/rules/wire.h"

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

}  // namespace hindsight
