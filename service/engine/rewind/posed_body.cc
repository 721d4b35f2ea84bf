#include "service/engine/rewind/posed_body.h"

namespace hindsight {

std::optional<PosedBody> PosedBody::At(const Track& track, int64_t time_us) {
  if (!track.Covers(time_us)) return std::nullopt;
  const Stretch stretch = track.StretchAt(time_us);
  return PosedBody(track.body(), stretch, stretch.BlendAt(time_us));
}

UprightBox PosedBody::BoxInWorld() const {
  const BoneBounds& from = stretch_.from.sample->bounds;
  const BoneBounds& to = stretch_.to.sample->bounds;
  const auto corner = [](Quad v) { return Vec3{v[0], v[1], v[2]}; };
  const Vec3 low = Min(corner(from.low), corner(to.low));
  const Vec3 high = Max(corner(from.high), corner(to.high));
  Vec3 half_extents = Splat(body_->part_reach());
  for (int axis = 0; axis < 3; ++axis) {
    half_extents =
        half_extents + Abs(Rotate(root_.rotation, AlongAxis(axis, (high - low)[axis] / 2)));
  }
  return {root_.ToParent((high + low) / 2), half_extents};
}

Shape PosedBody::PartInWorld(uint32_t part) const {
  const Shape& shape = body_->parts()[part].shape;
  const Transform placed = BoneInWorld(body_->parts()[part].bone);
  if (const auto* box = std::get_if<Box>(&shape)) {
    return Box{placed * box->placement, box->half_extents};
  }
  const auto& capsule = std::get<Capsule>(shape);
  return Capsule{placed.ToParent(capsule.a), placed.ToParent(capsule.b), capsule.radius};
}

std::optional<NearestPart> PosedBody::NearestTo(const Vec3& point) const {
  std::optional<NearestPart> best;
  for (uint32_t part = 0; part < body_->parts().size(); ++part) {
    const Vec3 nearest = NearestPoint(PartInWorld(part), point);
    const double distance = Distance(nearest, point);
    if (!best || distance < best->distance) best = NearestPart{part, nearest, distance};
  }
  return best;
}

double PeakTravelRate(const Stretch& stretch, int32_t bone, double lever) {
  const Transform& root_from = stretch.from.sample->root;
  const Transform& root_to = stretch.to.sample->root;
  const Transform from = stretch.from.Bone(bone);
  const Transform to = stretch.to.Bone(bone);
  const double arm = std::max(Length(from.position), Length(to.position)) + lever;
  return Distance(root_from.position, root_to.position) +
         PeakTurnRate(root_from.rotation, root_to.rotation) * arm +
         Distance(from.position, to.position) + PeakTurnRate(from.rotation, to.rotation) * lever;
}

}  // namespace hindsight
