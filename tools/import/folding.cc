#include "tools/import/folding.h"

namespace hindsight {
namespace {

// As shares of the skin's area.
constexpr double kSmallestNamedPart = 0.002;
constexpr double kSmallestOtherPart = 0.016;

bool IsBelowPart(const RestShape& shape, const Anatomy& anatomy, int32_t joint, BodyPart part) {
  while (shape.parents[joint] != Joint::kNoParent) {
    joint = shape.parents[joint];
    if (anatomy.meanings[joint].part == part) return true;
  }
  return false;
}

// As a long ear or an antler does. One shape around that and the head would be mostly air.
bool SticksOutOfHead(const RestShape& shape, const Anatomy& anatomy, int32_t joint) {
  const int32_t parent = shape.parents[joint];
  const Patch& skin = shape.below[joint];
  return parent == anatomy.head && shape.own[parent].area > skin.area &&
         skin.area >= kSmallestOtherPart * shape.whole.area &&
         shape.own[parent].DistanceTo(skin.center()) > 0;
}

// Whether it is no more than a piece of the part that it is on.
bool AlwaysFolds(const RestShape& shape, const Anatomy& anatomy, int32_t joint) {
  const int32_t parent = shape.parents[joint];
  if (parent == Joint::kNoParent || joint == anatomy.head ||
      SticksOutOfHead(shape, anatomy, joint)) {
    return false;
  }
  const BodyPart part = anatomy.meanings[joint].part;
  const BodyPart above = anatomy.PartAround(shape, parent);
  // Rigify splits each bone of a limb in two, for twist. Others call a whole limb's joints alike.
  const auto has_part = [&](BodyPart wanted) {
    return std::ranges::count(anatomy.meanings, wanted, &JointMeaning::part) > 0;
  };
  const bool is_whole_bone = (IsOfArm(part) && has_part(BodyPart::kForearm)) ||
                             (IsOfLeg(part) && has_part(BodyPart::kThigh));
  const bool is_same_part =
      part == anatomy.meanings[parent].part && (is_whole_bone || part == BodyPart::kNeck);
  return anatomy.is_of_head[joint] || is_same_part ||
         (part == BodyPart::kHelper && above != BodyPart::kUnknown) ||
         IsBelowPart(shape, anatomy, joint, BodyPart::kHand);
}

// By joint: the one that its skin goes to. That is itself for one with a hitbox, or with no parent
// to take it.
std::vector<int32_t> FoldUpwards(const RestShape& shape, const Anatomy& anatomy, double strictness,
                                 std::vector<Patch>& skins, std::vector<int32_t>& kept) {
  skins = shape.own;
  kept.clear();
  std::vector<int32_t> targets(shape.joint_count());
  for (int32_t joint = shape.joint_count(); joint-- > 0;) {
    const JointMeaning& meaning = anatomy.meanings[joint];
    const bool is_main = !PlainNameOf(meaning).empty() && meaning.part != BodyPart::kToe;
    const double least = (is_main ? kSmallestNamedPart : kSmallestOtherPart) * strictness;
    const bool folds = AlwaysFolds(shape, anatomy, joint);
    const int32_t parent = shape.parents[joint];
    targets[joint] = joint;
    if (!folds && skins[joint].area >= least * shape.whole.area) {
      kept.insert(kept.begin(), joint);
    } else if (folds || (parent != Joint::kNoParent && shape.own[parent].area > 0)) {
      targets[joint] = parent;
      skins[parent].Add(skins[joint]);
    }
  }
  return targets;
}

// Artists often weight most of a short torso to one joint. Its upper half is still the chest.
void WidenChest(const SkinnedModel& model, const RestShape& shape, const Anatomy& anatomy,
                Folding& folding) {
  const std::vector<int32_t>& kept = folding.hitbox_joints;
  const auto part_of = [&](int32_t joint) { return anatomy.meanings[joint].part; };
  const auto chest = std::ranges::find(kept, BodyPart::kChest, part_of);
  const auto hips = std::ranges::find(anatomy.meanings, BodyPart::kHips, &JointMeaning::part);
  if (chest == kept.end() || hips == anatomy.meanings.end() || !anatomy.head) return;
  const Vec3& bottom = shape.bones[hips - anatomy.meanings.begin()].position;
  const Vec3 torso = shape.bones[*anatomy.head].position - bottom;
  constexpr double kLowestOfChest = 0.45;
  const std::vector<Vec3> points = model.Skin(model.PoseAt({}));
  for (size_t i = 0; i < model.triangles().size(); ++i) {
    const auto& [a, b, c] = model.triangles()[i];
    const double height = Dot((points[a] + points[b] + points[c]) / 3 - bottom, torso);
    uint8_t& hitbox = folding.hitbox_of_triangle[i];
    if (part_of(kept[hitbox]) == BodyPart::kSpine &&
        height > kLowestOfChest * LengthSquared(torso)) {
      hitbox = static_cast<uint8_t>(chest - kept.begin());
    }
  }
}

}  // namespace

Folding Folding::Of(const SkinnedModel& model, const RestShape& shape, const Anatomy& anatomy) {
  Folding folding;
  std::vector<int32_t>& kept = folding.hitbox_joints;
  std::vector<Patch> skins;
  double strictness = 1;
  std::vector<int32_t> targets = FoldUpwards(shape, anatomy, strictness, skins, kept);
  while (kept.size() > kMaxHitboxes) {
    strictness *= 2;
    targets = FoldUpwards(shape, anatomy, strictness, skins, kept);
  }
  if (kept.empty()) {
    kept = {
        static_cast<int32_t>(std::ranges::max_element(skins, {}, &Patch::area) - skins.begin())};
  }
  for (int32_t joint = 0; joint < shape.joint_count(); ++joint) {
    auto owner = std::ranges::find(kept, joint);
    if (owner == kept.end() && targets[joint] != joint) {
      owner = kept.begin() + folding.hitbox_of_joint[targets[joint]];
    } else if (owner == kept.end()) {
      const Vec3 center =
          skins[joint].area > 0 ? skins[joint].center() : shape.bones[joint].position;
      owner = std::ranges::min_element(kept, {}, [&](int32_t other) {
        return std::pair(skins[other].DistanceTo(center), Distance(skins[other].center(), center));
      });
    }
    folding.hitbox_of_joint.push_back(static_cast<uint8_t>(owner - kept.begin()));
  }
  for (size_t i = 0; i < model.triangles().size(); ++i) {
    folding.hitbox_of_triangle.push_back(folding.hitbox_of_joint[model.JointOfTriangle(i)]);
  }
  WidenChest(model, shape, anatomy, folding);
  return folding;
}

}  // namespace hindsight
