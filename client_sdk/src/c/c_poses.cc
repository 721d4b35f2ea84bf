// The C API: poses and their layers.
#include "client_sdk/src/c/c_support.h"

namespace hindsight::sdk::c {
namespace {

// A position, then a quaternion.
constexpr uint32_t kBoneFloats = 7;
// Far more than any rig has. It keeps a garbage count from being used as a length.
constexpr uint32_t kMaxBoneCount = 1U << 20;
constexpr size_t kMaxHiddenCount = 1 << 20;

absl::Status CheckLastingParts(const hindsight_pose& pose) {
  RETURN_IF_ERROR(
      CheckFlags(pose.flags, HINDSIGHT_HAS_ANIMATION | HINDSIGHT_HAS_HIDDEN | HINDSIGHT_HAS_AIM));
  if (pose.hidden_count > (pose.hidden != nullptr ? kMaxHiddenCount : 0)) {
    return absl::InvalidArgumentError("hidden is null, or hidden_count is absurd");
  }
  RETURN_IF_ERROR(NeedsFlag(pose.hidden_count > 0, pose.flags, HINDSIGHT_HAS_HIDDEN,
                            "hidden needs HINDSIGHT_HAS_HIDDEN"));
  RETURN_IF_ERROR(NeedsFlag(pose.fade_s != 0, pose.flags, HINDSIGHT_HAS_ANIMATION,
                            "fade_s needs HINDSIGHT_HAS_ANIMATION"));
  return NeedsFlag(pose.aim_pitch_degrees != 0 || pose.aim_yaw_degrees != 0, pose.flags,
                   HINDSIGHT_HAS_AIM, "an aim needs HINDSIGHT_HAS_AIM");
}

void FillLastingParts(const hindsight_pose& pose, v1::Pose& out) {
  if (pose.scale != 0) out.set_scale(pose.scale);
  if ((pose.flags & HINDSIGHT_HAS_ANIMATION) != 0) out.mutable_animation()->set_fade_s(pose.fade_s);
  if ((pose.flags & HINDSIGHT_HAS_AIM) != 0) {
    out.mutable_aim()->set_pitch_degrees(static_cast<float>(pose.aim_pitch_degrees));
    out.mutable_aim()->set_yaw_degrees(static_cast<float>(pose.aim_yaw_degrees));
  }
  if ((pose.flags & HINDSIGHT_HAS_HIDDEN) == 0) return;
  v1::HitboxNames& hidden = *out.mutable_hidden();
  for (size_t i = 0; i < pose.hidden_count; ++i) hidden.add_hitboxes(OrEmpty(pose.hidden[i]));
}

absl::Status CheckLayer(const hindsight_layer& layer) {
  RETURN_IF_ERROR(CheckFlags(
      layer.flags, HINDSIGHT_LAYER_HOLD | HINDSIGHT_LAYER_ADDITIVE | HINDSIGHT_LAYER_HAS_RATE |
                       HINDSIGHT_LAYER_HAS_WEIGHT | HINDSIGHT_LAYER_HAS_PHASE));
  RETURN_IF_ERROR(NeedsFlag(layer.rate != 0, layer.flags, HINDSIGHT_LAYER_HAS_RATE,
                            "rate needs HINDSIGHT_LAYER_HAS_RATE"));
  RETURN_IF_ERROR(NeedsFlag(layer.weight != 0, layer.flags, HINDSIGHT_LAYER_HAS_WEIGHT,
                            "weight needs HINDSIGHT_LAYER_HAS_WEIGHT"));
  return NeedsFlag(layer.phase != 0, layer.flags, HINDSIGHT_LAYER_HAS_PHASE,
                   "phase needs HINDSIGHT_LAYER_HAS_PHASE");
}

}  // namespace

extern "C" {

int32_t hindsight_add_pose(hindsight_match* match, const hindsight_pose* pose, size_t struct_size) {
  return Guard({match, pose}, [&] {
    ASSIGN_OR_RETURN(const hindsight_pose given, ReadStruct(pose, struct_size));
    const uint32_t max_bones = given.bones != nullptr ? kMaxBoneCount : 0;
    if (given.bone_count > max_bones) {
      return absl::InvalidArgumentError("bones is null, or bone_count is absurd");
    }
    RETURN_IF_ERROR(CheckLastingParts(given));
    v1::Pose& out = *match->frame.add_poses();
    FillLastingParts(given, out);
    out.set_actor_id(given.actor_id);
    out.set_teleported(given.teleported != 0);
    if (given.has_carrier != 0) out.set_carrier_id(given.carrier_id);
    FromC(given.position, out.mutable_position());
    v1::Quat& rotation = *out.mutable_rotation();
    rotation.set_x(given.rotation.x);
    rotation.set_y(given.rotation.y);
    rotation.set_z(given.rotation.z);
    rotation.set_w(given.rotation.w);
    out.mutable_bones()->Add(given.bones, given.bones + kBoneFloats * given.bone_count);
    return absl::OkStatus();
  });
}

int32_t hindsight_add_layer(hindsight_match* match, const hindsight_layer* layer,
                            size_t struct_size) {
  return Guard({match, layer}, [&] {
    ASSIGN_OR_RETURN(const hindsight_layer given, ReadStruct(layer, struct_size));
    RETURN_IF_ERROR(CheckLayer(given));
    auto& poses = *match->frame.mutable_poses();
    if (poses.empty() || !poses.rbegin()->has_animation()) {
      return absl::FailedPreconditionError(
          "a layer must follow a pose that has HINDSIGHT_HAS_ANIMATION");
    }
    v1::Animation::Layer& out = *poses.rbegin()->mutable_animation()->add_layers();
    out.set_clip(OrEmpty(given.clip));
    out.set_blend_space(OrEmpty(given.blend_space));
    out.set_mask(OrEmpty(given.mask));
    out.set_hold((given.flags & HINDSIGHT_LAYER_HOLD) != 0);
    out.set_additive((given.flags & HINDSIGHT_LAYER_ADDITIVE) != 0);
    out.set_time_s(given.time_s);
    out.set_direction_degrees(given.direction_degrees);
    out.set_speed(given.speed);
    if ((given.flags & HINDSIGHT_LAYER_HAS_RATE) != 0) out.set_rate(given.rate);
    if ((given.flags & HINDSIGHT_LAYER_HAS_WEIGHT) != 0) out.set_weight(given.weight);
    if ((given.flags & HINDSIGHT_LAYER_HAS_PHASE) != 0) out.set_phase(given.phase);
    return absl::OkStatus();
  });
}

}  // extern "C"

}  // namespace hindsight::sdk::c
