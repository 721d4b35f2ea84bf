#include "hindsight/packed_poses.h"

#include <algorithm>
#include <protozero/buffer_string.hpp>
#include <protozero/varint.hpp>

#include "absl/container/flat_hash_set.h"
#include "client_sdk/src/core/default_float_mode.h"
#include "client_sdk/src/core/packed_bones.h"
#include "service/engine/rules/wire.h"
#include "service/formats/packed_pose.h"

namespace hindsight::sdk {
namespace {

using packed::Bits;

// Each of `steps` must fit in `width` bits with its sign.
Bits PackSteps(const Vec3& steps, int width) {
  const double bias = packed::Bias(width) + 0.5;
  const auto field = [&](double value) { return Bits{static_cast<uint32_t>(value + bias)}; };
  return field(steps.x) | field(steps.y) << width | field(steps.z) << (2 * width);
}

// "Smallest three", as in PackBones, but in doubles: a root's rotation may not fit in floats.
Bits PackRootRotation(const Quat& given) {
  constexpr int kWidth = packed::kRootRotationBits;
  const Quat q = Normalized(given);
  const double components[] = {q.x, q.y, q.z, q.w};
  int largest = 0;
  for (int i = 1; i < 4; ++i) {
    if (std::abs(components[i]) > std::abs(components[largest])) largest = i;
  }
  const Vec3 rest{components[largest < 1 ? 1 : 0], components[largest < 2 ? 2 : 1],
                  components[largest < 3 ? 3 : 2]};
  const double scale =
      std::copysign(packed::Bias(kWidth) * std::numbers::sqrt2, components[largest]);
  return PackSteps(rest * scale, kWidth) | Bits{static_cast<unsigned>(largest)} << (3 * kWidth);
}

// The first wherever it will do, since every release reads it.
uint8_t FormatFor(const v1::Frame& frame) {
  const auto needs_flags = [](const v1::Pose& pose) {
    return pose.has_carrier_id() || pose.has_aim();
  };
  return std::ranges::any_of(frame.poses(), needs_flags) ? packed::kFormatWithFlags
                                                         : packed::kFirstFormat;
}

// What seldom changes has no packed form, and a bad aim is left for the server to report.
bool HasPackedForm(const v1::Pose& pose) {
  constexpr float kMaxAimDegrees = 180;
  return !pose.has_animation() && !pose.has_scale() && !pose.has_hidden() &&
         std::abs(pose.aim().pitch_degrees()) <= kMaxAimDegrees &&
         std::abs(pose.aim().yaw_degrees()) <= kMaxAimDegrees;
}

void AppendPoseHeader(const v1::Pose& pose, size_t bone_count, uint8_t format, std::string& out) {
  const uint32_t flags = (pose.teleported() ? packed::kTeleported : 0) |
                         (pose.has_carrier_id() ? packed::kHasCarrier : 0) |
                         (pose.has_aim() ? packed::kHasAim : 0);
  protozero::add_varint_to_buffer(&out, pose.actor_id());
  if (format == packed::kFirstFormat) {
    protozero::add_varint_to_buffer(&out, bone_count << 1 | flags);
    return;
  }
  protozero::add_varint_to_buffer(&out, bone_count);
  protozero::add_varint_to_buffer(&out, flags);
  if (pose.has_carrier_id()) protozero::add_varint_to_buffer(&out, pose.carrier_id());
  if (!pose.has_aim()) return;
  const auto in_steps = [](float degrees) {
    return static_cast<int16_t>(std::lround(degrees * packed::kAimStepsPerDegree));
  };
  const packed::Aim aim = {in_steps(pose.aim().pitch_degrees()),
                           in_steps(pose.aim().yaw_degrees())};
  out.append(reinterpret_cast<const char*>(aim.data()), sizeof aim);
}

// False, perhaps with some bytes added, if it does not fit.
bool AppendPose(const v1::Pose& pose, uint8_t format, const Vec3& origin, float step,
                std::string& out) {
  const Vec3 root = (FromWire(pose.position()) - origin) * (packed::kRootStepsPerBoneStep / step);
  const Quat rotation = FromWire(pose.rotation());
  if (!HasPackedForm(pose) || !InRange(root) ||
      MaxAbs(root) > packed::Bias(packed::kRootPositionBits) || !IsFinite(rotation) ||
      pose.bones_size() % packed::kFloatsPerBone != 0) {
    return false;
  }
  const size_t count = pose.bones_size() / packed::kFloatsPerBone;
  AppendPoseHeader(pose, count, format, out);
  const size_t start = out.size();
  out.resize(start + packed::kRootBytes + count * packed::kBoneBytes);
  const Bits bits = PackSteps(root, packed::kRootPositionBits) |
                    PackRootRotation(rotation) << (3 * packed::kRootPositionBits);
  std::memcpy(&out[start], &bits, packed::kRootBytes);
  return PackBones({pose.bones().data(), static_cast<size_t>(pose.bones_size())}, step,
                   &out[start + packed::kRootBytes]);
}

}  // namespace

void PackPoses(const v1::Frame& frame, double units_per_meter, v1::Frame& packed) {
  // A whole copy, so that no field of a frame can be forgotten.
  if (&packed != &frame) packed = frame;
  if (!IsPackableUnit(units_per_meter) || packed.poses().empty() ||
      !packed.packed_poses().empty()) {
    return;
  }

  const DefaultFloatMode mode;
  const auto step = static_cast<float>(units_per_meter / packed::kBoneStepsPerMeter);
  Vec3 origin = FromWire(packed.poses(0).position());
  if (!InRange(origin)) origin = {};
  std::string& out = *packed.mutable_packed_poses();
  const uint8_t format = FormatFor(packed);
  out += static_cast<char>(format);
  out.append(reinterpret_cast<const char*>(&step), sizeof step);
  out.append(reinterpret_cast<const char*>(&origin), sizeof origin);

  auto& poses = *packed.mutable_poses();
  int kept = 0;
  absl::flat_hash_set<uint32_t> left_as_floats;
  for (int i = 0; i < poses.size(); ++i) {
    // Packed poses apply first, so an actor's later pose must not overtake one left as floats.
    if (!left_as_floats.contains(poses[i].actor_id())) {
      const size_t size_before = out.size();
      const bool fits = AppendPose(poses[i], format, origin, step, out);
      if (fits) continue;
      out.resize(size_before);
    }
    left_as_floats.insert(poses[i].actor_id());
    poses.SwapElements(kept, i);
    ++kept;
  }
  // Unlike an erase, this keeps the messages for the next frame's copy.
  while (poses.size() > kept) poses.RemoveLast();
}

}  // namespace hindsight::sdk
