#include "service/content/characters/fbx_clips.h"

#include <map>

#include "service/base/portable_math.h"
#include "service/base/quoted.h"
#include "service/base/status_macros.h"
#include "service/content/fbx/fbx_curve.h"
#include "service/content/fbx/fbx_transform.h"

namespace hindsight {
namespace {

using FbxTrack = v1::Character::Track;

constexpr std::array<absl::string_view, 3> kMovingProperties = {"Lcl Translation", "Lcl Rotation",
                                                                "Lcl Scaling"};
constexpr std::array<absl::string_view, 3> kAxisChannels = {"d|X", "d|Y", "d|Z"};
constexpr double kLongestTakeSeconds = 3600;

Vec3 WidenedVector(const FbxVector& v) { return {v[0], v[1], v[2]}; }
Vec3 TimesEach(const Vec3& a, const Vec3& b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }

// With portable maths, so that a character has one hash on every system.
Quat RotationOfAngles(const Vec3& degrees, const std::array<int, 3>& order = {0, 1, 2}) {
  if (!InRange(degrees)) return {NAN};
  Quat rotation;
  for (const int axis : order) {
    const SinCos half = SinCosOf(Radians(degrees[axis]) / 2);
    const Vec3 along = AlongAxis(axis, half.sin);
    rotation = Quat{along.x, along.y, along.z, half.cos} * rotation;
  }
  return rotation;
}

// One model in one take. With no curves, it is at rest.
class ModelMotion {
 public:
  explicit ModelMotion(const FbxObject& model)
      : model_(model),
        values_{WidenedVector(model_.translation), WidenedVector(model_.rotation),
                WidenedVector(model_.scaling)},
        ignores_parent_scale_(model.Number("InheritType", 1) == 2) {}

  absl::Status AddCurves(FbxFile& file, size_t property, const FbxObject& node) {
    const auto held = [&](int axis) {
      return node.Number(kAxisChannels[axis], static_cast<float>(values_[property][axis]));
    };
    values_[property] = {held(0), held(1), held(2)};
    is_in_take_ = true;
    for (const auto& [curve, channel] : node.links()) {
      const size_t axis = std::ranges::find(kAxisChannels, channel) - kAxisChannels.begin();
      if (axis == kAxisChannels.size() || curve->type() != "AnimationCurve") continue;
      ASSIGN_OR_RETURN(curves_[3 * property + axis], FbxCurve::Read(file, *curve));
    }
    return absl::OkStatus();
  }

  bool is_in_take() const { return is_in_take_; }
  bool ignores_parent_scale() const { return ignores_parent_scale_; }
  std::span<const FbxCurve> curves() const { return curves_; }
  std::span<const FbxCurve> scale_curves() const { return curves().last(3); }

  // A joint's own scale comes after its rotation, so it can undo only a scale that is the same
  // along each axis. `parent` may be null.
  absl::Status CheckParentScale(double seconds, const ModelMotion* parent,
                                const std::string& name) const {
    constexpr double kMostUneven = 0.01;
    if (!ignores_parent_scale_ || parent == nullptr) return absl::OkStatus();
    const Vec3 above = parent->ValueAt(2, seconds);
    if (!(MaxAbs(above - Splat(above.x)) > kMostUneven * MaxAbs(above))) return absl::OkStatus();
    return absl::InvalidArgumentError(absl::StrCat(
        "the joint ", Quoted(name),
        " undoes an uneven scale of its parent; turn off its segment scale compensation"));
  }

  // fbx_transform.h lists the steps that this folds into three. `parent` may be null.
  void Place(double seconds, const ModelMotion* parent, Joint& joint) const {
    joint.rotation = RotationOfAngles(WidenedVector(model_.pre_rotation)) *
                     RotationOfAngles(ValueAt(1, seconds), model_.order) *
                     Inverse(RotationOfAngles(WidenedVector(model_.post_rotation)));
    joint.scale = ValueAt(2, seconds);
    const Vec3 pivot = WidenedVector(model_.rotation_pivot);
    const Vec3 scaling_pivot = WidenedVector(model_.scaling_pivot);
    const Vec3 scaled_origin = WidenedVector(model_.scaling_offset) + scaling_pivot -
                               TimesEach(joint.scale, scaling_pivot);
    joint.translation = ValueAt(0, seconds) + WidenedVector(model_.rotation_offset) + pivot +
                        Rotate(joint.rotation, scaled_origin - pivot);
    if (!ignores_parent_scale_ || parent == nullptr) return;
    const Vec3 above = parent->ValueAt(2, seconds);
    if (above.x * above.y * above.z == 0) return;
    joint.scale = TimesEach(joint.scale, {1 / above.x, 1 / above.y, 1 / above.z});
  }

