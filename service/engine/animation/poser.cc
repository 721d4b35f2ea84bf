#include "service/engine/animation/poser.h"

#include "service/base/assert.h"
#include "service/base/portable_math.h"

namespace hindsight {
namespace {

constexpr Poser::Placement kRootPlacement = {Quad{0, 0, 0, 1}, Quad{0, 0, 0, 1}};
constexpr Poser::Axes kRootAxes = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

Vec3 WidenedPoint(Quad v) { return {v[0], v[1], v[2]}; }
Quat WidenedRotation(Quad q) { return Normalized({q[0], q[1], q[2], q[3]}); }

Quat AboutAxis(const Vec3& axis, double radians) {
  const SinCos half = SinCosOf(radians / 2);
  return {axis.x * half.sin, axis.y * half.sin, axis.z * half.sin, half.cos};
}

Poser::Placement Composed(const Poser::Placement& parent, const Poser::Placement& local) {
  const Quad scaled = local.position * Shuffled<3, 3, 3, 3>(parent.position);
  // The fourth of `scaled` is the product of the scales, which a rotation leaves alone.
  return {parent.position * Quad{1, 1, 1, 0} + QuadRotate(parent.rotation, scaled),
          QuadProduct(parent.rotation, local.rotation)};
}

}  // namespace

void Poser::Begin(const Animator& animator, const Recipe& recipe) {
  const Character& character = animator.character();
  animator_ = &animator;
  recipe_ = recipe;
  ++poses_begun_;
  sources_.clear();
  has_uniform_scale_ = character.rest().has_uniform_scale();
  for (const ClipSample& sample : recipe.samples) {
    const Clip& clip = character.clips()[sample.clip];
    sources_.push_back({&clip, clip.CursorAt(sample.time_s)});
    has_uniform_scale_ = has_uniform_scale_ && clip.has_uniform_scale();
  }
  aim_steps_.clear();
  is_posed_.assign(character.group_count(), 0);
  placements_.resize(character.joints().size());
  if (!has_uniform_scale_) axes_.resize(character.joints().size());
}

// After k of n joints, the body has been bent by yaw^(k/n) pitch^(k/n).
void Poser::PrepareAim() {
  const Animator::Settings& settings = animator_->settings();
  const auto count = static_cast<double>(settings.aim_joints.size());
  const Quad yaw = ToQuad(AboutAxis(settings.yaw_axis, Radians(recipe_.aim.yaw) / count));
  const Quad pitch = ToQuad(AboutAxis(settings.pitch_axis, Radians(recipe_.aim.pitch) / count));
  const auto inverse = [](Quad q) { return q * Quad{-1, -1, -1, 1}; };
  aim_steps_.push_back(QuadProduct(yaw, pitch));
  while (aim_steps_.size() < settings.aim_joints.size()) {
    aim_steps_.push_back(QuadProduct(QuadProduct(yaw, aim_steps_.back()), inverse(yaw)));
  }
}

// Slerps do not commute. For each joint, three.js takes the clips that rotate it first, and the
// rest pose last for those that do not. Past a total weight of 1 it drops those clips instead, so
// then each keeps its own place in the order.
[[gnu::noinline]] GroupRotation Poser::AverageRotations(size_t group, size_t first,
                                                        size_t end) const {
  const GroupRotation& rest = animator_->character().RestOfGroup(group).rotation;
  GroupRotation average = rest;
  Quad with_tracks = {};
  float total = 0;
  for (size_t i = first; i < end; ++i) {
    const auto& [clip, cursor] = sources_[i];
    const Quad weight = clip->HasRotations(group) * recipe_.samples[i].weight;
    with_tracks += weight;
    total += recipe_.samples[i].weight;
    const Quad share = weight / (with_tracks > 0 ? with_tracks : AllFour(1));
    average = GroupSlerp(average, clip->Sample(group, cursor).rotation, share);
  }
  return GroupSlerp(average, rest, 1 - with_tracks / total);
}

JointGroup Poser::MixStage(size_t group, size_t& next, const JointGroup& beneath) const {
  const auto sampled = [&](size_t i) {
    return sources_[i].clip->Sample(group, sources_[i].cursor);
  };
  const size_t start = next;
  const ClipSample& first = recipe_.samples[next];
  const Clip& first_clip = *sources_[next].clip;
  JointGroup mixed = sampled(next);
  ++next;
  if (first.role == ClipSample::Role::kAdditive) {
    return GroupAdd(beneath, first_clip.Sample(group, first_clip.CursorAt(0)), mixed, first.weight);
  }
  float total = first.weight;
  for (; next < sources_.size(); ++next) {
    const ClipSample& sample = recipe_.samples[next];
    if (sample.role != first.role || sample.mask != first.mask) break;
    total += sample.weight;
    mixed = GroupMix(mixed, sampled(next), sample.weight / total);
  }
  const auto leaves_joint_out = [&](const Source& source) {
    return AnyOfFour(source.clip->HasRotations(group) == 0);
  };
  const std::span stage = std::span(sources_).subspan(start, next - start);
  // Weights that are meant to come to 1 may round to a little more or less.
  constexpr float kWeightRounding = 1e-6F;
  constexpr float kMostForRestLast = 1.001F;
  if (stage.size() > 2 && total <= kMostForRestLast &&
      std::ranges::any_of(stage, leaves_joint_out)) {
    mixed.rotation = AverageRotations(group, start, next);
  }
  return total < 1 - kWeightRounding ? GroupMix(mixed, beneath, 1 - total) : mixed;
}

JointGroup Poser::MixGroup(size_t group) const {
  JointGroup mixed = animator_->character().RestOfGroup(group);
  size_t next = 0;
  while (next < sources_.size()) {
    const int32_t mask = recipe_.samples[next].mask;
    if (mask == kWholeBody) {
      mixed = MixStage(group, next, mixed);
      continue;
    }
    const QuadBits lanes = animator_->MaskOfGroup(mask, group);
    if (!AnyOfFour(lanes)) {
      ++next;
    } else {
      mixed = GroupSelect(lanes, MixStage(group, next, mixed), mixed);
    }
  }
  return mixed;
}

[[gnu::flatten]] void Poser::PoseGroup(size_t group) {
  const std::vector<Joint>& joints = animator_->character().joints();
  const JointGroup mixed = MixGroup(group);
  const std::array<Quad, 4> positions = TransposedQuads(
      {mixed.translation[0], mixed.translation[1], mixed.translation[2], mixed.scale[0]});
  const std::array<Quad, 4> rotations = TransposedQuads(mixed.rotation);
  is_posed_[group] = 1;
  for (int lane = 0; lane < kJointsPerGroup; ++lane) {
    const auto joint = static_cast<int32_t>(group) * kJointsPerGroup + lane;
    if (joint >= std::ssize(joints) || !animator_->IsUsed(joint)) continue;
    const int32_t parent = joints[joint].parent;
    const Placement local{positions[lane], rotations[lane]};
    placements_[joint] =
        Composed(parent == Joint::kNoParent ? kRootPlacement : PlacementOf(parent), local);
    if (!has_uniform_scale_) {
      PlaceWithAnyScale(joint, local,
                        {mixed.scale[0][lane], mixed.scale[1][lane], mixed.scale[2][lane]});
    }
    const int aim_index = animator_->AimIndexOf(joint);
    if (aim_index >= 0 && recipe_.aim != AimAngles{}) BendForAim(joint, aim_index);
  }
}

[[gnu::noinline]] void Poser::PlaceWithAnyScale(int32_t joint, const Placement& local,
                                                const Vec3& scale) {
  const int32_t parent = animator_->character().joints()[joint].parent;
  const Axes& above = parent == Joint::kNoParent ? kRootAxes : axes_[parent];
  const Placement& origin = parent == Joint::kNoParent ? kRootPlacement : placements_[parent];
  const auto to_root = [&](const Vec3& v) {
    return above[0] * v.x + above[1] * v.y + above[2] * v.z;
  };
  const Quat rotation = WidenedRotation(local.rotation);
  Axes& axes = axes_[joint];
  for (int axis = 0; axis < 3; ++axis) {
    axes[axis] = to_root(Rotate(rotation, AlongAxis(axis, scale[axis])));
  }
  Placement& placement = placements_[joint];
  placement.position =
      ToQuad(WidenedPoint(origin.position) + to_root(WidenedPoint(local.position)), 1);
  // Y runs along the limb in most files, so under shear that is the axis to keep.
  const std::optional<Vec3> y = UnitVector(axes[1]);
  const std::optional<Vec3> x = y ? UnitVector(Cross(*y, axes[2])) : std::nullopt;
  if (x && y) placement.rotation = ToQuad(RotationOnto(*x, *y, Cross(*x, *y)));
}

[[gnu::noinline]] void Poser::BendForAim(int32_t joint, int aim_index) {
  if (aim_steps_.empty()) PrepareAim();
  const Quad step = aim_steps_[aim_index];
  placements_[joint].rotation = QuadProduct(step, placements_[joint].rotation);
  if (has_uniform_scale_) return;
  for (Vec3& axis : axes_[joint]) axis = Rotate(WidenedRotation(step), axis);
}

Transform Poser::TransformOf(int32_t joint) {
  HINDSIGHT_ASSERT(animator_->IsUsed(joint));
  const Placement& placement = PlacementOf(joint);
  return {WidenedPoint(placement.position), WidenedRotation(placement.rotation)};
}

Poser::Axes Poser::AxesOf(int32_t joint) {
  const Quat rotation = TransformOf(joint).rotation;
  if (!has_uniform_scale_) return axes_[joint];
  const double scale = placements_[joint].position[3];
  return {Rotate(rotation, {scale, 0, 0}), Rotate(rotation, {0, scale, 0}),
          Rotate(rotation, {0, 0, scale})};
}

}  // namespace hindsight
