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
    NameSides();
    NameTrunk();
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
      if (!found_.head || shape_.below[joint].area > shape_.below[*found_.head].area) {
        found_.head = joint;
      }
    }
  }

  // Some files lie about it.
  void FindUp() {
    constexpr double kLeastUprightness = 0.25;
    found_.up = NearestAxis(model_.up());
    const Patch legs = SkinOf(IsOfLeg);
    const Patch arms = SkinOf(IsOfArm);
    if (arms.area == 0 || legs.area == 0) return;
    const Vec3 rise = (found_.head ? shape_.below[*found_.head] : arms).center() - legs.center();
    if (Dot(rise, found_.up) < kLeastUprightness * Length(rise)) found_.up = NearestAxis(rise);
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

  // From a joint down, by the child whose skin reaches farthest. A twist joint may have more.
  std::vector<int32_t> MainChainFrom(int32_t top) const {
    const auto reach_of = [&](int32_t joint) {
      const Patch& skin = shape_.below[joint];
      return skin.area > 0
                 ? Length(Max(Abs(skin.low - PlaceOf(top)), Abs(skin.high - PlaceOf(top))))
                 : 0;
    };
    std::vector<int32_t> chain = {top};
    while (true) {
      std::optional<int32_t> farthest;
      for (int32_t child = chain.back() + 1; child < shape_.joint_count(); ++child) {
        if (shape_.parents[child] != chain.back()) continue;
        if (reach_of(child) > (farthest ? reach_of(*farthest) : 0)) farthest = child;
      }
      if (!farthest) return chain;
      chain.push_back(*farthest);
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
          shape_.IsAtOrBelow(other, joint)) {
        return true;
      }
    }
    return false;
  }

  // The skin of one link of a chain, with that of a jaw or ears but not of the next link.
  double AreaOfLink(const std::vector<int32_t>& chain, size_t link) const {
    return shape_.below[chain[link]].area -
           (link + 1 < chain.size() ? shape_.below[chain[link + 1]].area : 0);
  }

  // The last link with a fair share of the skin. A tail tapers, so in a tail that is an early one.
  size_t ThickEndOf(const std::vector<int32_t>& chain) const {
    size_t end = 0;
    double most = 0;
    for (size_t link = 0; link < chain.size(); ++link) {
      most = std::max(most, AreaOfLink(chain, link));
      if (AreaOfLink(chain, link) > most / 2) end = link;
    }
    return end;
  }

  // Of the raised branches that carry no limb, the one with the thickest end is the neck and head.
  void FindHeadByShape() {
    const auto is_limb = [](BodyPart part) {
      return IsOfArm(part) || IsOfLeg(part) || part == BodyPart::kAppendage;
    };
    std::vector<int32_t> best;
    double best_score = 0;
    for (int32_t joint = 0; joint < shape_.joint_count(); ++joint) {
      const int32_t parent = shape_.parents[joint];
      if (parent == Joint::kNoParent || ShareOf(shape_.below[joint]) < kSmallestHeadArea) continue;
      if (!IsInMiddle(joint) || CarriesLimb(joint, is_limb) || !CarriesLimb(parent, is_limb)) {
        continue;
      }
      const double height = Dot(shape_.below[joint].center() - shape_.whole.center(), found_.up);
      if (height <= 0) continue;
      std::vector<int32_t> chain = MainChainFrom(joint);
      const size_t end = ThickEndOf(chain);
      const double score =
          height * AreaOfLink(chain, end) / static_cast<double>(chain.size() - end);
      if (score <= best_score) continue;
      chain.resize(end + 1);
      best = std::move(chain);
      best_score = score;
    }
    if (best.empty()) return;
    for (const int32_t joint : best) PartOf(joint) = BodyPart::kNeck;
    PartOf(best.back()) = BodyPart::kHead;
    found_.head = best.back();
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

  // The joints where a limb starts.
  std::vector<int32_t> TopsOf(bool (*is_limb)(BodyPart)) {
    std::vector<int32_t> tops;
    for (int32_t joint = 0; joint < shape_.joint_count(); ++joint) {
      if (!is_limb(PartOf(joint)) || shape_.below[joint].area == 0) continue;
      if (!is_limb(found_.PartAround(shape_, shape_.parents[joint]))) tops.push_back(joint);
    }
    return tops;
  }

  void FindSpine() {
    if (!found_.head) return;
    std::vector<int32_t>& spine = found_.spine;
    int32_t lowest = *found_.head;
    for (int32_t joint = shape_.parents[lowest]; joint != Joint::kNoParent;
         joint = shape_.parents[joint]) {
      if (CarriesLimb(joint, IsOfLeg) || PartOf(joint) == BodyPart::kHips) break;
      if (PartOf(joint) != BodyPart::kNeck) spine.insert(spine.begin(), joint);
      lowest = joint;
    }
    if (spine.empty()) spine = {lowest};
    // Above the arms it is the neck, whatever it is called.
    while (spine.size() > 1 && CarriesLimb(spine.front(), IsOfArm) &&
           !CarriesLimb(spine.back(), IsOfArm)) {
      spine.pop_back();
    }
    found_.upper_body = {spine.front()};
    for (const int32_t arm : TopsOf(IsOfArm)) {
      if (!shape_.IsAtOrBelow(arm, spine.front())) found_.upper_body.push_back(arm);
    }
  }

  void NameSides() {
    const Vec3 left = Cross(found_.up, found_.forward) * (model_.to_game().is_mirror() ? -1 : 1);
    for (int32_t joint = 0; joint < shape_.joint_count(); ++joint) {
      auto& [part, side] = found_.meanings[joint];
      const bool is_paired = IsOfArm(part) || IsOfLeg(part) || part == BodyPart::kShoulder;
      if (!is_paired || side != BodySide::kMiddle) continue;
      side = Dot(PlaceOf(joint) - shape_.whole.center(), left) > 0 ? BodySide::kLeft
                                                                   : BodySide::kRight;
    }
  }

  // Whatever its joints are called, the trunk is chest from halfway to the shoulders, or to the
  // head of an animal.
  void NameTrunk() {
    const std::vector<int32_t> legs = TopsOf(IsOfLeg);
    const std::vector<int32_t> arms = TopsOf(IsOfArm);
    if (legs.empty() || !found_.head) return;
    const Vec3 rise = arms.empty() ? found_.forward : PlaceOf(arms.front()) - PlaceOf(legs.front());
    const Vec3 along = UnitVector(Across(rise, sideways_)).value_or(found_.up);
    const auto height_of = [&](int32_t joint) { return Dot(PlaceOf(joint), along); };
    const double bottom = height_of(std::ranges::min(legs, {}, height_of));
    const double top = height_of(std::ranges::max(arms.empty() ? legs : arms, {}, height_of));
    std::vector<std::pair<double, int32_t>> trunk;
    for (int32_t joint = 0; joint < shape_.joint_count(); ++joint) {
      const BodyPart around = found_.PartAround(shape_, joint);
      const bool may_be_trunk = around == BodyPart::kUnknown || IsOfTrunk(around);
      if (!may_be_trunk || PartOf(joint) == BodyPart::kHelper || shape_.own[joint].area == 0) {
        continue;
      }
      if (IsInMiddle(joint)) trunk.emplace_back(Dot(shape_.own[joint].center(), along), joint);
    }
    std::ranges::sort(trunk);
    for (const auto& [height, joint] : trunk) {
      const bool is_chest = joint == trunk.back().second ||
                            (height > (bottom + top) / 2 && PartOf(joint) != BodyPart::kHips);
      const bool is_hips = PartOf(joint) == BodyPart::kHips || joint == trunk.front().second;
      PartOf(joint) = is_chest ? BodyPart::kChest : is_hips ? BodyPart::kHips : BodyPart::kSpine;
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
