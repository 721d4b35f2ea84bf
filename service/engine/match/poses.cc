#include "service/engine/match/poses.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "service/engine/match/pose_changes.h"
#include "service/engine/rules/wire.h"
#include "service/formats/packed_pose_reader.h"

namespace hindsight {

namespace {

std::string WrongBoneCount(const BoneInput& bones, int32_t rig_bones) {
  if (const auto* packed_bones = std::get_if<PackedBones>(&bones)) {
    return absl::StrCat("it has ", packed_bones->values.size() / packed::kBoneBytes,
                        " packed bones, and its rig has ", rig_bones);
  }
  return absl::StrCat("it has ", std::get<FloatBones>(bones).values.size(),
                      " floats, and its rig's ", rig_bones, " bones need ",
                      rig_bones * packed::kFloatsPerBone);
}

void AddPose(const PoseIngest& ingest, uint32_t actor_id, const PoseInput& pose) {
  const auto life = ingest.slots.find(actor_id);
  if (life == ingest.slots.end()) {
    ingest.on_skip(actor_id, "no such actor");
    return;
  }
  if (pose.aim && !IsValidAim(*pose.aim)) {
    ingest.on_skip(actor_id, "its aim is not finite, or is beyond 180 degrees");
    return;
  }
  switch (ingest.history.Add(life->second, pose, ingest.frame_rules)) {
    case PoseFault::kOk:
      if (const uint32_t carrier_id = pose.carrier_id.value_or(0); carrier_id != 0) {
        ingest.on_ride(actor_id, carrier_id);
      }
      break;
    case PoseFault::kBadRoot:
      ingest.on_skip(actor_id, "its position or rotation is not finite, or is beyond 1e9");
      break;
    case PoseFault::kBadBones:
      ingest.on_skip(actor_id, "one of its bones is not finite, or is beyond 1e9");
      break;
    case PoseFault::kTooManyClips:
      ingest.on_skip(actor_id,
                     absl::StrCat("its layers come to over ", kMaxClipsPlaying, " clips"));
      break;
    case PoseFault::kWrongBoneCount: {
      const Body& body = ArchetypeOf(ingest.rules, ingest.actors[life->second]).rig->body;
      ingest.on_skip(actor_id, WrongBoneCount(pose.bones, body.bone_count()));
      break;
    }
  }
}

void AddChangingPose(const PoseIngest& ingest, const v1::Pose& pose, PoseInput input) {
  AppearanceChange change;
  input.change = &change;
  if (const auto life = ingest.slots.find(pose.actor_id()); life != ingest.slots.end()) {
    const RigRules& rig = *ArchetypeOf(ingest.rules, ingest.actors[life->second]).rig;
    const absl::Status status = ReadAppearanceChange(rig, pose, change);
    if (!status.ok()) return ingest.on_skip(pose.actor_id(), status.message());
  }
  AddPose(ingest, pose.actor_id(), input);
}

void AddFloatPose(const PoseIngest& ingest, int64_t time_us, const v1::Pose& pose) {
  const Transform root{FromWire(pose.position()), FromWire(pose.rotation())};
  const std::span<const float> floats(pose.bones().data(), pose.bones_size());
  const BoneInput bones = OrLastBones(FloatBones{floats});
  PoseInput input{time_us, root, bones, pose.teleported()};
  if (pose.has_carrier_id()) input.carrier_id = pose.carrier_id();
  if (pose.has_aim()) input.aim = {pose.aim().pitch_degrees(), pose.aim().yaw_degrees()};
  if (ChangesAppearance(pose)) return AddChangingPose(ingest, pose, input);
  AddPose(ingest, pose.actor_id(), input);
}

void AddPackedPoses(const PoseIngest& ingest, int64_t time_us, const std::string& bytes) {
  packed::Reader reader(bytes);
  while (const std::optional<packed::Pose> pose = reader.Next()) {
    const BoneInput bones = OrLastBones(PackedBones{pose->bones, reader.step()});
    PoseInput input{time_us, pose->root, bones, pose->teleported, pose->carrier_id};
    if (pose->aim) input.aim = {(*pose->aim)[0], (*pose->aim)[1]};
    AddPose(ingest, pose->actor_id, input);
  }
  if (!reader.fault().empty()) ingest.on_skip(reader.faulty_actor_id(), reader.fault());
}

}  // namespace

void PoseIngest::Run(const v1::Frame& frame, int64_t time_us) const {
  AddPackedPoses(*this, time_us, frame.packed_poses());
  for (const v1::Pose& pose : frame.poses()) AddFloatPose(*this, time_us, pose);
  history.FinishFrame();
}

}  // namespace hindsight
