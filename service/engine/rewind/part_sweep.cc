#include "service/engine/rewind/part_sweep.h"

namespace hindsight {
namespace {

constexpr double kTolerance = 1e-4;
// Each leaves a quarter of the error.
constexpr int kMostHalvings = 8;

// Seen from the bone, the part stands still and the ball makes both of their moves. If the bone
// turns, that path is a curve, which is halved until a straight line will do for it.
class PartSweep {
 public:
  PartSweep(const Passing& passing, uint32_t part, uint64_t& splits)
      : passing_(passing), part_(passing.before.body().parts()[part]), splits_(splits) {
    const Stretch& stretch = passing.before.stretch();
    const double share = passing.after.blend() - passing.before.blend();
    const double root_turn =
        PeakTurnRate(stretch.from.sample->root.rotation, stretch.to.sample->root.rotation);
    const double bone_turn =
        PeakTurnRate(stretch.from.Bone(part_.bone).rotation, stretch.to.Bone(part_.bone).rotation);
    radians_ = (root_turn + bone_turn) * share;
    travel_ = Distance(passing.start, passing.end) + PeakTravelRate(stretch, part_.bone, 0) * share;
    tolerance_ = kTolerance * (passing.radius + passing.before.body().capsules()[part].radius);
  }

  std::optional<RayHit> Run() const {
    return Between(Seen(0, passing_.before, passing_.start), Seen(1, passing_.after, passing_.end),
                   kMostHalvings);
  }

 private:
  // The ball, in the bone's space, after a share of its way.
  struct Sighting {
    double share;
    Vec3 center;
    Quat rotation;
  };

  Sighting Seen(double share, const PosedBody& pose, const Vec3& center) const {
    const Transform bone = pose.BoneInWorld(part_.bone);
    return {share, bone.ToLocal(center), bone.rotation};
  }

  Sighting SeenAt(double share) const {
    const PosedBody& before = passing_.before;
    const double blend = before.blend() + (passing_.after.blend() - before.blend()) * share;
    return Seen(share, PosedBody(before.body(), before.stretch(), blend),
                Lerp(passing_.start, passing_.end, share));
  }

  // A curve strays from its chord by at most an eighth of its greatest acceleration.
  double MostError(const Sighting& from, const Sighting& to) const {
    const double share = to.share - from.share;
    const double radians = radians_ * share;
    const double lever = Length(from.center) + travel_ * share;
    return (2 * radians * travel_ * share + 2 * radians * radians * lever) / 8;
  }

  std::optional<RayHit> Between(const Sighting& from, const Sighting& to, int halvings) const {
    const double error = MostError(from, to);
    const bool will_do = error <= tolerance_ || halvings == 0;
    const double length = Distance(from.center, to.center);
    const std::optional<RayHit> hit = Cast(RayThrough(from.center, to.center),
                                           passing_.radius + (will_do ? 0 : error), part_.shape);
    if (!hit || hit->distance > length) return std::nullopt;
    if (!will_do) {
      ++splits_;
      const Sighting middle = SeenAt((from.share + to.share) / 2);
      const std::optional<RayHit> early = Between(from, middle, halvings - 1);
      return early ? early : Between(middle, to, halvings - 1);
    }
    if (from.share == 0 && hit->distance == 0) return RayHit{};
    const double part_way = hit->distance > 0 ? hit->distance / length : 0;
    return RayHit{from.share + (to.share - from.share) * part_way,
                  Rotate(Nlerp(from.rotation, to.rotation, part_way), hit->normal)};
  }

  const Passing& passing_;
  const BodyPart& part_;
  uint64_t& splits_;
  // Over the whole way, at most: how far the bone turns, and how far it and the ball go.
  double radians_;
  double travel_;
  double tolerance_;
};

}  // namespace

std::optional<RayHit> SweepPart(const Passing& passing, uint32_t part, uint64_t& splits) {
  return PartSweep(passing, part, splits).Run();
}

}  // namespace hindsight
