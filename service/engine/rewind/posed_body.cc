#include "service/engine/rewind/posed_body.h"

#include <algorithm>

#include "service/base/assert.h"
#include "service/engine/rewind/hitbox_cull.h"
#include "service/engine/rewind/internal/animated_ray.h"
#include "service/engine/rewind/internal/pose_cache.h"
#include "service/engine/rewind/internal/sample.h"

namespace hindsight {

namespace {

// Animating this many joints of one clip costs about as much as placing a hitbox.
constexpr size_t kJointsPerHitbox = 8;
constexpr size_t kEffortPerBody = 32;

Vec3 CornerOf(Quad v) { return {v[0], v[1], v[2]}; }

}  // namespace

// Places several hitboxes of one pose, and looks its animation up only once.
class PosedBody::Placer {
 public:
  explicit Placer(const PosedBody& pose) : pose_(pose) {}

  PosedHitbox HitboxAt(uint32_t index) {
    const int32_t bone = pose_.body_->hitboxes()[index].bone;
    if (!pose_.is_animated() || bone == kRootBone) return pose_.HitboxAt(index);
    // The caller may have posed other bodies meanwhile.
    if (poser_ == nullptr || poser_->poses_begun() != poses_begun_) {
      poser_ = &pose_.Animate();
      poses_begun_ = poser_->poses_begun();
    }
    const Transform in_root = poser_->TransformOf(pose_.body_->animator()->JointOf(bone));
    return pose_.OnBone(index, pose_.InWorld(in_root));
  }

