#include "service/engine/rewind/posed_body.h"

#include <algorithm>

#include "service/base/assert.h"
#include "service/engine/rewind/internal/sample.h"

namespace hindsight {

PosedBody::PosedBody(const Body& body, const Sample& from, const Sample& to, double blend)
    : body_(&body),
      from_(&from),
      to_(&to),
      blend_(blend),
      root_(Blend(from.root, to.root, blend)) {}

double PosedBody::reach() const {
  // The bounds are floats.
  constexpr double kRoundingAllowance = 1.0001;
  const float farthest_bone =
      std::max(from_->bounds.FarthestCorner(), to_->bounds.FarthestCorner());
  return (farthest_bone + body_->hitbox_reach()) * kRoundingAllowance;
}

AxisAlignedBox PosedBody::BoxInWorld() const {
  const auto corner = [](Quad v) { return Vec3{v[0], v[1], v[2]}; };
  const Vec3 low = Min(corner(from_->bounds.low), corner(to_->bounds.low));
  const Vec3 high = Max(corner(from_->bounds.high), corner(to_->bounds.high));
  Vec3 half_extents = Splat(body_->hitbox_reach());
  for (int axis = 0; axis < 3; ++axis) {
    const Vec3 half_edge = AlongAxis(axis, (high - low)[axis] / 2);
    half_extents = half_extents + Abs(Rotate(root_.rotation, half_edge));
  }
  return {root_.ToParent((high + low) / 2), half_extents};
}

PosedBody PosedBody::MovedBy(const Transform& shift) const {
  PosedBody moved = *this;
  moved.root_ = shift * root_;
  return moved;
}

Transform PosedBody::BoneInWorld(int32_t bone) const {
  HINDSIGHT_ASSERT(bone >= kRootBone && bone < body_->bone_count());
  if (bone == kRootBone) return root_;
  if (blend_ == 0) return root_ * from_->BoneInRoot(bone);
  return root_ * Blend(from_->BoneInRoot(bone), to_->BoneInRoot(bone), blend_);
}

PosedHitbox PosedBody::HitboxAt(uint32_t index) const {
  HINDSIGHT_ASSERT(index < hitbox_count());
  const Hitbox& hitbox = body_->hitboxes()[index];
  const Transform bone = BoneInWorld(hitbox.bone);
  return {index, hitbox.priority, bone, ToParent(bone, hitbox.shape)};
}

std::optional<NearestHitbox> PosedBody::NearestTo(const Vec3& point) const {
  std::optional<NearestHitbox> best;
  ForEachHitbox([&](const PosedHitbox& hitbox) {
    const Vec3 nearest = NearestPoint(hitbox.shape, point);
    const double distance = Distance(nearest, point);
    if (!best || distance < best->distance) best = NearestHitbox{hitbox.index, nearest, distance};
  });
  return best;
}

Vec3 PosedBody::Center() const {
  Vec3 moment;
  double total = 0;
  ForEachHitbox([&](const PosedHitbox& hitbox) {
    const double volume = VolumeOf(hitbox.shape);
    moment = moment + (CenterOf(hitbox.shape) - root_.position) * volume;
    total += volume;
  });
  return total > 0 ? root_.position + moment / total : root_.position;
}

}  // namespace hindsight