 private:
  Vec3 ValueAt(size_t property, double seconds) const {
    const auto along = [&](int axis) {
      const FbxCurve& curve = curves_[3 * property + axis];
      return curve.empty() ? values_[property][axis] : curve.At(seconds);
    };
    return {along(0), along(1), along(2)};
  }

  FbxModelProperties model_;
  // In the order of kMovingProperties, and then by axis.
  std::array<Vec3, 3> values_;
  std::array<FbxCurve, 9> curves_;
  bool ignores_parent_scale_;
  bool is_in_take_ = false;
};

class TakeReader {
 public:
  TakeReader(FbxFile& file, std::span<const FbxObject* const> models, CharacterScene& scene)
      : file_(file), scene_(scene) {
    for (const FbxObject* model : models) {
      for (const auto& [node, name] : model->links()) {
        const size_t property =
            std::ranges::find(kMovingProperties, name) - kMovingProperties.begin();
        if (property < kMovingProperties.size()) {
          targets_[node].emplace_back(at_rest_.size(), property);
        }
      }
      at_rest_.emplace_back(*model);
    }
  }

  absl::Status Read(const FbxObject& take) {
    RETURN_IF_ERROR(limits_.CountTrack(at_rest_.size()));
    motions_ = at_rest_;
    RETURN_IF_ERROR(ReadCurves(take));
    if (!FindSpan(take)) return absl::OkStatus();
    if (!(to_ - from_ <= kLongestTakeSeconds)) {
      return absl::InvalidArgumentError("it lasts over an hour");
    }
    SceneClip& clip =
        scene_.clips.emplace_back(SceneClip{take.name(), static_cast<float>(to_ - from_)});
    for (int32_t joint = 0; joint < std::ssize(motions_); ++joint) {
      RETURN_IF_ERROR(AddTracks(joint, clip));
    }
    return absl::OkStatus();
  }

 private:
  absl::Status ReadCurves(const FbxObject& take) {
    const FbxObject* moving_layer = nullptr;
    for (const FbxObject* layer : take.Linked("AnimationLayer")) {
      RETURN_IF_ERROR(limits_.CountTrack(layer->links().size()));
      if (layer->Number("Mute", 0) != 0) continue;
      for (const FbxObject* node : layer->Linked("AnimationCurveNode")) {
        const auto targets = targets_.find(node);
        if (targets == targets_.end() || (node->links().empty() && moving_layer != layer)) continue;
        if (moving_layer != nullptr && moving_layer != layer) {
          return absl::InvalidArgumentError(
              "it has several layers; export it with its animation baked");
        }
        moving_layer = layer;
        for (const auto& [joint, property] : targets->second) {
          RETURN_IF_ERROR(limits_.CountTrack(node->links().size()));
          RETURN_IF_ERROR(motions_[joint].AddCurves(file_, property, *node));
        }
      }
    }
    return absl::OkStatus();
  }

  // False if it has no keys.
  bool FindSpan(const FbxObject& take) {
    from_ = HUGE_VAL;
    to_ = -HUGE_VAL;
    for (const ModelMotion& motion : motions_) {
      for (const FbxCurve& curve : motion.curves()) {
        if (curve.empty()) continue;
        from_ = std::min(from_, curve.first_time());
        to_ = std::max(to_, curve.last_time());
      }
    }
    if (from_ > to_) return false;
    const double start = static_cast<double>(take.Integer("LocalStart")) / kFbxTicksPerSecond;
    const double stop = static_cast<double>(take.Integer("LocalStop")) / kFbxTicksPerSecond;
    if (start < stop) {
      from_ = start;
      to_ = stop;
    }
    return true;
  }

