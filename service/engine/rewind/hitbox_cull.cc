#include "service/engine/rewind/hitbox_cull.h"

#include "service/engine/animation/poser.h"
#include "service/engine/rewind/internal/cull_kernels.h"
#include "service/engine/rewind/internal/sample.h"

namespace hindsight {
namespace {

// For lengths whose squares are too small for a float.
constexpr float kLeastCullMargin = 1e-18F;
constexpr BoneFloats kRootFloats = {0, 0, 0, 0, 0, 0, 1};

BoneRow RowOf(const float* bone) { return {bone, bone + 3}; }

}  // namespace

uint32_t HitboxFloats::IndexOfLeast() const {
  return static_cast<uint32_t>(std::min_element(values(), values() + count_) - values());
}

uint32_t HitboxFloats::IndexOfGreatest() const {
  return static_cast<uint32_t>(std::max_element(values(), values() + count_) - values());
}

HitboxCull::HitboxCull(const PosedBody& pose)
    : body_(*pose.body_),
      from_(*pose.from_),
      to_(*pose.to_),
      reach_(static_cast<float>(pose.reach() / pose.LargestScale())),
      bones_(body_.layout().capsule_lanes.size()) {
  Poser* const poser = pose.is_animated() ? &pose.Animate() : nullptr;
  // Bones hold until an animation takes their place.
  const Sample& last = to_.is_animated() ? from_ : to_;
  const std::vector<Hitbox>& hitboxes = body_.hitboxes();
  for (size_t group = 0; group < bones_.size(); ++group) {
    std::array<BoneRow, kLanes> from;
    std::array<BoneRow, kLanes> to;
    std::array<std::array<BoneFloats, 2>, kLanes> unpacked;
    for (size_t lane = 0; lane < kLanes; ++lane) {
      const size_t index = group * kLanes + lane;
      const int32_t bone = index < hitboxes.size() ? hitboxes[index].bone : kRootBone;
      if (bone == kRootBone) {
        from[lane] = RowOf(kRootFloats.data());
        to[lane] = from[lane];
      } else if (poser != nullptr) {
        const Poser::Placement& placement = poser->PlacementOf(body_.animator()->JointOf(bone));
        from[lane] = {&placement.position, &placement.rotation};
        to[lane] = from[lane];
      } else {
        from[lane] = RowOf(from_.Bone(bone, unpacked[lane][0]));
        to[lane] = RowOf(last.Bone(bone, unpacked[lane][1]));
      }
    }
    ReadBoneLanes(from.data(), to.data(), bones_[group]);
  }
}

HitboxFloats HitboxCull::GapsTo(const PosedBody& pose, const Vec3& a, const Vec3& b) const {
  HINDSIGHT_ASSERT(pose.from_ == &from_ && pose.to_ == &to_);
  const double per_scale = 1 / pose.scale();
  const Vec3 start = pose.root().ToLocal(a) * per_scale;
  const double length = Distance(a, b);
  const Vec3 span = Rotate(Inverse(pose.root().rotation), b - a);
  const auto size = static_cast<float>(MaxAbs(start) + length * per_scale);
  const GapQuery query{.start = ToQuad(start),
                       .direction = length > 0 ? ToQuad(span * (1 / length)) : Quad{},
                       .length = static_cast<float>(length * per_scale),
                       .blend = static_cast<float>(pose.blend_),
                       .scale = static_cast<float>(pose.scale()),
                       .margin = kCullMargin * (reach_ + size) + kLeastCullMargin};
  HitboxFloats gaps(pose.hitbox_count());
  FindGaps(bones_, body_.layout().capsule_lanes.data(), query, gaps.values());
  std::fill(gaps.values() + gaps.count_, gaps.values() + bones_.size() * kLanes, HUGE_VALF);
  if (pose.appearance_ == nullptr) return gaps;
  for (const uint32_t hitbox : pose.appearance_->hidden) gaps.values()[hitbox] = HUGE_VALF;
  return gaps;
}

HitboxFloats HitboxCull::PeakSpeeds() const {
  // What rounding a rotation or a position to floats can cost, as a share of the reach.
  constexpr double kRounding = 1e-5;
  const double scale = std::max(from_.scale(), to_.scale());
  const double of_root = Distance(from_.root.position, to_.root.position) +
                         reach_ * scale * kRounding + kLeastCullMargin;
  const double per_root_lever = PeakAngularSpeed(from_.root.rotation, to_.root.rotation) * scale +
                                std::abs(to_.scale() - from_.scale());
  const SpeedQuery query{.of_root = static_cast<float>(of_root),
                         .per_root_lever = static_cast<float>(per_root_lever),
                         .lever = static_cast<float>(body_.hitbox_reach()),
                         .scale = static_cast<float>(scale)};
  HitboxFloats speeds(body_.hitboxes().size());
  FindPeakSpeeds(bones_, query, speeds.values());
  return speeds;
}

bool HitboxCull::AreAllClear(const HitboxFloats& gaps, double radius, const HitboxFloats& speeds,
                             double blend) {
  const float grown = static_cast<float>(radius) * (1 + kCullMargin);
  QuadBits may_touch = {};
  for (size_t i = 0; i < gaps.quads_.size(); ++i) {
    may_touch |= !(gaps.quads_[i] > grown + speeds.quads_[i] * static_cast<float>(blend));
  }
  return !AnyOfFour(may_touch);
}

}  // namespace hindsight
