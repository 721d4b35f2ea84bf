#include "tools/import/anatomy.h"

namespace hindsight {
namespace {

// As shares of the skin's area, or of the body's size.
constexpr double kSmallestLimbArea = 0.02;
constexpr double kSmallestHeadArea = 0.01;
constexpr double kMiddleHalfWidth = 0.015;
constexpr double kHighestSole = 0.12;
constexpr double kShortestToes = 0.01;

Vec3 NearestAxis(const Vec3& v) {
  const int axis = std::abs(v.x) == MaxAbs(v) ? 0 : std::abs(v.y) == MaxAbs(v) ? 1 : 2;
  return AlongAxis(axis, v[axis] < 0 ? -1 : 1);
}

class AnatomyFinder {
 public:
  AnatomyFinder(const SkinnedModel& model, const RestShape& shape) : model_(model), shape_(shape) {}

  Anatomy Run() {
    for (const Joint& joint : model_.joints()) found_.meanings.push_back(MeaningOfName(joint.name));
    FindHeadByName();
    FindUp();
    FindSideways();
    if (SkinOf(IsOfLeg).area == 0 || SkinOf(IsOfArm).area == 0) FindLimbsByShape();
    if (!found_.head) FindHeadByShape();
    for (int32_t joint = 0; joint < shape_.joint_count(); ++joint) {
      found_.is_of_head.push_back(found_.head && shape_.IsAtOrBelow(joint, *found_.head));
    }
    FindForward();
    FindSpine();
    NameSidesAndTrunk();
    return std::move(found_);
  }

 private:
  BodyPart& PartOf(int32_t joint) { return found_.meanings[joint].part; }
  const Vec3& PlaceOf(int32_t joint) const { return shape_.bones[joint].position; }
  double ShareOf(const Patch& patch) const { return patch.area / shape_.whole.area; }

  Patch SkinOf(bool (*is_wanted)(BodyPart)) {
    Patch skin;
    for (int32_t joint = 0; joint < shape_.joint_count(); ++joint) {
      if (is_wanted(found_.PartAround(shape_, joint))) skin.Add(shape_.own[joint]);
    }
    return skin;
  }

  // A mesh or a control may have the name too, so the skin decides.
  void FindHeadByName() {
    for (int32_t joint = 0; joint < shape_.joint_count(); ++joint) {
      if (PartOf(joint) != BodyPart::kHead || shape_.below[joint].area == 0) continue;
      if (!found_.head || shape_.below[joint].area > shape_.below[*found_.head].area)
        found_.head = joint;
    }
  }

  // Some files lie about it.
  void FindUp() {
    constexpr double kLeastUprightness = 0.25;
    found_.up = NearestAxis(model_.up());
    const Patch legs = SkinOf(IsOfLeg);
    if (!found_.head || legs.area == 0) return;
    const Vec3 rise = shape_.below[*found_.head].center() - legs.center();
    const bool is_biped = SkinOf(IsOfArm).area > 0;
    if (is_biped && Dot(rise, found_.up) < kLeastUprightness * Length(rise))
      found_.up = NearestAxis(rise);
  }

  // The level axis across which the skin of each joint best mirrors that of some joint.
  void FindSideways() {
    double least_error = HUGE_VAL;
    for (int axis = 0; axis < 3; ++axis) {
      const Vec3 across = AlongAxis(axis, 1);
      if (Dot(across, found_.up) != 0) continue;
      double error = 0;
      double width = 0;
      for (const Patch& patch : shape_.own) {
        if (patch.area == 0) continue;
        const double offset = Dot(patch.center() - shape_.whole.center(), across);
        double nearest = HUGE_VAL;
        for (const Patch& other : shape_.own) {
          if (other.area == 0) continue;
          nearest =
              std::min(nearest, Distance(other.center(), patch.center() - across * (2 * offset)));
        }
        error += nearest * patch.area;
        width += std::abs(offset) * patch.area;
      }
      if (width == 0 || error / width >= least_error) continue;
      least_error = error / width;
      sideways_ = across;
    }
  }

  bool IsInMiddle(int32_t joint) const {
    const double offset = Dot(shape_.below[joint].center() - shape_.whole.center(), sideways_);
    const Patch& skin = shape_.below[joint];
    const double width = skin.Most(sideways_) - skin.Least(sideways_);
    return std::abs(offset) < std::max(kMiddleHalfWidth * shape_.size(), width / 4);
  }

