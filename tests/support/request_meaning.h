#pragma once

#include <string>

#include "google/protobuf/io/coded_stream.h"
#include "google/protobuf/io/zero_copy_stream_impl_lite.h"
#include "service/session/in_place.h"

namespace hindsight {

// Equal for two requests that mean the same, wherever their poses are, and even if they hold NaN.
inline std::string MeaningOf(v1::RunMatchRequest request, std::vector<ActorPose> poses = {}) {
  std::string meaning;
  for (const v1::Pose& pose : request.frame().poses()) poses.push_back(FromWire(pose));
  for (const ActorPose& pose : poses) {
    meaning += std::to_string(pose.actor_id) + (pose.teleported ? "!" : ".");
    meaning.append(reinterpret_cast<const char*>(&pose.root), sizeof pose.root);
    meaning += std::to_string(pose.bones.size()) + ":";
    for (const std::byte byte : pose.bones) meaning += static_cast<char>(byte);
  }
  if (request.has_frame()) request.mutable_frame()->clear_poses();
  {
    google::protobuf::io::StringOutputStream stream(&meaning);
    google::protobuf::io::CodedOutputStream output(&stream);
    output.SetSerializationDeterministic(true);
    std::ignore = request.SerializeToCodedStream(&output);
  }
  return meaning;
}

}  // namespace hindsight
