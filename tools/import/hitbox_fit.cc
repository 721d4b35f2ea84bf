// A hitbox is for being shot at, so it is fitted to rays and not to vertices. Rays go at the mesh
// in poses from all its clips. Each hitbox in turn is then moved to cover those that meet the mesh
// and that no other covers, and to leave those that meet only air.
#include "tools/import/hitbox_fit.h"

#include "tools/import/shape_search.h"
#include "tools/import/silhouette.h"

namespace hindsight {
namespace {

constexpr size_t kPosesToFit = 96;
constexpr double kRaysAlongBody = 110;
constexpr size_t kMostRaysPerHitbox = 12'000;
constexpr size_t kPointsForGuess = 2000;
constexpr int kRounds = 3;
// Rays this far from a hitbox, as a share of its radius, are kept for it to grow into.
constexpr double kRoomToGrow = 0.6;

// What covering a ray is worth. A shot that should have hit and did not is what players notice, so
// that outweighs air several times.
constexpr double kValueOfUncoveredSkin = 4.5;
constexpr double kValueOfAir = -1;
constexpr double kValueOfHead = 7;
// These three are for rays that another hitbox covers too. They keep each on its own part.
constexpr double kValueOfOwnSkin = 1.2;
constexpr double kValueOfOtherSkin = -0.5;
constexpr double kValueOfCoveredAir = -0.7;
// By kind: the share of its rays' worth that a shape must gain over a sphere. A box's corners show.
constexpr std::array kCostOfKind = {0.0, 0.006, 0.03, 0.045};

class HitboxFitter {
 public:
  HitboxFitter(const SkinnedModel& model, const RestShape& shape, const Anatomy& anatomy,
               const Folding& folding)
      : model_(model), shape_(shape), anatomy_(anatomy), folding_(folding) {}

  std::vector<Shape> Run() {
    for (const ClipTime& time : model_.SpreadOfTimes(kPosesToFit, 0.25)) {
      const SkeletonPose pose = model_.PoseAt(time);
      const Vec3 direction = DirectionOfView(views_.size(), 0.25, anatomy_.up, anatomy_.forward);
      Silhouette silhouette(model_, model_.Skin(pose), folding_.hitbox_of_triangle, direction,
                            shape_.size() / kRaysAlongBody);
      const size_t cells = silhouette.cells().size();
      views_.push_back({pose.bones, std::move(silhouette), std::vector<uint64_t>(cells)});
    }
    GatherPoints();
    hitboxes_.resize(folding_.hitbox_joints.size());
    for (size_t i = 0; i < hitboxes_.size(); ++i) {
      Place(i, {ShapeKind::kCapsule, GuessShape(ShapeKind::kCapsule, points_[i])});
    }
    for (int round = 0; round < kRounds; ++round) {
      for (size_t i = 0; i < hitboxes_.size(); ++i) Improve(i, /*may_change_kind=*/round == 1);
    }
    std::vector<Shape> shapes;
    shapes.reserve(hitboxes_.size());
    for (const Fitted& hitbox : hitboxes_) shapes.push_back(hitbox.shape);
    return shapes;
  }

 private:
  struct View {
    std::vector<Transform> bones;
    Silhouette silhouette;
    // By cell: a bit for each hitbox that its ray enters.
    std::vector<uint64_t> covered;
  };
  struct Fitted {
    ShapeKind kind = ShapeKind::kCapsule;
    Shape shape;
  };

  // Evenly over each part's skin at rest, in its joint's space.
  void GatherPoints() {
    const std::vector<Vec3> corners = model_.Skin(model_.PoseAt({}));
    std::vector<double> areas(folding_.hitbox_joints.size());
    for (int32_t joint = 0; joint < shape_.joint_count(); ++joint) {
      areas[folding_.hitbox_of_joint[joint]] += shape_.own[joint].area;
    }
    points_.resize(areas.size());
    std::vector<double> owed(areas.size());
    for (size_t i = 0; i < model_.triangles().size(); ++i) {
      const uint8_t hitbox = folding_.hitbox_of_joint[model_.JointOfTriangle(i)];
      const Vec3& a = corners[model_.triangles()[i][0]];
      const Vec3 along = corners[model_.triangles()[i][1]] - a;
      const Vec3 across = corners[model_.triangles()[i][2]] - a;
      owed[hitbox] += Length(Cross(along, across)) / 2 / areas[hitbox] * kPointsForGuess;
      std::vector<Vec3>& points = points_[hitbox];
      while (static_cast<double>(points.size()) < owed[hitbox]) {
        const double from_corner =
            std::sqrt(std::fmod(static_cast<double>(points.size()) * kGoldenStep, 1));
        const double share = std::fmod(static_cast<double>(points.size()) * std::numbers::sqrt2, 1);
        const Vec3 point = a + Lerp(along, across, share) * from_corner;
        points.push_back(shape_.bones[folding_.hitbox_joints[hitbox]].ToLocal(point));
      }
    }
  }

