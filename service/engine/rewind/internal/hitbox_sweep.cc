// Seen from a hitbox's bone, the hitbox stands still and the ball makes both of their motions:
//
//   p(s) = bone(s)^-1 * ball(s),   for a share s of the way, from 0 to 1.
//
// If the bone does not rotate, p is a line, and one cast finds the hit. If it rotates through the
// angle a while the two travel d, at a distance r, then |p''| <= 2 a d + 2 a^2 r, and p strays from
// its chord by at most an eighth of that. The ball is grown by that error and cast along the chord.
// A miss is then certain, and a hit halves the curve, until the error is within the tolerance.
#include "service/engine/rewind/internal/hitbox_sweep.h"

#include <algorithm>
#include <optional>

#include "service/engine/rewind/hitbox_cull.h"
#include "service/engine/rewind/internal/hitbox_layout.h"

namespace hindsight {
namespace {

// As a share of the two radii.
constexpr double kTolerance = 1e-4;
// Each leaves a quarter of the error.
constexpr int kMaxHalvings = 8;
// This many halvings cost about as much as sweeping a body.
constexpr uint64_t kHalvingsPerBody = 16;

// The ball's straight path while the body's blend goes from one value to another.
struct BallPath {
  Vec3 start;
  Vec3 end;
  double radius;
  double start_blend;
  double end_blend;
};

class HitboxSweep {
 public:
  HitboxSweep(const BallPath& path, const MovingBody& target, uint32_t index, double scale)
      : path_(path),
        motion_(target.motion),
        hitbox_(target.body.hitboxes()[index]),
        shape_(Scaled(hitbox_.shape, scale)) {
    const double blend_span = path.end_blend - path.start_blend;
    radians_ = motion_.PeakRotation(hitbox_.bone) * blend_span;
    travel_ = Distance(path.start, path.end) + motion_.PeakSpeed(hitbox_.bone, 0) * blend_span;
    tolerance_ = kTolerance * (path.radius + target.body.layout().capsules[index].radius * scale);
  }

  // The distance is a share of the way. A ball that starts out touching has no normal.
  std::optional<RayHit> Run(const PosedBody& before, const PosedBody& after) {
    return Between(InBone(0, before, path_.start), InBone(1, after, path_.end), kMaxHalvings);
  }

  uint64_t halvings() const { return halvings_; }

 private:
  // A point of p.
  struct CurvePoint {
    double share;
    Vec3 center;
    Quat bone_rotation;
  };

  CurvePoint InBone(double share, const PosedBody& pose, const Vec3& center) const {
    const Transform bone = pose.BoneInWorld(hitbox_.bone);
    return {share, bone.ToLocal(center), bone.rotation};
  }

  CurvePoint At(double share) const {
    const double blend = path_.start_blend + (path_.end_blend - path_.start_blend) * share;
    return InBone(share, motion_.AtBlend(blend), Lerp(path_.start, path_.end, share));
  }

  double ChordError(const CurvePoint& from, const CurvePoint& to) const {
    const double share = to.share - from.share;
    const double radians = radians_ * share;
    const double lever = Length(from.center) + travel_ * share;
    return (2 * radians * travel_ * share + 2 * radians * radians * lever) / 8;
  }

  std::optional<RayHit> Between(const CurvePoint& from, const CurvePoint& to, int halvings_left) {
    const double error = ChordError(from, to);
    const bool is_straight = error <= tolerance_ || halvings_left == 0;
    const double length = Distance(from.center, to.center);
    const double radius = path_.radius + (is_straight ? 0 : error);
    const std::optional<RayHit> hit = Cast(RayThrough(from.center, to.center), radius, shape_);
    if (!hit || hit->distance > length) return std::nullopt;

    if (!is_straight) {
      ++halvings_;
      const CurvePoint middle = At((from.share + to.share) / 2);
      const std::optional<RayHit> early = Between(from, middle, halvings_left - 1);
      return early ? early : Between(middle, to, halvings_left - 1);
    }
    if (from.share == 0 && hit->distance == 0) return RayHit{};
    const double along_chord = hit->distance > 0 ? hit->distance / length : 0;
    return RayHit{from.share + (to.share - from.share) * along_chord,
                  Rotate(Nlerp(from.bone_rotation, to.bone_rotation, along_chord), hit->normal)};
  }

