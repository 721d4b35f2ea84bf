#include "service/content/characters/gltf_character.h"

#include <algorithm>

#include "service/base/status_macros.h"
#include "service/content/gltf/gltf_nodes.h"
#include "service/engine/rules/names.h"

namespace hindsight {
namespace {

using GltfTrack = v1::Character::Track;

constexpr int kMatrixNumbers = 16;
constexpr int kInfluencesPerSet = 4;

absl::Status DamagedGltf(absl::string_view cause) {
  return absl::InvalidArgumentError(absl::StrCat("it is damaged: ", cause));
}

// Any shear is lost, as in three.js.
void Decompose(const Affine& matrix, Joint& joint) {
  const auto& [x, y, z] = matrix.axes;
  joint.translation = matrix.position;
  joint.scale = {matrix.is_mirror() ? -Length(x) : Length(x), Length(y), Length(z)};
  if (joint.scale.x == 0 || joint.scale.y == 0 || joint.scale.z == 0) return;
  joint.rotation = RotationOnto(x / joint.scale.x, y / joint.scale.y, z / joint.scale.z);
}

// Nothing if one of its lists has the wrong length.
std::optional<Joint> JointOfNode(const tinygltf::Node& node) {
  const auto fits = [](const std::vector<double>& list, size_t size) {
    return list.empty() || list.size() == size;
  };
  const auto& [t, r, s] = std::tie(node.translation, node.rotation, node.scale);
  if (!fits(node.matrix, kMatrixNumbers) || !fits(t, 3) || !fits(r, 4) || !fits(s, 3)) {
    return std::nullopt;
  }
  Joint joint{node.name};
  if (!t.empty()) joint.translation = {t[0], t[1], t[2]};
  if (!r.empty()) joint.rotation = {r[0], r[1], r[2], r[3]};
  if (!s.empty()) joint.scale = {s[0], s[1], s[2]};
  if (!node.matrix.empty()) Decompose(AffineOfColumns(node.matrix.data()), joint);
  return joint;
}

class GltfCharacterReader {
 public:
  explicit GltfCharacterReader(GltfFile& file)
      : model_(file.model()), accessors_(file), joints_by_node_(model_.nodes.size(), kNone) {}

  absl::StatusOr<CharacterScene> Read(WithMeshes with_meshes) {
    ASSIGN_OR_RETURN(const std::vector<int> roots, TopNodes());
    for (const int node : roots) RETURN_IF_ERROR(AddJoints(node, Joint::kNoParent));
    scene_.is_skin_joint.resize(scene_.joints.size());
    for (const tinygltf::Skin& skin : model_.skins) {
      for (const int node : skin.joints) {
        if (JointOf(node) != kNone) scene_.is_skin_joint[JointOf(node)] = true;
      }
    }
    for (const tinygltf::Animation& animation : model_.animations) {
      SceneClip& clip = scene_.clips.emplace_back(SceneClip{animation.name});
      for (const tinygltf::AnimationChannel& channel : animation.channels) {
        RETURN_IF_ERROR(AddTrack(animation, channel, clip));
      }
    }
    for (int node = 0; with_meshes == WithMeshes::kYes && node < std::ssize(model_.nodes); ++node) {
      if (JointOf(node) != kNone && model_.nodes[node].mesh >= 0) RETURN_IF_ERROR(AddMeshes(node));
    }
    return std::move(scene_);
  }

 private:
  int32_t JointOf(int node) const {
    return node >= 0 && node < std::ssize(joints_by_node_) ? joints_by_node_[node] : kNone;
  }

  // A file of nothing but clips may have no scene.
  absl::StatusOr<std::vector<int>> TopNodes() const {
    if (!model_.scenes.empty()) {
      ASSIGN_OR_RETURN(const auto* scene,
                       ItemAt(model_.scenes, std::max(model_.defaultScene, 0), "scene"));
      return scene->nodes;
    }
    std::set<int> children;
    for (const tinygltf::Node& node : model_.nodes) {
      children.insert(node.children.begin(), node.children.end());
    }
    std::vector<int> tops;
    for (int node = 0; node < std::ssize(model_.nodes); ++node) {
      if (!children.contains(node)) tops.push_back(node);
    }
    return tops;
  }