  void Place(size_t index, const Fitted& fitted) {
    const uint64_t bit = uint64_t{1} << index;
    for (View& view : views_) {
      const Transform& bone = view.bones[folding_.hitbox_joints[index]];
      for (const size_t cell :
           view.silhouette.CellsNear(ToParent(bone, hitboxes_[index].shape), 0)) {
        view.covered[cell] &= ~bit;
      }
      const Shape posed = ToParent(bone, fitted.shape);
      for (const size_t cell : view.silhouette.CellsNear(posed, 0)) {
        if (Cast(view.silhouette.RayOf(cell), 0, posed)) view.covered[cell] |= bit;
      }
    }
    hitboxes_[index] = fitted;
  }

  double ValueOfCovering(size_t index, const Silhouette::Cell& cell, uint64_t covered) const {
    const uint64_t bit = uint64_t{1} << index;
    const bool is_own = (cell.labels & bit) != 0;
    // The head outranks the others, so whatever it covers is a headshot.
    if (folding_.hitbox_joints[index] == anatomy_.head) return is_own ? kValueOfHead : kValueOfAir;
    if ((covered & ~bit) == 0) return cell.meets_mesh() ? kValueOfUncoveredSkin : kValueOfAir;
    if (!cell.meets_mesh()) return kValueOfCoveredAir;
    return is_own ? kValueOfOwnSkin : kValueOfOtherSkin;
  }

  std::vector<ValuedRay> RaysNear(size_t index) const {
    const Shape& shape = hitboxes_[index].shape;
    std::vector<ValuedRay> rays;
    for (const View& view : views_) {
      const Transform& bone = view.bones[folding_.hitbox_joints[index]];
      const double room = kRoomToGrow * EnclosingCapsule(shape).radius;
      for (const size_t cell : view.silhouette.CellsNear(ToParent(bone, shape), room)) {
        rays.push_back({bone.ToLocal(view.silhouette.RayOf(cell)),
                        ValueOfCovering(index, view.silhouette.cells()[cell], view.covered[cell])});
      }
    }
    if (rays.size() <= kMostRaysPerHitbox) return rays;
    std::vector<ValuedRay> fewer;
    for (size_t i = 0; i < kMostRaysPerHitbox; ++i) {
      const double share = std::fmod(static_cast<double>(i) * kGoldenStep, 1);
      fewer.push_back(rays[static_cast<size_t>(share * static_cast<double>(rays.size()))]);
    }
    return fewer;
  }

  // The second of a pair takes after the first.
  std::vector<ShapeKind> KindsFor(size_t index) const {
    const JointMeaning& meaning = anatomy_.meanings[folding_.hitbox_joints[index]];
    for (size_t other = 0; other < index && meaning.side != BodySide::kMiddle; ++other) {
      const JointMeaning& earlier = anatomy_.meanings[folding_.hitbox_joints[other]];
      if (earlier.part == meaning.part && earlier.side != meaning.side) {
        return {hitboxes_[other].kind};
      }
    }
    if (meaning.part == BodyPart::kNeck) return {ShapeKind::kSphere, ShapeKind::kCapsule};
    return {ShapeKind::kSphere, ShapeKind::kCapsule, ShapeKind::kAlignedBox, ShapeKind::kTurnedBox};
  }

  void Improve(size_t index, bool may_change_kind) {
    const std::vector<ValuedRay> rays = RaysNear(index);
    double worth = 0;
    for (const ValuedRay& ray : rays) worth += std::max(ray.value, 0.0);
    const Fitted now = hitboxes_[index];
    Fitted best = now;
    double to_beat = -HUGE_VAL;
    for (const ShapeKind kind : may_change_kind ? KindsFor(index) : std::vector{now.kind}) {
      const ValuedShape improved =
          ImproveShape(kind, kind == now.kind ? now.shape : GuessShape(kind, points_[index]), rays);
      const double value = improved.value - kCostOfKind[static_cast<size_t>(kind)] * worth;
      if (value <= to_beat) continue;
      best = {kind, improved.shape};
      to_beat = value;
    }
    Place(index, best);
  }

  const SkinnedModel& model_;
  const RestShape& shape_;
  const Anatomy& anatomy_;
  const Folding& folding_;
  std::vector<View> views_;
  // By hitbox.
  std::vector<std::vector<Vec3>> points_;
  std::vector<Fitted> hitboxes_;
};

}  // namespace

std::vector<Shape> FitHitboxes(const SkinnedModel& model, const RestShape& shape,
                               const Anatomy& anatomy, const Folding& folding) {
  return HitboxFitter(model, shape, anatomy, folding).Run();
}

}  // namespace hindsight