  const BallPath& path_;
  const Motion& motion_;
  const Hitbox& hitbox_;
  const Shape shape_;
  // Over the whole way, at most: how far the bone rotates, and how far it and the ball go.
  double radians_;
  double travel_;
  double tolerance_;
  uint64_t halvings_ = 0;
};

// How far the ball has gone by then.
double DistanceAt(const MovingBall& ball, int64_t time_us) {
  const auto duration_us = static_cast<double>(std::max<int64_t>(ball.to_us - ball.from_us, 1));
  return ball.length * static_cast<double>(time_us - ball.from_us) / duration_us;
}

// For a motion that is not animated.
void SweepHitboxes(const MovingBall& ball, const MovingBody& target, CastResult& result) {
  const double near = DistanceAt(ball, target.from_us);
  const double far = DistanceAt(ball, target.to_us);
  const BallPath path{ball.path.At(near), ball.path.At(far), ball.radius,
                      target.motion.BlendAt(target.from_us), target.motion.BlendAt(target.to_us)};
  const double half_span = (path.end_blend - path.start_blend) / 2;
  const PosedBody middle = target.motion.AtBlend(path.start_blend + half_span);
  const HitboxCull cull(middle);
  const HitboxFloats gaps = cull.GapsTo(middle, path.start, path.end);
  const HitboxFloats speeds = cull.PeakSpeeds();
  ++result.bodies_tested;
  // A ball that has run out of halvings may stray from its path by this share of what it covers.
  constexpr double kStray = 1e-3;
  const double radius = ball.radius * (1 + kStray);
  const double blend = half_span * (1 + kStray);
  if (HitboxCull::AreAllClear(gaps, radius, speeds, blend)) return;

  const PosedBody before = target.motion.AtBlend(path.start_blend);
  const PosedBody after = target.motion.AtBlend(path.end_blend);
  // A hitbox that grows meanwhile has its middle size throughout.
  const double scale = (before.scale() + after.scale()) / 2;
  uint64_t halvings = 0;
  for (uint32_t index = 0; index < target.body.hitboxes().size(); ++index) {
    if (gaps[index] > radius + speeds[index] * blend || before.Hides(index)) continue;
    HitboxSweep sweep(path, target, index, scale);
    const std::optional<RayHit> hit = sweep.Run(before, after);
    halvings += sweep.halvings();
    if (!hit) continue;
    result.hits.push_back({target.slot, index, near + (far - near) * hit->distance,
                           hit->distance > 0 ? hit->normal : -ball.path.direction});
  }
  result.bodies_tested += halvings / kHalvingsPerBody;
}

}  // namespace

void SweepBody(const MovingBall& ball, const MovingBody& target, CastResult& result) {
  const auto may_touch = [&](int64_t from_us, int64_t to_us) {
    return target.motion.MayTouch({ball.path.At(DistanceAt(ball, from_us)),
                                   ball.path.At(DistanceAt(ball, to_us)), ball.radius});
  };
  if (!may_touch(target.from_us, target.to_us)) return;
  if (!target.motion.is_animated()) return SweepHitboxes(ball, target, result);
  const size_t posing_cost = 1 + target.motion.AtBlend(0).extra_bodies();
  const auto sweep_piece = [&](const Motion& piece, int64_t from_us, int64_t to_us) {
    result.bodies_tested += posing_cost;
    SweepHitboxes(ball, {target.slot, target.body, piece, from_us, to_us}, result);
  };
  target.motion.ForEachPiece(target.from_us, target.to_us, sweep_piece, may_touch);
}

}  // namespace hindsight
