#include "service/engine/rewind/motion.h"

#include <algorithm>

#include "service/base/assert.h"
#include "service/base/time.h"
#include "service/engine/animation/poser.h"
#include "service/engine/rewind/internal/sample.h"

namespace hindsight {
namespace {

// A blade that turns 20 radians a second strays from its chord by under a millimetre a metre.
constexpr int64_t kPieceUs = 4000;
// Only a frame that is over a second long gets longer ones.
constexpr int64_t kMaxPieces = 256;

}  // namespace

// An animated pose, as a sample with bones.
class PieceEnd {
 public:
  void Set(const PosedBody& pose) {
    const int32_t count = pose.body_->bone_count();
    record_.resize(1 + ((count + 1) * sizeof(BoneFloats) + sizeof(Sample) - 1) / sizeof(Sample));
    appearance_.scale = pose.scale();
    appearance_.hidden = pose.appearance_->hidden;
    Sample& sample = record_.front();
    sample = {.appearance = &appearance_, .root = pose.root()};
    Poser& poser = pose.Animate();
    for (int32_t bone = 0; bone < count; ++bone) {
      const auto& [position, rotation] = poser.PlacementOf(pose.body_->animator()->JointOf(bone));
      const BoneFloats floats = {position[0], position[1], position[2], rotation[0],
                                 rotation[1], rotation[2], rotation[3]};
      std::memcpy(reinterpret_cast<std::byte*>(&sample + 1) + (bone - kRootBone) * sizeof floats,
                  floats.data(), sizeof floats);
      sample.bounds = sample.bounds.With({position, position});
    }
  }

  const Sample& sample() const { return record_.front(); }