  absl::Status AddJoints(int index, int32_t parent) {
    ASSIGN_OR_RETURN(const auto* node, ItemAt(model_.nodes, index, "node"));
    if (JointOf(index) != kNone) {
      return DamagedGltf(DescribeNode(model_, index) + " has two parents, or is inside itself");
    }
    std::optional<Joint> joint = JointOfNode(*node);
    if (!joint) {
      return DamagedGltf(DescribeNode(model_, index) + " has a transform of the wrong length");
    }
    RETURN_IF_ERROR(SceneLimits::CheckJoints(scene_.joints.size() + 1));
    joint->parent = parent;
    joints_by_node_[index] = static_cast<int32_t>(scene_.joints.size());
    scene_.joints.push_back(*std::move(joint));
    for (const int child : node->children) RETURN_IF_ERROR(AddJoints(child, JointOf(index)));
    return absl::OkStatus();
  }

  absl::Status AddTrack(const tinygltf::Animation& animation,
                        const tinygltf::AnimationChannel& channel, SceneClip& clip) {
    ASSIGN_OR_RETURN(const auto* sampler, ItemAt(animation.samplers, channel.sampler, "sampler"));
    ASSIGN_OR_RETURN(const std::span<const float> times, accessors_.Floats(sampler->input, 1));
    // A face's morphs count too.
    if (!times.empty()) clip.duration = std::max(clip.duration, times.back());
    SceneTrack track{JointOf(channel.target_node)};
    if (channel.target_path == "translation") track.path = GltfTrack::PATH_TRANSLATION;
    if (channel.target_path == "rotation") track.path = GltfTrack::PATH_ROTATION;
    if (channel.target_path == "scale") track.path = GltfTrack::PATH_SCALE;
    if (track.joint == kNone || track.path == GltfTrack::PATH_UNSPECIFIED) return absl::OkStatus();

    if (sampler->interpolation == "STEP") {
      track.interpolation = GltfTrack::INTERPOLATION_STEP;
    } else if (sampler->interpolation == "CUBICSPLINE") {
      track.interpolation = GltfTrack::INTERPOLATION_CUBIC;
    } else if (sampler->interpolation != "LINEAR") {
      return DamagedGltf("glTF has no interpolation " + Quoted(sampler->interpolation));
    }

    ASSIGN_OR_RETURN(const std::span<const float> values,
                     accessors_.Floats(sampler->output, track.width()));
    RETURN_IF_ERROR(limits_.CountTrack(times.size() + values.size()));
    track.times.assign(times.begin(), times.end());
    track.values.assign(values.begin(), values.end());
    clip.tracks.push_back(std::move(track));
    return absl::OkStatus();
  }

  // One of a skin's joints, and what takes the mesh into its space.
  struct Binding {
    int32_t joint = 0;
    Affine from_mesh;
  };

  absl::StatusOr<std::vector<Binding>> BindingsOf(int skin_index) {
    ASSIGN_OR_RETURN(const auto* skin, ItemAt(model_.skins, skin_index, "skin"));
    RETURN_IF_ERROR(limits_.CountMesh(skin->joints.size()));
    std::span<const float> matrices;
    if (skin->inverseBindMatrices >= 0) {
      ASSIGN_OR_RETURN(matrices, accessors_.Floats(skin->inverseBindMatrices, kMatrixNumbers));
      if (matrices.size() < skin->joints.size() * kMatrixNumbers) {
        return DamagedGltf("a skin has fewer inverse bind matrices than joints");
      }
    }
    std::vector<Binding> bindings;
    for (const int node : skin->joints) {
      if (JointOf(node) == kNone) return DamagedGltf("a skin has a joint that is not in the scene");
      const size_t first = bindings.size() * kMatrixNumbers;
      bindings.push_back(
          {JointOf(node), matrices.empty() ? Affine() : AffineOfColumns(&matrices[first])});
    }
    if (bindings.empty()) return DamagedGltf("a skin has no joints");
    return bindings;
  }