 private:
  const PosedBody& pose_;
  Poser* poser_ = nullptr;
  uint64_t poses_begun_ = 0;
};

PosedBody::PosedBody(const Body& body, const Sample& from, const Sample& to, double blend,
                     const KeptAppearance* appearance, int64_t time_us)
    : body_(&body),
      from_(&from),
      to_(&to),
      appearance_(appearance),
      time_us_(time_us),
      blend_(blend),
      scale_(from.scale() + (to.scale() - from.scale()) * blend),
      root_(Blend(from.root, to.root, blend)) {
  HINDSIGHT_ASSERT(is_animated() == from.is_animated());
}

bool PosedBody::is_animated() const { return appearance_ != nullptr && appearance_->is_animated; }

bool PosedBody::IsHidden(uint32_t hitbox) const { return appearance_->Hides(hitbox); }

size_t PosedBody::effort() const {
  if (!is_animated()) return hitbox_count();
  // The one more is for the hierarchy, and for a move.
  const size_t passes = appearance_->playback.layers.size() + 1;
  return hitbox_count() + body_->animator()->used_joint_count() * passes / kJointsPerHitbox;
}

size_t PosedBody::extra_bodies() const {
  const bool is_plain = appearance_ == nullptr && to_->appearance == nullptr;
  return is_plain ? 0 : effort() / kEffortPerBody;
}

Extent PosedBody::ExtentInRoot() const {
  if (is_animated()) return appearance_->extent;
  return {from_->bounds.With(to_->bounds), static_cast<float>(body_->hitbox_reach())};
}

double PosedBody::LargestScale() const { return std::max(from_->scale(), to_->scale()); }

double PosedBody::reach() const {
  // The bounds are floats.
  constexpr double kRoundingAllowance = 1.0001;
  const double unscaled =
      is_animated()
          ? double{appearance_->extent.bounds.FarthestCorner()} + appearance_->extent.reach
          : std::max(from_->bounds.FarthestCorner(), to_->bounds.FarthestCorner()) +
                body_->hitbox_reach();
  return unscaled * kRoundingAllowance * LargestScale();
}

AxisAlignedBox PosedBody::BoxInWorld() const {
  const Extent extent = ExtentInRoot();
  const Vec3 low = CornerOf(extent.bounds.low) * scale_;
  const Vec3 high = CornerOf(extent.bounds.high) * scale_;
  Vec3 half_extents = Splat((is_animated() ? extent.reach : body_->hitbox_reach()) * scale_);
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

Poser& PosedBody::Animate() const {
  const auto blend = static_cast<float>(blend_);
  const AimAngles& from = from_->aim;
  const AimAngles& to = to_->aim;
  const AimAngles aim{from.pitch + (to.pitch - from.pitch) * blend,
                      from.yaw + (to.yaw - from.yaw) * blend};
  return appearance_->cache->PoserFor(*body_->animator(), *appearance_, time_us_, aim);
}

Transform PosedBody::BoneInRoot(int32_t bone) const {
  HINDSIGHT_ASSERT(bone >= kRootBone && bone < body_->bone_count());
  if (bone == kRootBone) return {};
  if (is_animated()) return Animate().TransformOf(body_->animator()->JointOf(bone));
  // Bones hold until an animation takes their place.
  if (blend_ == 0 || to_->is_animated()) return from_->BoneInRoot(bone);
  return Blend(from_->BoneInRoot(bone), to_->BoneInRoot(bone), blend_);
}

Transform PosedBody::InWorld(const Transform& in_root) const {
  return root_ * Transform{in_root.position * scale_, in_root.rotation};
}

Transform PosedBody::BoneInWorld(int32_t bone) const {
  return bone == kRootBone ? root_ : InWorld(BoneInRoot(bone));
}

PosedHitbox PosedBody::OnBone(uint32_t index, const Transform& bone) const {
  const Hitbox& hitbox = body_->hitboxes()[index];
  return {
      index, hitbox.priority, bone,
      scale_ == 1 ? ToParent(bone, hitbox.shape) : ToParent(bone, Scaled(hitbox.shape, scale_))};
}

PosedHitbox PosedBody::HitboxAt(uint32_t index) const {
  HINDSIGHT_ASSERT(index < hitbox_count());
  return OnBone(index, BoneInWorld(body_->hitboxes()[index].bone));
}

bool PosedBody::AnyHitbox(absl::FunctionRef<bool(const PosedHitbox&)> test) const {
  Placer placer(*this);
  for (uint32_t index = 0; index < hitbox_count(); ++index) {
    if (!Hides(index) && test(placer.HitboxAt(index))) return true;
  }
  return false;
}

void PosedBody::ForEachHitbox(HitboxVisitor visit) const {
  Placer placer(*this);
  for (uint32_t index = 0; index < hitbox_count(); ++index) {
    if (!Hides(index)) visit(placer.HitboxAt(index));
  }
}

void PosedBody::ForEachHitboxNear(const Capsule& capsule, HitboxVisitor visit) const {
  const HitboxFloats gaps = HitboxCull(*this).GapsTo(*this, capsule.a, capsule.b);
  Placer placer(*this);
  for (uint32_t index = 0; index < hitbox_count(); ++index) {
    if (gaps[index] <= capsule.radius) visit(placer.HitboxAt(index));
  }
}

void PosedBody::Raycast(const Ray& ray, double range, Slot slot, HitboxHits& hits) const {
  if (is_animated()) return RaycastAnimated(ray, range, slot, hits);
  ForEachHitbox([&](const PosedHitbox& hitbox) {
    const std::optional<RayHit> hit = Cast(ray, 0, hitbox.shape);
    if (!hit || hit->distance > range) return;
    hits.push_back({slot, hitbox.index, hit->distance, hit->normal});
  });
}

void PosedBody::RaycastAnimated(const Ray& ray, double range, Slot slot, HitboxHits& hits) const {
  Ray in_root = root_.ToLocal(ray);
  in_root.origin = in_root.origin / scale_;
  const Extent& extent = appearance_->extent;
  const Vec3 center = CornerOf(extent.bounds.high + extent.bounds.low) / 2;
  const double radius = extent.reach + Length(CornerOf(extent.bounds.Size())) / 2;
  const Vec3 nearest = NearestOnSegment(in_root.origin, in_root.At(range / scale_), center);
  if (LengthSquared(nearest - center) > radius * radius) return;

  Poser& poser = Animate();
  const LineInRoot line{ToQuad(Across(in_root.origin, in_root.direction)),
                        ToQuad(in_root.direction), appearance_->stretch};
  for (const uint32_t index : HitboxesNear(*body_, line, poser)) {
    if (Hides(index)) continue;
    const Hitbox& hitbox = body_->hitboxes()[index];
    const Transform bone = hitbox.bone == kRootBone
                               ? Transform{}
                               : poser.TransformOf(body_->animator()->JointOf(hitbox.bone));
    const std::optional<RayHit> hit = Cast(bone.ToLocal(in_root), 0, hitbox.shape);
    if (!hit || hit->distance * scale_ > range) continue;
    hits.push_back(
        {slot, index, hit->distance * scale_, Rotate(root_.rotation * bone.rotation, hit->normal)});
  }
}

double PosedBody::LeastDistanceTo(const Vec3& point) const {
  // An animation is posed in floats.
  constexpr double kRoundingAllowance = 1e-3;
  const Extent extent = ExtentInRoot();
  const Vec3 in_root = root_.ToLocal(point) / scale_;
  const Vec3 in_bounds =
      Max(CornerOf(extent.bounds.low), Min(CornerOf(extent.bounds.high), in_root));
  const double distance = Distance(in_root, in_bounds) * (1 - kRoundingAllowance) - extent.reach;
  return distance * scale_ - kRoundingAllowance * reach();
}

std::optional<NearestHitbox> PosedBody::NearestTo(const Vec3& point, double radius) const {
  if (hitbox_count() == 0) return std::nullopt;
  const HitboxFloats gaps = HitboxCull(*this).GapsTo(*this, point);
  Placer placer(*this);
  std::optional<NearestHitbox> best;
  const auto try_hitbox = [&](uint32_t index) {
    if (gaps[index] > radius || Hides(index)) return;
    const Vec3 nearest = NearestPoint(placer.HitboxAt(index).shape, point);
    const double distance = Distance(nearest, point);
    if (distance > radius || (best && distance == radius && index > best->hitbox)) return;
    best = NearestHitbox{index, nearest, distance};
    radius = distance;
  };
  // The likeliest goes first, and then rules out nearly all the others.
  const uint32_t likeliest = gaps.IndexOfLeast();
  try_hitbox(likeliest);
  for (uint32_t index = 0; index < hitbox_count(); ++index) {
    if (index != likeliest) try_hitbox(index);
  }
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
