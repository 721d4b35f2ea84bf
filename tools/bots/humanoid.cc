#include "tools/bots/humanoid.h"

#include "service/base/assert.h"
#include "service/base/portable_math.h"
#include "service/base/transform.h"

namespace hindsight {
namespace {

// In metres, as in the rig. Nothing hangs from a head, a hand or a foot, so those need no length.
constexpr double kPelvisLength = 0.14;
constexpr double kSpineLength = 0.18;
constexpr double kChestLength = 0.2;
constexpr double kNeckLength = 0.08;
constexpr double kClavicleLength = 0.2;
constexpr double kUpperArmLength = 0.29;
constexpr double kForearmLength = 0.26;
constexpr double kThighLength = 0.44;
constexpr double kCalfLength = 0.43;
constexpr double kHipHeight = 0.93;
constexpr double kHipBob = 0.03;
constexpr double kHipHalfWidth = 0.1;

// The walk cycle, in radians.
constexpr double kTorsoLean = 0.1;
constexpr double kTorsoTwist = 0.15;
constexpr double kArmSwing = 0.5;
constexpr double kThighSwing = 0.55;
constexpr double kKneeBend = 0.4;
constexpr double kKneeSwing = 0.35;

// Tips a bone's +Z forward from straight up, then turns it to the left.
Quat FromPitchYaw(double pitch_radians, double yaw_radians) {
  const SinCos pitch = SinCosOf(pitch_radians / 2);
  const SinCos yaw = SinCosOf(yaw_radians / 2);
  return Quat{0, 0, yaw.sin, yaw.cos} * Quat{0, pitch.sin, 0, pitch.cos};
}

}  // namespace

HumanoidPose AnimateHumanoid(const Gait& gait) {
  HumanoidPose pose;
  size_t written = 0;
  // Writes the next bone in the rig's order, and returns its far end.
  const auto add_bone = [&](const Vec3& start, const Quat& rotation, double length) {
    for (const double value :
         {start.x, start.y, start.z, rotation.x, rotation.y, rotation.z, rotation.w}) {
      pose[written] = static_cast<float>(value);
      ++written;
    }
    return start + Rotate(rotation, {0, 0, length});
  };
  const SinCos step = SinCosOf(gait.phase_radians);
  const Vec3 hips{0, 0, kHipHeight + kHipBob * step.cos * step.cos};
  const Quat torso = FromPitchYaw(kTorsoLean, kTorsoTwist * step.sin);
  const Vec3 spine = add_bone(hips, torso, kPelvisLength);
  const Vec3 chest = add_bone(spine, torso, kSpineLength);
  const Vec3 neck = add_bone(chest, torso, kChestLength);
  const Vec3 head = add_bone(neck, torso, kNeckLength);
  add_bone(head, FromPitchYaw(0, 0), 0);
  // Left, then right.
  for (const double side : {1.0, -1.0}) {
    const Quat arm = side < 0 ? FromPitchYaw(Radians(95), gait.arm_yaw_radians)
                              : FromPitchYaw(Radians(165) + kArmSwing * step.sin, 0);
    const Vec3 shoulder =
        add_bone(neck, FromPitchYaw(Radians(100), side * Radians(90)), kClavicleLength);
    const Vec3 elbow = add_bone(shoulder, arm, kUpperArmLength);
    const Vec3 wrist = add_bone(elbow, arm, kForearmLength);
    add_bone(wrist, arm, 0);
  }
  for (const double side : {1.0, -1.0}) {
    const double thigh_pitch = Radians(175) - kThighSwing * side * step.sin;
    const double calf_pitch = thigh_pitch + kKneeBend + kKneeSwing * side * step.cos;
    const Vec3 hip = hips + Vec3{0, kHipHalfWidth * side, 0};
    const Vec3 knee = add_bone(hip, FromPitchYaw(thigh_pitch, 0), kThighLength);
    const Vec3 ankle = add_bone(knee, FromPitchYaw(calf_pitch, 0), kCalfLength);
    add_bone(ankle, FromPitchYaw(Radians(90), 0), 0);
  }
  HINDSIGHT_ASSERT(written == pose.size());
  return pose;
}

}  // namespace hindsight
