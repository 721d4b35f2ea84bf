// Each hitbox stands in a capsule, from s along v, in the root's space and with the query's start
// as the origin. Its spine is nearest to the origin at s + t v, for t = clamp(-s.v / v.v, 0, 1).
//
// For a segment along the unit vector d, the same is first done with the parts of s and v that lie
// across d. That point's nearest on the segment is then the origin for a second go.
#include "service/engine/rewind/hitbox_cull.h"

#include <cfloat>
#include <limits>

#include "service/engine/animation/poser.h"
#include "service/engine/rewind/internal/hitbox_layout.h"
#include "service/engine/rewind/internal/sample.h"

namespace hindsight {
namespace {

// As a share of the lengths involved. Lines that are nearly parallel lose half of a float's digits.
constexpr float kCullMargin = 1e-3F;
// For lengths whose squares are too small for a float.
constexpr float kLeastCullMargin = 1e-18F;
constexpr float kEndless = std::numeric_limits<float>::infinity();
constexpr float kUntrusted = std::numeric_limits<float>::quiet_NaN();
constexpr BoneFloats kRootFloats = {0, 0, 0, 0, 0, 0, 1};

GroupVector Minus(const GroupVector& a, const GroupVector& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}
GroupVector PlusScaled(const GroupVector& a, const GroupVector& b, Quad s) {
  return {a[0] + b[0] * s, a[1] + b[1] * s, a[2] + b[2] * s};
}
Quad Dots(const GroupVector& a, const GroupVector& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}
GroupVector Crosses(const GroupVector& a, const GroupVector& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}
GroupVector InEachLane(const Vec3& v) {
  const Quad narrow = ToQuad(v);
  return {AllFour(narrow[0]), AllFour(narrow[1]), AllFour(narrow[2])};
}
Quad Larger(Quad a, Quad b) { return a > b ? a : b; }
Quad Clamped(Quad v, float most) {
  const Quad raised = Larger(v, Quad{});
  return raised < most ? raised : AllFour(most);
}

// `scale` is 2 / |q|^2, which spares normalising q.
GroupVector Rotated(const GroupRotation& q, Quad scale, const GroupVector& v) {
  const GroupVector axis = {q[0], q[1], q[2]};
  const GroupVector once = Crosses(axis, v);
  return PlusScaled(v, PlusScaled(Crosses(axis, once), once, q[3]), scale);
}

Quad ShareToNearest(const GroupVector& start, const GroupVector& span) {
  return Clamped(-Dots(start, span) / (Dots(span, span) + FLT_MIN), 1);
}

Quad SquaredDistancesToOrigin(const GroupVector& start, const GroupVector& span) {
  const GroupVector nearest = PlusScaled(start, span, ShareToNearest(start, span));
  return Dots(nearest, nearest);
}

Quad SquaredDistancesToSegment(const GroupVector& start, const GroupVector& span,
                               const GroupVector& direction, float length) {
  const Quad start_along = Dots(start, direction);
  const Quad span_along = Dots(span, direction);
  const Quad share = ShareToNearest(PlusScaled(start, direction, -start_along),
                                    PlusScaled(span, direction, -span_along));
  const Quad along = Clamped(start_along + span_along * share, length);
  return SquaredDistancesToOrigin(PlusScaled(start, direction, -along), span);
}

Quad LoadQuad(const float* floats) {
  Quad quad;
  std::memcpy(&quad, floats, sizeof quad);
  return quad;
}

Poser::Placement PlacementIn(const Sample& sample, int32_t bone) {
  BoneFloats unpacked;
  const float* const floats = bone == kRootBone ? kRootFloats.data() : sample.Bone(bone, unpacked);
  return {LoadQuad(floats), LoadQuad(floats + 3)};
}

template <typename Bones, typename PlacementOf>
Bones ReadBones(const HitboxQuad& hitboxes, PlacementOf placement_of) {
  const auto& [first, second, third, fourth] = hitboxes.bones;
  const Poser::Placement a = placement_of(first);
  const Poser::Placement b = placement_of(second);
  const Poser::Placement c = placement_of(third);
  const Poser::Placement d = placement_of(fourth);
  const auto [x, y, z, unused] = TransposedQuads({a.position, b.position, c.position, d.position});
  const GroupRotation q = TransposedQuads({a.rotation, b.rotation, c.rotation, d.rotation});
  const Quad norm = GroupDot(q, q);
  const Quad factor = (norm > 1e-10F) & (norm < 1e10F) ? 1 / SquareRoots(norm) : AllFour(kUntrusted);
  return {{x, y, z}, {q[0] * factor, q[1] * factor, q[2] * factor, q[3] * factor}};
}

// Floats cannot tell which way round is shorter at 180 degrees.
GroupRotation ByShorterArc(const GroupRotation& from, const GroupRotation& to) {
  const Quad agreement = GroupDot(from, to);
  const Quad sign = agreement < 0 ? AllFour(-1) : AllFour(1);
  const Quad factor = Magnitudes(agreement) > kCullMargin ? sign : AllFour(kUntrusted);
  return {to[0] * factor, to[1] * factor, to[2] * factor, to[3] * factor};
}

// As PeakAngularSpeed, in the form that keeps its digits for a small angle.
Quad PeakAngularSpeeds(const GroupRotation& a, const GroupRotation& b) {
  const GroupRotation gap = {a[0] - b[0], a[1] - b[1], a[2] - b[2], a[3] - b[3]};
  const Quad gap_squared = GroupDot(gap, gap);
  return 4 * SquareRoots(gap_squared / (4 - gap_squared));
}

}  // namespace

uint32_t HitboxFloats::IndexOfLeast() const {
  const auto* const first = reinterpret_cast<const float*>(quads_.data());
  return static_cast<uint32_t>(std::min_element(first, first + count_) - first);
}

uint32_t HitboxFloats::IndexOfGreatest() const {
  const auto* const first = reinterpret_cast<const float*>(quads_.data());
  return static_cast<uint32_t>(std::max_element(first, first + count_) - first);
}

[[gnu::flatten]] HitboxCull::HitboxCull(const PosedBody& pose)
    : body_(*pose.body_),
      from_(*pose.from_),
      to_(*pose.to_),
      reach_(static_cast<float>(pose.reach() / pose.LargestScale())) {
  const std::vector<HitboxQuad>& quads = body_.layout().quads;
  bones_.reserve(quads.size());
  if (pose.is_animated()) {
    Poser& poser = pose.Animate();
    const auto placement_of = [&](int32_t bone) {
      return bone == kRootBone ? PlacementIn(from_, bone)
                               : poser.PlacementOf(body_.animator()->JointOf(bone));
    };
    for (const HitboxQuad& hitboxes : quads) {
      const auto bones = ReadBones<Bones>(hitboxes, placement_of);
      bones_.push_back({bones, bones});
    }
    return;
  }
  // Bones hold until an animation takes their place.
  const Sample& last = to_.is_animated() ? from_ : to_;
  for (const HitboxQuad& hitboxes : quads) {
    const auto from =
        ReadBones<Bones>(hitboxes, [&](int32_t bone) { return PlacementIn(from_, bone); });
    const auto to =
        ReadBones<Bones>(hitboxes, [&](int32_t bone) { return PlacementIn(last, bone); });
    bones_.push_back({from, {to.position, ByShorterArc(from.rotation, to.rotation)}});
  }
}

template <typename Measure>
HitboxFloats HitboxCull::Gaps(const PosedBody& pose, const Vec3& origin, double length,
                              Measure squared_distances) const {
  HINDSIGHT_ASSERT(pose.from_ == &from_ && pose.to_ == &to_);
  const auto blend = static_cast<float>(pose.blend_);
  const auto scale = static_cast<float>(pose.scale());
  const GroupVector origins = InEachLane(origin);
  const float margin =
      kCullMargin * (reach_ + static_cast<float>(MaxAbs(origin) + length)) + kLeastCullMargin;
  HitboxFloats gaps(pose.hitbox_count());
  Quad* gap = gaps.quads_.data();
  const HitboxQuad* hitboxes = body_.layout().quads.data();
  for (const auto& [from, to] : bones_) {
    const auto mixed = [&, &a = from.rotation, &b = to.rotation](int part) {
      return a[part] + (b[part] - a[part]) * blend;
    };
    const GroupRotation rotation = {mixed(0), mixed(1), mixed(2), mixed(3)};
    const Quad twice_per_norm = 2 / GroupDot(rotation, rotation);
    const GroupVector position = Minus(GroupLerp(from.position, to.position, blend), origins);
    const GroupVector start =
        PlusScaled(position, Rotated(rotation, twice_per_norm, hitboxes->start), AllFour(1));
    const GroupVector span = Rotated(rotation, twice_per_norm, hitboxes->span);
    const Quad distance = SquareRoots(squared_distances(start, span));
    // NaN fails both tests.
    const Quad clear = (distance - hitboxes->radius - margin) * scale;
    *gap = (clear > 0) & (distance < kEndless) ? clear : Quad{};
    ++gap;
    ++hitboxes;
  }
  const auto leave_out = [&](size_t hitbox) { gaps.quads_[hitbox / 4][hitbox % 4] = kEndless; };
  for (size_t spare = pose.hitbox_count(); spare % 4 != 0; ++spare) leave_out(spare);
  if (pose.appearance_ == nullptr) return gaps;
  for (const uint32_t hitbox : pose.appearance_->hidden) leave_out(hitbox);
  return gaps;
}

[[gnu::flatten]] HitboxFloats HitboxCull::GapsTo(const PosedBody& pose, const Vec3& point) const {
  return Gaps(pose, pose.root().ToLocal(point) / pose.scale(), /*length=*/0,
              [](const GroupVector& start, const GroupVector& span) {
                return SquaredDistancesToOrigin(start, span);
              });
}

[[gnu::flatten]] HitboxFloats HitboxCull::GapsTo(const PosedBody& pose, const Vec3& a,
                                                 const Vec3& b) const {
  const double length = Distance(a, b);
  const Ray ray = pose.root().ToLocal(Ray{a, length > 0 ? (b - a) * (1 / length) : Vec3{1, 0, 0}});
  const double per_scale = 1 / pose.scale();
  const GroupVector direction = InEachLane(ray.direction);
  const auto length_in_root = static_cast<float>(length * per_scale);
  return Gaps(pose, ray.origin * per_scale, length_in_root,
              [&](const GroupVector& start, const GroupVector& span) {
                return SquaredDistancesToSegment(start, span, direction, length_in_root);
              });
}

[[gnu::flatten]] HitboxFloats HitboxCull::PeakSpeeds() const {
  // What rounding a rotation or a position to floats can cost, as a share of the reach.
  constexpr float kRounding = 1e-5F;
  const double scale = std::max(from_.scale(), to_.scale());
  const auto travel = static_cast<float>(Distance(from_.root.position, to_.root.position));
  const auto per_root_lever =
      static_cast<float>(PeakAngularSpeed(from_.root.rotation, to_.root.rotation) * scale +
                         std::abs(to_.scale() - from_.scale()));
  const auto lever = static_cast<float>(body_.hitbox_reach());
  HitboxFloats speeds(body_.hitboxes().size());
  Quad* speed = speeds.quads_.data();
  for (const auto& [from, to] : bones_) {
    const Quad farthest =
        SquareRoots(Larger(Dots(from.position, from.position), Dots(to.position, to.position)));
    const GroupVector moved = Minus(to.position, from.position);
    const Quad in_root = SquareRoots(Dots(moved, moved)) +
                         PeakAngularSpeeds(from.rotation, to.rotation) * lever + reach_ * kRounding;
    const Quad peak =
        travel + (farthest + lever) * per_root_lever + in_root * static_cast<float>(scale);
    *speed = peak < kEndless ? peak * (1 + kCullMargin) + kLeastCullMargin : AllFour(kEndless);
    ++speed;
  }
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
