#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "google/protobuf/io/coded_stream.h"
#include "service/formats/packed_pose.h"

namespace hindsight::packed {

struct Pose {
  uint32_t actor_id = 0;
  bool teleported = false;
  std::optional<uint32_t> carrier_id;
  // A pitch and a yaw, in degrees.
  std::optional<std::array<float, 2>> aim;
  Transform root;
  // Still packed.
  std::span<const uint8_t> bones;
};

// Reads Frame.packed_poses, a pose at a time. Any bytes are safe to pass, and must outlive it.
class Reader {
 public:
  explicit Reader(const std::string& bytes);

  // Nothing at the end, or at a fault.
  std::optional<Pose> Next();

  // The length that bones' positions count in.
  float step() const { return step_; }
  // Why it stopped before the end, if it did, and in whose pose.
  const std::string& fault() const { return fault_; }
  uint32_t faulty_actor_id() const { return faulty_actor_id_; }

 private:
  void ReadHeader();
  // What comes before the root. False if it is cut short.
  bool ReadPoseHeader(Pose& pose, uint32_t& bone_count, uint32_t& flags);

  std::span<const uint8_t> bytes_;
  google::protobuf::io::CodedInputStream input_;
  uint8_t format_ = 0;
  float step_ = 0;
  Vec3 origin_;
  std::string fault_;
  uint32_t faulty_actor_id_ = 0;
};

}  // namespace hindsight::packed
