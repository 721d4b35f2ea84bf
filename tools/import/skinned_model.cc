#include "tools/import/skinned_model.h"

#include <map>

#include "absl/strings/str_cat.h"
#include "service/engine/rules/names.h"

namespace hindsight {

absl::StatusOr<SkinnedModel> SkinnedModel::Of(LoadedCharacter loaded) {
  SkinnedModel model;
  Animator::Settings settings{loaded.character};
  for (int32_t joint = 0; joint < std::ssize(loaded.character->joints()); ++joint) {
    settings.bones.push_back({joint});
  }
  model.animator_ = std::make_shared<const Animator>(std::move(settings));
  model.up_ = loaded.scene.up;
  model.to_game_ = loaded.to_game;
  NameTable ignored;
  NameTable known;
  for (const SkinMesh& mesh : loaded.scene.meshes) known.Add(mesh.name);
  for (const std::string& name : loaded.settings.ignore_meshes()) {
    ignored.Add(name);
    if (known.Find(name) != kNone) continue;
    return absl::InvalidArgumentError(absl::StrCat("it has no mesh ", Quoted(name),
                                                   ", which its settings list in ignore_meshes",
                                                   DidYouMean(name, known.all())));
  }
  for (SkinMesh& mesh : loaded.scene.meshes) {
    if (ignored.Find(mesh.name) == kNone) model.Add(std::move(mesh));
  }
  if (model.triangles_.empty()) {
    return absl::InvalidArgumentError("its settings ignore every mesh, so there is nothing to fit");
  }
  return model;
}

void SkinnedModel::Add(SkinMesh mesh) {
  const auto first = static_cast<uint32_t>(vertices_.size());
  std::ranges::move(mesh.vertices, std::back_inserter(vertices_));
  for (size_t i = 0; i + 2 < mesh.indices.size(); i += 3) {
    triangles_.push_back(
        {first + mesh.indices[i], first + mesh.indices[i + 1], first + mesh.indices[i + 2]});
    std::map<int32_t, float> weights;
    for (const uint32_t corner : triangles_.back()) {
      for (const Influence& influence : vertices_[corner]) {
        weights[influence.joint] += influence.weight;
      }
    }
    const auto weight_of = [](const auto& entry) { return entry.second; };
    triangle_joints_.push_back(std::ranges::max_element(weights, {}, weight_of)->first);
  }
}

SkeletonPose SkinnedModel::PoseAt(const ClipTime& time) const {
  Recipe recipe;
  if (time.clip != ClipTime::kRest) {
    recipe.samples.push_back({.clip = time.clip, .time_s = time.seconds});
  }
  Poser poser;
  poser.Begin(*animator_, recipe);
  SkeletonPose pose;
  for (int32_t joint = 0; joint < std::ssize(joints()); ++joint) {
    pose.bones.push_back(poser.TransformOf(joint));
    pose.matrices.push_back({poser.AxesOf(joint), pose.bones.back().position});
  }
  return pose;
}

std::vector<Vec3> SkinnedModel::Skin(const SkeletonPose& pose) const {
  std::vector<Vec3> points;
  points.reserve(vertices_.size());
  for (const std::vector<Influence>& vertex : vertices_) {
    Vec3& point = points.emplace_back();
    for (const Influence& influence : vertex) {
      point =
          point + pose.matrices[influence.joint].ToParent(influence.position) * influence.weight;
    }
  }
  return points;
}

std::vector<ClipTime> SkinnedModel::SpreadOfTimes(size_t count, double offset) const {
  const std::vector<Clip>& clips = character().clips();
  std::vector<ClipTime> times(count);
  for (size_t i = 0; i < count && !clips.empty(); ++i) {
    const double place = static_cast<double>(i) + offset;
    const auto clip = static_cast<int32_t>(place / static_cast<double>(count) *
                                           static_cast<double>(clips.size()));
    times[i] = {clip, std::fmod(place * kGoldenStep, 1) * clips[clip].duration()};
  }
  return times;
}

}  // namespace hindsight
