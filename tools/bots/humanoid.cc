#include "tools/bots/humanoid.h"

#include "service/base/portable_math.h"
#include "service/base/transform.h"

namespace hindsight {
namespace {

// Tips a bone's +Z forward from straight up, then turns it to the left.
Quat Pointing(double pitch_radians, double yaw_radians) {
  const SinCos pitch = SinCosOf(pitch_radians / 2);
  const SinCos yaw = SinCosOf(yaw_radians / 2);
  return Quat{0, 0, yaw.sin, yaw.cos} * Quat{0, pitch.sin, 0, pitch.cos};
}

}  // namespace

HumanoidPose AnimateHumanoid(const Gait& gait) {
  HumanoidPose pose;
  float* out = pose.data();
  // Writes the next bone, and returns its far end.
  const auto bone = [&](const Vec3& start, const Quat& q, double length) {
    for (const double value : {start.x, start.y, start.z, q.x, q.y, q.z, q.w})
      *out++ = static_cast<float>(value);
    return start + Rotate(q, {0, 0, length});
  };
  const SinCos step = SinCosOf(gait.phase_radians);
  const Vec3 hips{0, 0, 0.93 + 0.03 * step.cos * step.cos};
  const Quat torso = Pointing(0.1, 0.15 * step.sin);
  const Vec3 shoulders = bone(bone(bone(hips, torso, 0.14), torso, 0.18), torso, 0.2);
  bone(bone(shoulders, torso, 0.08), Pointing(0, 0), 0);
  for (const double side : {1.0, -1.0}) {
    const Quat arm = side < 0 ? Pointing(Radians(95), gait.arm_yaw_radians)
                              : Pointing(Radians(165) + 0.5 * step.sin, 0);
    const Vec3 shoulder = bone(shoulders, Pointing(Radians(100), side * Radians(90)), 0.2);
    bone(bone(bone(shoulder, arm, 0.29), arm, 0.26), arm, 0);
  }
  for (const double side : {1.0, -1.0}) {
    const double thigh = Radians(175) - 0.55 * side * step.sin;
    const Vec3 knee = bone(hips + Vec3{0, 0.1 * side, 0}, Pointing(thigh, 0), 0.44);
    bone(bone(knee, Pointing(thigh + 0.4 + 0.35 * side * step.cos, 0), 0.43),
         Pointing(Radians(90), 0), 0);
  }
  return pose;
}

}  // namespace hindsight
