#pragma once

#include <cstdint>

#include "service/engine/rewind/posed_body.h"

namespace hindsight {

// A span of time in which a body blends smoothly from one pose to the next, or stands still. An
// animation plays on meanwhile. Its blend runs from 0 to 1. It is valid until History is next given
// a pose.
class Motion {
 public:
  // `from` and `to` are one sample if the body stands still.
  Motion(const Body& body, const Sample& from, const Sample& to, int64_t begin_us, int64_t end_us);

  const Body& body() const { return *body_; }
  int64_t begin_us() const { return begin_us_; }
  int64_t end_us() const { return end_us_; }

  double BlendAt(int64_t time_us) const {
    if (from_ == to_) return 0;
    return static_cast<double>(time_us - begin_us_) / static_cast<double>(end_us_ - begin_us_);
  }
  double BlendPerUs() const { return BlendAt(begin_us_ + 1); }

  PosedBody At(int64_t time_us) const {
    return {*body_, *from_, *to_, BlendAt(time_us), appearance_, time_us};
  }
  // Only the root is right for one that is animated.
  PosedBody AtBlend(double blend) const {
    return {*body_, *from_, *to_, blend, appearance_, begin_us_};
  }

  bool is_animated() const;
  double largest_scale() const;

  // False only if no hitbox touches the capsule at any time in the motion. History::Touching lists
  // every body that this is true of, and so a price may depend on it.
  bool MayTouch(const Capsule& capsule) const;

  // Gives a span of an animated motion as short ones that are not, but blend between its exact
  // poses. They follow its arcs to about a millimetre, and sweeps can bound their speeds. Each is
  // valid only during its call. A piece that is not `wanted` is not posed.
  using Visitor = absl::FunctionRef<void(const Motion&, int64_t from_us, int64_t to_us)>;
  using SpanFilter = absl::FunctionRef<bool(int64_t from_us, int64_t to_us)>;
  void ForEachPiece(int64_t from_us, int64_t to_us, Visitor visit, SpanFilter wanted) const;
  void ForEachPiece(int64_t from_us, int64_t to_us, Visitor visit) const {
    ForEachPiece(from_us, to_us, visit, [](int64_t, int64_t) { return true; });
  }

  // Averages over the whole motion, in lengths a second: of the root, and of the point on a bone
  // that is at `point` at `time_us`. For an animation, the second is over a piece up to then.
  Vec3 RootVelocity() const;
  Vec3 PointVelocity(int32_t bone, const Vec3& point, int64_t time_us) const;

  // Upper bounds, for each unit of blend: how far a point within `lever` of a bone moves in the
  // world, how far it does apart from the root's travel, and through how many radians a bone
  // rotates. `lever` is before the body's scale. The motion must not be animated.
  double PeakSpeed(int32_t bone, double lever) const;
  double PeakSpeedAboutRoot(int32_t bone, double lever) const;
  double PeakRotation(int32_t bone) const;

 private:
  friend class Track;

  double PerSecond() const;
  double PeakSpeedGiven(double root_travel, int32_t bone, double lever) const;

  const Body* body_;
  const Sample* from_;
  const Sample* to_;
  // That of `from_`, except on a chord.
  const KeptAppearance* appearance_;
  int64_t begin_us_;
  int64_t end_us_;
  // As in DrawnSpan.
  bool is_chord_ = false;
};

}  // namespace hindsight
