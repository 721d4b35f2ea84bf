#include "service/engine/rewind/motion.h"

#include <algorithm>

#include "service/base/assert.h"
#include "service/base/time.h"
#include "service/engine/rewind/internal/sample.h"

namespace hindsight {

Motion::Motion(const Body& body, const Sample& from, const Sample& to, int64_t begin_us,
               int64_t end_us)
    : body_(&body), from_(&from), to_(&to), begin_us_(begin_us), end_us_(end_us) {
  HINDSIGHT_ASSERT(begin_us < end_us);
}

double Motion::PerSecond() const { return kUsPerSecond / static_cast<double>(end_us_ - begin_us_); }

Vec3 Motion::RootVelocity() const {
  return (to_->root.position - from_->root.position) * PerSecond();
}

Vec3 Motion::PointVelocity(int32_t bone, const Vec3& point, int64_t time_us) const {
  const Vec3 local = At(time_us).BoneInWorld(bone).ToLocal(point);
  const Vec3 start = AtBlend(0).BoneInWorld(bone).ToParent(local);
  const Vec3 end = AtBlend(1).BoneInWorld(bone).ToParent(local);
  return (end - start) * PerSecond();
}

double Motion::PeakSpeed(int32_t bone, double lever) const {
  return PeakSpeedGiven(Distance(from_->root.position, to_->root.position), bone, lever);
}

double Motion::PeakSpeedAboutRoot(int32_t bone, double lever) const {
  return PeakSpeedGiven(/*root_travel=*/0, bone, lever);
}

// The root's travel, what its rotation swings the point through, and the same two for the bone.
double Motion::PeakSpeedGiven(double root_travel, int32_t bone, double lever) const {
  const Transform from = from_->BoneInRoot(bone);
  const Transform to = to_->BoneInRoot(bone);
  const double root_lever = std::max(Length(from.position), Length(to.position)) + lever;
  return root_travel + PeakAngularSpeed(from_->root.rotation, to_->root.rotation) * root_lever +
         Distance(from.position, to.position) +
         PeakAngularSpeed(from.rotation, to.rotation) * lever;
}

double Motion::PeakRotation(int32_t bone) const {
  return PeakAngularSpeed(from_->root.rotation, to_->root.rotation) +
         PeakAngularSpeed(from_->BoneInRoot(bone).rotation, to_->BoneInRoot(bone).rotation);
}

}  // namespace hindsight
