#include "service/engine/match/poses.h"

#include "google/protobuf/io/coded_stream.h"
#include "service/engine/match/lives.h"
#include "service/formats/packed_pose.h"

namespace hindsight {
namespace {

class Ingest {
 public:
  Ingest(World& world, int64_t time_us, int64_t previous_frame_us,
         const absl::flat_hash_map<uint32_t, Slot>& slots, v1::FrameResult* result)
      : world_(world),
        time_us_(time_us),
        rules_{world.HorizonUs(), previous_frame_us, world.rules.fairness.max_pose_gap_us},
        slots_(slots),
        result_(result) {}

  void Add(const ActorPose& pose) {
    Add(pose.actor_id, {.time_us = time_us_,
                        .root = pose.root,
                        .bones = pose.bones,
                        .teleported = pose.teleported});
  }

  void AddPacked(const std::string& bytes) {
    google::protobuf::io::CodedInputStream input(reinterpret_cast<const uint8_t*>(bytes.data()),
                                                 static_cast<int>(bytes.size()));
    uint8_t version = 0;
    float step = 0;
    Vec3 origin;
    if (!input.ReadRaw(&version, 1) || version != packed::kFormatVersion) {
      return Skip(
          0, absl::StrCat("packed_poses has format ", version + 0, ", and this release reads 1"));
    }
    if (!input.ReadRaw(&step, sizeof step) || !input.ReadRaw(&origin, sizeof origin) ||
        !(step >= 1e-12F && step <= 1e5F)) {
      return Skip(0, "packed_poses has a bad header");
    }
    while (!input.ExpectAtEnd() && world_.failure.ok()) {
      uint32_t actor_id = 0;
      uint32_t count_and_flag = 0;
      const bool has_header = input.ReadVarint32(&actor_id) && input.ReadVarint32(&count_and_flag);
      const size_t bone_bytes = (count_and_flag >> 1) * packed::kBoneBytes;
      const size_t position = input.CurrentPosition();
      if (!has_header || packed::kRootBytes + bone_bytes > bytes.size() - position) {
        return Skip(actor_id, "packed_poses is cut short");
      }
      const uint8_t* root = reinterpret_cast<const uint8_t*>(bytes.data()) + position;
      Add(actor_id, {.time_us = time_us_,
                     .root = packed::UnpackRoot(root, origin, step),
                     .packed_bones = {root + packed::kRootBytes, bone_bytes},
                     .packed_step = step,
                     .teleported = (count_and_flag & 1) != 0});
      std::ignore = input.Skip(static_cast<int>(packed::kRootBytes + bone_bytes));
    }
  }

 private:
  void Add(uint32_t actor_id, const PoseInput& pose) {
    const auto found = slots_.find(actor_id);
    if (found == slots_.end()) return Skip(actor_id, "no such actor");
    const PoseFault fault = world_.history.Add(found->second, pose, rules_);
    if (fault != PoseFault::kFine) Explain(actor_id, found->second, pose, fault);
  }

  [[gnu::cold]] void Explain(uint32_t actor_id, Slot slot, const PoseInput& pose, PoseFault fault) {
    const int32_t bones = world_.history.track(slot).body().bone_count();
    switch (fault) {
      case PoseFault::kBadRoot:
        return Skip(actor_id, "its position or rotation is not finite, or is beyond 1e9");
      case PoseFault::kBadBones:
        return Skip(actor_id, "one of its bones is not finite, or is beyond 1e9");
      case PoseFault::kWrongBoneCount:
        if (pose.bones.empty()) {
          return Skip(actor_id,
                      absl::StrCat("it has ", pose.packed_bones.size() / packed::kBoneBytes,
                                   " packed bones, and its rig has ", bones));
        }
        return Skip(actor_id, absl::StrCat("it has ", pose.bones.size() / sizeof(float),
                                           " floats, and its rig's ", bones, " bones need ",
                                           bones * packed::kFloatsPerBone));
      default:
        return FailForMemory(world_);
    }
  }

  [[gnu::cold]] void Skip(uint32_t actor_id, absl::string_view cause) {
    if (result_ != nullptr && world_.Spend(4)) {
      AddProblem(*result_, v1::Problem::KIND_POSE, actor_id, absl::StrCat("pose skipped: ", cause));
    }
  }

  World& world_;
  const int64_t time_us_;
  const IngestRules rules_;
  const absl::flat_hash_map<uint32_t, Slot>& slots_;
  v1::FrameResult* result_;
};

}  // namespace

void IngestPoses(World& world, const v1::Frame& frame, std::span<const ActorPose> first_poses,
                 int64_t previous_frame_us, const absl::flat_hash_map<uint32_t, Slot>& slots,
                 v1::FrameResult* result) {
  Ingest ingest(world, frame.time_us(), previous_frame_us, slots, result);
  if (!frame.packed_poses().empty()) ingest.AddPacked(frame.packed_poses());
  for (const ActorPose& pose : first_poses) ingest.Add(pose);
  for (const v1::Pose& pose : frame.poses()) ingest.Add(FromWire(pose));
  world.history.Settle();
}

}  // namespace hindsight