  // From a joint down, by the child that carries most skin.
  std::vector<int32_t> MainChainFrom(int32_t joint) const {
    std::vector<int32_t> chain = {joint};
    while (true) {
      std::optional<int32_t> heaviest;
      for (int32_t child = chain.back() + 1; child < shape_.joint_count(); ++child) {
        if (shape_.parents[child] != chain.back()) continue;
        if (shape_.below[child].area > (heaviest ? shape_.below[*heaviest].area : 0))
          heaviest = child;
      }
      if (!heaviest) return chain;
      chain.push_back(*heaviest);
    }
  }

  // The two longest bones that follow each other are the upper and the lower limb.
  void NameLimb(int32_t top, bool is_leg) {
    const std::vector<int32_t> chain = MainChainFrom(top);
    const auto length = [&](size_t i) {
      if (i + 1 < chain.size()) return Distance(PlaceOf(chain[i]), PlaceOf(chain[i + 1]));
      return i + 1 == chain.size() ? Distance(PlaceOf(chain[i]), shape_.own[chain[i]].center()) : 0;
    };
    size_t upper = 0;
    for (size_t i = 1; i + 1 < chain.size(); ++i) {
      if (length(i) + length(i + 1) > length(upper) + length(upper + 1)) upper = i;
    }
    constexpr std::array kArm = {BodyPart::kUpperArm, BodyPart::kForearm, BodyPart::kHand};
    constexpr std::array kLeg = {BodyPart::kThigh, BodyPart::kShin, BodyPart::kFoot};
    for (size_t i = 0; i < std::min(chain.size(), upper + kArm.size()); ++i) {
      const BodyPart before = is_leg ? BodyPart::kHelper : BodyPart::kShoulder;
      PartOf(chain[i]) = i < upper ? before : (is_leg ? kLeg : kArm)[i - upper];
    }
  }

  // A limb leaves the middle of the body. One that reaches the ground is a leg.
  void FindLimbsByShape() {
    const double ground = shape_.whole.Least(found_.up);
    const double height = shape_.whole.Most(found_.up) - ground;
    std::vector<bool> is_in_limb;
    for (int32_t joint = 0; joint < shape_.joint_count(); ++joint) {
      const int32_t parent = shape_.parents[joint];
      const bool is_top = parent != Joint::kNoParent && !is_in_limb[parent] &&
                          ShareOf(shape_.below[joint]) >= kSmallestLimbArea && !IsInMiddle(joint);
      is_in_limb.push_back(is_top || (parent != Joint::kNoParent && is_in_limb[parent]));
      const auto is_named = [&](int32_t link) {
        return IsOfArm(PartOf(link)) || IsOfLeg(PartOf(link)) ||
               PartOf(link) == BodyPart::kAppendage;
      };
      if (!is_top || std::ranges::any_of(MainChainFrom(joint), is_named)) continue;
      if (found_.head && shape_.IsAtOrBelow(joint, *found_.head)) continue;
      NameLimb(joint, shape_.below[joint].Least(found_.up) < ground + kHighestSole * height);
    }
  }

  bool CarriesLimb(int32_t joint, bool (*is_limb)(BodyPart)) {
    for (int32_t other = joint; other < shape_.joint_count(); ++other) {
      if (is_limb(PartOf(other)) && shape_.below[other].area > 0 &&
          shape_.IsAtOrBelow(other, joint))
        return true;
    }
    return false;
  }

  // The highest branch that carries no limb ends in the head, which has most of its skin.
  void FindHeadByShape() {
    const auto is_limb = [](BodyPart part) {
      return IsOfArm(part) || IsOfLeg(part) || part == BodyPart::kAppendage;
    };
    const auto height_of = [&](int32_t joint) {
      return Dot(shape_.below[joint].center(), found_.up);
    };
    std::optional<int32_t> branch;
    for (int32_t joint = 0; joint < shape_.joint_count(); ++joint) {
      const int32_t parent = shape_.parents[joint];
      if (parent == Joint::kNoParent || ShareOf(shape_.below[joint]) < kSmallestHeadArea) continue;
      if (!IsInMiddle(joint) || CarriesLimb(joint, is_limb) || !CarriesLimb(parent, is_limb))
        continue;
      if (height_of(joint) <= Dot(shape_.whole.center(), found_.up)) continue;
      if (!branch || height_of(joint) > height_of(*branch)) branch = joint;
    }
    if (!branch) return;
    const std::vector<int32_t> chain = MainChainFrom(*branch);
    // Its own, and that of a jaw or ears, but not of the next in the chain.
    const auto area_at = [&](size_t i) {
      return shape_.below[chain[i]].area -
             (i + 1 < chain.size() ? shape_.below[chain[i + 1]].area : 0);
    };
    size_t head = 0;
    for (size_t i = 1; i < chain.size(); ++i) {
      if (area_at(i) > area_at(head) / 2) head = i;
    }
    for (size_t i = 0; i < head; ++i) PartOf(chain[i]) = BodyPart::kNeck;
    PartOf(chain[head]) = BodyPart::kHead;
    found_.head = chain[head];
  }