  absl::Status AddTracks(int32_t joint, SceneClip& clip) {
    const ModelMotion& motion = motions_[joint];
    const int32_t above = scene_.joints[joint].parent;
    const ModelMotion* parent = above == Joint::kNoParent ? nullptr : &motions_[above];
    const bool undoes_scale =
        motion.ignores_parent_scale() && parent != nullptr && parent->is_in_take();
    if (!motion.is_in_take() && !undoes_scale) return absl::OkStatus();
    std::vector<double> times = {from_, to_};
    for (const auto curves :
         {motion.curves(), undoes_scale ? parent->scale_curves() : std::span<const FbxCurve>()}) {
      for (const FbxCurve& curve : curves) {
        if (curve.IsExtrapolatedIn(from_, to_)) {
          return absl::InvalidArgumentError(
              "a curve repeats past its keys; export it with its animation baked");
        }
        curve.AddTimesToSample(from_, to_, times);
      }
    }
    std::ranges::sort(times);
    constexpr size_t kNumbersPerKey = 13;
    RETURN_IF_ERROR(limits_.CountTrack(times.size()));
    const auto in_clip = [&](double time) { return static_cast<float>(time - from_); };
    const auto is_same = [&](double a, double b) { return in_clip(a) == in_clip(b); };
    times.erase(std::unique(times.begin(), times.end(), is_same), times.end());
    RETURN_IF_ERROR(limits_.CountTrack(times.size() * kNumbersPerKey));

    std::array<SceneTrack, 3> tracks = {{{joint, FbxTrack::PATH_TRANSLATION},
                                         {joint, FbxTrack::PATH_ROTATION},
                                         {joint, FbxTrack::PATH_SCALE}}};
    Joint placed;
    for (const double time : times) {
      const auto add_key = [&](SceneTrack& track, std::initializer_list<double> numbers) {
        track.times.push_back(in_clip(time));
        for (const double number : numbers) track.values.push_back(static_cast<float>(number));
      };
      RETURN_IF_ERROR(motion.CheckParentScale(time, parent, scene_.joints[joint].name));
      motion.Place(time, parent, placed);
      add_key(tracks[0], {placed.translation.x, placed.translation.y, placed.translation.z});
      add_key(tracks[1],
              {placed.rotation.x, placed.rotation.y, placed.rotation.z, placed.rotation.w});
      add_key(tracks[2], {placed.scale.x, placed.scale.y, placed.scale.z});
    }
    std::ranges::move(tracks, std::back_inserter(clip.tracks));
    return absl::OkStatus();
  }

  FbxFile& file_;
  CharacterScene& scene_;
  SceneLimits limits_;
  // By joint.
  std::vector<ModelMotion> at_rest_;
  std::vector<ModelMotion> motions_;
  // The joints and properties that each curve node drives.
  absl::flat_hash_map<const FbxObject*, std::vector<std::pair<size_t, size_t>>> targets_;
  double from_ = 0;
  double to_ = 0;
};

}  // namespace

absl::Status ReadFbxRestPose(std::span<const FbxObject* const> models, CharacterScene& scene) {
  std::vector<ModelMotion> at_rest;
  for (Joint& joint : scene.joints) {
    at_rest.emplace_back(*models[at_rest.size()]);
    const ModelMotion* parent = joint.parent == Joint::kNoParent ? nullptr : &at_rest[joint.parent];
    RETURN_IF_ERROR(at_rest.back().CheckParentScale(0, parent, joint.name));
    at_rest.back().Place(0, parent, joint);
  }
  return absl::OkStatus();
}

absl::Status ReadFbxClips(FbxFile& file, std::span<const FbxObject* const> models,
                          CharacterScene& scene) {
  TakeReader reader(file, models, scene);
  const std::vector<const FbxObject*> takes = file.ObjectsOf("AnimationStack");
  if (takes.size() > kMaxClips) {
    return absl::InvalidArgumentError(absl::StrCat("it has over ", kMaxClips, " takes"));
  }
  for (const FbxObject* take : takes) {
    const absl::Status read = reader.Read(*take);
    if (read.ok()) continue;
    return absl::InvalidArgumentError(
        absl::StrCat("the take ", Quoted(take->name()), ": ", read.message()));
  }
  return absl::OkStatus();
}

}  // namespace hindsight
