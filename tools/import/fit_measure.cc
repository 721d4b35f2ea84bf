#include "tools/import/fit_measure.h"

#include "tools/import/silhouette.h"

namespace hindsight {
namespace {

constexpr size_t kPosesToMeasure = 256;
constexpr double kRaysAlongBodyToMeasure = 100;
constexpr uint8_t kHeadLabel = 1;

// The hitbox that a shot would count: the highest priority, and of those the nearest.
struct Struck {
  size_t hitbox = 0;
  int32_t priority = 0;
  double distance = 0;
};

std::vector<std::optional<Struck>> Shoot(const Silhouette& silhouette, const SkeletonPose& pose,
                                         const Body& body) {
  std::vector<std::optional<Struck>> struck(silhouette.cells().size());
  for (size_t index = 0; index < body.hitboxes().size(); ++index) {
    const Hitbox& hitbox = body.hitboxes()[index];
    const Shape posed =
        hitbox.bone == kRootBone
            ? hitbox.shape
            : ToParent(pose.bones[body.animator()->JointOf(hitbox.bone)], hitbox.shape);
    for (const size_t cell : silhouette.CellsNear(posed, 0)) {
      const std::optional<RayHit> hit = Cast(silhouette.RayOf(cell), 0, posed);
      std::optional<Struck>& best = struck[cell];
      if (!hit) continue;
      if (!best ||
          std::pair(hitbox.priority, -hit->distance) > std::pair(best->priority, -best->distance)) {
        best = Struck{index, hitbox.priority, hit->distance};
      }
    }
  }
  return struck;
}

// Of some rays, how many had some outcome.
struct Tally {
  void Count(bool has_outcome) {
    ++rays;
    if (has_outcome) ++with_outcome;
  }
  double share() const { return rays > 0 ? with_outcome / rays : 0; }

  double rays = 0;
  double with_outcome = 0;
};

}  // namespace

v1::CharacterPreview::Fit MeasureFit(const SkinnedModel& model, const RestShape& shape,
                                     const Anatomy& anatomy, const Rules& rules,
                                     const RigRules& rig) {
  constexpr double kOffset = 0.7;
  std::vector<uint8_t> labels(model.triangles().size());
  for (size_t i = 0; i < labels.size(); ++i) {
    if (anatomy.is_of_head[model.JointOfTriangle(i)]) labels[i] = kHeadLabel;
  }
  const Index head_tag = rules.tags.names().Find(kHeadZone);
  const auto is_headshot = [&](const std::optional<Struck>& struck) {
    return struck && head_tag != kNone &&
           rules.tags.AnyIsA(rig.hitboxes[struck->hitbox].tags, head_tag);
  };
  Tally silhouette;
  Tally head;
  Tally air;
  const std::vector<ClipTime> times = model.SpreadOfTimes(kPosesToMeasure, kOffset);
  for (size_t i = 0; i < times.size(); ++i) {
    const SkeletonPose pose = model.PoseAt(times[i]);
    const Silhouette view(model, model.Skin(pose), labels,
                          DirectionOfView(i, kOffset, anatomy.up, anatomy.forward),
                          shape.size() / kRaysAlongBodyToMeasure);
    const std::vector<std::optional<Struck>> struck = Shoot(view, pose, rig.body);
    for (size_t index = 0; index < struck.size(); ++index) {
      const Silhouette::Cell& cell = view.cells()[index];
      if (struck[index]) air.Count(!cell.meets_mesh());
      if (!cell.meets_mesh()) continue;
      silhouette.Count(struck[index].has_value());
      if (cell.first_label == kHeadLabel) head.Count(is_headshot(struck[index]));
    }
  }
  v1::CharacterPreview::Fit fit;
  fit.set_silhouette(silhouette.share());
  if (head.rays > 0) fit.set_head(head.share());
  fit.set_air(air.share());
  return fit;
}

}  // namespace hindsight