  // Feet point forwards, and an animal's head leads. Failing those, names say which side is left.
  void FindForward() {
    const Vec3 along = Cross(sideways_, found_.up);
    double toes = 0;
    double left = 0;
    for (int32_t joint = 0; joint < shape_.joint_count(); ++joint) {
      const Patch& skin = shape_.below[joint];
      if (skin.area == 0) continue;
      if (PartOf(joint) == BodyPart::kFoot) toes += Dot(skin.center() - PlaceOf(joint), along);
      const BodySide side = found_.meanings[joint].side;
      const double offset = Dot(skin.center() - shape_.whole.center(), sideways_);
      if (side != BodySide::kMiddle) left += side == BodySide::kLeft ? offset : -offset;
    }
    const double lead =
        found_.head ? Dot(shape_.below[*found_.head].center() - shape_.whole.center(), along) : 0;
    constexpr double kShortestLead = 0.2;
    double sign = Dot(model_.to_game().Direction({0, -model_.up().z, 1}), along);
    if (left != 0) sign = model_.to_game().is_mirror() ? -left : left;
    if (std::abs(toes) > kShortestToes * shape_.size()) sign = toes;
    if (std::abs(lead) > kShortestLead * shape_.size()) sign = lead;
    found_.forward = NearestAxis(sign < 0 ? -along : along);
  }

  void FindSpine() {
    if (!found_.head) return;
    for (int32_t joint = shape_.parents[*found_.head]; joint != Joint::kNoParent;
         joint = shape_.parents[joint]) {
      if (CarriesLimb(joint, IsOfLeg) || PartOf(joint) == BodyPart::kHips) break;
      if (CarriesLimb(joint, IsOfArm) && shape_.own[joint].area > 0) {
        found_.spine.insert(found_.spine.begin(), joint);
      }
    }
  }

  void NameSidesAndTrunk() {
    const Vec3 left = Cross(found_.up, found_.forward) * (model_.to_game().is_mirror() ? -1 : 1);
    for (int32_t joint = 0; joint < shape_.joint_count(); ++joint) {
      auto& [part, side] = found_.meanings[joint];
      const bool is_paired = IsOfArm(part) || IsOfLeg(part) || part == BodyPart::kShoulder;
      if (is_paired && side == BodySide::kMiddle) {
        side = Dot(PlaceOf(joint) - shape_.whole.center(), left) > 0 ? BodySide::kLeft
                                                                     : BodySide::kRight;
      }
      const bool may_be_trunk = part == BodyPart::kUnknown || part == BodyPart::kSpine;
      if (!may_be_trunk || shape_.own[joint].area == 0 || !CarriesLimb(joint, IsOfLeg)) continue;
      if (part == BodyPart::kUnknown || side == BodySide::kMiddle) part = BodyPart::kHips;
    }
    // The upper half is the chest, whatever its joints are called.
    for (size_t i = 0; i < found_.spine.size(); ++i) {
      PartOf(found_.spine[i]) = i >= found_.spine.size() / 2 ? BodyPart::kChest : BodyPart::kSpine;
    }
  }

  const SkinnedModel& model_;
  const RestShape& shape_;
  Anatomy found_;
  Vec3 sideways_ = std::abs(model_.up().x) > 0.5 ? Vec3{0, 1, 0} : Vec3{1, 0, 0};
};

}  // namespace

Anatomy Anatomy::Of(const SkinnedModel& model, const RestShape& shape) {
  return AnatomyFinder(model, shape).Run();
}

BodyPart Anatomy::PartAround(const RestShape& shape, int32_t joint) const {
  for (; joint != Joint::kNoParent; joint = shape.parents[joint]) {
    const BodyPart part = meanings[joint].part;
    if (part != BodyPart::kUnknown && part != BodyPart::kHelper) return part;
  }
  return BodyPart::kUnknown;
}

}  // namespace hindsight