  absl::Status AddInfluences(const tinygltf::Primitive& primitive, int set,
                             std::span<const float> positions, std::span<const Binding> bindings,
                             SkinMesh& mesh) {
    ASSIGN_OR_RETURN(
        const auto joints,
        accessors_.Attribute(primitive, absl::StrCat("JOINTS_", set), kInfluencesPerSet));
    ASSIGN_OR_RETURN(
        const auto weights,
        accessors_.Attribute(primitive, absl::StrCat("WEIGHTS_", set), kInfluencesPerSet));
    if (joints.size() != mesh.vertices.size() * kInfluencesPerSet ||
        weights.size() != joints.size()) {
      return DamagedGltf(
          absl::StrCat("the mesh ", Quoted(mesh.name), " lacks weights for some vertices"));
    }
    RETURN_IF_ERROR(limits_.CountMesh(joints.size()));
    for (size_t i = 0; i < joints.size(); ++i) {
      if (weights[i] == 0) continue;
      if (!(joints[i] >= 0 && joints[i] < static_cast<float>(bindings.size()))) {
        return DamagedGltf(
            absl::StrCat("the mesh ", Quoted(mesh.name), " uses a joint that its skin lacks"));
      }
      const Binding& binding = bindings[static_cast<size_t>(joints[i])];
      const size_t vertex = i / kInfluencesPerSet;
      mesh.vertices[vertex].push_back(
          {binding.joint, weights[i], binding.from_mesh.ToParent(PointAt(positions, vertex))});
    }
    return absl::OkStatus();
  }

  absl::Status AddMeshes(int index) {
    const tinygltf::Node& node = model_.nodes[index];
    ASSIGN_OR_RETURN(const auto* source, ItemAt(model_.meshes, node.mesh, "mesh"));
    for (const tinygltf::Primitive& primitive : source->primitives) {
      RETURN_IF_ERROR(limits_.CountMesh(1 + StatedTriangles(model_, primitive)));
      ASSIGN_OR_RETURN(
          GltfVertices triangles,
          accessors_.Triangles(primitive, node.weights.empty() ? source->weights : node.weights));
      if (triangles.indices.empty()) continue;
      RETURN_IF_ERROR(limits_.CountMesh(triangles.positions.size() / 3));
      SkinMesh& mesh = scene_.meshes.emplace_back();
      mesh.name = node.name.empty() ? source->name : node.name;
      mesh.is_skinned = node.skin >= 0 && primitive.attributes.contains("JOINTS_0");
      mesh.indices = std::move(triangles.indices);
      mesh.vertices.resize(triangles.positions.size() / 3);
      std::vector<Binding> bindings = {{JointOf(index)}};
      if (mesh.is_skinned) {
        ASSIGN_OR_RETURN(bindings, BindingsOf(node.skin));
      }
      for (int set = 0;
           mesh.is_skinned && primitive.attributes.contains(absl::StrCat("JOINTS_", set)); ++set) {
        RETURN_IF_ERROR(AddInfluences(primitive, set, triangles.positions, bindings, mesh));
      }
      for (size_t vertex = 0; vertex < mesh.vertices.size(); ++vertex) {
        if (NormalizeWeights(mesh.vertices[vertex])) continue;
        const Vec3 position =
            bindings.front().from_mesh.ToParent(PointAt(triangles.positions, vertex));
        mesh.vertices[vertex] = {{bindings.front().joint, 1, position}};
      }
    }
    return absl::OkStatus();
  }

  const tinygltf::Model& model_;
  GltfAccessors accessors_;
  std::vector<int32_t> joints_by_node_;
  SceneLimits limits_;
  CharacterScene scene_;
};

}  // namespace

absl::StatusOr<CharacterScene> ReadGltfCharacter(GltfFile& file, WithMeshes with_meshes) {
  try {
    return GltfCharacterReader(file).Read(with_meshes);
  } catch (const nlohmann::json::exception& error) {
    return DamagedJson(error);
  }
}

}  // namespace hindsight