 private:
  // All but the first are only room for its bones.
  absl::InlinedVector<Sample, 8> record_;
  KeptAppearance appearance_;
};

Motion::Motion(const Body& body, const Sample& from, const Sample& to, int64_t begin_us,
               int64_t end_us)
    : body_(&body),
      from_(&from),
      to_(&to),
      appearance_(from.appearance),
      begin_us_(begin_us),
      end_us_(end_us) {
  HINDSIGHT_ASSERT(begin_us < end_us);
}

bool Motion::is_animated() const { return from_->is_animated(); }

double Motion::largest_scale() const { return std::max(from_->scale(), to_->scale()); }

// The body stays within `grown` of one box all through the motion: the box around its bones, as the
// root has it halfway. box_kernels.cc has the maths, and its box is this one with more margin.
[[gnu::flatten]] bool Motion::MayTouch(const Capsule& capsule) const {
  // A hitbox that the box only just holds must not be lost to rounding.
  constexpr double kRoundingAllowance = 1e-6;
  const PosedBody start = AtBlend(0);
  const Extent extent = start.ExtentInRoot();
  const double scale = largest_scale();
  const auto widened = [&](Quad v) { return Vec3{v[0], v[1], v[2]} * scale; };
  const Vec3 middle = (widened(extent.bounds.high) + widened(extent.bounds.low)) * 0.5;
  const Vec3 half = widened(extent.bounds.high) - middle;
  const double lever = Length(Abs(middle) + half);

  const Transform& from = from_->root;
  const Transform& to = to_->root;
  const Quat halfway = Nlerp(from.rotation, to.rotation, 0.5);
  const Quat turn = from.rotation + to.rotation * (Dot(from.rotation, to.rotation) < 0 ? 1 : -1);
  const double body_reach = lever + extent.reach * scale;
  const double grown = lever * std::sqrt(Dot(turn, turn)) + extent.reach * scale +
                       body_reach * kRoundingAllowance + capsule.radius;
  const Vec3 half_travel = (to.position - from.position) * 0.5;
  const Vec3 center = from.position + half_travel + Rotate(halfway, middle);

  const Vec3 a = capsule.a - center;
  const Vec3 b = capsule.b - center;
  const std::array<Vec3, 3> axes = {Rotate(halfway, {1, 0, 0}), Rotate(halfway, {0, 1, 0}),
                                    Rotate(halfway, {0, 0, 1})};

  // Seen along its box's longest side, the body is within a circle. That rules out the most.
  const int longest = half.x >= half.y && half.x >= half.z ? 0 : half.y >= half.z ? 1 : 2;
  const Vec3& axis = axes[longest];
  const double radius =
      Length(half - AlongAxis(longest, half[longest])) + Length(half_travel) + grown;
  if (LengthSquared(NearestOnSegment(Across(a, axis), Across(b, axis), Vec3{})) > radius * radius) {
    return false;
  }
  const Vec3 in_world = Abs(axes[0]) * half.x + Abs(axes[1]) * half.y + Abs(axes[2]) * half.z;
  const std::optional<BoxCrossing> crossing =
      CrossBox({a, b - a}, in_world + Abs(half_travel) + Splat(grown));
  if (!crossing || crossing->leave < 0 || crossing->enter > 1) return false;

  const auto distance_to = [&](const Vec3& first, const Vec3& last) {
    const Vec3 nearest = NearestOnSegment(capsule.a, capsule.b, Capsule{first, last});
    return Distance(nearest, NearestOnSegment(first, last, nearest));
  };
  // The circle lets through what passes above or below. That is worth a test only to spare posing.
  const Vec3 half_spine = axis * half[longest];
  if (is_animated() && distance_to(center - half_spine, center + half_spine) > radius) return false;
  // History::Touching lists a body on a chord only if its reach from the root comes this near.
  return !is_chord_ || distance_to(from.position, to.position) <= start.reach() + capsule.radius;
}

// They end on multiples of their length, so the tick rate hardly matters.
void Motion::ForEachPiece(int64_t from_us, int64_t to_us, Visitor visit, SpanFilter wanted) const {
  HINDSIGHT_ASSERT(is_animated() && from_us <= to_us);
  const int64_t length_us = kPieceUs * (1 + (to_us - from_us) / (kPieceUs * kMaxPieces));
  std::array<PieceEnd, 2> ends;
  size_t first = 0;
  bool has_first = false;
  do {
    const int64_t past_us = (from_us % length_us + length_us) % length_us;
    const int64_t next_us = std::min(from_us - past_us + length_us, to_us);
    const bool is_wanted = wanted(from_us, next_us);
    if (is_wanted) {
      if (!has_first) ends[first].Set(At(from_us));
      ends[1 - first].Set(At(next_us));
      visit({*body_, ends[first].sample(), ends[1 - first].sample(), from_us,
             std::max(next_us, from_us + 1)},
            from_us, next_us);
      first = 1 - first;
    }
    has_first = is_wanted;
    from_us = next_us;
  } while (from_us < to_us);
}

double Motion::PerSecond() const { return kUsPerSecond / static_cast<double>(end_us_ - begin_us_); }

Vec3 Motion::RootVelocity() const {
  return (to_->root.position - from_->root.position) * PerSecond();
}

Vec3 Motion::PointVelocity(int32_t bone, const Vec3& point, int64_t time_us) const {
  const PosedBody now = At(time_us);
  const Vec3 local = now.BoneInWorld(bone).ToLocal(point) / now.scale();
  if (is_animated() && bone != kRootBone) {
    const int64_t first_us = std::max(time_us - kPieceUs, begin_us_);
    const int64_t last_us = std::min(first_us + kPieceUs, std::max(time_us, first_us + 1));
    const Vec3 start = At(first_us).PointInWorld(bone, local);
    return (At(last_us).PointInWorld(bone, local) - start) / Seconds(last_us - first_us);
  }
  const Vec3 start = AtBlend(0).PointInWorld(bone, local);
  const Vec3 end = AtBlend(1).PointInWorld(bone, local);
  return (end - start) * PerSecond();
}

double Motion::PeakSpeed(int32_t bone, double lever) const {
  return PeakSpeedGiven(Distance(from_->root.position, to_->root.position), bone, lever);
}

double Motion::PeakSpeedAboutRoot(int32_t bone, double lever) const {
  return PeakSpeedGiven(/*root_travel=*/0, bone, lever);
}

// The root's travel, what its rotation swings the point through, the same two for the bone, and
// what a change of scale adds.
double Motion::PeakSpeedGiven(double root_travel, int32_t bone, double lever) const {
  const Transform from = from_->BoneInRoot(bone);
  const Transform to = to_->is_animated() ? from : to_->BoneInRoot(bone);
  const double root_lever = std::max(Length(from.position), Length(to.position)) + lever;
  const double scale = largest_scale();
  return root_travel +
         PeakAngularSpeed(from_->root.rotation, to_->root.rotation) * root_lever * scale +
         Distance(from.position, to.position) * scale +
         PeakAngularSpeed(from.rotation, to.rotation) * lever * scale +
         std::abs(to_->scale() - from_->scale()) * root_lever;
}

double Motion::PeakRotation(int32_t bone) const {
  const double of_root = PeakAngularSpeed(from_->root.rotation, to_->root.rotation);
  if (to_->is_animated()) return of_root;
  return of_root +
         PeakAngularSpeed(from_->BoneInRoot(bone).rotation, to_->BoneInRoot(bone).rotation);
}

}  // namespace hindsight
